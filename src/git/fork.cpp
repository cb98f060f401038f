#include "git/fork.hpp"

#include <map>
#include <set>

#include "git/config.hpp"
#include "git/history.hpp"

namespace gatehouse::git {
namespace {

constexpr std::string_view local_prefix = "refs/heads/";
constexpr std::string_view remote_prefix = "refs/remotes/";

/// Whether history is cut off at a commit newer than `base`, so that a later merge base may lie behind the
/// cut.
bool may_hide_merge_base(const Repository& repository, const Oid& base, const Oid& left, const Oid& right) {
  const std::string cuts = read_file(repository.common_dir() / "shallow").value_or("");
  if (cuts.empty() || base == left || base == right) {
    return false;
  }
  const std::string time = repository.run({"rev-list", "--timestamp", "-1", base.hex});
  const std::string roots =
      repository.run({"rev-list", "--max-parents=0", "--max-age=" + time.substr(0, time.find(' ')),
                      concat(left.hex, "...", right.hex)});
  return std::ranges::any_of(split(roots, '\n'),
                             [&cuts](std::string_view root) { return contains(cuts, root); });
}

/// What a branch's reflog says about it.
struct Upbringing {
  /// Where it was branched off, unless that was from its own copy on a remote.
  std::optional<Oid> start;
  std::set<Oid> made_here;
  bool is_recorded = false;

