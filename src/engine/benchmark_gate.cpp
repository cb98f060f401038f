#include "engine/benchmark_gate.hpp"

#include "base/error.hpp"
#include "bench/results.hpp"
#include "engine/fields.hpp"
#include "engine/machine.hpp"
#include "engine/parity.hpp"

namespace gatehouse {
namespace {

constexpr int64_t rounds_against_base = 3;

/// Runs the command once, and appends what it wrote to each of `files`. A fault ends up in the result.
Result measure(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
               const fs::path& log, const Context& context,
               const std::vector<std::pair<std::string, Strings*>>& files) {
  for (const auto& file : files) {
    remove_old_output(snapshot, file.first);
  }
  Result result = run_gate(gate, snapshot, environment, log, context).result;
  for (const auto& [path, rounds] : files) {
    if (auto text = read_file(snapshot.folder() / path, bench::most_result_bytes)) {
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
        commit_(change.start().value()),
        tree_(repository_, commit_),
        workspace_(context.cache->workspace(repository_, "base")) {
    for (const std::string& name : gate.needs) {
      if (const Gate& need = policy.gate(name); need.level != Level::off) {
        needs_.push_back(need);
      }
    }
    std::vector<Gate> all = needs_;
    all.push_back(gate);
    snapshot_.emplace(repository_, commit_, workspace_, context.says_waiting());
    snapshot_->expect(all, Machine(), context.starts_clean);
  }

  /// Why the base gave no figures, if it did not.
  std::optional<Result> measure_into(Strings& rounds) {
    std::vector<Finding> faults;
    for (const Gate& need : std::exchange(needs_, {})) {
      snapshot_->run(need, tree_, log(need), [&] {
        faults = run_gate(need, *snapshot_, environment(need), log(need), context_).result.findings;
        return faults.empty();
      });
      if (!faults.empty()) {
        return unmeasured(faults.front());
      }
    }
    snapshot_->run(gate_, tree_, log(gate_), [&] {
      faults = measure(gate_, *snapshot_, environment(gate_), log(gate_), context_,
                       {{gate_.settings["benchmark"]["candidate"].text, &rounds}})
                   .findings;
      return faults.empty();
    });
    return faults.empty() ? std::nullopt : std::optional(unmeasured(faults.front()));
  }

 private:
  Environment environment(const Gate& gate) const {
    return environment_in(*snapshot_, gate, repository_.root(), tree_);
  }
  fs::path log(const Gate& gate) const { return new_log(workspace_ / "logs", gate, commit_); }

  bool had_the_gate() const try {
    const std::vector<Gate> gates = policy_at(repository_, commit_).gates;
    return std::ranges::find(gates, gate_.name, &Gate::name) != gates.end();
  } catch (const UsageError&) {
    return false;
  }

  Result unmeasured(Finding cause) const {
    const std::string base = concat("the base, ", commit_.brief());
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
  git::Tree tree_;
  fs::path workspace_;
  /// Those that have yet to run.
  std::vector<Gate> needs_;
  std::optional<Snapshot> snapshot_;
};

}  // namespace

std::string Measurements::stored() const {
  return FieldWriter().add(reference).add(candidate).text();
}

Measurements Measurements::from_stored(std::string_view text) {
  FieldReader fields(text);
  return {fields.list(), fields.list()};
}

void Measurements::report(const Gate& gate, const std::string& hardware, Result& result) const {
  const Node& settings = gate.settings["benchmark"];
  const std::string& file = settings["candidate"].text;
  const std::string source = gate.measures_base()    ? "the base's " + file
                             : settings["reference"] ? settings["reference"].text
                                                     : file;
  try {
    report_parity({source, reference}, {file, candidate},
                  gate.measures_base() ? Rival::base : Rival::other_implementation, settings, result);
  } catch (const UsageError& error) {
    result.findings.push_back(blocker("bench/unreadable", error.what()));
    return;
  }
  if (!hardware.empty()) {
    result.data["hardware"] = hardware;
    result.summary += ", on " + hardware;
  }
}

BenchmarkRun run_benchmark(const Gate& gate, const Snapshot& head, const fs::path& log, const Change& change,
                           const Policy& policy, const Context& context) {
  const Node& settings = gate.settings["benchmark"];
  Measurements taken;
  std::vector<std::pair<std::string, Strings*>> files{{settings["candidate"].text, &taken.candidate}};
  std::optional<BaseSide> base;
  if (gate.measures_base()) {
    base.emplace(gate, change, policy, context);
  } else {
    files.emplace_back(settings[settings["reference"] ? "reference" : "candidate"].text, &taken.reference);
  }
  const Environment environment = environment_in(head, gate, change.repository->root(), *change.tree);
  const int64_t rounds = settings["rounds"] ? settings["rounds"].integer() : base ? rounds_against_base : 1;
  const auto start = std::chrono::steady_clock::now();
  BenchmarkRun run;
  // Head, base, base, head: a machine that warms up or slows down then favours neither.
  for (int64_t turn = 0; turn < rounds * (base ? 2 : 1); ++turn) {
    if (!base || turn % 4 == 0 || turn % 4 == 3) {
      run.result = measure(gate, head, environment, log, context, files);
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
