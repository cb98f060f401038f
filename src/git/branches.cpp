#include "git/branches.hpp"

#include "git/history.hpp"

namespace gatehouse::git {
namespace {

constexpr std::string_view remote_prefix = "refs/remotes/";

/// The nearest branch below `branch` that is not merged yet, which its pull request targets. Empty if no
/// stacking tool names one.
std::string open_parent_of(const std::string& branch, const DeclaredParents& declared) {
  auto entry = declared.find(branch);
  for (size_t steps = 0; entry != declared.end() && steps <= declared.size(); ++steps) {
    const auto below = declared.find(entry->second.parent);
    if (below == declared.end() || !below->second.is_merged) {
      return entry->second.parent;
    }
    entry = below;
  }
  return "";
}

/// The fork point that `head` is the fewest commits ahead of. On a tie, the first one wins.
ForkPoint nearest(const Repository& repository, const std::vector<ForkPoint>& forks, const Oid& head) {
  Oids commits;
  for (const ForkPoint& fork : forks) {
    add_missing(commits, {fork.commit});
  }
  commits = independent_commits(repository, commits);
  std::map<Oid, size_t> distances;
  for (size_t i = 0; commits.size() > 1 && i < commits.size(); ++i) {
    distances[commits[i]] =
        std::stoul(repository.run({"rev-list", "--count", concat(commits[i].hex, "..", head.hex)}));
  }
  const Oid best =
      *std::ranges::min_element(commits, {}, [&](const Oid& commit) { return distances[commit]; });
  return *std::ranges::find(forks, best, &ForkPoint::commit);
}

}  // namespace

std::string Branches::list(const Repository& repository) {
  return repository.run({"for-each-ref",
                         "--format=%(refname)%09%(objectname)%09%(symref)%09%(upstream)%09%(HEAD)",
                         "refs/heads", "refs/remotes"});
}

Branches::Branches(std::string_view listing, const Repository& repository, const std::string& trunk,
                   const Strings& long_lived, const std::string& remote, const Strings& pushed)
    : repository_(repository), remote_(remote), pushed_(pushed.begin(), pushed.end()) {
  history_->declared = Lazy<DeclaredParents>([&repository] { return declared_parents(repository); });
  Strings anchored;
  for (const std::string& pattern : long_lived) {
    anchored.push_back(pattern.starts_with('!') ? "!/" + pattern.substr(1) : '/' + pattern);
  }
  long_lived_ = Globs(anchored);
  std::map<std::string, std::string> remote_heads;
  Strings remotes;
  for (const std::string_view line : split(listing, '\n')) {
    const Views fields = split(line, '\t');
    const bool is_local = fields[0].starts_with(branch_prefix);
    const std::string_view name = fields[0].substr((is_local ? branch_prefix : remote_prefix).size());
    const std::string owner(is_local ? "" : name.substr(0, name.find('/')));
    const std::string branch(is_local ? name : name.substr(name.find('/') + 1));
    if (fields.at(2).empty()) {
      if (!is_local) {
        published_.emplace(branch, refs_.size());
      }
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
        trunks_.push_back(*ref);
        add_missing(trunk_branches_, {ref->branch});
        return;
      }
    }
  };
  // In a fork, origin's trunk may be far behind upstream's. Other remotes are not trusted, because their
  // trunk may already contain the branch that is being checked.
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
                            : Strings{concat(remote_prefix, trunk), concat(branch_prefix, trunk)});
  }
  if (const auto other = trunks_.empty() && !trunk.empty() ? repository.find_commit(trunk) : std::nullopt) {
    trunks_.push_back({trunk, "", trunk, *other, ""});
  }
}

const Branches::Ref* Branches::find(std::string_view full_name) const {
  const auto found = std::ranges::lower_bound(refs_, full_name, std::less<>(), &Ref::full_name);
  return found != refs_.end() && found->full_name == full_name ? &*found : nullptr;
}

const Branches::Ref* Branches::local(const std::string& branch) const {
  return find(concat(branch_prefix, branch));
}

const Branches::Ref* Branches::published(const std::string& branch) const {
  if (const Ref* ref = find(concat(remote_prefix, remote_.empty() ? "origin" : remote_, '/', branch))) {
    return ref;
  }
  const auto found = published_.find(branch);
  return found != published_.end() ? &refs_[found->second] : nullptr;
}

bool Branches::is_published(const std::string& branch) const {
  return pushed_.contains(branch) || published(branch) != nullptr;
}

std::string Branches::named_by(std::string_view revision) const {
  for (const std::string_view prefix : {std::string_view(), branch_prefix, remote_prefix}) {
    if (const Ref* ref = find(concat(prefix, revision))) {
      return ref->branch;
    }
  }
  return revision == "HEAD" || revision == "@" ? checked_out_ : "";
}

