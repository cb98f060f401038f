#include "gates/benchmark/benchmark_gate.hpp"

#include "base/error.hpp"
#include "bench/results.hpp"
#include "engine/base.hpp"
#include "gates/benchmark/speed_report.hpp"
#include "gates/machine.hpp"

namespace gatehouse {
namespace {

constexpr uint32_t rounds_against_base = 3;

/// Runs the command once, and appends what it wrote to each of `files`. A problem ends up in the result.
Result measure(const GateJob& job, const std::vector<std::pair<std::string, Strings*>>& files) {
  for (const auto& file : files) {
    job.remove_old_output(file.first);
  }
  Result result = run_gate(job).result;
  for (const auto& [path, rounds] : files) {
    if (auto text = read_text_file(job.snapshot.folder() / path, bench::max_result_bytes)) {
      rounds->push_back(std::move(*text));
    } else if (result.findings.empty()) {
      result.findings = {blocker("gate/no-report", concat("the command wrote no ", path),
                                 "have it write that file, or correct the gate's `benchmark`")};
    }
  }
  return result;
}

/// The commit that a change starts from, in a snapshot of its own, so that both sides stay built.
class BaseSide {
 public:
  BaseSide(const Gate& gate, const Change& change, const Policy& policy, const Context& context)
      : gate_(gate),
        repository_(*change.repository),
        context_(context),
        commit_(base_for(change, BaseFor::tests).value()) {
    for (const std::string& name : gate.needs) {
      if (const Gate& need = policy.gate(name); need.level != Level::off) {
        needs_.push_back(need);
      }
    }
    std::vector<Gate> all = needs_;
    all.push_back(gate);
    snapshot_.emplace(context, Revision::at(repository_, commit_), "base", all, Machine(context));
  }

  /// Why the base gave no figures, if it did not.
  std::optional<Result> measure_into(Strings& rounds) {
    std::vector<Finding> problems;
    for (const Gate& need : std::exchange(needs_, {})) {
      snapshot_->run(need, [&](const GateJob& job) {
        problems = run_gate(job).result.findings;
        return problems.empty();
      });
      if (!problems.empty()) {
        return unmeasured(problems.front());
      }
    }
    snapshot_->run(gate_, [&](const GateJob& job) {
      problems = measure(job, {{gate_.settings.benchmark->candidate, &rounds}}).findings;
      return problems.empty();
    });
    return problems.empty() ? std::nullopt : std::optional(unmeasured(problems.front()));
  }

 private:
  bool had_the_gate() const try {
    const std::vector<Gate> gates = policy_at(repository_, commit_).gates;
    return std::ranges::find(gates, gate_.name, &Gate::name) != gates.end();
  } catch (const UsageError&) {
    return false;
  }

  Result unmeasured(Finding cause) const {
    const std::string base = concat("the base, ", commit_.abbreviated());
    if (!had_the_gate() && !includes(context_.only, gate_.id())) {
      return skipped(gate_.id(), note("bench/no-base", concat("not compared, as the gate is new and ", base,
                                                              ", cannot run it")));
    }
    cause.code = "bench/no-base";
    cause.message = concat(base, ", gave no figures: ", cause.message);
    cause.blocks = true;
    return {.rule = gate_.id(), .findings = {std::move(cause)}};
  }

  const Gate& gate_;
  const git::Repository& repository_;
  const Context& context_;
  git::Oid commit_;
  /// Those that have yet to run.
  std::vector<Gate> needs_;
  std::optional<GateSnapshot> snapshot_;
};

}  // namespace

void Measurements::report(const Gate& gate, const std::string& hardware, Result& result) const try {
  const GateSettings::Benchmark& settings = *gate.settings.benchmark;
  const std::string source = gate.measures_base()         ? "the base's " + settings.candidate
                             : settings.reference.empty() ? settings.candidate
                                                          : settings.reference;
  report_speed({source, reference}, {settings.candidate, candidate},
               gate.measures_base() ? ReferenceKind::base : ReferenceKind::other_implementation, settings,
               hardware, result);
} catch (const UsageError& error) {
  result.findings.push_back(blocker("bench/unreadable", error.what()));
}

BenchmarkRun run_benchmark(const GateJob& head, const Change& change, const Policy& policy) {
  const GateSettings::Benchmark& settings = *head.gate.settings.benchmark;
  Measurements taken;
  std::vector<std::pair<std::string, Strings*>> files{{settings.candidate, &taken.candidate}};
  std::optional<BaseSide> base;
  if (head.gate.measures_base()) {
    base.emplace(head.gate, change, policy, head.context);
  } else {
    files.emplace_back(settings.reference.empty() ? settings.candidate : settings.reference,
                       &taken.reference);
  }
  const int64_t rounds = parse_number(settings.rounds).value_or(base ? rounds_against_base : 1);
  const auto start = std::chrono::steady_clock::now();
  BenchmarkRun run;
  // Head, base, base, head: a machine that warms up or slows down then favours neither.
  for (int64_t turn = 0; turn < rounds * (base ? 2 : 1); ++turn) {
    if (!base || turn % 4 == 0 || turn % 4 == 3) {
      run.result = measure(head, files);
    } else if (auto unmeasured = base->measure_into(taken.reference)) {
      return {std::move(*unmeasured)};
    }
    if (!run.result.findings.empty()) {
      return run;
    }
  }
  run.result.record_time(start);
  run.measurements = std::move(taken);
  return run;
}

}  // namespace gatehouse
