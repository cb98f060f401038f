#include "gates/runner.hpp"

#include <set>

#include "base/error.hpp"
#include "cache/gc.hpp"
#include "engine/base.hpp"
#include "engine/baseline.hpp"
#include "engine/redaction.hpp"
#include "engine/run_rules.hpp"
#include "gates/benchmark/benchmark_gate.hpp"
#include "gates/command.hpp"
#include "gates/inputs.hpp"
#include "gates/lint/linter_gate.hpp"
#include "gates/rewrite_detector.hpp"
#include "gates/tests/added_tests.hpp"

namespace gatehouse {
namespace {

/// What is cached of a gate: a pass or, for a linter, all that it has found. It is enough to report it again.
struct CachedRun {
  std::optional<TestResults> tests{};
  std::optional<std::vector<Finding>> lint{};
  std::optional<Measurements> measurements{};

  static auto members(auto& self) { return std::tie(self.tests, self.lint, self.measurements); }
};

class GateRunner {
 public:
  GateRunner(const Change& change, const Policy& policy, Context context)
      : change_(change), policy_(policy), context_(std::move(context)), root_(change.repository->root()) {}

  /// If there is a `reason_to_stop`, no gate runs.
  std::vector<Result> run(const std::string& reason_to_stop) {
    for (const Gate& gate : policy_.gates) {
      if (!is_wanted(gate)) {
        continue;
      }
      if (auto result = without_running(gate, reason_to_stop)) {
        results_.emplace(gate.name, std::move(*result));
      } else {
        due_.insert(gate.name);
        // Even a need that has passed before runs, as the snapshot may no longer hold what it built.
        std::ranges::copy_if(gate.needs, std::inserter(due_, due_.end()), [this](const std::string& need) {
          return policy_.gate(need).level != Level::off;
        });
      }
    }
    repeat_if_stale(context_, [this](const Context& context) { execute_due(context); });
    std::vector<Result> ordered;
    for (const Gate& gate : policy_.gates) {
      if (const auto found = results_.find(gate.name); found != results_.end()) {
        ordered.push_back(found->second);
      }
    }
    return ordered;
  }

 private:
  void execute_due(const Context& context) {
    context_ = context;
    snapshot_.reset();
    ran_.clear();
    for (const Gate& gate : policy_.gates) {
      if (due_.contains(gate.name)) {
        results_.insert_or_assign(gate.name, execute(gate));
      }
    }
  }

  bool is_wanted(const Gate& gate) const {
    if (context_.only.empty()) {
      return gate.level != Level::off && includes(gate.settings.when, context_.trigger);
    }
    // What a named gate needs is checked even if that gate cannot run here.
    return std::ranges::any_of(policy_.gates, [&](const Gate& named) {
      return includes(context_.only, named.id()) && (&named == &gate || includes(named.needs, gate.name));
    });
  }

  /// The gate's result, where that is known without running it.
  std::optional<Result> without_running(const Gate& gate, const std::string& reason_to_stop) {
    if (gate.level == Level::off) {
      return skipped(gate.id(), not_run("gate", "the policy has this gate off"));
    }
    const auto is_skipped = [this](const std::string& name) {
      return includes(context_.skip, gate_id(name));
    };
    if (is_skipped(gate.name)) {
      return skipped(gate.id(), note("gate/skipped", "skipped by " + context_.skipped_by));
    }
    if (const auto need = std::ranges::find_if(gate.needs, is_skipped); need != gate.needs.end()) {
      return skipped(gate.id(), note("gate/skipped", concat("not run, as it needs ", *need, ", which ",
                                                            context_.skipped_by, " skips")));
    }
    if (!context_.is_trusted()) {
      return skipped_as_untrusted(gate.id(), context_);
    }
    if (!reason_to_stop.empty()) {
      return skipped(gate.id(), not_run("gate", reason_to_stop));
    }
    // Asking a launcher for its GPU can mean a wait in its queue, and a linter's findings are cached too.
    if ((!gate.gpu_launcher.empty() || gate.takes_sources()) && !inputs_.have_changed(gate)) {
      return Result{.rule = gate.id(), .status = Status::skipped};
    }
    if (gate.measures_base() &&
        (!base_for(change_, BaseFor::tests) || base_for(change_, BaseFor::tests) == change_.head)) {
      return without_base(gate);
    }
    const std::optional<Finding> missing = machine_.missing(gate, root_);
    if (auto pass = missing ? std::nullopt : cached_result(gate)) {
      return pass;
    }
    if (!inputs_.have_changed(gate)) {
      return Result{.rule = gate.id(), .status = Status::skipped};
    }
    if (!missing) {
      return std::nullopt;
    }
    if (gate.skips_if_missing()) {
      return skipped(gate.id(), note(missing->code, "not run: " + missing->message));
    }
    return Result{.rule = gate.id(), .status = Status::blocked, .findings = {*missing}};
  }

