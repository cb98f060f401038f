#include "kernels/rule.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "engine/base.hpp"
#include "kernels/analysis/coverage.hpp"
#include "kernels/analysis/definitions.hpp"
#include "kernels/analysis/failures.hpp"
#include "kernels/figures.hpp"
#include "kernels/findings.hpp"

namespace gatehouse {
namespace kernels {
namespace {

size_t job_limit(const RuleInput& input) {
  const size_t jobs = input.context.jobs.value_or(static_cast<size_t>(input.yaml["jobs"].integer()));
  return jobs > 0 ? jobs : core_count();
}

bool is_built(const CompilePair& pair) {
  return pair.head->build &&
         std::ranges::all_of(pair.bases, [](const CompileTask* base) { return base->build.has_value(); });
}

bool spills(const CompileTask& task) {
  return std::ranges::any_of(task.build->resources.kernels,
                             [](const Kernel& kernel) { return kernel.figures.spill() > 0; });
}

class KernelCheck {
 public:
  KernelCheck(const RuleInput& input, Findings& findings)
      : input_(input),
        findings_(findings),
        is_whole_tree_(input.change.kind == Change::Kind::whole_tree),
        limits_(input.yaml, is_whole_tree_ ? level_of(input.yaml["whole-tree"]) : Level::warn),
        session_(*input.change.repository, input.context),
        head_(session_, 0, input.change.head, input.change.tree, input.yaml),
        scheduler_(session_, job_limit(input)) {
    for (const git::Oid& base : bases_for(input.change, BaseFor::builds)) {
      bases_.emplace_back(session_, bases_.size() + 1, base, head_);
    }
  }

  void run(Result& result) {
    if (!std::ranges::all_of(bases_, &BaseRevision::may_differ)) {
      return;
    }
    findings_.add(judge_build_files(head_, bases_));
    findings_.add(unbuilt_sources(head_, bases_));
    Plan plan = make_plan(head_, bases_, scheduler_, session_);
    findings_.add(plan.remarks);
    pairs_ = std::move(plan.pairs);
    build();
    judge_builds();
    judge_kernels(result);
    account(result);
  }

 private:
  /// Builds both sides of every pair or, in a hook, until the push is known to be refused.
  void build() {
    CompileTasks tasks;
    std::multimap<const CompileTask*, const CompilePair*> pairs_of;
    for (const CompilePair& pair : pairs_) {
      tasks.push_back(pair.head);
      pairs_of.emplace(pair.head, &pair);
    }
    for (const CompilePair& pair : pairs_) {
      for (CompileTask* base : pair.bases) {
        tasks.push_back(base);
        pairs_of.emplace(base, &pair);
      }
    }
    const bool may_stop = input_.context.fail_fast && level_of(input_.yaml["level"]) == Level::error;
    scheduler_.build(tasks, [&](const CompileTask& task) {
      Scheduler::Next next;
      for (auto [entry, end] = pairs_of.equal_range(&task); may_stop && entry != end; ++entry) {
        const CompilePair& pair = *entry->second;
        if (pair.head->build && (!pair.head->has_succeeded() || spills(*pair.head))) {
          // Only the base tells whether that is the change's doing.
          add_missing(next.urgent, pair.bases);
          next.stops |= is_built(pair) && is_refused(pair);
        }
      }
      return next;
    });
  }

  bool is_refused(const CompilePair& pair) const {
    std::vector<Finding> found;
    if (!pair.head->has_succeeded()) {
      found = judge_failure(pair, bases_);
    } else {
      for (const Comparison& comparison : compare_kernels({&pair}, !is_whole_tree_)) {
        // A kernel that is new here may have come from a source that is not built yet.
        std::ranges::move(comparison.before ? limits_.judge(comparison) : std::vector<Finding>{},
                          std::back_inserter(found));
      }
    }
    return std::ranges::any_of(found,
                               [this](const Finding& finding) { return findings_.would_refuse(finding); });
  }

  void judge_builds() {
    std::erase_if(pairs_, [this](const CompilePair& pair) {
      if (!is_built(pair)) {
        return false;
      }
      const bool has_compiled = pair.head->has_succeeded();
      const auto found = has_compiled ? unread_bases(pair) : judge_failure(pair, bases_);
      findings_.add(found, {pair.head->architecture});
      if (has_compiled) {
        findings_.add(unlisted_headers(pair));
        findings_.add(misleading_flags(pair));
      }
      return !has_compiled && found.empty();
    });
  }

