#include "engine/push.hpp"

#include <future>
#include <set>

#include "base/error.hpp"
#include "engine/changes.hpp"
#include "git/branches.hpp"

namespace gatehouse {
namespace {

using git::branch_prefix;

bool is_to_mainline(const PushedRef& ref, const git::Branches& branches) {
  return ref.name.starts_with(branch_prefix) && branches.is_mainline(ref.name.substr(branch_prefix.size()));
}

/// Where the branch's pull request would start. Nothing for a mainline, or a branch that never joins one.
std::optional<git::ForkPoint> fork_of(const git::Repository& repository, const git::Branches& branches,
                                      const PushedRef& ref) {
  const std::string name = ref.name.substr(branch_prefix.size());
  if (branches.is_mainline(name)) {
    return std::nullopt;
  }
  const std::string local_name = branches.named_by(ref.local_side);
  try {
    if (auto fork = branches.fork_of(*ref.commit, {local_name.empty() ? name : local_name, name})) {
      return fork;
    }
  } catch (const git::UnrelatedHistories&) {
    // A branch such as gh-pages never goes into trunk.
  }
  if (repository.is_shallow()) {
    throw Blocked(concat("this clone is too shallow to show where ", name, " left trunk; run `",
                         unshallow_command(repository), '`'));
  }
  return std::nullopt;
}

/// With no pull request, what no remote has counts: a published branch has been measured as itself. After a
/// merge of one there is no such point, as either base would make the other's lines look new.
std::optional<git::ForkPoint> published_fork_of(const git::Repository& repository,
                                                const git::Branches& branches, const PushedRef& ref,
                                                const std::map<std::string, git::Oid>& remote_tips) {
  git::Oids published;
  for (const auto& [branch, tip] : remote_tips) {
    published.push_back(tip);
  }
  for (const git::Branches::Ref& other : branches.refs()) {
    if (!other.remote.empty()) {
      published.push_back(other.tip);
    }
  }
  const git::Oids bases =
      published.empty() ? published : commits_since(repository, *ref.commit, published).bases;
  return bases.size() == 1 ? std::optional(git::ForkPoint{bases.front(), "what the remote has", false})
                           : std::nullopt;
}

std::string list_branches(const git::Repository& repository) {
  std::string listing = git::Branches::list(repository);
  // The history is needed next, and git can start while the policy is being read.
  git::Graph::prepare(repository);
  return listing;
}

/// For a ref that brings in no code, but still makes its content public.
void keep_only_rules_on_secrets(Policy& policy) {
  policy.gates.clear();
  std::erase_if(policy.rules, [](const CheckPolicy& rule) {
    return !is_one_of(rule.name, "private-keys secrets never-commit");
  });
}

/// A tag on a tree or a blob.
Change files_of(const git::Repository& repository, const PushedRef& ref, const git::Peeled& peeled) {
  Change change = change_of_whole_tree(repository, peeled.object);
  if (peeled.is_blob) {
    const git::Entry file{ref.name, git::Mode::file, peeled.object};
    change.tree = Lazy<git::Tree>::of(git::Tree().with({file}));
    change.files = Lazy<git::ChangedFiles>::of({{file, {}}});
  }
  return change;
}

}  // namespace

Push::Push(const git::Repository& repository, std::string remote, std::string url,
           std::string_view hook_input)
    : repository_(repository),
      branch_listing_(std::async(std::launch::async, list_branches, repository)),
      remote_(repository, std::move(remote), std::move(url)) {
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
    const bool is_branch = names[i].starts_with(branch_prefix);
    const std::string branch = is_branch ? names[i].substr(branch_prefix.size()) : "";
    if (is_branch) {
      remote_.add_report(branch, git::Oid(objects[2 * i + 1]), remote_commit.has_value());
    } else if (remote_commit) {
      other_remote_commits_.push_back(*remote_commit);
    }
    if (objects[2 * i].find_first_not_of('0') != std::string::npos) {
      const git::Oid object(git::Oid::is_full(objects[2 * i]) || !local ? objects[2 * i] : local->hex);
      refs_.push_back({names[i], local_sides[i], object, local, remote_commit});
    }
    if (is_branch && local) {
      push_info_->refs.push_back({branch, local_sides[i], *local, remote_commit});
    }
  }
}

bool Push::ask_remote() {
  for (auto& [mainlines, shared] : shared_) {
    shared.for_mainlines.reset();
    shared.for_others.reset();
  }
  return remote_.ask();
}

Policy Push::policy_of(const git::Oid& commit) {
  const git::Tree tree(repository_, commit);
  const auto sources_of = [&](const Policy& policy) {
    std::string sources;
    for (const std::string& path : policy.files + Strings{std::string(policy_file_name)}) {
      const auto file = tree.find_file(repository_, path);
      sources += (file ? file->oid.hex : "none") + ' ';
    }
    return sources;
  };
  // The branches of a push seldom differ in their policy, and reading it takes longer than checking a small
  // one.
  if (!last_policy_ || last_policy_->first != sources_of(last_policy_->second)) {
    Policy policy = committed_policy(repository_, commit);
    if (refs_.size() == 1) {
      return policy;
    }
    last_policy_.emplace(sources_of(policy), policy);
  }
  Policy policy = last_policy_->second;
  if (policy.commit) {
    policy.commit = commit;
    policy.baseline_commits = {commit};
  }
  return policy;
}

