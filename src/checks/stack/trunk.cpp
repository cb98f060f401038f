#include "checks/stack/trunk.hpp"

namespace gatehouse::stack {
namespace {

using Ref = git::Branches::Ref;

Trunk trunk_at(const Ref& ref) {
  return {ref.branch, ref.shown(), ref.tip};
}

[[noreturn]] void throw_missing(const git::Repository& repository, std::string_view what) {
  throw Blocked(concat("there is no trunk ", what, " here; run `",
                       repository.is_shallow() ? unshallow_command(repository) : "git fetch",
                       "`, pass --trunk, or set `trunk` in the policy"));
}

/// The one that holds the others, or else the first.
Trunk newest(const git::Repository& repository, const std::vector<Trunk>& candidates) {
  git::Oids tips;
  for (const Trunk& candidate : candidates) {
    add_missing(tips, {candidate.tip});
  }
  tips = newest_of(repository, tips);
  return *std::ranges::find_if(candidates, [&tips](const Trunk& trunk) { return includes(tips, trunk.tip); });
}

Trunk named_trunk(const Survey& survey, const std::string& name) {
  std::vector<Trunk> copies;
  for (const Ref* ref : {survey.branches.local(name), survey.branches.published(name)}) {
    if (ref != nullptr) {
      copies.push_back(trunk_at(*ref));
    }
  }
  if (!copies.empty()) {
    return newest(survey.repository, copies);
  }
  const auto commit = survey.repository.find_commit(name);
  if (!commit) {
    throw_missing(survey.repository, concat('\'', name, '\''));
  }
  const std::string branch = survey.branches.named_by(name);
  return {branch.empty() ? name : branch, name, *commit};
}

/// Where the parents and bases that are written down end; empty if they end short of a mainline.
std::string recorded_trunk(Survey& survey, std::string branch) {
  for (size_t steps = 0; steps <= max_slices && !survey.branches.is_mainline(branch); ++steps) {
    if (const auto entry = survey.declared.find(branch); entry != survey.declared.end()) {
      branch = entry->second.parent;
      if (entry->second.is_bottom) {
        return branch;
      }
    } else if (const github::PullRequest* pull = survey.pull_of(branch);
               pull == nullptr || !pull->stack_base.empty()) {
      return pull != nullptr ? pull->stack_base : "";
    } else {
      branch = pull->base;
    }
  }
  return survey.branches.is_mainline(branch) ? branch : "";
}

/// The long-lived branch that has most of the commits of `branch`; null if none has any.
const Ref* nearest_long_lived(Survey& survey, const std::string& branch, const std::string& trunk) {
  std::vector<const Ref*> refs;
  git::Oids tips;
  for (const Ref& ref : survey.branches.refs()) {
    if (ref.branch != trunk && survey.branches.is_mainline(ref.branch) &&
        (!ref.remote.empty() || !survey.branches.is_published(ref.branch))) {
      refs.push_back(&ref);
      tips.push_back(ref.tip);
    }
  }
  const auto tip = refs.empty() ? std::nullopt : survey.tip_of(branch);
  if (!tip) {
    return nullptr;
  }
  git::Graph& graph = survey.graph();
  graph.add(tips);
  for (const git::Oid& commit : graph.first_parent_history(*tip)) {
    for (const Ref* ref : refs) {
      if (graph.reaches(ref->tip, commit)) {
        return ref;
      }
    }
  }
  return nullptr;
}

}  // namespace

Trunk choose_trunk(Survey& survey, const std::string& branch) {
  if (survey.request.trunk) {
    Trunk trunk = named_trunk(survey, *survey.request.trunk);
    survey.leave_out({trunk.tip});
    return trunk;
  }
  std::vector<Trunk> usual;
  git::Oids tips;
  for (const Ref& ref : survey.branches.trunks()) {
    usual.push_back(trunk_at(ref));
    tips.push_back(ref.tip);
  }
  const std::string recorded = recorded_trunk(survey, branch);
  if (!recorded.empty() && std::ranges::find(usual, recorded, &Trunk::branch) == usual.end()) {
    Trunk trunk = named_trunk(survey, recorded);
    survey.leave_out({trunk.tip});
    return trunk;
  }
  if (usual.empty()) {
    throw_missing(survey.repository,
                  survey.policy.trunk.empty() ? "(main or master)" : concat('\'', survey.policy.trunk, '\''));
  }
  Trunk trunk = newest(survey.repository, usual);
  survey.leave_out(tips);
  if (const Ref* nearer = recorded.empty() ? nearest_long_lived(survey, branch, trunk.branch) : nullptr) {
    trunk = trunk_at(*nearer);
    survey.leave_out({trunk.tip});
  }
  return trunk;
}

}  // namespace gatehouse::stack
