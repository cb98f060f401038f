#include "checks/stack/kinship.hpp"

#include "checks/stack/reference.hpp"

namespace gatehouse::stack {
namespace {

constexpr std::string_view by_ancestry = "ancestry";

}  // namespace

const Lineage& Kinship::lineage() {
  return lineage_ ? *lineage_ : lineage_.emplace(survey_, start_);
}

const Kinship::Tie& Kinship::tie_of(const std::string& branch) {
  const auto known = ties_.find(branch);
  return (known != ties_.end() ? known : ties_.emplace(branch, find_tie(branch)).first)->second;
}

Kinship::Tie Kinship::find_tie(const std::string& branch) {
  Tie tie;
  if (const auto entry = survey_.declared.find(branch); entry != survey_.declared.end()) {
    tie = {entry->second.parent, entry->second.tool};
  } else if (const github::PullRequest* pull = survey_.pull_of(branch)) {
    tie = {parent_by_pull(branch, *pull), "pull requests"};
  } else if (!survey_.is_remote_view()) {
    tie = {lineage().parent_of(branch), std::string(by_ancestry)};
  }
  tie.parent = is_trunk(tie.parent) ? "" : tie.parent;
  return tie;
}

/// The nearest branch below `tip` that has an open pull request.
std::string Kinship::held_pull_request(const git::Oid& tip, const github::PullRequest& own) {
  if (branches_by_tip_.empty()) {
    for (const git::Branches::Ref& ref : survey_.branches.refs()) {
      branches_by_tip_.emplace(ref.tip, ref.branch);
    }
    for (const github::PullRequest* pull : survey_.request.pulls->known()) {
      branches_by_tip_.emplace(pull->head_commit.value_or(git::Oid()), pull->head);
    }
  }
  const git::Oids history = survey_.graph().history(tip);
  for (size_t i = history.size(); i-- > 0;) {
    Strings holders;
    for (auto [entry, end] = branches_by_tip_.equal_range(history[i]); history[i] != tip && entry != end;
         ++entry) {
      const github::PullRequest* pull = is_trunk(entry->second) || survey_.is_no_slice(entry->second)
                                            ? nullptr
                                            : survey_.pull_of(entry->second);
      const bool is_merged_child =
          pull != nullptr && pull->base == own.head && !survey_.is_on_spine(tip, history[i]);
      if (pull != nullptr && pull->is_open() && !is_merged_child && !calls_itself_reference(*pull) &&
          survey_.tip_of(entry->second) == history[i]) {
        holders.push_back(entry->second);
      }
    }
    if (!holders.empty()) {
      return includes(holders, own.base) ? own.base : holders.front();
    }
  }
  return "";
}

/// Its base, unless its commits show that the base is wrong.
std::string Kinship::parent_by_pull(const std::string& branch, const github::PullRequest& pull) {
  const auto tip = pull.is_open() && !calls_itself_reference(pull) ? survey_.tip_of(branch) : std::nullopt;
  if (!tip) {
    return pull.base;
  }
  const std::string held = held_pull_request(*tip, pull);
  const auto base = is_trunk(pull.base) ? std::nullopt : survey_.tip_of(pull.base);
  const bool is_reordered = base && base != tip && survey_.is_on_spine(*base, *tip);
  const bool skips_one = !held.empty() && (is_trunk(pull.base) ||
                                           (base && survey_.graph().reaches(*survey_.tip_of(held), *base)));
  return is_reordered || skips_one ? held : pull.base;
}

/// Whether a pull request into a slice belongs to the stack. `parent` is the slice's own, if it has one.
bool Kinship::is_child(const github::PullRequest& pull, const github::PullRequest* parent) {
  if (pull.state == github::PullRequest::State::closed) {
    return !pull.is_from_fork && survey_.pull_of(pull.head) == &pull &&
           std::ranges::any_of(survey_.request.pulls->into(pull.head), &github::PullRequest::is_open);
  }
  // One that was merged before the parent was opened went into an earlier branch of that name.
  return pull.is_open() ||
         (parent != nullptr && (pull.merged_at.empty() || pull.merged_at >= parent->created_at));
}

Strings Kinship::children_of(const std::string& branch) {
  Strings candidates;
  for (const auto& [child, declaration] : survey_.declared) {
    // A tool may remember a branch that has been deleted.
    if (declaration.parent == branch && (declaration.tool != "git-town" || survey_.tip_of(child))) {
      candidates.push_back(child);
    }
  }
  const github::PullRequest* own = survey_.pull_of(branch);
  if (survey_.request.pulls != nullptr && (own == nullptr || !own->is_from_fork)) {
    const auto pulls = survey_.request.pulls->into(branch);
    for (size_t i = pulls.size(); i-- > 0;) {
      if (is_child(*pulls[i], own)) {
        add_missing(candidates, {survey_.adopt(*pulls[i])});
      }
    }
    add_missing(candidates, own != nullptr && !is_trunk(own->base) ? Strings{own->base} : Strings{});
  }
  if (!survey_.is_remote_view() && !survey_.declared.contains(branch)) {
    add_missing(candidates, lineage().members());
  }
  std::erase_if(candidates, [&](const std::string& child) {
    return survey_.is_no_slice(child) || tie_of(child).parent != branch;
  });
  // Of several, one that is up to date is more likely the next slice.
  if (const auto tip = candidates.size() > 1 ? survey_.tip_of(branch) : std::nullopt) {
    std::stable_partition(candidates.begin(), candidates.end(), [&](const std::string& child) {
      const auto theirs = survey_.tip_of(child);
      return theirs && survey_.graph().reaches(*theirs, *tip);
    });
  }
  return candidates;
}

Strings Kinship::rivals_of(const std::string& branch) {
  return tie_of(branch).source == by_ancestry ? lineage().rivals_of(branch) : Strings{};
}

}  // namespace gatehouse::stack
