#include "checks/stack/discovery.hpp"

namespace gatehouse::stack {
namespace {

using Ref = git::Branches::Ref;

Trunk trunk_at(const Ref& ref) {
  return {ref.branch, ref.display_name(), ref.tip};
}

[[noreturn]] void throw_missing_trunk(const git::Repository& repository, std::string_view what) {
  throw Blocked(concat("there is no trunk ", what, " here; run `",
                       repository.is_shallow() ? unshallow_command(repository) : "git fetch",
                       "`, pass --trunk, or set `trunk` in the policy"));
}

/// The candidate that contains the others, or else the first.
Trunk newest_trunk(const git::Repository& repository, const std::vector<Trunk>& candidates) {
  git::Oids tips;
  for (const Trunk& candidate : candidates) {
    add_missing(tips, {candidate.tip});
  }
  tips = independent_commits(repository, tips);
  return *std::ranges::find_if(candidates, [&tips](const Trunk& trunk) { return includes(tips, trunk.tip); });
}

Trunk named_trunk(const StackContext& context, const std::string& name) {
  std::vector<Trunk> copies;
  for (const Ref* ref : {context.branches.local(name), context.branches.published(name)}) {
    if (ref != nullptr) {
      copies.push_back(trunk_at(*ref));
    }
  }
  if (!copies.empty()) {
    return newest_trunk(context.repository, copies);
  }
  const auto commit = context.repository.find_commit(name);
  if (!commit) {
    throw_missing_trunk(context.repository, concat('\'', name, '\''));
  }
  const std::string branch = context.branches.named_by(name);
  return {branch.empty() ? name : branch, name, *commit};
}

/// Follows the recorded parents and the bases of the pull requests. Empty if they do not lead to a trunk.
std::string recorded_trunk(StackContext& context, std::string branch) {
  for (size_t steps = 0; steps <= max_slices && !context.branches.is_mainline(branch); ++steps) {
    if (const git::DeclaredParent* recorded = context.recorded_parent(branch)) {
      branch = recorded->parent;
      if (recorded->is_bottom) {
        return branch;
      }
    } else if (const github::PullRequest* pull = context.pull_of(branch);
               pull == nullptr || !pull->stack_base.empty()) {
      return pull != nullptr ? pull->stack_base : "";
    } else {
      branch = pull->base;
    }
  }
  return context.branches.is_mainline(branch) ? branch : "";
}

/// The long-lived branch that contains the most commits of `branch`; null if none contains any.
const Ref* nearest_long_lived(StackContext& context, const std::string& branch, const std::string& trunk) {
  std::vector<const Ref*> refs;
  git::Oids tips;
  for (const Ref& ref : context.branches.refs()) {
    if (ref.branch != trunk && context.branches.is_mainline(ref.branch) &&
        (!ref.remote.empty() || !context.branches.is_published(ref.branch))) {
      refs.push_back(&ref);
      tips.push_back(ref.tip);
    }
  }
  const auto tip = refs.empty() ? std::nullopt : context.tip_of(branch);
  if (!tip) {
    return nullptr;
  }
  git::Graph& graph = context.graph();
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

Trunk choose_trunk(StackContext& context, const std::string& branch) {
  std::vector<Trunk> defaults;
  git::Oids tips;
  for (const Ref& ref : context.branches.trunks()) {
    defaults.push_back(trunk_at(ref));
    tips.push_back(ref.tip);
  }
  const std::string named = context.request.trunk ? *context.request.trunk : recorded_trunk(context, branch);
  if (context.request.trunk ||
      (!named.empty() && std::ranges::find(defaults, named, &Trunk::branch) == defaults.end())) {
    Trunk trunk = named_trunk(context, named);
    context.set_trunk_tips({trunk.tip});
    return trunk;
  }
  if (defaults.empty()) {
    throw_missing_trunk(context.repository, context.policy.trunk.empty()
                                                ? "(main or master)"
                                                : concat('\'', context.policy.trunk, '\''));
  }
  Trunk trunk = newest_trunk(context.repository, defaults);
  context.set_trunk_tips(tips);
  if (const Ref* nearer = named.empty() ? nearest_long_lived(context, branch, trunk.branch) : nullptr) {
    trunk = trunk_at(*nearer);
    context.set_trunk_tips({trunk.tip});
  }
  return trunk;
}

}  // namespace gatehouse::stack
