#include "kernels/rule.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "kernels/coverage.hpp"
#include "kernels/failures.hpp"
#include "kernels/figures_report.hpp"

namespace gatehouse {
namespace kernels {
namespace {

/// What `if-missing: skip` excuses.
constexpr std::string_view lacking_codes[] = {
    "kernels/no-nvcc",          "kernels/missing-tool", "kernels/missing-link",  "kernels/no-database",
    "kernels/unsupported-arch", "kernels/old-toolkit",  "kernels/missing-header"};

/// Says once, with a list of architectures, what several compiles have found.
class Findings {
 public:
  void add(const std::vector<Finding>& findings, const Architectures& architectures = {}) {
    for (const Finding& finding : findings) {
      const auto [position, is_new] =
          positions_.try_emplace({finding.path, finding.line, finding.message}, entries_.size());
      if (is_new) {
        entries_.emplace_back(finding, Architectures{});
      }
      add_missing(entries_[position->second].second, finding.path.empty() ? Architectures{} : architectures);
    }
  }

  /// The weightiest first, as a long list is cut.
  std::vector<Finding> merged() const {
    std::vector<Finding> findings;
    for (auto [finding, architectures] : entries_) {
      std::ranges::sort(architectures);
      finding.message += architectures.empty() ? "" : concat(" (", listed(architectures), ')');
      finding.path = replace_all(finding.path, build_mark, "(build)");
      findings.push_back(std::move(finding));
    }
    std::ranges::stable_sort(findings, std::greater<>(), [](const Finding& finding) {
      return std::tuple(finding.blocks ? Level::error : finding.level, !finding.blocks,
                        std::string_view(finding.code));
    });
    return findings;
  }

 private:
  std::vector<std::pair<Finding, Architectures>> entries_;
  std::map<std::tuple<std::string, size_t, std::string>, size_t> positions_;
};

bool refuses(const Finding& finding) {
  return finding.blocks || finding.level == Level::error;
}

size_t job_limit(const RuleInput& input) {
  const size_t jobs = input.context.jobs.value_or(static_cast<size_t>(input.settings["jobs"].integer()));
  return jobs > 0 ? jobs : core_count();
}

class KernelCheck {
 public:
  explicit KernelCheck(const RuleInput& input)
      : input_(input),
        workshop_(*input.change.repository, input.context),
        head_(workshop_, 0, input.change.head, input.change.tree, input.settings),
        builder_(workshop_, job_limit(input)) {
    for (const git::Oid& base : *input.change.build_bases) {
      baselines_.emplace_back(workshop_, baselines_.size() + 1, base, head_);
    }
  }

  void run(Result& result) {
    if (!std::ranges::all_of(baselines_, &Baseline::may_differ)) {
      return;
    }
    findings_.add(judge_build_files(head_, baselines_));
    if (head_.project().faults.empty() || !head_.project().units.empty()) {
      findings_.add(unbuilt_sources(head_, baselines_));
    }
    Plan plan = make_plan(head_, baselines_, builder_, workshop_);
    findings_.add(plan.remarks);
    pairs_ = std::move(plan.pairs);
    build();
    judge_kernels(result);
    result.findings = findings_.merged();
    account(result);
  }

 private:
  /// Builds both sides of every pair or, in a hook, until a failure is known to refuse the push.
  void build() {
    const bool may_stop = input_.context.hurried && level_of(input_.settings["level"]) == Level::error;
    const auto has_failed = [this](const Task& task) {
      return &task.revision == &head_ && !task.has_succeeded();
    };
    Tasks tasks;
    std::ranges::transform(pairs_, std::back_inserter(tasks), &Pair::head);
    for (const Pair& pair : pairs_) {
      std::ranges::copy(pair.bases, std::back_inserter(tasks));
    }
    std::set<const Task*> judged;
    bool is_refused = false;
    do {
      builder_.build(tasks, [&](const Task& task) { return may_stop && has_failed(task); });
      for (const Pair& pair : pairs_) {
        // Each verdict may take a compile of the base, and one refusal is enough.
        const bool can_wait = may_stop && is_refused && !is_built(pair);
        if (pair.head->build && has_failed(*pair.head) && !can_wait && judged.insert(pair.head).second) {
          is_refused |= report_failure(pair);
        }
      }
    } while (!(may_stop && is_refused) && !std::ranges::all_of(pairs_, is_built));
    std::erase_if(pairs_, [this](const Pair& pair) { return unaffected_.contains(pair.head); });
  }

  static bool is_built(const Pair& pair) {
    return pair.head->build &&
           std::ranges::all_of(pair.bases, [](const Task* base) { return base->build.has_value(); });
  }

  /// Says whether it refuses.
  bool report_failure(const Pair& pair) {
    builder_.build(pair.bases);
    const std::vector<Finding> found = judge_failure(pair, baselines_);
    const auto is_new_error = [](const Finding& finding) {
      return !finding.blocks && finding.level == Level::error;
    };
    if (pair.is_doubtful && std::ranges::none_of(found, is_new_error) &&
        std::ranges::none_of(pair.bases, &Task::has_succeeded)) {
      unaffected_.insert(pair.head);
      return false;
    }
    findings_.add(found, {pair.head->architecture});
    const bool is_excused =
        input_.settings["if-missing"].text == "skip" && includes(lacking_codes, found.front().code);
    return !is_excused && std::ranges::any_of(found, refuses);
  }

