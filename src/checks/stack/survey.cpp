#include "checks/stack/survey.hpp"

namespace gatehouse::stack {
namespace {

git::Branches branches_for(const git::Repository& repository, const Policy& policy, const Request& request) {
  const std::string trunk =
      policy.trunk.empty() && request.event ? request.event->default_branch : policy.trunk;
  return request.push != nullptr ? git::Branches(repository, trunk, policy.long_lived, request.push->remote,
                                                 request.push->branches())
                                 : git::Branches(repository, trunk, policy.long_lived);
}

}  // namespace

Survey::Survey(const git::Repository& opened, const Policy& in_force, Request asked)
    : repository(opened),
      policy(in_force),
      request(std::move(asked)),
      branches(branches_for(repository, policy, request)),
      declared(is_remote_view() || !request.branches.empty() ? git::DeclaredParents()
                                                             : declared_parents(repository)),
      no_slices_(policy.rule_or_default("stack").yaml["not-slices"].texts()),
      reference_branch_(request.reference.value_or("")) {
  const auto number =
      branches.local(reference_branch_) == nullptr ? github::pull_number(reference_branch_) : std::nullopt;
  if (const github::PullRequest* pull =
          number && request.pulls != nullptr ? request.pulls->numbered(*number) : nullptr) {
    reference_branch_ = adopt(*pull);
  }
}

bool Survey::is_no_slice(const std::string& branch) const {
  return branch == reference_branch_ || no_slices_.matches(branch);
}

void Survey::leave_out(git::Oids tips) {
  graph_.emplace(repository, std::move(tips));
}

/// A branch's name may have been used before, and anyone's fork may use it too.
bool Survey::is_of_this_branch(const github::PullRequest& pull) {
  git::Oids tips;
  for (const auto* ref : {branches.local(pull.head), branches.published(pull.head)}) {
    add_missing(tips, ref != nullptr ? git::Oids{ref->tip} : git::Oids{});
  }
  const bool has_same_tip = pull.head_commit && includes(tips, *pull.head_commit);
  if (pull.is_from_fork) {
    return has_same_tip && !is_remote_view();
  }
  return pull.is_open() || has_same_tip || !pull.head_commit || tips.empty() ||
         std::ranges::any_of(request.pulls->into(pull.head), [&pull](const github::PullRequest* child) {
           return pull.merged_at.empty() ? child->is_open() : child->created_at <= pull.merged_at;
         });
}

const github::PullRequest* Survey::pull_of(const std::string& branch) {
  const auto [entry, is_new] = pulls_.try_emplace(branch, nullptr);
  if (is_new && request.pulls != nullptr) {
    for (const github::PullRequest* pull : request.pulls->from(branch)) {
      const github::PullRequest* best = entry->second;
      if ((best == nullptr || (pull->is_open() && !best->is_open())) && is_of_this_branch(*pull)) {
        entry->second = pull;
      }
    }
  }
  return entry->second;
}

std::string Survey::adopt(const github::PullRequest& pull) {
  const bool is_foreign = pull.is_from_fork && !is_of_this_branch(pull);
  std::string name =
      is_foreign ? concat(pull.head_owner.empty() ? "fork" : pull.head_owner, ':', pull.head) : pull.head;
  // Some people send every part of a series from one branch, each after the last has landed.
  if (const auto taken = pulls_.find(name); taken != pulls_.end() && taken->second != &pull) {
    name = concat(name, ':', pull.number);
  }
  pulls_[name] = &pull;
  return name;
}

std::optional<git::Oid> Survey::commit_behind(const std::string& revision) {
  const auto [entry, is_new] = commits_.try_emplace(revision);
  if (is_new) {
    entry->second =
        graph().find(git::Oid(revision)) != nullptr ? git::Oid(revision) : repository.find_commit(revision);
  }
  return entry->second;
}

/// Of a branch that is not pushed, the remote's copy counts, unless the push builds on newer local commits.
const git::Branches::Ref* Survey::copy_for_push(const std::string& branch) {
  const auto* local = branches.local(branch);
  const auto* published = branches.published(branch);
  if (local == nullptr || published == nullptr || local->tip == published->tip) {
    return local;
  }
  git::Oids tips{local->tip, published->tip};
  std::ranges::transform(request.push->refs, std::back_inserter(tips), &PushInfo::Ref::commit);
  graph().add(tips);
  const bool is_built_on = std::ranges::any_of(
      request.push->refs, [&](const PushInfo::Ref& ref) { return graph().reaches(ref.commit, local->tip); });
  return is_built_on && !graph().reaches(published->tip, local->tip) ? local : published;
}

Slice Survey::slice_named(const std::string& name) {
  const std::string branch = branches.local(name) != nullptr ? name : branches.named_by(name);
  Slice slice{.branch = branch.empty() || name == "HEAD" ? name : branch, .revision = name};
  slice.pull = pull_of(slice.branch);
  const auto* local = branches.local(slice.branch);
  const auto* published = branches.published(slice.branch);
  const auto* ref = request.push != nullptr ? copy_for_push(slice.branch) : local;
  ref = ref != nullptr && name == slice.branch ? ref : published;
  const PushInfo::Ref* pushed = request.push != nullptr ? request.push->find(name, branches) : nullptr;
  const bool is_pull_first =
      slice.pull != nullptr && slice.pull->head_commit &&
      (is_remote_view() || ref == nullptr || slice.pull->state == github::PullRequest::State::merged);
  if (pushed != nullptr) {
    slice.tip = pushed->commit;
  } else if (is_pull_first) {
    // A run is about the commit that started it, whatever has been pushed since.
    const bool is_run_for = request.event && request.event->pull_request &&
                            request.event->pull_request->number == slice.pull->number;
    const git::Oid head = (is_run_for ? request.event->pull_request->head_commit : std::nullopt)
                              .value_or(*slice.pull->head_commit);
    ref = local != nullptr && local->tip == head           ? local
          : published != nullptr && published->tip == head ? published
                                                           : nullptr;
    slice.tip = ref != nullptr ? head : commit_behind(head.hex);
    slice.revision = ref != nullptr ? ref->shown() : head.abbreviated();
  } else if (name != slice.branch || ref == nullptr) {
    slice.tip = contains(name, ":") ? std::nullopt : commit_behind(name);
  } else {
    slice.tip = ref->tip;
    slice.revision = ref->shown();
  }
  slice.is_local = local != nullptr && slice.tip == local->tip;
  return slice;
}

std::optional<git::Oid> Survey::tip_of(const std::string& name) {
  auto tip = slice_named(name).tip;
  graph().add(tip ? git::Oids{*tip} : git::Oids{});
  return tip;
}

const git::BranchHistory& Survey::upbringing_of(const std::string& branch) {
  static const git::BranchHistory none;
  return branches.local(branch) != nullptr ? reflogs.of(branch) : none;
}

git::BranchHistory::Claim Survey::claim_of(const std::string& branch, const git::Oid& commit) {
  return upbringing_of(branch).claim_on(commit);
}

bool Survey::is_on_spine(const git::Oid& tip, const git::Oid& commit) {
  return includes(graph().first_parent_history(tip), commit);
}

}  // namespace gatehouse::stack