  Result without_base(const Gate& gate) const {
    const std::string reason = "not run, as there is no earlier commit to compare with";
    if (!includes(context_.only, gate.id())) {
      return skipped(gate.id(), note("bench/no-base", reason));
    }
    return {.rule = gate.id(),
            .status = Status::blocked,
            .findings = {
                blocker("bench/no-base", reason,
                        concat("name one: `", *context_.program, " bench ", gate.name, " --base REV`"))}};
  }

  std::optional<Result> cached_result(const Gate& gate) {
    const auto cached = context_.results().get<CachedRun>(inputs_.key(gate));
    if (!cached) {
      return std::nullopt;
    }
    Result result{.rule = gate.id(), .cached = true};
    if (cached->tests) {
      report_tests(gate, *cached->tests, result);
      // Against another base, a slow test may be a new one. It gets a second try.
      return result.status == Status::pass ? std::optional(result) : std::nullopt;
    }
    if (cached->lint) {
      report_lint(gate, *cached->lint, result);
    } else if (cached->measurements) {
      report_measurements(gate, *cached->measurements, result);
    }
    return result;
  }

  void report_tests(const Gate& gate, const TestResults& tests, Result& result) const {
    tests.report(gate, added_tests_, result);
    result.update_status(gate.level);
  }

  void report_measurements(const Gate& gate, const Measurements& taken, Result& result) const {
    taken.report(gate, hardware_of(gate, machine_.gpus(gate)), result);
    result.update_status(gate.level);
  }

  void report_lint(const Gate& gate, std::vector<Finding> findings, Result& result) const {
    std::erase_if(findings,
                  [&gate](const Finding& finding) { return gate.filter.exclude.matches(finding.path); });
    result.findings = std::move(findings);
    if (context_.applies_baseline) {
      apply_baseline(result, change_, policy_);
    }
    for (Finding& finding : result.findings) {
      finding.hint = concat("mend it or, if it is old, accept it with `", *context_.program,
                            " baseline` in a change of its own");
    }
    result.update_status(gate.level);
  }

  /// Sets the status of a run, and returns what to cache of it.
  std::optional<CachedRun> conclude(const Gate& gate, GateRun& run) const {
    if (run.lint) {
      report_lint(gate, *run.lint, run.result);
      return CachedRun{.lint = run.lint};
    }
    // Any other gate has test results only if none of them ran.
    if (!gate.runs_tests && !run.tests) {
      run.result.update_status(gate.level);
      return run.result.status == Status::pass ? std::optional(CachedRun()) : std::nullopt;
    }
    const TestResults tests{std::move(run.tests), machine_.gpus(gate)};
    const auto idle = run.result.findings.empty() ? tests.nothing_ran() : std::nullopt;
    const bool is_excused = idle && gate.skips_if_missing() && !tests.cases->empty();
    if (idle && !is_excused) {
      run.result.findings = {*idle};
    }
    report_tests(gate, tests, run.result);
    run.result.status = is_excused ? Status::skipped : run.result.status;
    return run.result.status == Status::pass ? std::optional(CachedRun{.tests = tests}) : std::nullopt;
  }

  std::optional<CachedRun> conclude(const Gate& gate, BenchmarkRun& run) const {
    if (run.measurements) {
      report_measurements(gate, *run.measurements, run.result);
      return run.result.status == Status::pass ? std::optional(CachedRun{.measurements = run.measurements})
                                               : std::nullopt;
    }
    if (run.result.status != Status::skipped) {
      run.result.update_status(gate.level);
    }
    return std::nullopt;
  }

  std::optional<Result> held_up_by_need(const Gate& gate) const {
    for (const std::string& need : gate.needs) {
      const auto found = results_.find(need);
      if (found == results_.end() || policy_.gate(need).level == Level::off ||
          found->second.status == Status::pass) {
        continue;
      }
      const std::string reason = concat("not run, as it needs ", need, ", which did not pass");
      // A need that only warns, or whose tests all skipped, refuses nothing, yet this gate has not passed
      // either.
      const bool was_excused = found->second.status == Status::skipped && !found->second.summary.empty();
      if ((found->second.status == Status::warn || (was_excused && !gate.skips_if_missing())) &&
          gate.level == Level::error) {
        return Result{.rule = gate.id(),
                      .status = Status::blocked,
                      .findings = {blocker("gate/not-run", reason, concat("mend what ", need, " reports"))}};
      }
      return skipped(gate.id(), not_run("gate", reason));
    }
    return std::nullopt;
  }