  Comparisons compare_all() {
    Comparisons comparisons;
    for (const Pair& pair : pairs_) {
      if (!pair.head->has_succeeded() || !is_built(pair)) {
        continue;
      }
      // The base's figures are part of the verdict, so what kept them from being read keeps it from passing.
      for (const Task* base : pair.bases) {
        if (base->build->obstacle && base->build->obstacle->code != "kernels/file-name") {
          Finding finding = *base->build->obstacle;
          finding.message = "at the base, " + finding.message;
          findings_.add({finding}, {base->architecture});
        }
      }
      findings_.add(unlisted_headers(pair));
      std::ranges::move(compare_kernels(pair, input_.change.kind != Change::Kind::whole_tree),
                        std::back_inserter(comparisons));
    }
    return comparisons;
  }

  void judge_kernels(Result& result) {
    const bool is_whole_tree = input_.change.kind == Change::Kind::whole_tree;
    const Limits limits(input_.settings,
                        is_whole_tree ? level_of(input_.settings["whole-tree"]) : Level::warn);
    Comparisons comparisons = compare_all();
    std::vector<Comparison*> suspects;
    for (Comparison& comparison : comparisons) {
      if (!comparison.before && !baselines_.empty() && !limits.judge(comparison).empty()) {
        suspects.push_back(&comparison);
      }
    }
    find_elsewhere(suspects, baselines_, builder_);

    Definitions definitions;
    for (const Comparison& comparison : comparisons) {
      for (Finding& finding : limits.judge(comparison)) {
        const Place place = definitions.of(*comparison.task, comparison.kernel.name);
        finding.path = place.path;
        finding.line = place.line;
        findings_.add({finding}, {comparison.task->architecture});
      }
    }
    const Context& context = input_.context;
    if (is_whole_tree && context.architectures.empty() && context.shard.count == 1 &&
        std::ranges::all_of(pairs_, [](const Pair& pair) { return pair.head->has_succeeded(); })) {
      findings_.add(limits.unused(comparisons));
    }
    result.lists["kernels"] = kernel_records(comparisons, limits);
    result.table = table_of_changes(comparisons, limits);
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
    result.data = {{"compiled", compiled},
                   {"reused", reused},
                   {"base_compiled", for_base},
                   {"scanned", builder_.scanned()}};
    if (files.empty()) {
      return;
    }
    const int64_t left = std::ssize(pairs_) - compiled - reused;
    result.data["toolkit"] = workshop_.toolkit->version();
    result.cached = compiled + for_base + left == 0;
    result.summary =
        concat(counted(files.size(), "source"), " for ", listed({architectures.begin(), architectures.end()}),
               " with nvcc ", workshop_.toolkit->version(), ": ", compiled, " compiled, ", reused, " reused",
               broken > 0 ? concat(" (", broken, " with errors)") : "",
               left > 0 ? concat(", ", left, " not built") : "");
  }

  const RuleInput& input_;
  Workshop workshop_;
  Revision head_;
  Baselines baselines_;
  Builder builder_;
  std::vector<Pair> pairs_;
  /// Sources that fail as they did before, and that the change probably does not reach.
  std::set<const Task*> unaffected_;
  Findings findings_;
};

/// Under `if-missing: skip`, what this machine cannot check is said and does not block. It is still no pass.
void excuse_what_is_lacking(Result& result) {
  bool is_any = false;
  for (Finding& finding : result.findings) {
    if (finding.blocks && includes(lacking_codes, finding.code)) {
      finding.blocks = false;
      finding.level = result.summary.empty() ? Level::note : Level::warn;
      finding.message = "not run: " + finding.message;
      is_any = true;
    }
  }
  if (is_any && std::ranges::all_of(result.findings, [](const Finding& one) {
        return !one.blocks && one.level == Level::note;
      })) {
    result.status = Status::skipped;
  }
}

}  // namespace
}  // namespace kernels

Result check_kernels(const RuleInput& input) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.rule = {}, .data = {{"compiled", 0}, {"reused", 0}}, .lists = {{"kernels", {}}}};
  try {
    kernels::KernelCheck(input).run(result);
  } catch (const kernels::Lacking& lacking) {
    result.findings = {lacking.finding};
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    result.findings = {obstacle("kernels/blocked", error)};
  }
  input.context.progress("", "");
  if (!result.summary.empty()) {
    const auto elapsed = std::chrono::steady_clock::now() - start;
    result.data["milliseconds"] = std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
  } else if (result.findings.empty()) {
    result.summary = input.context.shard.count > 1 ? "this shard has nothing to build"
                                                   : "the change affects no CUDA source";
  }
  if (input.settings["if-missing"].text == "skip") {
    kernels::excuse_what_is_lacking(result);
  }
  return result;
}

}  // namespace gatehouse
