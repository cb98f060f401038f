#include "kernels/analysis/matching.hpp"

namespace gatehouse::kernels {
namespace {

/// A kernel that was added to a source or removed from it, with the parts of its name.
struct Unmatched {
  explicit Unmatched(Comparison& of)
      : comparison(of),
        identifier(of.kernel.name.identifier()),
        instance(of.kernel.name.instance()),
        words(runs_of(of.kernel.name.full, is_identifier_byte)) {
    for (const std::string_view digits : runs_of(of.kernel.name.full, is_digit)) {
      numbers.push_back(parse_number(digits).value_or(0));
    }
    std::ranges::sort(words);
  }

  Comparison& comparison;
  std::string identifier;
  std::string instance;
  Views words;
  std::vector<int64_t> numbers;
};

/// Why an added kernel may be a removed one, from the weakest reason to the strongest.
enum class Similarity {
  none,
  only_other_in_source,
  same_usage,
  same_code,
  moved,
  same_identifier,
  same_name
};

/// `is_one_for_one` says that the source has gained one identifier and lost one.
Similarity similarity_of(const Unmatched& added, const Unmatched& removed, bool is_one_for_one) {
  const Kernel& now = added.comparison.kernel;
  const Kernel& old = removed.comparison.kernel;
  const bool is_same_source = added.comparison.task == removed.comparison.task;
  if (now.name.full == old.name.full) {
    return Similarity::same_name;
  }
  if (is_same_source ? added.identifier == removed.identifier : added.instance == removed.instance) {
    return is_same_source ? Similarity::same_identifier : Similarity::moved;
  }
  // The weaker guesses are worth making mainly to keep an old spill from being reported as new.
  const bool spills = old.usage.spill() > 0;
  const MachineCode* code = added.comparison.code;
  if (is_same_source && code != nullptr && removed.comparison.code != nullptr &&
      code->digest == removed.comparison.code->digest) {
    return Similarity::same_code;
  }
  if (old.usage == now.usage && (spills || is_same_source)) {
    return Similarity::same_usage;
  }
  return spills && is_same_source && is_one_for_one ? Similarity::only_other_in_source : Similarity::none;
}

struct PossibleMatch {
  PossibleMatch(const Unmatched& now, const Unmatched& old, Similarity reason)
      : added(&now.comparison), removed(&old.comparison), similarity(reason) {
    Views shared;
    std::ranges::set_intersection(now.words, old.words, std::back_inserter(shared));
    words_lost = std::ssize(old.words) - std::ssize(shared);
    for (size_t i = 0; i < std::min(now.numbers.size(), old.numbers.size()); ++i) {
      distance += std::abs(now.numbers[i] - old.numbers[i]);
    }
  }

  /// Higher is better. If the names do not decide, the largest spill wins, so that no old spill counts as
  /// new.
  auto rank() const {
    const ResourceUsage& old = removed->kernel.usage;
    return std::tuple(similarity, -words_lost, old == added->kernel.usage, -distance, old.spill());
  }

  Comparison* added;
  Comparison* removed;
  Similarity similarity;
  int64_t words_lost = 0;
  /// Between the numbers in the two names, such as tile sizes.
  int64_t distance = 0;
};

/// The unmatched kernels, or device functions, of one architecture.
struct UnmatchedGroup {
  std::vector<Unmatched> added;
  std::vector<Unmatched> removed;