  /// Returns what to cache of the run.
  std::optional<CachedRun> run_command(GateJob& job, Result& result) {
    const Gate& gate = job.gate;
    const auto take = [&](auto run) {
      auto to_cache = conclude(gate, run);
      result = std::move(run.result);
      return to_cache;
    };
    if (gate.is_benchmark()) {
      return take(run_benchmark(job, change_, policy_));
    }
    if (gate.takes_sources()) {
      job.pass_paths("GATEHOUSE_SOURCES", inputs_.sources(gate));
    }
    return take(gate.is_linter() ? run_linter(job) : run_gate(job));
  }

  Result execute(const Gate& gate) {
    if (auto held_up = held_up_by_need(gate)) {
      return *held_up;
    }
    Result result{.rule = gate.id()};
    try {
      // Taken before the run, so that a tool that changes meanwhile is not credited with the pass.
      const Digest inputs = inputs_.key(gate);
      prepare_snapshot(gate);
      std::optional<CachedRun> to_cache;
      snapshot_->run(gate, [&](GateJob& job) {
        const RewriteDetector detector(gate, snapshot_->folder(), *change_.tree);
        to_cache = run_command(job, result);
        if (std::vector<Finding> rewrites = detector.findings(*change_.repository); !rewrites.empty()) {
          std::ranges::move(rewrites, std::back_inserter(result.findings));
          result.update_status(gate.level);
          to_cache.reset();
        }
        return to_cache.has_value();
      });
      if (to_cache) {
        // The base's side of a benchmark may have built on old output too.
        const Build base_build = context_.starts_clean ? Build::clean : Build::incremental;
        context_.results().put(inputs, *to_cache, gate.measures_base() ? base_build : snapshot_->build());
      } else {
        context_.results().erase(inputs);
      }
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      result.findings = {blocker_for_error("gate/blocked", error)};
      result.update_status(gate.level);
    }
    if (gate.settings.exit_codes.is_set && !gate.is_linter()) {
      result.findings.push_back(note("gate/unused-setting",
                                     "`exit-codes` has no effect without `findings`, so only 0 passes",
                                     "add `findings`, or remove `exit-codes`"));
    }
    context_.progress("", "");
    return result;
  }

  void prepare_snapshot(const Gate& gate) {
    if (!snapshot_) {
      std::vector<Gate> gates;
      std::ranges::copy_if(policy_.gates, std::back_inserter(gates),
                           [this](const Gate& one) { return due_.contains(one.name); });
      context_.progress("preparing the snapshot", "");
      snapshot_.emplace(context_, Revision::head_of(change_), "", gates, machine_);
    } else if (!std::ranges::all_of(
                   ran_, [&gate](const std::string& name) { return includes(gate.needs, name); })) {
      // A linter that fixes what it finds must not make an unrelated gate pass.
      snapshot_->restore();
      ran_.clear();
    }
    ran_.push_back(gate.name);
  }

  const Change& change_;
  const Policy& policy_;
  Context context_;
  fs::path root_;
  Machine machine_{context_};
  GateInputs inputs_{change_, policy_, machine_};
  Lazy<TestNames> added_tests_{[this] { return tests_added_by(change_); }};
  std::set<std::string> due_;
  /// The gates that have run since the snapshot's tracked files were last made right.
  Strings ran_;
  std::map<std::string, Result> results_;
  std::optional<GateSnapshot> snapshot_;
};

}  // namespace

Report run_checks(const Change& change, const Policy& policy, std::span<const Rule> rules,
                  const Context& context) {
  // Measuring a large build takes seconds, which a commit should not wait for.
  const Cache* cache_to_trim = context.trigger != Trigger::commit ? context.cache_if_any() : nullptr;
  const int64_t limit = cache_to_trim != nullptr ? cache_limit() : 0;
  Report report = run_rules(change, policy, rules, context);
  for (Result& result :
       GateRunner(change, policy, context).run(reason_not_to_build(report, change, context))) {
    redact(result);
    report.results.push_back(std::move(result));
  }
  if (cache_to_trim != nullptr) {
    trim_cache_if_due(*cache_to_trim, limit);
  }
  return report;
}

}  // namespace gatehouse
