#include "checks/stack/context.hpp"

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

void Request::use_actions_event(const std::optional<git::Oid>& head) {
  std::optional<github::Event> found = github::actions_event();
  if (found && found->pull_request && (!head || found->pull_request->head_commit == head)) {
    pull = found->pull_request->number;
    is_in_ci = true;
    event = std::move(found);
  }
}

void Request::open_pulls(const git::Repository& repository, const StackSettings& settings) {
  constexpr github::Timeouts in_a_hook{std::chrono::seconds(5), std::chrono::seconds(3)};
  // In CI the file would come from the pull request itself, so it cannot be trusted.
  const auto text =
      is_in_ci || settings.pull_requests.empty()
          ? std::nullopt
          : read_file(repository.root() / settings.pull_requests, github::max_pull_request_bytes);
  if (text) {
    pulls = github::pull_requests_in_file(*text, settings.pull_requests);
  } else if (pull || settings.network) {
    pulls = github::pull_requests_on_github(repository, "", push != nullptr ? in_a_hook : github::Timeouts());
  }
}

StackContext::StackContext(const git::Repository& in_repository, const Policy& in_policy, Request in_request)
    : repository(in_repository),
      policy(in_policy),
      settings(policy.settings_for<StackSettings>()),
      request(std::move(in_request)),
      branches(branches_for(repository, policy, request)),
      recorded_parents(request.pull || !request.branches.empty() ? git::DeclaredParents()
                                                                 : declared_parents(repository)),
      reference_branch_(request.reference.value_or("")) {
  const auto number =
      branches.local(reference_branch_) == nullptr ? github::pull_number(reference_branch_) : std::nullopt;
  if (const github::PullRequest* pull =
          number && request.pulls != nullptr ? request.pulls->numbered(*number) : nullptr) {
    reference_branch_ = register_pull(*pull);
  }
}

git::Oid StackContext::fork_point(const Trunk& trunk, const git::Oid& tip) {
  const git::Oids bases = graph().trunk_bases(tip);
  return bases.size() == 1 && !repository.is_shallow() ? bases.front()
                                                       : require_merge_base(repository, trunk.tip, tip);
}

const git::DeclaredParent* StackContext::recorded_parent(const std::string& branch) const {
  const auto found = recorded_parents.find(branch);
  return found != recorded_parents.end() ? &found->second : nullptr;
}

/// The name of the head is not enough: an earlier branch may have had it, and so may a branch in any fork.
bool StackContext::matches_branch(const github::PullRequest& pull) const {
  const auto* local = branches.local(pull.head);
  const auto* published = branches.published(pull.head);
  const bool has_same_tip = (local != nullptr && local->tip == pull.head_commit) ||
                            (published != nullptr && published->tip == pull.head_commit);
  if (pull.is_from_fork) {
    return has_same_tip && !uses_pull_request_tips();
  }
  return pull.is_open() || has_same_tip || !pull.head_commit || (local == nullptr && published == nullptr) ||
         std::ranges::any_of(request.pulls->into(pull.head), [&pull](const github::PullRequest* child) {
           return pull.merged_at.empty() ? child->is_open() : child->created_at <= pull.merged_at;
         });
}

const github::PullRequest* StackContext::pull_of(const std::string& branch) {
  const auto [entry, is_new] = pulls_.try_emplace(branch, nullptr);
  if (is_new && request.pulls != nullptr) {
    for (const github::PullRequest* pull : request.pulls->from(branch)) {
      const github::PullRequest* best = entry->second;
      if ((best == nullptr || (pull->is_open() && !best->is_open())) && matches_branch(*pull)) {
        entry->second = pull;
      }
    }
  }
  return entry->second;
}

std::string StackContext::register_pull(const github::PullRequest& pull) {
  const bool is_foreign = pull.is_from_fork && !matches_branch(pull);
  std::string name =
      is_foreign ? concat(pull.head_owner.empty() ? "fork" : pull.head_owner, ':', pull.head) : pull.head;
  // Some people reuse one branch for every part of a series, each after the previous one has landed.
  if (const auto taken = pulls_.find(name); taken != pulls_.end() && taken->second != &pull) {
    name = concat(name, ':', pull.number);
  }
  pulls_[name] = &pull;
  return name;
}

std::optional<git::Oid> StackContext::resolve(const std::string& revision) {
  const auto [entry, is_new] = commits_.try_emplace(revision);
  if (is_new) {
    entry->second =
        graph().find(git::Oid(revision)) != nullptr ? git::Oid(revision) : repository.find_commit(revision);
  }
  return entry->second;
}

/// For a branch outside the push, the remote's copy counts, unless the push builds on newer local commits.
const git::Branches::Ref* StackContext::ref_at_push(const std::string& branch) {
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

Slice StackContext::slice_named(const std::string& name) {
  const std::string branch = branches.local(name) != nullptr ? name : branches.named_by(name);
  Slice slice{.branch = branch.empty() || name == "HEAD" ? name : branch, .revision = name};
  slice.pull = pull_of(slice.branch);
  const auto* local = branches.local(slice.branch);
  const auto* published = branches.published(slice.branch);
  const auto* ref = request.push != nullptr ? ref_at_push(slice.branch) : local;
  ref = ref != nullptr && name == slice.branch ? ref : published;
  const PushInfo::Ref* pushed = request.push != nullptr ? request.push->find(name, branches) : nullptr;
  const bool prefers_pull =
      slice.pull != nullptr && slice.pull->head_commit &&
      (uses_pull_request_tips() || ref == nullptr || slice.pull->state == github::PullRequest::State::merged);
  if (pushed != nullptr) {
    slice.tip = pushed->commit;
  } else if (prefers_pull) {
    // A CI run checks the commit that triggered it, whatever has been pushed since.
    const bool is_event_pull = request.event && request.event->pull_request &&
                               request.event->pull_request->number == slice.pull->number;
    const git::Oid head = (is_event_pull ? request.event->pull_request->head_commit : std::nullopt)
                              .value_or(*slice.pull->head_commit);
    ref = local != nullptr && local->tip == head           ? local
          : published != nullptr && published->tip == head ? published
                                                           : nullptr;
    slice.tip = ref != nullptr ? head : resolve(head.hex);
    slice.revision = ref != nullptr ? ref->display_name() : head.abbreviated();
  } else if (name != slice.branch || ref == nullptr) {
    slice.tip = contains(name, ":") ? std::nullopt : resolve(name);
  } else {
    slice.tip = ref->tip;
    slice.revision = ref->display_name();
  }
  slice.is_local = local != nullptr && slice.tip == local->tip;
  return slice;
}

std::optional<git::Oid> StackContext::tip_of(const std::string& name) {
  auto tip = slice_named(name).tip;
  graph().add(tip ? git::Oids{*tip} : git::Oids{});
  return tip;
}

const git::BranchHistory& StackContext::reflog_of(const std::string& branch) {
  static const git::BranchHistory none;
  return branches.local(branch) != nullptr ? reflogs.of(branch) : none;
}

std::string StackContext::reparent_hint(const std::string& branch, const std::string& new_parent) {
  if (const git::DeclaredParent* recorded = recorded_parent(branch)) {
    return recorded->reparent_hint(branch, new_parent);
  }
  const github::PullRequest* pull = pull_of(branch);
  return pull != nullptr ? run_hint(retarget_command(*pull, new_parent)) : "";
}

}  // namespace gatehouse::stack
