#include "kernels/analysis/matching.hpp"

namespace gatehouse::kernels {
namespace {

/// A kernel that a source has gained or lost, with the parts of its name worked out once.
struct Stray {
  explicit Stray(const Comparison& of)
      : comparison(of),
        identifier(of.kernel.name.identifier()),
        instance(of.kernel.name.instance()),
        words(runs_of(of.kernel.name.full, is_identifier_byte)) {
    for (const std::string_view digits : runs_of(of.kernel.name.full, is_digit)) {
      numbers.push_back(parse_number(digits).value_or(0));
    }
    std::ranges::sort(words);
  }

  const Comparison& comparison;
  std::string identifier;
  std::string instance;
  Views words;
  std::vector<int64_t> numbers;
  /// The other side's kernel that it is taken for.
  const Stray* partner = nullptr;
};

/// Why a new kernel is taken for one that has gone, from the weakest reason up.
enum class Likeness { none, only_other_in_source, same_figures, moved, same_identifier, same_name };

Likeness likeness(const Stray& fresh, const Stray& gone, bool is_one_for_one) {
  const Comparison& now = fresh.comparison;
  const Comparison& old = gone.comparison;
  if (now.kernel.name.full == old.kernel.name.full) {
    return Likeness::same_name;
  }
  if (now.task == old.task ? fresh.identifier == gone.identifier : fresh.instance == gone.instance) {
    return now.task == old.task ? Likeness::same_identifier : Likeness::moved;
  }
  const bool has_same_figures = old.kernel.figures == now.kernel.figures;
  const bool spills = old.kernel.figures.spill() > 0;
  if (has_same_figures && (spills || now.task == old.task)) {
    return Likeness::same_figures;
  }
  // Such a guess is worth making only to keep an old spill from being called new.
  return spills && now.task == old.task && is_one_for_one ? Likeness::only_other_in_source : Likeness::none;
}

/// A new kernel and one that it could be. The greater is the better guess.
struct Guess {
  Guess(Stray& new_one, Stray& old_one, Likeness reason) : fresh(&new_one), gone(&old_one), likeness(reason) {
    Views shared;
    std::ranges::set_intersection(fresh->words, gone->words, std::back_inserter(shared));
    words_lost = std::ssize(gone->words) - std::ssize(shared);
    for (size_t i = 0; i < std::min(fresh->numbers.size(), gone->numbers.size()); ++i) {
      distance += std::abs(fresh->numbers[i] - gone->numbers[i]);
    }
  }

  /// Where the names do not decide, the one that spills most, so that no old spill is blamed on the change.
  auto rank() const {
    const ResourceUsage& old = gone->comparison.kernel.figures;
    return std::tuple(likeness, -words_lost, old == fresh->comparison.kernel.figures, -distance, old.spill());
  }

  Stray* fresh;
  Stray* gone;
  Likeness likeness;
  int64_t words_lost = 0;
  /// Between the numbers in the two names, such as tile sizes.
  int64_t distance = 0;
};

/// Those of one architecture and kind.
struct Strays {
  std::vector<Stray> fresh;
  std::vector<Stray> gone;
  /// The identifiers that each source has gained and lost.
  std::map<const CompileTask*, std::pair<std::set<std::string>, std::set<std::string>>> by_source;

  void add(const Comparison& comparison) {
    const Stray& stray = (comparison.is_gone ? gone : fresh).emplace_back(comparison);
    auto& [gained, lost] = by_source[comparison.task];
    (comparison.is_gone ? lost : gained).insert(stray.identifier);
  }

  void pair_up() {
    std::vector<Guess> guesses;
    for (Stray& one : fresh) {
      const auto& [gained, lost] = by_source[one.comparison.task];
      for (Stray& old : gone) {
        if (const Likeness found = likeness(one, old, gained.size() == 1 && lost.size() == 1);
            found != Likeness::none) {
          guesses.emplace_back(one, old, found);
        }
      }
    }
    std::ranges::stable_sort(guesses, std::greater<>(), &Guess::rank);
    for (const Guess& guess : guesses) {
      // One kernel becomes several only by gaining a template argument or a parameter.
      if (guess.fresh->partner == nullptr && (guess.gone->partner == nullptr || guess.words_lost == 0)) {
        guess.fresh->partner = guess.gone;
        guess.gone->partner = guess.fresh;
      }
    }
  }
};

void compare_by_name(const CompilePair& pair, bool is_function, bool has_base, Comparisons& found) {
  const auto kind = is_function ? &Resources::functions : &Resources::kernels;
  // After a merge, the side on which a kernel spills more counts.
  std::map<std::string_view, const Kernel*> earlier;
  for (const CompileTask* base : pair.bases) {
    for (const Kernel& kernel : base->build->resources.*kind) {
      const Kernel*& kept = earlier.try_emplace(kernel.name.full, &kernel).first->second;
      kept = kernel.figures.spill() > kept->figures.spill() ? &kernel : kept;
    }
  }
  const Kernels& now = pair.head->build->resources.*kind;
  for (const Kernel& kernel : now) {
    const auto old = earlier.find(kernel.name.full);
    found.push_back({pair.head, kernel,
                     old != earlier.end() ? std::optional(old->second->figures) : std::nullopt, has_base,
                     is_function});
  }
  std::ranges::for_each(now, [&earlier](const Kernel& kernel) { earlier.erase(kernel.name.full); });
  for (const auto& [name, kernel] : earlier) {
    found.push_back({.task = pair.head, .kernel = *kernel, .is_function = is_function, .is_gone = true});
  }
}

/// What only one side of a merge had was not this change's to remove.
bool was_in_every_base(const Comparison& gone, const CompilePair& pair) {
  return std::ranges::all_of(pair.bases, [&gone](const CompileTask* base) {
    return std::ranges::any_of(base->build->resources.kernels, [&gone](const Kernel& kernel) {
      return kernel.name.full == gone.kernel.name.full;
    });
  });
}

}  // namespace

Comparisons compare_kernels(const std::vector<const CompilePair*>& pairs, bool has_baselines) {
  Comparisons by_name;
  std::map<const CompileTask*, const CompilePair*> pair_of;
  for (const CompilePair* pair : pairs) {
    const bool has_base = has_baselines && (pair->bases.empty() ||
                                            std::ranges::any_of(pair->bases, &CompileTask::has_succeeded));
    compare_by_name(*pair, false, has_base, by_name);
    compare_by_name(*pair, true, has_base, by_name);
    pair_of[pair->head] = pair;
  }
  Comparisons found;
  std::map<std::pair<Architecture, bool>, Strays> groups;
  for (const Comparison& comparison : by_name) {
    if (comparison.before || !has_baselines) {
      found.push_back(comparison);
    } else {
      groups[{comparison.task->architecture, comparison.is_function}].add(comparison);
    }
  }
  for (auto& [key, strays] : groups) {
    strays.pair_up();
    for (const Stray& fresh : strays.fresh) {
      found.push_back(fresh.comparison);
      if (fresh.partner != nullptr) {
        found.back().before = fresh.partner->comparison.kernel.figures;
      }
    }
    for (const Stray& gone : strays.gone) {
      if (gone.partner == nullptr && was_in_every_base(gone.comparison, *pair_of[gone.comparison.task])) {
        found.push_back(gone.comparison);
      }
    }
  }
  std::ranges::stable_sort(found, {}, [](const Comparison& one) {
    return std::tie(one.task->unit.file, one.task->architecture, one.kernel.name.full);
  });
  return found;
}

}  // namespace gatehouse::kernels
