#include "checks/workflow/gates.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "gates/benchmark/speed_report.hpp"
#include "gates/runner.hpp"
#include "gates/tests/test_results.hpp"

namespace gatehouse::workflow {
namespace {

Strings shapes_in(const Result& result, bool only_slow = false) {
  Strings names;
  if (const auto* speed = result.data.as<SpeedData>()) {
    for (const bench::Pairing& shape : speed->shapes) {
      if (!only_slow || shape.verdict == bench::Pairing::Verdict::slow) {
        names.push_back(shape.name);
      }
    }
  }
  return names;
}

/// The work's own script says what is measured, and leaving a shape out is the easiest way to make it fast.
void refuse_dropped_shapes(const Work& work, const Policy& policy, Result& result) {
  const Gate& gate = *std::ranges::find(policy.gates, result.rule, &Gate::id);
  const Strings measured = shapes_in(result);
  const Strings ignored = gate.yaml["benchmark"]["ignore"].texts();
  std::set<std::string> once_slow;
  for (const Move& move : work.ledger().moves()) {
    if (const auto outcome = std::ranges::find(move.gates, gate.name, &GateOutcome::gate);
        outcome != move.gates.end() && !measured.empty()) {
      once_slow.insert(outcome->slow_shapes.begin(), outcome->slow_shapes.end());
    }
  }
  for (const std::string& shape : once_slow) {
    if (!includes(measured, shape) && std::ranges::none_of(ignored, [&shape](const std::string& pattern) {
          return Pattern(pattern).occurs_in(shape);
        })) {
      result.findings.push_back({"workflows/dropped-shape",
                                 concat(shape, " was too slow before, and is no longer measured"),
                                 "measure it again, or have the policy `ignore` it"});
      result.update_status(gate.level);
    }
  }
}

Report run_named_gates(const Strings& names, const Work& work, const Change& change, Policy policy,
                       Context context) {
  context.only.clear();
  for (const std::string& name : names) {
    const auto gate = std::ranges::find(policy.gates, name, &Gate::name);
    if (gate == policy.gates.end()) {
      throw Blocked(concat(work.name(), " was started with the gate ", name,
                           ", which the policy no longer has; define it again"));
    }
    // Numerical tests that all skip for want of a GPU exit with 0.
    gate->runs_tests |= !gate->is_linter() && !gate->is_benchmark();
    context.only.push_back(gate->id());
  }
  for (Gate& gate : policy.gates) {
    gate.settings.env["GATEHOUSE_WORK"] = work.folder();
  }
  Report report = context.only.empty() ? Report() : run_checks(change, policy, {}, context);
  for (Result& result : report.results) {
    refuse_dropped_shapes(work, policy, result);
  }
  return report;
}

}  // namespace

Report run_gates_of(const Work& work, const Change& change, const Policy& policy, const Context& context) {
  return run_named_gates(work.progress().plan().gates_of(work.progress().position()), work, change, policy,
                         context);
}

Report run_final_gates_of(const Work& work, const Change& change, const Policy& policy,
                          const Context& context) {
  const Plan& plan = work.progress().plan();
  Strings names;
  for (size_t stage = plan.stages.size(); names.empty() && stage > 0; --stage) {
    names = plan.gates_of(stage - 1);
  }
  return run_named_gates(names, work, change, policy, context);
}

std::vector<GateOutcome> outcomes_in(const Report& report, const Work& work) {
  std::vector<GateOutcome> outcomes;
  for (const std::string& gate : work.progress().plan().gates_of(work.progress().position())) {
    const Result& result = *std::ranges::find(report.results, gate_id(gate), &Result::rule);
    const bool is_whole = std::ranges::all_of(result.findings, [](const Finding& finding) {
      return finding.level == Level::note || finding.code == "bench/slow";
    });
    const auto* speed = result.data.as<SpeedData>();
    const auto* tests = result.data.as<TestData>();
    outcomes.push_back({.gate = gate,
                        .passed = result.status == Status::pass,
                        .summary = result.summary.empty() && !result.findings.empty()
                                       ? result.findings.front().message
                                       : result.summary,
                        .hardware = speed != nullptr   ? speed->hardware
                                    : tests != nullptr ? tests->hardware
                                                       : "",
                        .ratio = is_whole && speed != nullptr ? speed->worst_ratio() : std::nullopt,
                        .terms = work.workflow().terms.at(gate),
                        .slow_shapes = shapes_in(result, true)});
  }
  return outcomes;
}

}  // namespace gatehouse::workflow
