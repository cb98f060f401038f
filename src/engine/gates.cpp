#include "engine/gates.hpp"

#include <set>

#include "base/error.hpp"
#include "engine/added_tests.hpp"
#include "engine/baseline.hpp"
#include "engine/benchmark_gate.hpp"
#include "engine/gate_inputs.hpp"
#include "engine/gate_run.hpp"
#include "engine/linter_gate.hpp"
#include "engine/rewrite_watch.hpp"
#include "engine/upkeep.hpp"

namespace gatehouse {
namespace {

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
      return gate.level != Level::off && includes(gate.occasions, context_.occasion);
    }
    // What a named gate needs is judged even if that gate cannot run here.
    return std::ranges::any_of(policy_.gates, [&](const Gate& named) {
      return includes(context_.only, named.id()) && (&named == &gate || includes(named.needs, gate.name));
    });
  }

  /// The gate's result, where that is known without running it.
  std::optional<Result> without_running(const Gate& gate, const std::string& reason_to_stop) {
    if (gate.level == Level::off) {
      return skipped(gate.id(), note("gate/not-run", "the policy has this gate off"));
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
    if (!context_.distrust.empty()) {
      return withheld(gate.id(), context_);
    }
    if (!reason_to_stop.empty()) {
      return skipped(gate.id(), note("gate/not-run", reason_to_stop));
    }
    // Asking a launcher for its GPU can mean a wait in its queue, and a linter's faults are remembered too.
    if ((!gate.gpu_launcher.empty() || gate.takes_sources()) && !inputs_.have_changed(gate)) {
      return Result{.rule = gate.id(), .status = Status::skipped};
    }
    if (gate.measures_base() && (!change_.start() || change_.start() == change_.head)) {
      return without_base(gate);
    }
    const std::optional<Finding> missing = machine_.missing(gate, root_);
    if (auto pass = missing ? std::nullopt : remembered_pass(gate)) {
      return pass;
    }
    if (!inputs_.have_changed(gate)) {
      return Result{.rule = gate.id(), .status = Status::skipped};
    }
    if (!missing) {
      return std::nullopt;
    }
    if (gate.skip_if_missing) {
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

  std::optional<Result> remembered_pass(const Gate& gate) {
    const auto stored = context_.recall_pass(inputs_.key(gate));
    if (!stored) {
      return std::nullopt;
    }
    Result result{.rule = gate.id(), .cached = true};
    if (gate.runs_tests) {
      report_tests(gate, TestAccount::from_stored(*stored), result);
      // Against another base, a slow test may be a new one. It gets a second try.
      return result.status == Status::pass ? std::optional(result) : std::nullopt;
    }
    if (gate.is_linter()) {
      report_lint(gate, findings_from_stored(*stored), result);
    } else if (gate.is_benchmark()) {
      report_measurements(gate, Measurements::from_stored(*stored), result);
    }
    return result;
  }

  void report_tests(const Gate& gate, const TestAccount& account, Result& result) const {
    account.report(gate, result);
    if (account.cases) {
      report_added_tests(*account.cases, *added_tests_, gate, result);
    }
    result.settle(gate.level);
  }

  void report_measurements(const Gate& gate, const Measurements& taken, Result& result) const {
    taken.report(gate, hardware_of(gate, machine_.gpus(gate)), result);
    result.settle(gate.level);
  }

  void report_lint(const Gate& gate, std::vector<Finding> findings, Result& result) const {
    std::erase_if(findings,
                  [&gate](const Finding& finding) { return gate.filter.exclude.matches(finding.path); });
    result.findings = std::move(findings);
    if (context_.applies_baseline) {
      excuse_accepted(result, change_, policy_);
    }
    for (Finding& finding : result.findings) {
      finding.hint = concat("mend it or, if it is old, accept it with `", *context_.program,
                            " baseline` in a change of its own");
    }
    result.settle(gate.level);
  }

  /// Settles a run, and returns what to remember of it: a pass, or all that a linter has found.
  std::optional<std::string> conclude(const Gate& gate, GateRun& run) const {
    if (run.lint) {
      report_lint(gate, *run.lint, run.result);
      return stored_findings(*run.lint);
    }
    // Any other gate has an account of its tests only if none of them ran.
    if (!gate.runs_tests && !run.tests) {
      run.result.settle(gate.level);
      return run.result.status == Status::pass ? std::optional<std::string>("") : std::nullopt;
    }
    const TestAccount account{std::move(run.tests), machine_.gpus(gate)};
    const auto idle = run.result.findings.empty() ? account.nothing_ran() : std::nullopt;
    const bool is_excused = idle && gate.skip_if_missing && !account.cases->empty();
    if (idle && !is_excused) {
      run.result.findings = {*idle};
    }
    report_tests(gate, account, run.result);
    run.result.status = is_excused ? Status::skipped : run.result.status;
    return run.result.status == Status::pass ? std::optional(account.stored()) : std::nullopt;
  }

  std::optional<std::string> conclude(const Gate& gate, BenchmarkRun& run) const {
    if (run.measurements) {
      report_measurements(gate, *run.measurements, run.result);
      return run.result.status == Status::pass ? std::optional(run.measurements->stored()) : std::nullopt;
    }
    if (run.result.status != Status::skipped) {
      run.result.settle(gate.level);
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
      if ((found->second.status == Status::warn || (was_excused && !gate.skip_if_missing)) &&
          gate.level == Level::error) {
        return Result{.rule = gate.id(),
                      .status = Status::blocked,
                      .findings = {blocker("gate/not-run", reason, concat("mend what ", need, " reports"))}};
      }
      return skipped(gate.id(), note("gate/not-run", reason));
    }
    return std::nullopt;
  }

  /// Returns what to remember of the run.
  std::optional<std::string> run_command(const Gate& gate, const fs::path& log, Result& result) {
    const auto take = [&](auto run) {
      auto remembered = conclude(gate, run);
      result = std::move(run.result);
      return remembered;
    };
    if (gate.is_benchmark()) {
      return take(run_benchmark(gate, *snapshot_, log, change_, policy_, context_));
    }
    Environment environment = environment_in(*snapshot_, gate, root_, *change_.tree);
    std::optional<TemporaryFolder> scratch;
    if (gate.takes_sources()) {
      pass_paths(inputs_.sources(gate), scratch.emplace().path(), "GATEHOUSE_SOURCES", environment);
    }
    return take(gate.is_linter() ? run_linter(gate, *snapshot_, environment, log, context_, *change_.tree)
                                 : run_gate(gate, *snapshot_, environment, log, context_));
  }

  Result execute(const Gate& gate) {
    if (auto held_up = held_up_by_need(gate)) {
      return *held_up;
    }
    Result result{.rule = gate.id()};
    try {
      // Taken before the run, so that a tool that changes meanwhile is not credited with the pass.
      const Digest inputs = inputs_.key(gate);
      const fs::path workspace = context_.cache->workspace(*change_.repository);
      prepare_snapshot(gate, workspace);
      const fs::path log = new_log(workspace / "logs", gate, *commit_);
      std::optional<std::string> account;
      snapshot_->run(gate, *change_.tree, log, [&] {
        const RewriteWatch watch(gate, snapshot_->folder(), *change_.tree);
        account = run_command(gate, log, result);
        if (std::vector<Finding> rewrites = watch.findings(*change_.repository); !rewrites.empty()) {
          std::ranges::move(rewrites, std::back_inserter(result.findings));
          result.settle(gate.level);
          account.reset();
        }
        return account.has_value();
      });
      if (account) {
        context_.remember_pass(inputs, *account,
                               gate.measures_base() ? context_.starts_clean : snapshot_->is_clean());
      } else {
        context_.forget_pass(inputs);
      }
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      result.findings = {obstacle("gate/blocked", error)};
      result.settle(gate.level);
    }
    if (gate.settings["exit-codes"] && !gate.is_linter()) {
      result.findings.push_back(note("gate/unused-setting",
                                     "`exit-codes` has no effect without `findings`, so only 0 passes",
                                     "add `findings`, or remove `exit-codes`"));
    }
    context_.progress("", "");
    return result;
  }

  void prepare_snapshot(const Gate& gate, const fs::path& workspace) {
    if (!snapshot_) {
      std::vector<Gate> gates;
      std::ranges::copy_if(policy_.gates, std::back_inserter(gates),
                           [this](const Gate& one) { return due_.contains(one.name); });
      context_.progress("preparing the snapshot", "");
      snapshot_.emplace(*change_.repository, *commit_, workspace, context_.says_waiting());
      snapshot_->expect(gates, machine_, context_.starts_clean);
    } else if (!std::ranges::all_of(
                   ran_, [&gate](const std::string& name) { return includes(gate.needs, name); })) {
      // A linter that mends what it finds must not make an unrelated gate pass.
      snapshot_->restore();
      ran_.clear();
    }
    ran_.push_back(gate.name);
  }

  const Change& change_;
  const Policy& policy_;
  Context context_;
  fs::path root_;
  Machine machine_;
  GateInputs inputs_{change_, policy_, machine_};
  Lazy<git::Oid> commit_{[this] { return change_.head ? *change_.head : commit_index(*change_.repository); }};
  Lazy<TestNames> added_tests_{[this] { return tests_added_by(change_); }};
  std::set<std::string> due_;
  /// The gates that have run since the snapshot's tracked files were last made right.
  Strings ran_;
  std::map<std::string, Result> results_;
  std::optional<Snapshot> snapshot_;
};

}  // namespace

Report judge(const Change& change, const Policy& policy, std::span<const Rule> rules,
             const Context& context) {
  // Measuring a large build takes seconds, which a commit should not wait for.
  const Cache* cache_to_trim = context.occasion != "commit" ? context.cache_if_any() : nullptr;
  const int64_t limit = cache_to_trim != nullptr ? cache_limit() : 0;
  Report report = run_rules(change, policy, rules, context);
  for (Result& result :
       GateRunner(change, policy, context).run(reason_not_to_build(report, change, context))) {
    result.redact();
    report.results.push_back(std::move(result));
  }
  if (cache_to_trim != nullptr) {
    trim_cache_if_due(*cache_to_trim, limit);
  }
  return report;
}

}  // namespace gatehouse