  /// Sets the base of each added kernel that resembles a removed one.
  void match() const {
    std::map<const CompileTask*, std::set<std::string_view>> gained;
    std::map<const CompileTask*, std::set<std::string_view>> lost;
    std::ranges::for_each(added, [&](auto& one) { gained[one.comparison.task].insert(one.identifier); });
    std::ranges::for_each(removed, [&](auto& one) { lost[one.comparison.task].insert(one.identifier); });
    std::vector<PossibleMatch> possible;
    for (const Unmatched& now : added) {
      const bool is_one_for_one =
          gained[now.comparison.task].size() == 1 && lost[now.comparison.task].size() == 1;
      for (const Unmatched& old : removed) {
        if (const Similarity found = similarity_of(now, old, is_one_for_one); found != Similarity::none) {
          possible.emplace_back(now, old, found);
        }
      }
    }
    std::ranges::stable_sort(possible, std::greater<>(), &PossibleMatch::rank);
    std::set<const Comparison*> used;
    for (const PossibleMatch& one : possible) {
      // One kernel becomes several only by gaining a template argument or a parameter.
      if (!one.added->base && (used.insert(one.removed).second || one.words_lost == 0)) {
        one.added->base = one.removed->kernel.usage;
        one.added->base_code = one.removed->code;
        one.removed->is_accounted_for = true;
      }
    }
  }
};

void match_by_name(const CompilePair& pair, bool is_function, bool has_base, Comparisons& found) {
  const auto kind = is_function ? &Resources::functions : &Resources::kernels;
  // After a merge, the base in which a kernel spills most counts.
  std::map<std::string_view, const Kernel*> old;
  std::map<std::string_view, std::set<const CompileTask*>> bases_with;
  std::map<std::string_view, std::vector<const MachineCode*>> old_codes;
  for (const CompileTask* base : pair.bases) {
    for (const Kernel& kernel : base->result->resources.*kind) {
      if (const MachineCode* code = base->result->object.code_of(kernel)) {
        old_codes[kernel.name.full].push_back(code);
      }
      const Kernel*& worst = old.try_emplace(kernel.name.full, &kernel).first->second;
      worst = kernel.usage.spill() > worst->usage.spill() ? &kernel : worst;
      bases_with[kernel.name.full].insert(base);
    }
  }
  const Kernels& now = pair.head->result->resources.*kind;
  for (const Kernel& kernel : now) {
    const auto same = old.find(kernel.name.full);
    found.push_back({pair.head, kernel, same != old.end() ? std::optional(same->second->usage) : std::nullopt,
                     has_base, is_function});
    Comparison& comparison = found.back();
    comparison.code = pair.head->result->object.code_of(kernel);
    // The code is unchanged if any base has it.
    for (const MachineCode* code : old_codes[kernel.name.full]) {
      if (comparison.base_code == nullptr ||
          (comparison.code != nullptr && code->digest == comparison.code->digest)) {
        comparison.base_code = code;
      }
    }
  }
  std::ranges::for_each(now, [&old](const Kernel& kernel) { old.erase(kernel.name.full); });
  for (const auto& [name, kernel] : old) {
    found.push_back({.task = pair.head,
                     .kernel = *kernel,
                     .is_function = is_function,
                     .is_removed = true,
                     .is_accounted_for = bases_with[name].size() < pair.bases.size(),
                     .code = old_codes[name].empty() ? nullptr : old_codes[name].front()});
  }
}

}  // namespace

Comparisons match_kernels(const std::vector<const CompilePair*>& pairs, bool has_bases,
                          const CompileTasks& removed) {
  Comparisons all;
  for (const CompilePair* pair : pairs) {
    const bool has_base = has_bases && (pair->bases.empty() || pair->base_compiles());
    match_by_name(*pair, false, has_base, all);
    match_by_name(*pair, true, has_base, all);
  }
  for (const CompileTask* task : removed) {
    for (const Kernel& kernel : task->has_succeeded() ? task->result->resources.kernels : Kernels{}) {
      all.push_back(
          {.task = task, .kernel = kernel, .is_removed = true, .code = task->result->object.code_of(kernel)});
    }
  }
  std::map<std::pair<Architecture, bool>, UnmatchedGroup> groups;
  for (Comparison& comparison : all) {
    if (has_bases && !comparison.base) {
      UnmatchedGroup& group = groups[{comparison.task->architecture, comparison.is_function}];
      (comparison.is_removed ? group.removed : group.added).emplace_back(comparison);
    }
  }
  std::ranges::for_each(groups, [](const auto& group) { group.second.match(); });
  std::erase_if(all, [](const Comparison& one) { return one.is_accounted_for; });
  std::ranges::stable_sort(all, {}, [](const Comparison& one) {
    return std::tie(one.task->unit.file, one.task->architecture, one.kernel.name.full);
  });
  return all;
}

}  // namespace gatehouse::kernels
