#include "checks/workflow/stage_gates.hpp"

#include "gates/benchmark/speed_report.hpp"
#include "gates/runner.hpp"
#include "gates/tests/test_results.hpp"
#include "secrets/secret.hpp"

namespace gatehouse::workflow {
namespace {

/// The ledger is committed, so a secret that the benchmark has printed must stay out of it.
std::string name_in_ledger(const bench::ShapeResult& shape) {
  return secrets::redacted(shape.name);
}

/// The task's own script decides what is measured, and leaving a shape out is the easiest way to pass.
void check_dropped_shapes(const Task& task, const Gate& gate, const SpeedData& speed, Result& result) {
  std::set<std::string> dropped;
  for (const Event& event : task.ledger().events()) {
    if (const auto outcome = std::ranges::find(event.gates, gate.name, &GateOutcome::gate);
        outcome != event.gates.end()) {
      dropped.insert(outcome->slow_shapes.begin(), outcome->slow_shapes.end());
    }
  }
  for (const bench::ShapeResult& shape : speed.shapes) {
    dropped.erase(name_in_ledger(shape));
  }
  for (const std::string& ignored : gate.settings.benchmark->ignore) {
    std::erase_if(dropped,
                  [pattern = Pattern(ignored)](const auto& shape) { return pattern.occurs_in(shape); });
  }
  for (const std::string& shape : dropped) {
    result.findings.push_back({"workflows/dropped-shape",
                               shape + " was too slow before, and is no longer measured",
                               "measure it again, or add it to the benchmark's `ignore` in the policy"});
    result.update_status(gate.level);
  }
}

void check_declared_shapes(const Task& task, const git::Tree& tree, const Gate& gate, const SpeedData& speed,
                           Result& result) {
  Strings declared = task.recorded_shapes() + task.new_shapes_in(tree);
  if (declared.empty() && !task.workflow().shapes.empty()) {
    result.findings.push_back(task.no_shapes_finding());
  }
  for (const std::string& ignored : gate.settings.benchmark->ignore) {
    std::erase_if(declared,
                  [pattern = Pattern(ignored)](const auto& shape) { return pattern.occurs_in(shape); });
  }
  const auto measured = transformed<Strings>(
      speed.shapes, [](auto& shape) { return concat(shape.name, ' ', shape.parameters); });
  for (const std::string& shape : unmeasured_shapes(declared, measured)) {
    result.findings.push_back(
        {"workflows/unmeasured-shape",
         concat("the task has declared the shape ", shape, ", which the benchmark does not measure"),
         concat("measure it under a name like ", speed.shapes.front().name,
                ", or add a pattern that matches '", shape, "' to the benchmark's `ignore` in the policy")});
  }
  result.update_status(gate.level);
}

Report run_gates(const Strings& names, const Task& task, const Change& change, Policy policy,
                 Context context) {
  context.only.clear();
  for (const std::string& name : names) {
    const auto gate = std::ranges::find(policy.gates, name, &Gate::name);
    if (gate == policy.gates.end()) {
      throw Blocked(concat(task.name(), " was started with the gate ", name,
                           ", which the policy no longer has; define it again"));
    }
    // Numerical tests exit with 0 if they are all skipped because there is no GPU.
    gate->runs_tests |= !gate->is_linter() && !gate->is_benchmark();
    context.only.push_back(gate->id());
  }
  for (Gate& gate : policy.gates) {
    gate.settings.env["GATEHOUSE_WORK"] = task.folder();
  }
  Report report = names.empty() ? Report() : run_checks(change, policy, {}, context);
  for (Result& result : report.results) {
    if (const auto* speed = result.data.as<SpeedData>(); speed != nullptr && !speed->shapes.empty()) {
      const Gate& gate = policy.gate(gate_name(result.rule));
      check_dropped_shapes(task, gate, *speed, result);
      check_declared_shapes(task, *change.tree, gate, *speed, result);
    }
  }
  return report;
}

GateOutcome outcome_of(const std::string& gate, const Result& result, const Task& task) {
  GateOutcome outcome{.gate = gate,
                      .passed = result.status == Status::pass,
                      .summary = result.summary.empty() && !result.findings.empty()
                                     ? result.findings.front().message
                                     : result.summary,
                      .settings_digest = task.workflow().settings_digests.at(gate)};
  if (const auto* tests = result.data.as<TestData>()) {
    outcome.hardware = tests->hardware;
  } else if (const auto* speed = result.data.as<SpeedData>()) {
    outcome.hardware = speed->hardware;
    for (const bench::ShapeResult& shape : speed->shapes) {
      if (shape.status == bench::ShapeStatus::slow) {
        outcome.slow_shapes.push_back(name_in_ledger(shape));
      }
    }
    // Each slow shape has one finding. Any further problem means that the measurement is not complete.
    const auto problems =
        std::ssize(result.findings) - std::ranges::count(result.findings, Level::note, &Finding::level);
    outcome.ratio = problems <= std::ssize(outcome.slow_shapes) ? speed->worst_ratio() : std::nullopt;
  }
  return outcome;
}

}  // namespace

Report run_stage_gates(const Task& task, const Change& change, const Policy& policy, const Context& context,
                       Event& submission) {
  const Strings gates = task.machine().gates();
  Report report = run_gates(gates, task, change, policy, context);
  for (const std::string& gate : gates) {
    submission.gates.push_back(
        outcome_of(gate, *std::ranges::find(report.results, gate_id(gate), &Result::rule), task));
  }
  return report;
}

Report run_final_gates(const Task& task, const Change& change, const Policy& policy, const Context& context) {
  const Plan& plan = task.machine().plan();
  Strings gates;
  for (size_t stage = plan.stages.size(); gates.empty() && stage > 0; --stage) {
    gates = plan.gates_of(stage - 1);
  }
  return run_gates(gates, task, change, policy, context);
}

}  // namespace gatehouse::workflow