  Upbringing(const Repository& repository, const std::string& branch) {
    const Completed reply = repository.attempt({"log", "--walk-reflogs", "--no-show-signature",
                                                "--format=%H %gs", concat(local_prefix, branch), "--"});
    is_recorded = !reply.out.empty();
    for (const std::string_view line : split(reply.out, '\n')) {
      const Oid commit(line.substr(0, line.find(' ')));
      const std::string_view action = line.substr(line.find(' ') + 1);
      if (action.starts_with("branch: Created from ") && !action.ends_with('/' + branch)) {
        start = commit;
      } else if (!action.starts_with("branch: ") && !action.starts_with("reset: ") &&
                 !action.ends_with("Fast-forward")) {
        made_here.insert(commit);
      }
    }
  }
};

/// The parent that git-town or gh has been told.
std::string declared_parent(const Repository& repository, const std::string& branch) {
  std::string parent;
  for (const Setting& setting :
       settings_matching(repository, R"(^git-town-branch\..*\.parent$|\.gh-merge-base$)")) {
    if (setting.key == concat("git-town-branch.", branch, ".parent") ||
        setting.key == concat("branch.", branch, ".gh-merge-base")) {
      parent = setting.value;
    }
  }
  return parent;
}

/// The fork that leaves `head` the fewest commits; the first of equals.
Fork nearest(const Repository& repository, const std::vector<Fork>& forks, const Oid& head) {
  Oids commits;
  for (const Fork& fork : forks) {
    add_missing(commits, {fork.commit});
  }
  commits = newest_of(repository, commits);
  std::map<Oid, size_t> distances;
  for (size_t i = 0; commits.size() > 1 && i < commits.size(); ++i) {
    distances[commits[i]] =
        std::stoul(repository.run({"rev-list", "--count", concat(commits[i].hex, "..", head.hex)}));
  }
  const Oid best =
      *std::ranges::min_element(commits, {}, [&](const Oid& commit) { return distances[commit]; });
  return *std::ranges::find(forks, best, &Fork::commit);
}

}  // namespace

std::string unshallow_command(const Repository& repository) {
  // A shallow clone follows one branch, so --unshallow alone would not bring the base.
  const std::string remotes = repository.run({"remote"});
  const std::string remote(remotes.empty() || includes(split(remotes, '\n'), "origin") ? "origin"
                                                                                       : first_line(remotes));
  return concat("git fetch --unshallow ", shell_quote(remote), ' ',
                shell_quote(concat("+refs/heads/*:refs/remotes/", remote, "/*")));
}

Oid require_merge_base(const Repository& repository, const Oid& base, const Oid& head) {
  const auto found = merge_base(repository, base, head);
  if (found && !may_hide_merge_base(repository, *found, base, head)) {
    return *found;
  }
  if (repository.is_shallow()) {
    throw Blocked(concat("this clone is too shallow to show where ", head.brief(), " left ", base.brief(),
                         "; run `", unshallow_command(repository), '`'));
  }
  throw Unrelated(concat(base.brief(), " and ", head.brief(),
                         " have no common commit; name a base that this branch started from with --base"));
}

Branches::Branches(const Repository& repository, const std::string& trunk, const Strings& long_lived,
                   const std::string& remote, Strings pushed)
    : repository_(repository), is_push_(!remote.empty()), pushed_(std::move(pushed)) {
  Strings anchored;
  for (const std::string& pattern : long_lived) {
    anchored.push_back(pattern.starts_with('!') ? "!/" + pattern.substr(1) : '/' + pattern);
  }
  long_lived_ = Globs(anchored);
  std::map<std::string, std::string> remote_heads;
  Strings remotes;
  const std::string listing = repository.run(
      {"for-each-ref", "--format=%(refname)%09%(objectname)%09%(symref)%09%(upstream)%09%(HEAD)",
       "refs/heads", "refs/remotes"});
  for (const std::string_view line : split(listing, '\n')) {
    const Views fields = split(line, '\t');
    const bool is_local = fields[0].starts_with(local_prefix);
    const std::string_view name = fields[0].substr((is_local ? local_prefix : remote_prefix).size());
    const std::string owner(is_local ? "" : name.substr(0, name.find('/')));
    const std::string branch(is_local ? name : name.substr(name.find('/') + 1));
    if (fields.at(2).empty()) {
      refs_.push_back({std::string(fields[0]), owner, branch, Oid(fields[1]), std::string(fields.at(3))});
    } else if (branch == "HEAD") {
      remote_heads[owner] = fields[2];
    }
    checked_out_ = fields.at(4) == "*" ? branch : checked_out_;
    add_missing(remotes, is_local ? Strings{} : Strings{owner});
  }

  const auto add_trunk = [&](const Strings& candidates) {
    for (const std::string& candidate : candidates) {
      if (const Ref* ref = find(candidate)) {
        trunks_.push_back({ref->tip, ref->shown()});
        add_missing(trunk_branches_, {ref->branch});
        return;
      }
    }
  };
  // A fork's own trunk may be far behind the project's. Any other remote's may hold this very branch.
  Strings trusted{"origin", "upstream"};
  add_missing(trusted,
              {!remote.empty() || remotes.empty() || includes(remotes, "origin") ? remote : remotes.front()});
  for (const std::string& name : trusted) {
    const std::string prefix = concat(remote_prefix, name, '/');
    add_trunk(trunk.empty() ? Strings{remote_heads[name], prefix + "main", prefix + "master"}
                            : Strings{prefix + trunk});
  }
  if (trunks_.empty()) {
    add_trunk(trunk.empty() ? Strings{"refs/heads/main", "refs/heads/master"}
                            : Strings{concat(remote_prefix, trunk), concat(local_prefix, trunk)});
  }
  if (const auto other = trunks_.empty() && !trunk.empty() ? repository.find_commit(trunk) : std::nullopt) {
    trunks_.push_back({*other, trunk});
  }
}

const Branches::Ref* Branches::find(std::string_view full_name) const {
  const auto found = std::ranges::lower_bound(refs_, full_name, std::less<>(), &Ref::full_name);
  return found != refs_.end() && found->full_name == full_name ? &*found : nullptr;
}

bool Branches::is_published(const std::string& branch) const {
  return includes(pushed_, branch) || std::ranges::any_of(refs_, [&](const Ref& ref) {
           return !ref.remote.empty() && ref.branch == branch;
         });
}

std::string Branches::named_by(std::string_view revision) const {
  for (const std::string_view prefix : {std::string_view(), local_prefix, remote_prefix}) {
    if (const Ref* ref = find(concat(prefix, revision))) {
      return ref->branch;
    }
  }
  return revision == "HEAD" || revision == "@" ? checked_out_ : "";
}

bool Branches::is_mainline(const std::string& branch) const {
  return includes(trunk_branches_, branch) || long_lived_.matches(branch);
}

std::optional<Fork> Branches::fork_of(const Oid& head, const Strings& names) const {
  if (trunks_.empty()) {
    return std::nullopt;
  }
  std::vector<Fork> forks;
  Strings own{"rev-list", "--first-parent", head.hex, "--not"};
  for (const Fork& trunk : trunks_) {
    if (includes(own, trunk.commit.hex) && trunk.commit != head) {
      continue;
    }
    own.push_back(trunk.commit.hex);
    // A second trunk, such as a template's, need not share any history.
    if (forks.empty()) {
      forks.push_back({require_merge_base(repository_, trunk.commit, head), trunk.from});
    } else if (const auto commit = merge_base(repository_, trunk.commit, head)) {
      forks.push_back({*commit, trunk.from});
    }
  }
  const std::string listing = repository_.run(own);
  if (const Views commits = split(listing, '\n'); !commits.empty()) {
    std::ranges::move(parents_of(head, names, {commits.begin(), commits.end()}), std::back_inserter(forks));
  }
  return nearest(repository_, forks, head);
}

std::vector<Fork> Branches::parents_of(const Oid& head, const Strings& names, const Oids& own_commits) const {
  const std::string& branch = names.front();
  // Only a branch that has the first commit since trunk can be nearer than trunk.
  const std::string listing = repository_.run({"for-each-ref", "--format=%(refname)", "--contains",
                                               own_commits.back().hex, "refs/heads", "refs/remotes"});
  std::vector<const Ref*> related;
  for (const std::string_view name : split(listing, '\n')) {
    const Ref* ref = find(name);
    // Commits that are only on a local copy of a mainline will be in the pull request.
    if (ref != nullptr && !includes(trunk_branches_, ref->branch) &&
        (is_mainline(ref->branch)
             ? !ref->remote.empty() || (!is_published(ref->branch) && ref->branch != branch)
             : !branch.empty() && !includes(names, ref->branch))) {
      related.push_back(ref);
    }
  }
  if (related.empty()) {
    return {};
  }
  const std::string declared = declared_parent(repository_, branch);
  const Upbringing upbringing(repository_, branch);
  const Ref* self = find(concat(local_prefix, branch));
  std::vector<Fork> forks;
  for (const Ref* ref : related) {
    const bool is_certain = is_mainline(ref->branch) || ref->branch == declared;
    const bool is_upstream = self != nullptr && self->upstream == ref->full_name;
    // A pull request can only go into a branch that the remote has.
    const bool is_unsent = is_push_ && !is_published(ref->branch);
    if (!is_certain && (!declared.empty() || is_mainline(branch) || is_unsent ||
                        (!ref->remote.empty() && !is_upstream && !upbringing.start))) {
      continue;
    }
    const Oid commit = merge_base(repository_, ref->tip, head).value();
    const auto position = std::ranges::find(own_commits, commit);
    // What holds a commit that was made on this branch is a backup or a child of it.
    const bool holds_ours = std::any_of(position, own_commits.end(),
                                        [&](const Oid& own) { return upbringing.made_here.contains(own); });
    const auto is_parent_by_history = [&] {
      if (!ref->remote.empty() || position == own_commits.end()) {
        return false;
      }
      const bool is_behind = ref->tip == commit && commit != head;
      const Upbringing theirs(repository_, ref->branch);
      return (is_behind && is_published(ref->branch)) ||
             (!holds_ours && (theirs.made_here.contains(commit) || (is_behind && !theirs.is_recorded)));
    };
    if (is_certain || commit == upbringing.start || (is_upstream && (!holds_ours || ref->remote.empty())) ||
        is_parent_by_history()) {
      forks.push_back({commit, ref->shown()});
    }
  }
  return forks;
}

}  // namespace gatehouse::git
