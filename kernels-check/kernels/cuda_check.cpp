#include "kernels/cuda_check.hpp"

#include "kernels/analysis/build_findings.hpp"
#include "kernels/analysis/definitions.hpp"
#include "kernels/analysis/symbols.hpp"

namespace gatehouse::kernels {
namespace {

bool fails_or_spills(const CompileTask& task) {
  const auto spills = [](const Kernel& kernel) { return kernel.usage.spill() > 0; };
  return task.result &&
         (!task.result->succeeded || std::ranges::any_of(task.result->resources.kernels, spills));
}

}  // namespace

Comparisons CudaCheck::run() try {
  if (!std::ranges::all_of(bases_, &BaseRevision::may_differ)) {
    return {};
  }
  check_project(head_, bases_, findings_);
  pairs_ = plan_compiles(head_, bases_, scheduler_, findings_);
  compile();
  check_compiles();
  if (!findings_.has_error()) {
    removed_ = plan_removed(head_, bases_, scheduler_);
    scheduler_.compile(removed_);
    check_lost_symbols(head_, bases_, pairs_, removed_, scheduler_, findings_);
  }
  return compare_kernels();
} catch (const MissingPrerequisite& missing) {
  findings_.add({missing.finding, KernelFinding::Kind::missing_prerequisite});
  unchecked_.explain_rest(missing.finding.message);
  return {};
}

void CudaCheck::compile() {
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

bool CudaCheck::is_refused(const CompilePair& pair) const {
  const auto refuses = [this](const KernelFinding& finding) { return findings_.would_refuse(finding); };
  if (!pair.head->has_succeeded()) {
    return std::ranges::any_of(explain_failure(pair, bases_, false), refuses);
  }
  // A kernel without a base may yet turn out to come from a source that has not been compiled.
  return std::ranges::any_of(match_kernels({&pair}, !bases_.empty()), [&](const Comparison& comparison) {
    return comparison.base && std::ranges::any_of(limits_.check(comparison), refuses);
  });
}

void CudaCheck::check_compiles() {
  for (const CompilePair& pair : pairs_) {
    if (pair.is_done() && pair.head->has_succeeded()) {
      check_successful_compile(pair, findings_);
      unchecked_.mark_checked(*pair.head);
    }
  }
  const auto not_run = filtered<std::vector<CompilePair>>(pairs_, std::not_fn(&CompilePair::is_done));
  std::erase_if(pairs_, [&](const CompilePair& pair) {
    if (!pair.is_done() || pair.head->has_succeeded()) {
      return false;
    }
    // A compile that has not run might have checked an edited header.
    const Paths needed = unchecked_.needed_from(pair.head->unit);
    const KernelFindings found = explain_failure(
        pair, bases_, not_run.empty() ? !needed.empty() : needed.contains(pair.head->unit.file));
    std::ranges::for_each(found, [&](auto& finding) { findings_.add(finding, {pair.head->architecture}); });
    if (std::ranges::any_of(found, &Finding::is_error)) {
      unchecked_.mark_checked(*pair.head);
    } else if (!found.empty()) {
      unchecked_.explain(pair.head->unit, found.front().message);
    }
    return found.empty();
  });
  report_not_run(not_run);
  // The first shard reports the files that no shard reads.
  if (context_.shard.index > 0) {
    return;
  }
  if (context_.shard.count > 1) {
    std::ranges::for_each(inputs_of_includers(head_, unchecked_.pending(), scheduler_),
                          [this](const Inputs& inputs) { unchecked_.mark_checked(inputs); });
  }
  if (head_.project().units.empty() || !not_run.empty() || findings_.has_error()) {
    unchecked_.explain_rest("no compile has read it");
  }
  unchecked_.report_rest(findings_);
}

void CudaCheck::report_not_run(const std::vector<CompilePair>& pairs) {
  for (const CompilePair& pair : pairs) {
    unchecked_.explain(pair.head->unit,
                       has_stopped_ ? "the hook stopped at the first refusal" : "the hook's time was up");
  }
  if (!pairs.empty() && !has_stopped_) {
    findings_.add(out_of_time(pluralize(pairs.size(), "compile")));
  }
}

Comparisons CudaCheck::compare_kernels() {
  std::vector<const CompilePair*> compiled;
  for (const CompilePair& pair : pairs_) {
    if (pair.is_done() && pair.head->has_succeeded()) {
      compiled.push_back(&pair);
    }
  }
  Comparisons comparisons = match_kernels(compiled, !bases_.empty(), removed_);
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

std::string CudaCheck::summarize(Figures& figures) const {
  figures.unchecked = unchecked_.list();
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
    return "";
  }
  const int64_t not_built = std::ssize(pairs_) - figures.compiled - figures.reused;
  figures.toolkit = head_.session().toolkit->version();
  return concat(
      pluralize(files.size(), "source"), " for ", join_names({architectures.begin(), architectures.end()}),
      " with nvcc ", figures.toolkit, ": ", figures.compiled, " compiled, ", figures.reused, " reused",
      failed > 0 ? concat(" (", failed, " with errors)") : "",
      not_built > 0 ? concat(", ", not_built, " not built") : "",
      figures.base_compiled > 0 ? concat("; ", figures.base_compiled, " compiled for the base") : "");
}

}  // namespace gatehouse::kernels
