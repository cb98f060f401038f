#include "kernels/rule.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "engine/base.hpp"
#include "kernels/coverage.hpp"
#include "kernels/definitions.hpp"
#include "kernels/failures.hpp"
#include "kernels/figures_report.hpp"
#include "kernels/findings.hpp"

namespace gatehouse {
namespace kernels {
namespace {

size_t job_limit(const RuleInput& input) {
  const size_t jobs = input.context.jobs.value_or(static_cast<size_t>(input.yaml["jobs"].integer()));
  return jobs > 0 ? jobs : core_count();
}

bool is_built(const Pair& pair) {
  return pair.head->build &&
         std::ranges::all_of(pair.bases, [](const Task* base) { return base->build.has_value(); });
}

bool spills(const Task& task) {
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
        workshop_(*input.change.repository, input.context),
        head_(workshop_, 0, input.change.head, input.change.tree, input.yaml),
        builder_(workshop_, job_limit(input)) {
    for (const git::Oid& base : bases_for(input.change, BaseFor::builds)) {
      baselines_.emplace_back(workshop_, baselines_.size() + 1, base, head_);
    }
  }

  void run(Result& result) {
    if (!std::ranges::all_of(baselines_, &BaseRevision::may_differ)) {
      return;
    }
    findings_.add(judge_build_files(head_, baselines_));
    findings_.add(unbuilt_sources(head_, baselines_));
    Plan plan = make_plan(head_, baselines_, builder_, workshop_);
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
    Tasks tasks;
    std::multimap<const Task*, const Pair*> pairs_of;
    for (const Pair& pair : pairs_) {
      tasks.push_back(pair.head);
      pairs_of.emplace(pair.head, &pair);
    }
    for (const Pair& pair : pairs_) {
      for (Task* base : pair.bases) {
        tasks.push_back(base);
        pairs_of.emplace(base, &pair);
      }
    }
    const bool may_stop = input_.context.fail_fast && level_of(input_.yaml["level"]) == Level::error;
    builder_.build(tasks, [&](const Task& task) {
      Builder::Next next;
      for (auto [entry, end] = pairs_of.equal_range(&task); may_stop && entry != end; ++entry) {
        const Pair& pair = *entry->second;
        if (pair.head->build && (!pair.head->has_succeeded() || spills(*pair.head))) {
          // Only the base tells whether that is the change's doing.
          add_missing(next.urgent, pair.bases);
          next.stops |= is_built(pair) && is_refused(pair);
        }
      }
      return next;
    });
  }

  bool is_refused(const Pair& pair) const {
    std::vector<Finding> found;
    if (!pair.head->has_succeeded()) {
      found = judge_failure(pair, baselines_);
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
    std::erase_if(pairs_, [this](const Pair& pair) {
      if (!is_built(pair)) {
        return false;
      }
      const bool has_compiled = pair.head->has_succeeded();
      const auto found = has_compiled ? unread_bases(pair) : judge_failure(pair, baselines_);
      findings_.add(found, {pair.head->architecture});
      if (has_compiled) {
        findings_.add(unlisted_headers(pair));
        findings_.add(misleading_flags(pair));
      }
      return !has_compiled && found.empty();
    });
  }

  void judge_kernels(Result& result) {
    std::vector<const Pair*> compiled;
    for (const Pair& pair : pairs_) {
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
    definitions.find_elsewhere(suspects, baselines_, builder_);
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
    for (const Pair& pair : pairs_) {
      if (const Task& task = *pair.head; task.build && !task.build->obstacle) {
        (task.was_reused ? reused : compiled) += 1;
        broken += task.has_succeeded() ? 0 : 1;
        files.insert(task.unit.file);
        architectures.insert(task.architecture);
      }
    }
    const int64_t for_base = builder_.compiled_besides(head_);
    result.untyped = {{"compiled", compiled},
                      {"reused", reused},
                      {"base_compiled", for_base},
                      {"scanned", builder_.scanned()}};
    if (files.empty()) {
      return;
    }
    const int64_t left = std::ssize(pairs_) - compiled - reused;
    result.untyped["toolkit"] = workshop_.toolkit->version();
    result.cached = compiled + for_base + left == 0;
    result.summary = concat(pluralize(files.size(), "source"), " for ",
                            listed({architectures.begin(), architectures.end()}), " with nvcc ",
                            workshop_.toolkit->version(), ": ", compiled, " compiled, ", reused, " reused",
                            broken > 0 ? concat(" (", broken, " with errors)") : "",
                            left > 0 ? concat(", ", left, " not built") : "",
                            for_base > 0 ? concat("; ", for_base, " compiled for the base") : "");
  }

  const RuleInput& input_;
  Findings& findings_;
  bool is_whole_tree_;
  Limits limits_;
  Workshop workshop_;
  ProjectRevision head_;
  BaseRevisions baselines_;
  Builder builder_;
  std::vector<Pair> pairs_;
};

}  // namespace
}  // namespace kernels

Result check_kernels(const RuleInput& input) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.rule = {}, .untyped = {{"compiled", 0}, {"reused", 0}}, .untyped_lists = {{"kernels", {}}}};
  kernels::Findings findings(input.yaml);
  try {
    kernels::KernelCheck(input, findings).run(result);
  } catch (const kernels::Lacking& lacking) {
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
