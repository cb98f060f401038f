// The `kernels` rule: reads the project, plans and runs the compiles, and checks their results.

#include "kernels/rule.hpp"

#include "base/parallel.hpp"
#include "kernels/analysis/build_findings.hpp"
#include "kernels/analysis/code_changes.hpp"
#include "kernels/analysis/definitions.hpp"
#include "kernels/analysis/limits.hpp"
#include "kernels/analysis/symbols.hpp"
#include "kernels/analysis/unchecked.hpp"

namespace gatehouse {
namespace kernels {
namespace {

size_t job_limit(const Context& context, const KernelsSettings& settings) {
  const size_t jobs = context.jobs.value_or(static_cast<size_t>(settings.jobs));
  return jobs > 0 ? jobs : core_count();
}

bool fails_or_spills(const CompileTask& task) {
  const auto spills = [](const Kernel& kernel) { return kernel.usage.spill() > 0; };
  return task.result &&
         (!task.result->succeeded || std::ranges::any_of(task.result->resources.kernels, spills));
}

class KernelCheck {
 public:
  KernelCheck(const RuleInput& input, const KernelsSettings& settings, FindingCollector& findings)
      : context_(input.context),
        findings_(findings),
        is_whole_tree_(input.change.kind == Change::Kind::whole_tree),
        limits_(settings, is_whole_tree_ ? settings.whole_tree : Level::warn),
        session_{*input.change.repository, context_},
        head_(session_, 0, Revision::head_of(input.change), settings),
        scheduler_(session_,
                   {job_limit(context_, settings),
                    context_.fail_fast ? std::optional(settings.push_time) : std::nullopt, !is_whole_tree_}) {
    for (const git::Oid& base : bases_for(input.change, BaseFor::builds)) {
      bases_.emplace_back(bases_.size() + 1, Revision::at(session_.repository, base), head_);
    }
  }

  /// If the machine keeps it from finishing, that is a finding too.
  void run(Result& result) {
    if (!std::ranges::all_of(bases_, &BaseRevision::may_differ)) {
      return;
    }
    UncheckedCode unchecked(head_, bases_);
    Figures figures;
    try {
      check(unchecked, figures, result);
    } catch (const MissingPrerequisite& missing) {
      findings_.add({missing.finding, KernelFinding::Kind::missing_prerequisite});
      unchecked.explain_rest(missing.finding.message);
    }
    figures.unchecked = unchecked.list();
    result.tables = tables_of(figures);
    std::erase_if(figures.kernels, [](auto& kernel) { return kernel.change == KernelChange::removed; });
    result.data = RuleData(std::move(figures));
  }

 private:
  void check(UncheckedCode& unchecked, Figures& figures, Result& result) {
    check_project(head_, bases_, findings_);
    pairs_ = plan_compiles(head_, bases_, scheduler_, findings_);
    compile();
    check_compiles(unchecked);
    if (!findings_.has_error()) {
      removed_ = plan_removed(head_, bases_, scheduler_);
      scheduler_.compile(removed_);
      check_lost_symbols(head_, bases_, pairs_, removed_, scheduler_, findings_);
    }
    const Comparisons comparisons = compare_kernels();
    figures.kernels = check_resources(comparisons);
    summarize(figures, result);
    const bool is_complete = unchecked.list().empty() && std::ranges::all_of(pairs_, [](auto& pair) {
                               return pair.head->has_succeeded();
                             });
    if (const std::string sentence = summarize_machine_code(comparisons, is_complete); !sentence.empty()) {
      result.summary += ". " + sentence;
    }
  }