bool Branches::is_mainline(const std::string& branch) const {
  return includes(trunk_branches_, branch) || long_lived_.matches(branch);
}

const Branches::Ref* Branches::trunk_of(const Oid& head) const {
  std::vector<ForkPoint> forks;
  for (size_t i = 0; trunks_.size() > 1 && i < trunks_.size(); ++i) {
    if (const auto commit = merge_base(repository_, trunks_[i].tip, head)) {
      forks.push_back({*commit, trunks_[i].display_name()});
    }
  }
  if (forks.empty()) {
    return trunks_.empty() ? nullptr : &trunks_.front();
  }
  return &*std::ranges::find(trunks_, nearest(repository_, forks, head).from, &Ref::display_name);
}

const Graph& Branches::graph_with(Oids tips) const {
  if (history_->graph) {
    history_->graph->add(tips);
    return *history_->graph;
  }
  Graph graph(repository_, transformed<Oids>(trunks_, &Ref::tip));
  std::ranges::transform(refs_, std::back_inserter(tips), &Ref::tip);
  graph.add(tips);
  for (size_t i = 0; i < refs_.size(); ++i) {
    history_->refs_by_tip.emplace(refs_[i].tip, i);
  }
  return history_->graph.emplace(std::move(graph));
}

void Branches::preload(const Oid& head) const try {
  const std::lock_guard lock(history_->mutex);
  if (!trunks_.empty()) {
    graph_with({head});
  }
} catch (const Blocked&) {
  // Damage in another branch concerns only a rule that calls fork_of().
  return;
}

Graph Branches::graph_between(const std::set<Oid>& old, const Oids& tips) const {
  const std::lock_guard lock(history_->mutex);
  const Oids boundary(old.begin(), old.end());
  if (history_->graph &&
      std::ranges::all_of(trunks_, [&old](const Ref& trunk) { return old.contains(trunk.tip); })) {
    Oids all = tips;
    append(all, boundary);
    return graph_with(all).without(boundary);
  }
  Graph graph(repository_, boundary);
  graph.add(tips);
  return graph;
}

std::optional<Oid> Branches::plain_fork_of(const Oid& head) const {
  const auto is_first = [this](const Ref& trunk) { return trunk.tip == trunks_.front().tip; };
  const Oids bases = std::ranges::all_of(trunks_, is_first) && !repository_.is_shallow()
                         ? graph_with({head}).trunk_bases(head)
                         : Oids{};
  return bases.size() == 1 ? std::optional(bases.front()) : std::nullopt;
}

Oids Branches::published_forks(const Oid& head) const {
  const std::lock_guard lock(history_->mutex);
  Oids forks;
  for (const Ref& trunk : trunks_) {
    auto fork = trunk.remote.empty() ? std::nullopt : plain_fork_of(head);
    if (fork || (!trunk.remote.empty() && (fork = merge_base(repository_, trunk.tip, head)))) {
      add_missing(forks, {*fork});
    }
  }
  return independent_commits(repository_, forks);
}

std::optional<ForkPoint> Branches::fork_of(const Oid& head, const Strings& names) const {
  if (trunks_.empty()) {
    return std::nullopt;
  }
  const std::lock_guard lock(history_->mutex);
  const std::optional<Oid> plain_fork = plain_fork_of(head);
  std::vector<ForkPoint> forks;
  Oids seen;
  for (const Ref& trunk : trunks_) {
    if (includes(seen, trunk.tip)) {
      continue;
    }
    seen.push_back(trunk.tip);
    // A second trunk, such as a template's, need not share any history.
    if (forks.empty()) {
      forks.push_back({plain_fork ? *plain_fork : require_merge_base(repository_, trunk.tip, head),
                       trunk.display_name()});
    } else if (const auto commit = merge_base(repository_, trunk.tip, head)) {
      forks.push_back({*commit, trunk.display_name()});
    }
  }
  if (const Oids commits = graph_with({head}).first_parent_history(head); !commits.empty()) {
    if (!history_->reflogs) {
      const auto is_local = [this](const std::string& branch) { return local(branch) != nullptr; };
      history_->reflogs.emplace(repository_, filtered<Strings>(pushed_, is_local));
    }
    Reflogs& reflogs = *history_->reflogs;
    append(forks, parents_of(head, names, commits, reflogs));
    if (auto fork =
            commits.size() > 1 ? rewritten_parent_of(names.front(), commits, reflogs) : std::nullopt) {
      forks.push_back(std::move(*fork));
    }
  }
  return nearest(repository_, forks, head);
}

