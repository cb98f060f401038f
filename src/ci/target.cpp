#include "ci/target.hpp"

#include "engine/changes.hpp"
#include "git/branches.hpp"
#include "github/pull_request_api.hpp"
#include "policy/policy.hpp"

namespace gatehouse::ci {
namespace {

SquashInfo squash_of(const github::PullRequest& pull, size_t commits) {
  return {.use = pull.allows_squash == false ? SquashInfo::Use::never
                 : pull.allows_other_merges  ? SquashInfo::Use::possibly
                                             : SquashInfo::Use::always,
          .takes_title = commits > 1 || pull.squash_subject != "COMMIT_OR_PR_TITLE",
          .takes_description = pull.squash_body.empty() || pull.squash_body == "PR_BODY"};
}

class TargetResolver {
 public:
  TargetResolver(const git::Repository& repository, const github::Event& event, const Overrides& overrides)
      : repository_(repository), event_(event), overrides_(overrides), head_(find_head()) {}

  Target resolve() {
    const std::string branch =
        event_.ref.substr(event_.ref.starts_with(git::branch_prefix) ? git::branch_prefix.size() : 0);
    if (overrides_.is_release) {
      return for_whole_tree(true);
    }
    if (overrides_.base) {
      return for_merge_into(require_revision(*overrides_.base, "base"), *overrides_.base);
    }
    if (event_.pull_request) {
      return for_pull_request(*event_.pull_request);
    }
    if (event_.name == "merge_group" && event_.before) {
      Target target = for_range(require_commit(*event_.before, "the merge group's base"), branch);
      target.change.is_from_pull_request = Lazy<bool>::of(true);
      return target;
    }
    if (event_.name == "push" && !event_.ref.starts_with("refs/tags/")) {
      return for_push(branch);
    }
    if (is_one_of(event_.name, "push release schedule workflow_dispatch")) {
      return for_whole_tree(is_one_of(event_.name, "push release"));
    }
    throw UsageError(concat(event_.name.empty()
                                ? "there is no GitHub Actions event that names a change"
                                : concat("the event '", event_.name, "' does not name a change"),
                            "; pass --base with the branch that the change will be merged into"));
  }

 private:
  git::Oid require_commit(const git::Oid& commit, std::string_view what) {
    return fetcher_.require(fetcher_.find_commit(commit), what);
  }

  git::Oid require_branch(const std::string& branch, std::string_view role) {
    return fetcher_.require(fetcher_.find_branch(branch), concat("the ", role, " '", branch, "'"));
  }

  git::Oid require_revision(const std::string& revision, std::string_view role) {
    const auto found = fetcher_.find_revision(revision);
    if (!found) {
      throw Blocked(concat("the ", role, " '", revision,
                           "' is not in this repository and could not be fetched from ", overrides_.remote,
                           "; correct the name, or fetch it"));
    }
    return *found;
  }

  git::Oid find_head() {
    if (overrides_.head) {
      return require_revision(*overrides_.head, "head");
    }
    if (const auto& head = event_.pull_request ? event_.pull_request->head_commit : event_.after) {
      return require_commit(*head, "the head " + head->abbreviated());
    }
    if (!repository_.head()) {
      throw UsageError("no commit is checked out; check one out, or pass --head");
    }
    return *repository_.head();
  }

  Target for_whole_tree(bool is_release) const {
    return {
        .change = change_of_whole_tree(repository_, head_), .policy_commit = head_, .is_release = is_release};
  }

  Target for_range(const git::Oid& base, const std::string& base_name) {
    const git::Oid merge_base = fetcher_.merge_base(base, head_);
    return {change_since(repository_, base, base_name, head_), base, merge_base};
  }

  /// A range that is checked as a pull request.
  Target for_merge_into(const git::Oid& base, const std::string& base_name) {
    Target target = for_range(base, base_name);
    const auto& pull = event_.pull_request;
    target.change.pull_request = pull ? PullRequestInfo{base,
                                                        pull->number,
                                                        pull->title,
                                                        pull->body,
                                                        pull->labels,
                                                        pull->author,
                                                        pull->is_draft == true,
                                                        squash_of(*pull, target.change.commits.size())}
                                      : PullRequestInfo{base};
    target.change.head_name = pull ? head_.hex : overrides_.head.value_or("HEAD");
    return target;
  }

  /// The first parent of the test merge that GitHub made for this run.
  std::optional<git::Oid> base_of_test_merge() {
    const auto merge = event_.name == "pull_request" && !event_.was_retargeted
                           ? repository_.find_commit(std::string(env_value("GITHUB_SHA")))
                           : std::nullopt;
    // In a clone of depth 1, only the commit object itself still names its parents.
    const git::Oids parents = merge ? parents_in_object(repository_, *merge) : git::Oids{};
    return parents.size() == 2 && parents[1] == head_ ? fetcher_.find_commit(parents[0]) : std::nullopt;
  }

