#include "engine/push.hpp"

#include <future>

#include "base/error.hpp"
#include "git/branches.hpp"

namespace gatehouse {
namespace {

using git::branch_prefix;

/// Where `commit` left each trunk that a remote has.
git::Oids published_forks(const git::Repository& repository, const git::Oid& commit,
                          const std::string& remote, const std::string& trunk_name) {
  const git::Branches branches(repository, trunk_name, {}, remote);
  git::Oids forks;
  for (const git::Branches::Ref& trunk : branches.trunks()) {
    if (const auto fork = trunk.remote.empty() ? std::nullopt : merge_base(repository, trunk.tip, commit)) {
      add_missing(forks, {*fork});
    }
  }
  return newest_of(repository, forks);
}

/// A commit that is on the remote may never have been through the gates, so unlike the rules they look at all
/// that is new to this ref: since its old tip or, for a new ref, since it left the trunk.
std::optional<git::Oid> gate_base(const PushedRef& ref, const Lazy<git::Oids>& forks) {
  if (ref.remote_commit || forks->empty() || forks->front() == ref.commit) {
    return ref.remote_commit;
  }
  return forks->front();
}

/// What this ref or the trunk already has is old.
git::Oids build_bases(const git::Repository& repository, const PushedRef& ref, const git::Oids& forks) {
  git::Oids bases = ref.remote_commit ? git::Oids{*ref.remote_commit} : git::Oids{};
  add_missing(bases, forks);
  return includes(bases, ref.commit) ? git::Oids{ref.commit} : newest_of(repository, bases);
}

/// Where the branch's pull request would start. Nothing for a mainline, or a branch that never joins one.
std::optional<git::Fork> fork_of(const git::Repository& repository, const git::Branches& branches,
                                 const PushedRef& ref) {
  const std::string name = ref.name.substr(branch_prefix.size());
  if (branches.is_mainline(name)) {
    return std::nullopt;
  }
  const std::string local_name = branches.named_by(ref.local_side);
  try {
    if (auto fork = branches.fork_of(ref.commit, {local_name.empty() ? name : local_name, name})) {
      return fork;
    }
  } catch (const git::Unrelated&) {
    // A branch such as gh-pages never goes into trunk.
  }
  if (repository.is_shallow()) {
    throw Blocked(concat("this clone is too shallow to show where ", name, " left trunk; run `",
                         unshallow_command(repository), '`'));
  }
  return std::nullopt;
}

}  // namespace

Push::Push(const git::Repository& repository, std::string remote, std::string_view hook_input)
    : repository_(repository), remote_(std::move(remote)) {
  Strings names;
  Strings local_sides;
  Strings objects;
  for (const std::string_view line : runs_of(hook_input, [](char c) { return c != '\n' && c != '\r'; })) {
    // "<local ref> <local oid> <remote ref> <remote oid>", where the first may hold spaces.
    const Views fields = split(line, ' ');
    if (fields.size() < 4) {
      throw UsageError(concat("'", line, "' is not a line from `git push`; let git call this hook"));
    }
    names.emplace_back(fields.end()[-2]);
    local_sides.emplace_back(fields.front());
    objects.emplace_back(fields.end()[-3]);
    objects.emplace_back(fields.back());
  }
  const auto commits = repository.find_commits(objects);
  for (size_t i = 0; i < names.size(); ++i) {
    const auto& local = commits.at(2 * i);
    const auto& remote_commit = commits.at(2 * i + 1);
    if (remote_commit) {
      remote_commits_.push_back(*remote_commit);
    }
    if (local && !names[i].starts_with("refs/notes/")) {
      refs_.push_back({names[i], local_sides[i], *local, remote_commit});
      if (names[i].starts_with(branch_prefix)) {
        sending_->refs.push_back(
            {names[i].substr(branch_prefix.size()), local_sides[i], *local, remote_commit});
      }
    } else if (!local && objects[2 * i].find_first_not_of('0') != std::string::npos) {
      // Fine for a tag on a blob, but an object that cannot be read must not slip through.
      repository.sizes({git::Oid(objects[2 * i])});
    }
  }
}

bool Push::consult_remote(const std::string& url) {
  const git::Oids commits = advertised_commits(repository_, url);
  remote_commits_.insert(remote_commits_.end(), commits.begin(), commits.end());
  return !commits.empty();
}

std::pair<Change, Policy> Push::examine(const PushedRef& ref) const {
  Policy policy = committed_policy(repository_, ref.commit);
  const bool is_branch = ref.name.starts_with(branch_prefix);
  // The search takes five git processes in a row, which need not wait for the others.
  const auto fork_search =
      std::async(is_branch && policy.rule("size") != nullptr ? std::launch::async : std::launch::deferred,
                 [repository = repository_, ref, remote = remote_, trunk = policy.trunk,
                  long_lived = policy.long_lived, pushed = sending_->branches()] {
                   return fork_of(repository, git::Branches(repository, trunk, long_lived, remote, pushed),
                                  ref);
                 })
          .share();
  Change change =
      Change::of_range(repository_, ref.commit,
                       commits_since(repository_, ref.commit, remote_commits_, git::Published::left_out));
  // Today's gates were not written for a tag on published history from before the policy.
  if (ref.name.starts_with("refs/tags/") && change.commits.empty() && !policy.commit) {
    policy.gates.clear();
    policy.rules.clear();
  }
  const Lazy<git::Oids> forks([repository = change.repository, ref, remote = remote_, trunk = policy.trunk] {
    return published_forks(*repository, ref.commit, remote, trunk);
  });
  change.gate_base = Lazy<std::optional<git::Oid>>([ref, forks] { return gate_base(ref, forks); });
  change.build_bases = Lazy<git::Oids>([repository = change.repository, ref, forks, old = change.bases] {
    const git::Oids bases = build_bases(*repository, ref, *forks);
    return bases.empty() ? old : bases;
  });
  if (is_branch) {
    change.head_name = ref.name.substr(branch_prefix.size());
    change.push = sending_;
    change.fork = Lazy<std::optional<git::Fork>>([fork_search, old = change.bases] {
      // With no pull request, what is new counts. After a merge of what is published, either base would make
      // the other's lines look new.
      return !fork_search.get() && old.size() == 1 ? git::Fork{old.front(), std::string(published_fork)}
                                                   : fork_search.get();
    });
  }
  return {std::move(change), std::move(policy)};
}

}  // namespace gatehouse
