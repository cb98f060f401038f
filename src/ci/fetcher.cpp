#include "ci/fetcher.hpp"

#include "git/fork_point.hpp"
#include "git/history.hpp"

namespace gatehouse::ci {

bool Fetcher::fetch(const char* depth_option, const Strings& refspecs) {
  error_ = git::fetch(repository_, repository_.is_shallow() ? Strings{depth_option} : Strings{}, remote_,
                      refspecs);
  return !error_;
}

void Fetcher::fail(std::string_view cause) const {
  throw Blocked(concat(cause, error_ && !error_->empty() ? concat(" (", *error_, ')') : "",
                       "; allow git to fetch from ", remote_,
                       " in this job, or check out with `fetch-depth: 0`"));
}

std::optional<git::Oid> Fetcher::find_commit(const git::Oid& commit) {
  if (auto found = repository_.find_commit(commit.hex)) {
    return found;
  }
  fetch("--depth=1", {commit.hex});
  return repository_.find_commit(commit.hex);
}

std::optional<git::Oid> Fetcher::find_branch(const std::string& branch) {
  fetch("--depth=1", {concat("+refs/heads/", branch, ':', tracking_ref(branch))});
  return repository_.find_commit(tracking_ref(branch));
}

std::optional<git::Oid> Fetcher::find_revision(const std::string& revision) {
  // Branches are tried first, because git would prefer a tag of the same name.
  for (const auto& found : repository_.find_commits(
           {"refs/remotes/" + revision, "refs/heads/" + revision, revision, tracking_ref(revision)})) {
    if (found) {
      return found;
    }
  }
  if (git::Oid::is_full(revision)) {
    return find_commit(git::Oid(revision));
  }
  if (revision.find_first_of("~^:*") == std::string::npos) {
    return find_branch(revision.substr(revision.starts_with(remote_ + '/') ? remote_.size() + 1 : 0));
  }
  // It is an expression such as HEAD~3.
  if (repository_.is_shallow() && repository_.head()) {
    fetch("--unshallow", {repository_.head()->hex});
  }
  return repository_.find_commit(revision);
}

git::Oid Fetcher::require(const std::optional<git::Oid>& commit, std::string_view what) const {
  if (!commit) {
    fail(concat(what, " is not in this repository and could not be fetched"));
  }
  return *commit;
}

git::Oid Fetcher::merge_base(const git::Oid& base, const git::Oid& head) {
  for (const char* depth : {"--deepen=32", "--deepen=128", "--deepen=1024", "--unshallow"}) {
    try {
      return require_complete_range(repository_, base, head);
    } catch (const git::UnrelatedHistories&) {
      throw;
    } catch (const Blocked&) {
      if (!fetch(depth, {base.hex, head.hex})) {
        fail(concat("this clone is too shallow to show the merge base of ", head.abbreviated(), " and ",
                    base.abbreviated()));
      }
    }
  }
  return require_complete_range(repository_, base, head);
}

std::optional<git::Oid> Fetcher::find_merge_base(const git::Oid& base, const git::Oid& head) try {
  return merge_base(base, head);
} catch (const git::UnrelatedHistories&) {
  return std::nullopt;
}

void Fetcher::fetch_history(const git::Oid& head) {
  if (repository_.is_shallow() && !fetch("--unshallow", {head.hex})) {
    fail(concat("this clone lacks the history of ", head.abbreviated()));
  }
}

}  // namespace gatehouse::ci