  Target for_pull_request(const github::PullRequest& pull) {
    auto base = pull.is_open() ? fetcher_.find_branch(pull.base) : std::nullopt;
    // After the base branch is changed, the test merge may still be one with the old base.
    if (const auto tested = base_of_test_merge();
        tested && (!base || base == tested || fetcher_.find_merge_base(*base, *tested) == tested)) {
      base = tested;
    }
    // `base.sha` is the last resort: it may be far out of date, and would bring in other people's commits.
    if (!base && pull.base_commit) {
      base = fetcher_.find_commit(*pull.base_commit);
    }
    Target target = for_merge_into(fetcher_.require(base, concat("the base '", pull.base, "'")), pull.base);
    // The pull requests below it in the stack are not merged yet, so their edits to the policy do not count.
    if (!pull.stack_base.empty() && pull.stack_base != pull.base) {
      target.policy_commit = require_branch(pull.stack_base, "stack's base");
      target.policy_merge_base = fetcher_.merge_base(target.policy_commit, head_);
      target.change.pull_request->base = target.policy_commit;
    }
    return target;
  }

  /// The last commit that the push did not bring, as far as that is still known.
  std::optional<git::Oid> commit_before_push() {
    if (auto before = event_.before ? fetcher_.find_commit(*event_.before) : std::nullopt) {
      return before;
    }
    // The branch is new, or it was force-pushed and its old tip no longer exists.
    if (event_.lists_no_commits) {
      return head_;
    }
    const auto first = event_.first_commit ? fetcher_.find_commit(*event_.first_commit) : std::nullopt;
    const git::Oids parents = first ? parents_in_object(repository_, *first) : git::Oids{};
    return parents.empty() ? std::nullopt
                           : std::optional(require_commit(parents[0], "the start of the push"));
  }

  /// The tip of trunk if `branch` is a topic branch; nothing if it is trunk itself or a long-lived branch.
  std::optional<git::ForkPoint> trunk_for(const std::string& branch) {
    const std::string& default_branch = event_.default_branch;
    if (branch == default_branch || default_branch.empty()) {
      return std::nullopt;
    }
    const git::Oid tip = require_branch(default_branch, "branch");
    const Policy policy = policy_at(repository_, tip);
    if (branch == policy.trunk ||
        git::Branches(repository_, default_branch, policy.long_lived).is_mainline(branch)) {
      return std::nullopt;
    }
    return policy.trunk.empty() || policy.trunk == default_branch
               ? git::ForkPoint{tip, default_branch}
               : git::ForkPoint{require_branch(policy.trunk, "branch"), policy.trunk};
  }

  Target for_push(const std::string& branch) {
    const std::optional<git::ForkPoint> trunk = trunk_for(branch);
    std::optional<git::Oid> before = commit_before_push();
    git::Oids old = before ? git::Oids{*before} : git::Oids{};
    // Commits that a topic or release branch takes from the default branch were already checked there.
    const auto upstream = trunk ? std::optional(trunk->commit)
                          : branch != event_.default_branch
                              ? repository_.find_commit("refs/remotes/origin/" + event_.default_branch)
                              : std::nullopt;
    if (upstream) {
      old.push_back(*upstream);
    }
    // A new branch may start from commits that were never merged, and their policy must not apply.
    if (upstream && (!before || before != event_.before)) {
      before = fetcher_.find_merge_base(*upstream, head_);
    }
    std::erase_if(old, [this](const git::Oid& tip) { return !fetcher_.find_merge_base(tip, head_); });
    if (old.empty()) {
      fetcher_.fetch_history(head_);
    }
    Target target{change_of_range(repository_, head_, commits_since(repository_, head_, old)),
                  trunk ? trunk->commit : before.value_or(upstream.value_or(head_))};
    target.change.is_from_pull_request = Lazy<bool>([head = head_] {
      return github::is_result_of_merge(std::string(env_value("GITHUB_REPOSITORY")), head);
    });
    target.merge_base = fetcher_.find_merge_base(target.policy_commit, head_);
    if (target.merge_base && !old.empty()) {
      target.change.fork = Lazy<std::optional<git::ForkPoint>>::of(
          git::ForkPoint{*target.merge_base, trunk ? trunk->from : branch});
    }
    return target;
  }

  const git::Repository& repository_;
  const github::Event& event_;
  const Overrides& overrides_;
  Fetcher fetcher_{repository_, overrides_.remote};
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
  if (event.name == "release" && is_one_of(event.action, "deleted unpublished")) {
    return "the release was withdrawn";
  }
  return event.name == "push" && event.before && !event.after ? "the push deleted its branch or tag" : "";
}

Target resolve_target(const git::Repository& repository, const github::Event& event,
                      const Overrides& overrides) {
  Target target = TargetResolver(repository, event, overrides).resolve();
  target.change.is_for_author = true;
  target.remote = overrides.remote;
  target.policy_merge_base = target.policy_merge_base ? target.policy_merge_base : target.merge_base;
  return target;
}

}  // namespace gatehouse::ci
