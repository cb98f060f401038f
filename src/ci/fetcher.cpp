#include "ci/fetcher.hpp"

#include "base/pattern.hpp"
#include "git/fork_point.hpp"
#include "git/history.hpp"

namespace gatehouse::ci {

bool Fetcher::fetch(const Strings& options, const Strings& wanted) {
  const auto failure =
      git::fetch(repository_, repository_.is_shallow() ? options : Strings{}, remote_, wanted);
  failure_ = failure.value_or("");
  return !failure;
}

void Fetcher::give_up(std::string_view cause) const {
  throw Blocked(concat(cause, failure_.empty() ? "" : concat(" (", failure_, ')'), "; let git fetch from ",
                       remote_, " here, or check out with `fetch-depth: 0`"));
}

std::optional<git::Oid> Fetcher::find(const git::Oid& commit) {
  if (auto found = repository_.find_commit(commit.hex)) {
    return found;
  }
  fetch({"--depth=1"}, {commit.hex});
  return repository_.find_commit(commit.hex);
}

std::optional<git::Oid> Fetcher::tip_of(const std::string& branch) {
  const std::string copy = copy_of(branch);
  fetch({"--depth=1"}, {concat("+refs/heads/", branch, ':', copy)});
  return repository_.find_commit(copy);
}

std::optional<git::Oid> Fetcher::find_named(const std::string& revision) {
  // To git, a tag comes before a branch of the same name.
  for (const auto& found : repository_.find_commits(
           {"refs/remotes/" + revision, "refs/heads/" + revision, revision, copy_of(revision)})) {
    if (found) {
      return found;
    }
  }
  if (git::Oid::is_full(revision)) {
    return find(git::Oid(revision));
  }
  if (!Pattern(R"([~^:*])").occurs_in(revision)) {
    return tip_of(revision.substr(revision.starts_with(remote_ + '/') ? remote_.size() + 1 : 0));
  }
  // Such as HEAD~3.
  if (repository_.is_shallow() && repository_.head()) {
    fetch({"--unshallow"}, {repository_.head()->hex});
  }
  return repository_.find_commit(revision);
}

git::Oid Fetcher::required(const std::optional<git::Oid>& commit, std::string_view what) const {
  if (!commit) {
    give_up(concat(what, " is not in this repository, and could not be fetched"));
  }
  return *commit;
}

git::Oid Fetcher::connect(const git::Oid& base, const git::Oid& head) {
  for (const char* step : {"--deepen=32", "--deepen=128", "--deepen=1024", "--unshallow"}) {
    try {
      return require_whole_range(repository_, base, head);
    } catch (const git::UnrelatedHistories&) {
      throw;
    } catch (const Blocked&) {
      if (!fetch({step}, {base.hex, head.hex})) {
        give_up(concat("this clone is too shallow to show where ", head.abbreviated(), " left ",
                       base.abbreviated()));
      }
    }
  }
  return require_whole_range(repository_, base, head);
}

void Fetcher::complete(const git::Oid& head) {
  if (repository_.is_shallow() && !fetch({"--unshallow"}, {head.hex})) {
    give_up(concat("this clone lacks the history of ", head.abbreviated()));
  }
}

void Fetcher::complete_branches() {
  // Whoever needs them says so if they are still missing.
  fetch({"--unshallow"}, {"+refs/heads/*:" + copy_of("*")});
}

}  // namespace gatehouse::ci