/// Where the branch forked from a parent that has since been amended, rebased or squashed.
std::optional<ForkPoint> Branches::rewritten_parent_of(const std::string& branch, const Oids& own_commits,
                                                       Reflogs& reflogs) const {
  const DeclaredParents& declared = *history_->declared;
  const auto entry = declared.find(branch);
  const BranchHistory own = local(branch) != nullptr ? reflogs.of(branch) : BranchHistory();
  Strings candidates;
  for (const Ref& ref : refs_) {
    const bool may_be_parent = entry != declared.end() ? ref.branch == entry->second.parent
                                                       : own.start && includes(own_commits, *own.start) &&
                                                             (remote_.empty() || is_published(ref.branch));
    if (may_be_parent && ref.remote.empty() && ref.branch != branch && !is_mainline(ref.branch) &&
        !includes(own_commits, ref.tip)) {
      candidates.push_back(ref.branch);
    }
  }
  reflogs.load(candidates);
  for (auto commit = own_commits.begin() + 1; commit != own_commits.end(); ++commit) {
    if (entry != declared.end() && entry->second.base == *commit) {
      return ForkPoint{*commit, entry->second.parent};
    }
    for (const std::string& candidate : candidates) {
      const BranchHistory& theirs = reflogs.of(candidate);
      if (theirs.claim_on(*commit) > own.claim_on(*commit) && !theirs.before_reset.contains(*commit)) {
        return ForkPoint{*commit, candidate};
      }
    }
  }
  return std::nullopt;
}

std::vector<const Branches::Ref*> Branches::possible_parents(const Oid& commit, const Strings& names) const {
  const std::string& branch = names.front();
  std::vector<const Ref*> related;
  for (const Oid& tip : history_->graph->descendants(commit)) {
    for (auto [entry, end] = history_->refs_by_tip.equal_range(tip); entry != end; ++entry) {
      const Ref& ref = refs_[entry->second];
      // Commits that are only on a local copy of a mainline will be in the pull request.
      if (!includes(trunk_branches_, ref.branch) &&
          (is_mainline(ref.branch)
               ? !ref.remote.empty() || (!is_published(ref.branch) && ref.branch != branch)
               : !branch.empty() && !includes(names, ref.branch))) {
        related.push_back(&ref);
      }
    }
  }
  std::ranges::sort(related);
  return related;
}

std::vector<ForkPoint> Branches::parents_of(const Oid& head, const Strings& names, const Oids& own_commits,
                                            Reflogs& reflogs) const {
  const std::string& branch = names.front();
  // A branch can only be nearer than trunk if it contains the first commit after trunk.
  const std::vector<const Ref*> related = possible_parents(own_commits.back(), names);
  if (related.empty()) {
    return {};
  }
  const std::string declared = open_parent_of(branch, *history_->declared);
  const Ref* self = local(branch);
  const BranchHistory history = self != nullptr ? reflogs.of(branch) : BranchHistory();
  std::vector<ForkPoint> forks;
  for (const Ref* ref : related) {
    const bool is_certain = is_mainline(ref->branch) || ref->branch == declared;
    const bool is_upstream = self != nullptr && self->upstream == ref->full_name;
    // A pull request can only target a branch that the remote has.
    const bool is_unpublished = !remote_.empty() && !is_published(ref->branch);
    if (!is_certain && (!declared.empty() || is_mainline(branch) || is_unpublished ||
                        (!ref->remote.empty() && !is_upstream && !history.start))) {
      continue;
    }
    const Graph& graph = *history_->graph;
    const Oid commit = graph.reaches(head, ref->tip)   ? ref->tip
                       : graph.reaches(ref->tip, head) ? head
                                                       : merge_base(repository_, ref->tip, head).value();
    const auto position = std::ranges::find(own_commits, commit);
    // A branch that contains a commit made on this branch is a backup or a child of it, not its parent.
    const bool has_our_commit = std::any_of(position, own_commits.end(),
                                            [&](const Oid& own) { return history.made_here.contains(own); });
    const auto is_parent_by_history = [&] {
      if (!ref->remote.empty() || position == own_commits.end()) {
        return false;
      }
      const bool is_behind = ref->tip == commit && commit != head;
      const BranchHistory& theirs = reflogs.of(ref->branch);
      return (is_behind && is_published(ref->branch)) ||
             (!has_our_commit && (theirs.made_here.contains(commit) || (is_behind && !theirs.is_recorded)));
    };
    if (is_certain || commit == history.start || (is_upstream && (!has_our_commit || ref->remote.empty())) ||
        is_parent_by_history()) {
      forks.push_back({commit, ref->display_name()});
    }
  }
  return forks;
}

}  // namespace gatehouse::git
