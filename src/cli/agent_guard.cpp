#include "cli/agent_guard.hpp"

#include "engine/baseline.hpp"
#include "engine/changes.hpp"
#include "policy/agent.hpp"

namespace gatehouse::cli {
namespace {

bool limits_agents(const Policy& policy) {
  const Strings actions = policy.yaml["agents"].keys();
  return policy.rule("protected") != nullptr ||
         std::ranges::any_of(actions, [&policy](const std::string& action) {
           return permission_for(policy, action) != Permission::allow;
         });
}

/// Otherwise one commit would lift every limit for the next.
std::vector<Finding> policy_edits(const git::Repository& repository, const std::string& agent) try {
  const std::optional<Policy> committed =
      repository.head() ? std::optional(policy_at(repository, *repository.head())) : std::nullopt;
  std::vector<Finding> findings;
  if (!committed || !limits_agents(*committed)) {
    return findings;
  }
  const Change change = change_of_index(repository);
  for (const git::ChangedFile& file : *change.files) {
    if (includes(committed->files, file.path) || file.path == baseline_file_name) {
      findings.push_back({.code = "agents/policy-change",
                          .message = "only people change the policy, and this commit is by " + agent,
                          .hint = hint_for_agent(),
                          .path = file.path});
    }
  }
  return findings;
} catch (const UsageError&) {
  return {};
}

}  // namespace

std::optional<Report> refusal_of_agent(Deed deed) {
  const std::string agent = running_agent();
  if (agent.empty()) {
    return std::nullopt;
  }
  const auto repository = git::Repository::discover();
  const Policy policy = limits_in(repository);
  Result result{.rule = "agents", .status = Status::fail};
  // `git commit -a` stages as it goes.
  for (const std::string& action : deed == Deed::push            ? Strings{"push"}
                                   : git::index_is_provisional() ? Strings{"commit", "stage"}
                                                                 : Strings{"commit"}) {
    if (result.findings.empty() && permission_for(policy, action) == Permission::deny) {
      result.findings.push_back(
          {.code = "agents/" + action,
           .message = concat("agents may not ", action, " in this repository, and this is ", agent),
           .hint = "leave that to the user, and tell them what to run in a terminal of their own"});
    }
  }
  if (result.findings.empty() && deed == Deed::commit) {
    result.findings = policy_edits(repository, agent);
  }
  if (result.findings.empty()) {
    return std::nullopt;
  }
  return Report{.results = {std::move(result)}};
}

}  // namespace gatehouse::cli