  void judge_kernels(Result& result) {
    std::vector<const CompilePair*> compiled;
    for (const CompilePair& pair : pairs_) {
      if (is_built(pair) && pair.head->has_succeeded()) {
        compiled.push_back(&pair);
      }
    }
    Comparisons comparisons = compare_kernels(compiled, !is_whole_tree_);
    std::vector<Comparison*> suspects;
    for (Comparison& comparison : comparisons) {
      if (!comparison.before && !limits_.judge(comparison).empty()) {
        suspects.push_back(&comparison);
      }
    }
    Definitions definitions;
    definitions.find_elsewhere(suspects, bases_, scheduler_);
    for (const Comparison& comparison : comparisons) {
      for (Finding& finding : limits_.judge(comparison)) {
        const Place place = definitions.of(*comparison.task, comparison.kernel.name);
        finding.path = place.path;
        finding.line = place.line;
        findings_.add({finding}, {comparison.task->architecture});
      }
    }
    const Context& context = input_.context;
    if (is_whole_tree_ && context.architectures.empty() && context.shard.count == 1 &&
        compiled.size() == pairs_.size()) {
      findings_.add(limits_.unused(comparisons));
    }
    result.untyped_lists["kernels"] = kernel_records(comparisons, limits_);
    result.tables = {table_of_changes(comparisons, limits_)};
  }

  void account(Result& result) const {
    Paths files;
    std::set<Architecture> architectures;
    int64_t compiled = 0;
    int64_t reused = 0;
    int64_t broken = 0;
    for (const CompilePair& pair : pairs_) {
      if (const CompileTask& task = *pair.head; task.build && !task.build->obstacle) {
        (task.was_reused ? reused : compiled) += 1;
        broken += task.has_succeeded() ? 0 : 1;
        files.insert(task.unit.file);
        architectures.insert(task.architecture);
      }
    }
    const int64_t for_base = scheduler_.compiled_besides(head_);
    result.untyped = {{"compiled", compiled},
                      {"reused", reused},
                      {"base_compiled", for_base},
                      {"scanned", scheduler_.scanned()}};
    if (files.empty()) {
      return;
    }
    const int64_t left = std::ssize(pairs_) - compiled - reused;
    result.untyped["toolkit"] = session_.toolkit->version();
    result.cached = compiled + for_base + left == 0;
    result.summary = concat(pluralize(files.size(), "source"), " for ",
                            join_names({architectures.begin(), architectures.end()}), " with nvcc ",
                            session_.toolkit->version(), ": ", compiled, " compiled, ", reused, " reused",
                            broken > 0 ? concat(" (", broken, " with errors)") : "",
                            left > 0 ? concat(", ", left, " not built") : "",
                            for_base > 0 ? concat("; ", for_base, " compiled for the base") : "");
  }

  const RuleInput& input_;
  Findings& findings_;
  bool is_whole_tree_;
  Limits limits_;
  Session session_;
  ProjectRevision head_;
  BaseRevisions bases_;
  Scheduler scheduler_;
  std::vector<CompilePair> pairs_;
};

}  // namespace
}  // namespace kernels

Result check_kernels(const RuleInput& input) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.rule = {}, .untyped = {{"compiled", 0}, {"reused", 0}}, .untyped_lists = {{"kernels", {}}}};
  kernels::Findings findings(input.yaml);
  try {
    kernels::KernelCheck(input, findings).run(result);
  } catch (const kernels::MissingPrerequisite& lacking) {
    findings.add({lacking.finding});
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    findings.add({blocker_for_error("kernels/blocked", error)});
  }
  input.context.progress("", "");
  const bool has_built_any = !result.summary.empty();
  findings.deliver(result, has_built_any);
  if (has_built_any) {
    result.record_time(start);
  } else if (result.findings.empty()) {
    result.summary = input.context.shard.count > 1 ? "this shard has nothing to build"
                                                   : "the change affects no CUDA source";
  }
  if (const Shard& shard = input.context.shard; shard.count > 1 && !result.summary.empty()) {
    result.summary += concat(" (shard ", shard.index + 1, '/', shard.count, ')');
  }
  return result;
}

Rule kernels_rule() {
  return {"kernels", Reads::builds, check_kernels};
}

}  // namespace gatehouse