  /// Compiles both sides of every pair. In a hook, it stops once the push is certain to be refused.
  void compile() {
    const auto due = filtered<std::vector<CompilePair>>(pairs_, std::not_fn(&CompilePair::is_left_to_ci));
    auto tasks = transformed<CompileTasks>(due, &CompilePair::head);
    std::map<const CompileTask*, std::vector<const CompilePair*>> pairs_of;
    for (const CompilePair& pair : due) {
      pairs_of[pair.head].push_back(&pair);
      for (CompileTask* base : pair.bases) {
        tasks.push_back(base);
        pairs_of[base].push_back(&pair);
      }
    }
    const bool may_stop = context_.fail_fast && head_.settings().level == Level::error;
    scheduler_.compile(tasks, [&](const CompileTask& task) {
      for (const CompilePair* pair : pairs_of[&task]) {
        if (may_stop && fails_or_spills(*pair->head)) {
          // Only the base can tell whether the change is the cause.
          scheduler_.prioritize(pair->bases);
          if (pair->is_done() && is_refused(*pair)) {
            has_stopped_ = true;
            scheduler_.stop();
          }
        }
      }
    });
    for (const CompilePair& pair : pairs_) {
      if (!has_stopped_ && !pair.is_done() && fails_or_spills(*pair.head)) {
        scheduler_.compile_regardless_of_time(pair.bases);
        has_stopped_ = may_stop && is_refused(pair);
      }
    }
  }

  bool is_refused(const CompilePair& pair) const {
    const auto refuses = [this](const KernelFinding& finding) { return findings_.would_refuse(finding); };
    if (!pair.head->has_succeeded()) {
      return std::ranges::any_of(explain_failure(pair, bases_, false), refuses);
    }
    // A kernel without a base may yet turn out to come from a source that has not been compiled.
    return std::ranges::any_of(match_kernels({&pair}, !is_whole_tree_), [&](const Comparison& comparison) {
      return comparison.base && std::ranges::any_of(limits_.check(comparison), refuses);
    });
  }

  /// Also drops the pairs whose failure has nothing to do with the change.
  void check_compiles(UncheckedCode& unchecked) {
    for (const CompilePair& pair : pairs_) {
      if (pair.is_done() && pair.head->has_succeeded()) {
        check_successful_compile(pair, findings_);
        unchecked.mark_checked(*pair.head);
      }
    }
    const auto not_run = filtered<std::vector<CompilePair>>(pairs_, std::not_fn(&CompilePair::is_done));
    std::erase_if(pairs_, [&](const CompilePair& pair) {
      if (!pair.is_done() || pair.head->has_succeeded()) {
        return false;
      }
      // A compile that has not run might have checked an edited header.
      const Paths needed = unchecked.needed_from(pair.head->unit);
      const KernelFindings found = explain_failure(
          pair, bases_, not_run.empty() ? !needed.empty() : needed.contains(pair.head->unit.file));
      std::ranges::for_each(found, [&](auto& finding) { findings_.add(finding, {pair.head->architecture}); });
      if (std::ranges::any_of(found, &Finding::is_error)) {
        unchecked.mark_checked(*pair.head);
      } else if (!found.empty()) {
        unchecked.explain(pair.head->unit, found.front().message);
      }
      return found.empty();
    });
    report_not_run(not_run, unchecked);
    // The first shard reports the files that no shard reads.
    if (context_.shard.index > 0) {
      return;
    }
    if (context_.shard.count > 1) {
      std::ranges::for_each(inputs_of_includers(head_, unchecked.pending(), scheduler_),
                            [&unchecked](const Inputs& inputs) { unchecked.mark_checked(inputs); });
    }
    if (head_.project().units.empty() || !not_run.empty() || findings_.has_error()) {
      unchecked.explain_rest("no compile has read it");
    }
    unchecked.report_rest(findings_);
  }

  void report_not_run(const std::vector<CompilePair>& pairs, UncheckedCode& unchecked) {
    for (const CompilePair& pair : pairs) {
      unchecked.explain(pair.head->unit,
                        has_stopped_ ? "the hook stopped at the first refusal" : "the hook's time was up");
    }
    if (!pairs.empty() && !has_stopped_) {
      findings_.add(Finding{.code = "kernels/out-of-time",
                            .message = concat("not run: the hook's time was up with ",
                                              pluralize(pairs.size(), "compile"), " left to check"),
                            .hint = "leave them to CI, run `kernels-check`, or raise the rule's `push-time`",
                            .level = Level::warn,
                            .is_not_run = true});
    }
  }

  Comparisons compare_kernels() {
    std::vector<const CompilePair*> compiled;
    for (const CompilePair& pair : pairs_) {
      if (pair.is_done() && pair.head->has_succeeded()) {
        compiled.push_back(&pair);
      }
    }
    Comparisons comparisons = match_kernels(compiled, !is_whole_tree_, removed_);
    // Searching other sources takes compiles, so it is done only for new kernels that have findings.
    std::vector<Comparison*> to_search;
    for (Comparison& comparison : comparisons) {
      if (!comparison.base && !limits_.check(comparison).empty()) {
        to_search.push_back(&comparison);
      }
    }
    match_in_other_sources(to_search, bases_, scheduler_);
    return comparisons;
  }

