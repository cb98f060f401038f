#include "checks/stack/own_commits.hpp"

namespace gatehouse::stack {
namespace {

/// The lowest slice that has, or once had, a commit of the one at `position`.
std::optional<size_t> lower_owner(Survey& survey, const Stack& stack, size_t position,
                                  const git::Oid& commit) {
  const Slice& slice = stack.slices[position];
  const git::Graph& graph = survey.graph();
  for (size_t i = 0; i < position; ++i) {
    const Slice& lower = stack.slices[i];
    if (lower.tip && (graph.reaches(*lower.tip, commit) ||
                      (!graph.reaches(*slice.tip, *lower.tip) &&
                       survey.claim_of(lower.branch, commit) > survey.claim_of(slice.branch, commit)))) {
      return i;
    }
  }
  const auto declaration = survey.declared.find(slice.branch);
  const bool is_recorded = declaration != survey.declared.end() && declaration->second.base == commit;
  return is_recorded ? stack.position_of(declaration->second.parent) : std::nullopt;
}

void cut_at_lower_slices(Survey& survey, Stack& stack, size_t position) {
  Slice& slice = stack.slices[position];
  const git::Graph& graph = survey.graph();
  const git::Oids& history = graph.history(*slice.tip);
  slice.start = slice.fork;
  git::Oids cuts;
  for (size_t i = history.size(); i-- > 0;) {
    const git::Oid& commit = history[i];
    if (std::ranges::any_of(cuts, [&](const git::Oid& cut) { return graph.reaches(cut, commit); })) {
      continue;
    }
    if (const auto owner = lower_owner(survey, stack, position, commit)) {
      cuts.push_back(commit);
      if (owner > slice.sits_on) {
        slice.sits_on = owner;
        slice.start = commit;
      }
    } else {
      slice.commits.insert(slice.commits.begin(), commit);
    }
  }
}

void read_effects(Survey& survey, const Stack& stack) {
  std::vector<git::Step> steps;
  for (const Slice& slice : stack.slices) {
    for (const git::Oid& commit : slice.commits) {
      if (const git::Oids& parents = survey.graph().find(commit)->parents; parents.size() == 1) {
        steps.push_back({parents.front(), commit});
      }
    }
  }
  std::vector<git::Effect> effects = effects_of(survey.repository, steps);
  for (size_t i = 0; i < steps.size(); ++i) {
    survey.effects[steps[i].to] = std::move(effects.at(i));
  }
}

struct Likeness {
  bool has_same_effect = false;
  /// Amending, rebasing and cherry-picking keep the author's date.
  bool has_same_origin = false;
};

Likeness compare(Survey& survey, const git::Oid& left, const git::Oid& right) {
  const git::Effect& one = survey.effects[left];
  const git::Effect& other = survey.effects[right];
  const git::Graph::Commit& first = *survey.graph().find(left);
  const git::Graph::Commit& second = *survey.graph().find(right);
  return {one.size() == other.size() && covers(one, other),
          first.authored == second.authored && first.subject == second.subject &&
              std::ranges::any_of(one, [&other](const auto& file) { return other.contains(file.first); })};
}

/// With no reflog, a slice's first commits may still be seen to be old versions of its parent's.
void find_copies(Survey& survey, Stack& stack, size_t position) {
  Slice& slice = stack.slices[position];
  std::map<git::Oid, size_t> unmatched;
  for (size_t i = 0; i < position; ++i) {
    for (const git::Oid& commit : stack.slices[i].commits) {
      unmatched.emplace(commit, i);
    }
  }
  git::Oids own;
  for (const git::Oid& commit : slice.commits) {
    const auto twin = std::ranges::find_if(unmatched, [&](const auto& lower) {
      const Likeness likeness = compare(survey, commit, lower.first);
      return survey.graph().reaches(*slice.tip, lower.first)
                 ? likeness.has_same_effect && likeness.has_same_origin
                 : likeness.has_same_effect ||
                       (likeness.has_same_origin && own.empty() && commit != slice.tip);
    });
    const bool is_old_version =
        twin != unmatched.end() && own.empty() && !survey.graph().reaches(*slice.tip, twin->first);
    if (is_old_version) {
      slice.start = commit;
      slice.sits_on = twin->second;
    } else {
      own.push_back(commit);
    }
    if (twin != unmatched.end()) {
      if (compare(survey, commit, twin->first).has_same_effect) {
        slice.copies.emplace_back(commit, twin->second);
      }
      unmatched.erase(twin);
    }
  }
  slice.commits = std::move(own);
}

}  // namespace

git::Oid fork_of(Survey& survey, const Trunk& trunk, const git::Oid& tip) {
  const git::Oids footing = survey.graph().footing(tip);
  return footing.size() == 1 && !survey.repository.is_shallow()
             ? footing.front()
             : require_merge_base(survey.repository, trunk.tip, tip);
}

void find_own_commits(Survey& survey, Stack& stack) {
  constexpr size_t most_commits = 5000;
  Strings local;
  for (const Slice& slice : stack.slices) {
    add_missing(local, survey.branches.local(slice.branch) != nullptr ? Strings{slice.branch} : Strings{});
  }
  survey.reflogs.load(local);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    if (Slice& slice = stack.slices[i]; slice.tip) {
      slice.fork = fork_of(survey, stack.trunk, *slice.tip);
      if (survey.graph().history(*slice.tip).size() > most_commits) {
        throw Blocked(concat(slice.branch, " has over ", most_commits, " commits that ", stack.trunk.revision,
                             " lacks, which is no stack; run `git fetch`, or name the branch that it goes "
                             "into with --trunk or `long-lived`"));
      }
      cut_at_lower_slices(survey, stack, i);
    }
  }
  read_effects(survey, stack);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    find_copies(survey, stack, i);
  }
}

}  // namespace gatehouse::stack
