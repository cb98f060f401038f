#include "ci/target.hpp"

#include "engine/changes.hpp"
#include "git/branches.hpp"
#include "policy/policy.hpp"

namespace gatehouse::ci {
namespace {

using Kind = Target::Kind;

std::string branch_of(const std::string& ref) {
  return ref.substr(ref.starts_with(git::branch_prefix) ? git::branch_prefix.size() : 0);
}

class Clerk {
 public:
  Clerk(const git::Repository& repository, const github::Event& event, const Overrides& overrides)
      : repository_(repository), event_(event), overrides_(overrides), head_(find_head()) {}

  Target open() {
    if (overrides_.is_release) {
      return whole(Kind::release);
    }
    if (overrides_.base) {
      return proposed(named(*overrides_.base, "base"), *overrides_.base);
    }
    if (event_.pull_request) {
      return pull_request(*event_.pull_request);
    }
    if (event_.name == "merge_group" && event_.before) {
      Target target = since(history_.required(history_.find(*event_.before), "the merge group's base"),
                            branch_of(event_.ref));
      target.kind = Kind::commits;
      return target;
    }
    if (event_.name == "release" || (event_.name == "push" && event_.ref.starts_with("refs/tags/"))) {
      return whole(Kind::release);
    }
    if (event_.name == "push") {
      return push(branch_of(event_.ref));
    }
    if (event_.name == "schedule" || event_.name == "workflow_dispatch") {
      return whole(Kind::whole_tree);
    }
    throw UsageError(concat(event_.name.empty() ? "there is no event of GitHub Actions to name the change"
                                                : concat("the event '", event_.name, "' names no change"),
                            "; pass --base with the branch that it goes into"));
  }

 private:
  git::Oid named(const std::string& revision, std::string_view role) {
    const auto found = history_.find_named(revision);
    if (!found) {
      throw Blocked(concat("the ", role, " '", revision, "' is neither here nor to be fetched from ",
                           overrides_.remote, "; correct the name, or fetch it"));
    }
    return *found;
  }

  git::Oid find_head() {
    if (overrides_.head) {
      return named(*overrides_.head, "head");
    }
    const auto& given = event_.pull_request ? event_.pull_request->head_commit : event_.after;
    if (given) {
      return history_.required(history_.find(*given), concat("the head ", given->abbreviated()));
    }
    if (!repository_.head()) {
      throw UsageError("no commit is checked out; check one out, or pass --head");
    }
    return *repository_.head();
  }

  Target whole(Kind kind) const { return {kind, change_of_whole_tree(repository_, head_), head_}; }

  Target since(const git::Oid& base, const std::string& base_name) {
    const git::Oid start = history_.connect(base, head_);
    return {Kind::pull_request, change_since(repository_, base, base_name, head_), base, start};
  }

  Target proposed(const git::Oid& base, const std::string& base_name) {
    Target target = since(base, base_name);
    PullRequestInfo& proposal = target.change.pull_request.emplace(PullRequestInfo{.base = base});
    target.change.head_name = overrides_.head.value_or("HEAD");
    if (const auto& pull = event_.pull_request) {
      proposal = {base,
                  pull->number,
                  pull->title,
                  pull->body,
                  pull->labels,
                  pull->author,
                  pull->is_draft.value_or(false)};
      target.change.head_name = head_.hex;
    }
    return target;
  }

  /// The first parent of the test merge that GitHub made for this run.
  std::optional<git::Oid> base_of_test_merge() {
    const auto merge = event_.name == "pull_request" && !event_.was_retargeted
                           ? repository_.find_commit(std::string(env_value("GITHUB_SHA")))
                           : std::nullopt;
    // At depth 1, only the object itself still names them.
    const git::Oids parents = merge ? parents_named_in(repository_, *merge) : git::Oids{};
    return parents.size() == 2 && parents[1] == head_ ? history_.find(parents[0]) : std::nullopt;
  }

  Target pull_request(const github::PullRequest& pull) {
    auto base = pull.is_open() ? history_.tip_of(pull.base) : std::nullopt;
    // After a change of base, the test merge may still be the one with the old base.
    if (const auto merged = base_of_test_merge();
        merged && (!base || base == merged || shared_by(*base, *merged) == merged)) {
      base = merged;
    }
    // `base.sha` may lie far behind, with other people's commits in between.
    base = base || !pull.base_commit ? base : history_.find(*pull.base_commit);
    Target target = proposed(history_.required(base, concat("the base '", pull.base, "'")), pull.base);
    // The slices below it are not merged yet.
    if (!pull.stack_base.empty() && pull.stack_base != pull.base) {
      target.authority = history_.required(history_.tip_of(pull.stack_base),
                                           concat("the stack's base '", pull.stack_base, "'"));
      target.last_merged = history_.connect(target.authority, head_);
      target.change.pull_request->base = target.authority;
    }
    return target;
  }

