#include "gates/benchmark/benchmark_gate.hpp"

#include "engine/base.hpp"
#include "gates/gate_snapshot.hpp"

namespace gatehouse {
namespace {

constexpr uint32_t rounds_against_base = 3;

/// Runs the command once, and adds a round to each output from the file that is paired with it.
GateRun measure(const GateJob& job, const std::vector<std::pair<std::string, BenchmarkOutput*>>& files) {
  for (const auto& file : files) {
    job.remove_old_output(file.first);
  }
  Result result = run_gate(job).result;
  for (const auto& [path, output] : files) {
    if (auto text = read_text_file(job.snapshot.folder() / path, bench::max_result_bytes)) {
      output->rounds.push_back(std::move(*text));
    } else if (result.findings.empty()) {
      result.findings = {blocker("gate/no-report", "the command did not write " + path,
                                 "have it write that file, or correct the gate's `benchmark`")};
      result.status = Status::blocked;
    }
  }
  return {std::move(result)};
}

bool had_gate(const git::Repository& repository, const git::Oid& commit, const std::string& name) try {
  return std::ranges::count(policy_at(repository, commit).gates, name, &Gate::name) > 0;
} catch (const UsageError&) {
  return false;
}

Result base_failure(const GateJob& head, const git::Oid& base, Finding cause) {
  const Gate& gate = head.gate;
  if (!had_gate(head.snapshot.repository(), base, gate.name) && !includes(head.context.only, gate.id())) {
    return skipped(gate.id(),
                   note("bench/no-base", concat("not compared, because the gate is new and the base, ",
                                                base.abbreviated(), ", cannot run it")));
  }
  cause.code = "bench/no-base";
  cause.message = concat("the base, ", base.abbreviated(), ", gave no results: ", cause.message);
  cause.blocks = true;
  return {.rule = gate.id(), .findings = {std::move(cause)}};
}

}  // namespace

GateRun run_benchmark(const GateJob& head, const Change& change, const Policy& policy) {
  const Gate& gate = head.gate;
  const bench::BenchSettings& settings = *gate.settings.benchmark;
  BenchmarkOutput candidate{settings.candidate};
  BenchmarkOutput reference{settings.reference.empty() ? settings.candidate : settings.reference};
  std::vector<std::pair<std::string, BenchmarkOutput*>> head_files{{candidate.source, &candidate}};
  // The base has a snapshot of its own, so that both sides stay built.
  std::optional<GateSnapshot> base;
  std::vector<Gate> base_steps;
  if (gate.measures_base()) {
    for (const std::string& need : gate.needs) {
      if (policy.gate(need).level != Level::off) {
        base_steps.push_back(policy.gate(need));
      }
    }
    base_steps.push_back(gate);
    base.emplace(head.context, Revision::at(*change.repository, base_for(change, BaseFor::tests).value()),
                 "base", base_steps, Machine(head.context));
    reference.source = "the base's " + settings.candidate;
  } else {
    head_files.emplace_back(reference.source, &reference);
  }
  const auto measure_base = [&](const GateJob& job) {
    return job.gate.name == gate.name ? measure(job, {{settings.candidate, &reference}}) : run_gate(job);
  };
  const uint32_t rounds = parse_number(settings.rounds).value_or(base ? rounds_against_base : 1);
  const auto start = std::chrono::steady_clock::now();
  GateRun run;
  // The order is head, base, base, head, so that a machine that warms up or slows down favours neither.
  for (uint32_t turn = 0; turn < rounds * (base ? 2 : 1); ++turn) {
    if (!base || turn % 4 == 0 || turn % 4 == 3) {
      run = measure(head, head_files);
      if (!run.passed()) {
        return run;
      }
      continue;
    }
    // The gates that it needs run only before the first round.
    for (const Gate& step : std::exchange(base_steps, {gate})) {
      if (const GateRun on_base = base->run(step, step.name, measure_base); !on_base.passed()) {
        return {base_failure(head, base->commit(), on_base.result.findings.front())};
      }
    }
  }
  run.result.record_time(start);
  run.output.measurements = {std::move(reference), std::move(candidate)};
  return run;
}

}  // namespace gatehouse