  std::vector<KernelFigures> check_resources(const Comparisons& comparisons) {
    std::vector<KernelFigures> kernels;
    kernels.reserve(comparisons.size());
    std::vector<ReportedKernel> listed;
    for (const Comparison& comparison : comparisons) {
      for (Finding& finding : limits_.check(comparison)) {
        std::tie(finding.path, finding.line) = find_definition(comparison);
        findings_.add(finding, {comparison.task->architecture});
      }
      if (!comparison.is_function) {
        listed.push_back({&comparison, &kernels.emplace_back(limits_.figures_of(comparison))});
      }
    }
    describe_changes(listed, session_, findings_);
    const bool has_all_kernels =
        is_whole_tree_ && context_.architectures.empty() && context_.shard.count == 1 &&
        std::ranges::all_of(pairs_, [](auto& pair) { return pair.head->has_succeeded(); });
    if (has_all_kernels) {
      std::ranges::for_each(limits_.find_unused(comparisons),
                            [this](auto& unused) { findings_.add(unused); });
    }
    return kernels;
  }

  void summarize(Figures& figures, Result& result) const {
    Paths files;
    std::set<Architecture> architectures;
    int64_t failed = 0;
    for (const CompilePair& pair : pairs_) {
      if (const CompileTask& task = *pair.head; task.result && !task.result->blocked_by) {
        (task.was_cached ? figures.reused : figures.compiled) += 1;
        failed += task.has_succeeded() ? 0 : 1;
        files.insert(task.unit.file);
        architectures.insert(task.architecture);
      }
    }
    figures.base_compiled = scheduler_.compiled_besides(head_);
    figures.scanned = scheduler_.scanned();
    if (files.empty()) {
      return;
    }
    const int64_t not_built = std::ssize(pairs_) - figures.compiled - figures.reused;
    figures.toolkit = session_.toolkit->version();
    result.cached = figures.compiled + figures.base_compiled + not_built == 0;
    result.summary = concat(
        pluralize(files.size(), "source"), " for ", join_names({architectures.begin(), architectures.end()}),
        " with nvcc ", figures.toolkit, ": ", figures.compiled, " compiled, ", figures.reused, " reused",
        failed > 0 ? concat(" (", failed, " with errors)") : "",
        not_built > 0 ? concat(", ", not_built, " not built") : "",
        figures.base_compiled > 0 ? concat("; ", figures.base_compiled, " compiled for the base") : "");
  }

  const Context& context_;
  FindingCollector& findings_;
  bool is_whole_tree_;
  Limits limits_;
  Session session_;
  ProjectRevision head_;
  BaseRevisions bases_;
  Scheduler scheduler_;
  std::vector<CompilePair> pairs_;
  CompileTasks removed_;
  /// The push is certain to be refused, so the remaining compiles were left out.
  bool has_stopped_ = false;
};

Result check_kernels(const RuleInput& input, const KernelsSettings& settings) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.rule = {}, .data = RuleData(Figures{})};
  FindingCollector findings(settings.if_missing == IfMissing::skip);
  try {
    KernelCheck(input, settings, findings).run(result);
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    findings.add(blocker_for_error("kernels/blocked", error));
  }
  input.context.progress("", "");
  const Shard& shard = input.context.shard;
  const bool has_built_any = !result.summary.empty();
  findings.write_to(result, has_built_any);
  if (has_built_any) {
    result.record_time(start);
  } else if (result.findings.empty()) {
    result.summary =
        shard.count > 1 ? "this shard has nothing to build" : "the change affects no CUDA source";
  }
  if (shard.count > 1 && !result.summary.empty()) {
    result.summary += concat(" (shard ", shard.index + 1, '/', shard.count, ')');
  }
  return result;
}

}  // namespace
}  // namespace kernels

Rule kernels_rule() {
  return make_rule(Reads::builds, kernels::check_kernels);
}

}  // namespace gatehouse
