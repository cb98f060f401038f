#include "gates/runner.hpp"

#include "cache/gc.hpp"
#include "engine/redaction.hpp"
#include "gates/benchmark/benchmark_gate.hpp"
#include "gates/changed_files.hpp"
#include "gates/gate_snapshot.hpp"
#include "gates/inputs.hpp"
#include "gates/lint/base_findings.hpp"
#include "gates/lint/linter_gate.hpp"
#include "gates/tests/test_results.hpp"

namespace gatehouse {
namespace {

class GateRunner {
 public:
  GateRunner(const Change& change, const Policy& policy, Context context)
      : change_(change), policy_(policy), context_(std::move(context)) {
    context_.pins = policy.pins;
  }

  /// If there is a `reason_to_stop`, no gate runs.
  std::vector<Result> run(const std::string& reason_to_stop) {
    Strings due;
    for (const Gate& gate : policy_.gates) {
      if (!is_wanted(gate)) {
        continue;
      }
      if (auto result = result_without_running(gate, reason_to_stop)) {
        results_.emplace(gate.name, std::move(*result));
      } else {
        due.push_back(gate.name);
        // A needed gate runs even if it has passed before, as the snapshot may no longer hold what it built.
        add_missing(due, gate.needs);
      }
    }
    std::ranges::copy_if(policy_.gates, std::back_inserter(due_), [&due](const Gate& gate) {
      return gate.level != Level::off && includes(due, gate.name);
    });
    repeat_if_stale(context_, [this](const Context& context) {
      context_ = context;
      snapshot_.reset();
      ran_.clear();
      for (const Gate& gate : due_) {
        const auto unmet = check_needs(gate);
        results_.insert_or_assign(gate.name, unmet ? *unmet : execute(gate));
      }
    });
    std::vector<Result> ordered;
    for (const Gate& gate : policy_.gates) {
      if (results_.contains(gate.name)) {
        redact(ordered.emplace_back(results_.at(gate.name)));
      }
    }
    return ordered;
  }

 private:
  bool is_wanted(const Gate& gate) const {
    if (context_.only.empty()) {
      return gate.level != Level::off && includes(gate.settings.when, context_.trigger);
    }
    // The gates that a named gate needs are checked even if that gate cannot run here.
    return std::ranges::any_of(policy_.gates, [&](const Gate& named) {
      return includes(context_.only, named.id()) && (&named == &gate || includes(named.needs, gate.name));
    });
  }

  std::optional<Result> result_if_switched_off(const Gate& gate) const {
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
      return skipped(gate.id(), note("gate/skipped", concat("not run, because it needs ", *need, ", which ",
                                                            context_.skipped_by, " skips")));
    }
    return context_.is_trusted() ? std::nullopt : std::optional(skipped_as_untrusted(gate.id(), context_));
  }

  std::optional<Result> result_without_running(const Gate& gate, const std::string& reason_to_stop) {
    if (auto result = result_if_switched_off(gate)) {
      return result;
    }
    if (!reason_to_stop.empty()) {
      return skipped(gate.id(), not_run("gate", reason_to_stop));
    }
    Result unaffected{.rule = gate.id(), .status = Status::skipped};
    // These skip the cache: asking a launcher for its GPU can mean waiting in its queue, and a linter would
    // report its cached findings again.
    if ((!gate.gpu_launcher.empty() || gate.takes_sources()) && !inputs_.have_changed(gate)) {
      return unaffected;
    }
    if (gate.measures_base() && !has_base()) {
      const std::string reason = "not run, because there is no earlier commit to compare with";
      return includes(context_.only, gate.id())
                 ? blocked(gate, blocker("bench/no-base", reason,
                                         concat("name one with `", *context_.program, " bench ", gate.name,
                                                " --base REV`")))
                 : skipped(gate.id(), note("bench/no-base", reason));
    }
    const std::optional<Finding> missing = machine_.missing(gate, change_.repository->root());
    if (auto output = missing ? std::nullopt : context_.results().get<GateOutput>(inputs_.key(gate))) {
      GateRun run{.result = {.rule = gate.id(), .cached = true}, .output = std::move(*output)};
      report(gate, run);
      // Against another base, a slow test may count as new. The gate then runs again.
      if (run.passed()) {
        return run.result;
      }
    }
    if (!inputs_.have_changed(gate)) {
      return unaffected;
    }
    if (!missing) {
      return std::nullopt;
    }
    return gate.skips_if_missing() ? skipped(gate.id(), note(missing->code, "not run: " + missing->message))
                                   : blocked(gate, *missing);
  }

  bool has_base() const {
    const auto base = base_for(change_, BaseFor::tests);
    return base && base != change_.head;
  }

  static Result blocked(const Gate& gate, const Finding& reason) {
    return {.rule = gate.id(), .status = Status::blocked, .findings = {reason}};
  }