  /// What the pushed branch had before, as far as that is still known.
  git::Oids old_tips() {
    if (const auto before = event_.before ? history_.find(*event_.before) : std::nullopt) {
      return {*before};
    }
    // The branch is new, or its old tip was overwritten and is gone.
    if (event_.brings_nothing) {
      return {head_};
    }
    const auto first = event_.first_commit ? history_.find(*event_.first_commit) : std::nullopt;
    const git::Oids parents = first ? parents_named_in(repository_, *first) : git::Oids{};
    return parents.empty() ? parents
                           : git::Oids{history_.required(history_.find(parents[0]), "the start of the push")};
  }

  std::optional<git::Oid> shared_by(const git::Oid& base, const git::Oid& head) try {
    return history_.connect(base, head);
  } catch (const git::UnrelatedHistories&) {
    return std::nullopt;
  }

  /// Nothing if pull requests go into `branch` itself.
  std::optional<git::ForkPoint> trunk_for(const std::string& branch) {
    if (branch == event_.default_branch || event_.default_branch.empty()) {
      return std::nullopt;
    }
    const auto tip_of = [this](const std::string& name) {
      return git::ForkPoint{history_.required(history_.tip_of(name), concat("the branch '", name, "'")),
                            name};
    };
    const git::ForkPoint usual = tip_of(event_.default_branch);
    const Policy policy = policy_at(repository_, usual.commit);
    if (branch == policy.trunk ||
        git::Branches(repository_, usual.from, policy.long_lived).is_mainline(branch)) {
      return std::nullopt;
    }
    return policy.trunk.empty() || policy.trunk == usual.from ? usual : tip_of(policy.trunk);
  }

  Target push(const std::string& branch) {
    const std::optional<git::ForkPoint> trunk = trunk_for(branch);
    git::Oids old = old_tips();
    auto earlier = old.empty() ? std::nullopt : std::optional(old.front());
    // What a topic or a release branch takes over from the default branch has been judged there.
    const auto upstream = trunk ? std::optional(trunk->commit)
                          : branch != event_.default_branch
                              ? repository_.find_commit("refs/remotes/origin/" + event_.default_branch)
                              : std::nullopt;
    if (upstream) {
      old.push_back(*upstream);
      // A new branch may start from commits that were never merged anywhere.
      earlier = earlier == event_.before && earlier ? earlier : shared_by(*upstream, head_);
    }
    std::erase_if(old, [this](const git::Oid& tip) { return !shared_by(tip, head_); });
    if (old.empty()) {
      history_.complete(head_);
    }
    Target target{Kind::commits, change_of_range(repository_, head_, commits_since(repository_, head_, old)),
                  trunk ? trunk->commit : earlier.value_or(upstream.value_or(head_))};
    target.start = shared_by(target.authority, head_);
    if (target.start && !old.empty()) {
      target.change.fork = Lazy<std::optional<git::ForkPoint>>::of(
          git::ForkPoint{*target.start, trunk ? trunk->from : branch});
    }
    return target;
  }

  const git::Repository& repository_;
  const github::Event& event_;
  const Overrides& overrides_;
  Fetcher history_{repository_, overrides_.remote};
  git::Oid head_;
};

}  // namespace

std::string reason_to_skip(const github::Event& event, const Overrides& overrides) {
  if (overrides.base || overrides.head || overrides.is_release) {
    return "";
  }
  if (event.pull_request && !event.pull_request->is_open()) {
    return "the pull request is closed";
  }
  if (event.name == "release" && includes(Views{"deleted", "unpublished"}, event.action)) {
    return "the release is withdrawn";
  }
  return event.name == "push" && event.before && !event.after ? "the push deleted its branch or tag" : "";
}

Target resolve_target(const git::Repository& repository, const github::Event& event,
                      const Overrides& overrides) {
  Target target = Clerk(repository, event, overrides).open();
  target.change.is_for_author = true;
  target.remote = overrides.remote;
  target.last_merged = target.last_merged ? target.last_merged : target.start;
  return target;
}

}  // namespace gatehouse::ci