Push::Shared& Push::shared_under(const Policy& policy) {
  Shared& shared = shared_[{policy.trunk, policy.long_lived}];
  if (!shared.branches) {
    shared.branches =
        std::make_shared<const git::Branches>(branch_listing_.get(), repository_, policy.trunk,
                                              policy.long_lived, remote_.name(), push_info_->branches());
  }
  return shared;
}

Push::NewCommits Push::find_new_commits(const git::Branches& branches, bool is_mainline) const {
  // The commits of a topic branch may never have been checked, so they are new to a mainline.
  std::set<git::Oid> sent;
  if (!is_mainline) {
    sent.insert(other_remote_commits_.begin(), other_remote_commits_.end());
    sent.insert(remote_.tags().begin(), remote_.tags().end());
  }
  for (const auto& [branch, tip] : remote_.branches()) {
    if (!is_mainline || branches.is_mainline(branch)) {
      sent.insert(tip);
    }
  }
  // A remote that has nothing of this repository yet cannot be a fork of it.
  const bool may_be_fork = remote_.name() == "origin" && !remote_.branches().empty();
  std::set<git::Oid> checked;
  for (const git::Branches::Ref& other : branches.refs()) {
    const bool is_other_mainline = !other.remote.empty() && branches.is_mainline(other.branch);
    if (is_other_mainline && other.remote == "upstream" && may_be_fork) {
      sent.insert(other.tip);
    }
    const bool is_projects = other.remote == "upstream" || other.remote == remote_.name() ||
                             (other.remote == "origin" && remote_.name() != "upstream");
    if (is_mainline ? is_other_mainline && is_projects : !other.remote.empty()) {
      checked.insert(other.tip);
    }
  }
  checked.insert(sent.begin(), sent.end());

  git::Oids tips;
  for (const PushedRef& ref : refs_) {
    if (ref.commit && is_to_mainline(ref, branches) == is_mainline) {
      tips.push_back(*ref.commit);
    }
  }
  return {branches.graph_between(checked, tips),
          checked != sent ? std::optional(branches.graph_between(sent, tips)) : std::nullopt};
}

Change Push::commits_of(const PushedRef& ref, Shared& shared) const {
  const bool is_mainline = is_to_mainline(ref, *shared.branches);
  std::optional<NewCommits>& found = is_mainline ? shared.for_mainlines : shared.for_others;
  if (!found) {
    found = find_new_commits(*shared.branches, is_mainline);
  }
  const git::Oid& head = *ref.commit;
  Change change = change_of_range(
      repository_, head,
      range_of(repository_, found->unchecked.history(head), found->unchecked.trunk_bases(head)));
  if (found->outgoing && found->outgoing->history(head).size() > change.commits.size()) {
    change.outgoing = range_of(repository_, found->outgoing->history(head), {}).commits;
  }
  return change;
}

std::pair<Change, Policy> Push::change_and_policy(const PushedRef& ref, const Context& context) {
  const git::Peeled peeled =
      ref.object == ref.commit ? git::Peeled{{}, ref.object} : peel(repository_, ref.object);
  if (!ref.commit) {
    Policy policy = repository_.has_work_tree() || !repository_.head()
                        ? working_policy(repository_.root())
                        : committed_policy(repository_, *repository_.head());
    keep_only_rules_on_secrets(policy);
    Change change = files_of(repository_, ref, peeled);
    change.tags = peeled.tags;
    return {std::move(change), std::move(policy)};
  }

  Policy policy = policy_of(*ref.commit);
  Shared& shared = shared_under(policy);
  const auto branches = shared.branches;
  const bool is_branch = ref.name.starts_with(branch_prefix);
  const bool needs_fork = is_branch && !is_to_mainline(ref, *branches) && policy.rule("size") != nullptr;
  if (needs_fork) {
    branches->preload(*ref.commit);
  }
  remote_.find(*branches, context.cache_if_any());
  Change change = with_cached_files(commits_of(ref, shared), context.results());
  change.tags = peeled.tags;
  // The search may take git processes of its own, which need not wait for the rules.
  const auto fork_search =
      std::async(needs_fork ? std::launch::async : std::launch::deferred, [&repository = repository_, ref,
                                                                           branches] {
        return fork_of(repository, *branches, ref);
      }).share();

  // Today's gates were not written for a tag on published history from before the policy.
  if (ref.name.starts_with("refs/notes/") ||
      (ref.name.starts_with("refs/tags/") && change.commits.empty() && !policy.commit)) {
    keep_only_rules_on_secrets(policy);
  }

  change.remote = {ref.remote_commit,
                   Lazy<git::Oids>([ref, branches] { return branches->published_forks(*ref.commit); })};
  if (is_branch) {
    change.head_name = ref.name.substr(branch_prefix.size());
    change.push = push_info_;
    change.fork = Lazy<std::optional<git::ForkPoint>>([this, fork_search, ref, branches] {
      return fork_search.get() ? fork_search.get()
                               : published_fork_of(repository_, *branches, ref, remote_.branches());
    });
  }
  change.is_reviewed_by_commit = ref.name.starts_with("refs/for/");
  return {std::move(change), std::move(policy)};
}

}  // namespace gatehouse