  /// Turns the output of a run, fresh or cached, into findings and a status.
  void report(const Gate& gate, GateRun& run) const {
    Result& result = run.result;
    const GateOutput& output = run.output;
    if (output.lint) {
      result.findings = *output.lint;
      std::erase_if(result.findings,
                    [&gate](const Finding& finding) { return gate.filter.exclude.matches(finding.path); });
      const std::vector<Finding> all = result.findings;
      accept_old_findings(result, change_, policy_, context_);
      if (!result.findings.empty() && !inputs_.has_new_settings(gate)) {
        BaseFindings(change_, policy_, context_, machine_)
            .remove_from(result, gate, all, inputs_.sources(gate));
      }
    } else if (output.measurements) {
      try {
        report_speed(
            output.measurements->first, output.measurements->second,
            gate.measures_base() ? bench::ReferenceKind::base : bench::ReferenceKind::other_implementation,
            *gate.settings.benchmark, machine_.hardware(gate), result);
      } catch (const UsageError& error) {
        result.findings.push_back(blocker("bench/unreadable", error.what()));
      }
    } else if (!gate.is_benchmark() && (gate.runs_tests || output.tests)) {
      report_tests(gate, output.tests, added_tests_, machine_, result);
    }
    if (result.status != Status::skipped) {
      result.update_status(gate.level);
    }
  }

  /// Returns the gate's result if a gate that it needs has not passed.
  std::optional<Result> check_needs(const Gate& gate) const {
    for (const std::string& need : gate.needs) {
      if (policy_.gate(need).level == Level::off || results_.at(need).status == Status::pass) {
        continue;
      }
      const Result& needed = results_.at(need);
      const std::string reason = concat("not run, because it needs ", need, ", which did not pass");
      // A gate that only warns, or whose tests were all skipped, does not refuse the change. This one must.
      const bool skipped_all_tests = needed.status == Status::skipped && needed.data;
      if (gate.level == Level::error &&
          (needed.status == Status::warn || (skipped_all_tests && !gate.skips_if_missing()))) {
        return blocked(gate, blocker("gate/not-run", reason, concat("fix what ", need, " reports")));
      }
      return skipped(gate.id(), not_run("gate", reason));
    }
    return std::nullopt;
  }

  GateRun run_job(GateJob& job) {
    const Gate& gate = job.gate;
    if (gate.takes_sources() && !gate.is_benchmark()) {
      job.pass_paths("GATEHOUSE_SOURCES", inputs_.sources(gate));
    }
    GateRun run;
    const std::vector<Finding> changed = detect_changed_files(job, [&] {
      run = gate.is_benchmark() ? run_benchmark(job, change_, policy_)
            : gate.is_linter()  ? run_linter(job)
                                : run_gate(job);
    });
    report(gate, run);
    if (!changed.empty()) {
      append(run.result.findings, changed);
      run.result.update_status(gate.level);
      run.output = {};
    }
    return run;
  }

  Result execute(const Gate& gate) {
    GateRun run{{.rule = gate.id()}};
    try {
      // The key is taken first, so that a tool that is replaced during the run is not credited with the pass.
      const Digest key = inputs_.key(gate);
      prepare_snapshot(gate);
      run = snapshot_->run(gate, gate.name, [this](GateJob& job) { return run_job(job); });
      // The base's side of a benchmark may have built on old output too.
      const Build base_build = context_.starts_clean ? Build::clean : Build::incremental;
      run.passed()
          ? context_.results().put(key, run.output, gate.measures_base() ? base_build : snapshot_->build())
          : context_.results().erase(key);
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      run.result = blocked(gate, blocker_for_error("gate/blocked", error));
    }
    context_.progress("", "");
    if (gate.settings.exit_codes.is_set && !gate.is_linter()) {
      run.result.findings.push_back(note("gate/unused-setting",
                                         "`exit-codes` has no effect without `findings`, so only 0 passes",
                                         "add `findings`, or remove `exit-codes`"));
    }
    return run.result;
  }

  void prepare_snapshot(const Gate& gate) {
    if (!snapshot_) {
      context_.progress("preparing the snapshot", "");
      snapshot_.emplace(context_, Revision::head_of(change_), "", due_, machine_);
    } else if (!std::ranges::all_of(ran_, [&gate](const auto& name) { return includes(gate.needs, name); })) {
      // A linter that fixes what it finds must not make an unrelated gate pass.
      snapshot_->restore();
      ran_.clear();
    }
    ran_.push_back(gate.name);
  }

  const Change& change_;
  const Policy& policy_;
  Context context_;
  Machine machine_{context_};
  GateInputs inputs_{change_, policy_, machine_};
  Lazy<TestNames> added_tests_{[this] { return tests_added_by(change_); }};
  std::vector<Gate> due_;
  /// The gates that have run since the snapshot's tracked files were last restored.
  Strings ran_;
  std::map<std::string, Result> results_;
  std::optional<GateSnapshot> snapshot_;
};

}  // namespace

Report run_checks(const Change& change, const Policy& policy, std::span<const Rule> rules,
                  const Context& context) {
  // Measuring the size of a large build takes seconds, which a commit should not wait for.
  const Cache* cache_to_trim = context.trigger != Trigger::commit ? context.cache_if_any() : nullptr;
  const int64_t limit = cache_to_trim != nullptr ? cache_limit() : 0;
  Report report = run_rules(change, policy, rules, context);
  append(report.results,
         GateRunner(change, policy, context).run(reason_not_to_build(report, change, context)));
  if (cache_to_trim != nullptr) {
    trim_cache_if_due(*cache_to_trim, limit);
  }
  return report;
}

}  // namespace gatehouse
