#pragma once

#include "support/stack_sandbox.hpp"

namespace gatehouse::test {

/// A repository whose `origin` stands in for GitHub. In its shell, `actions COMMAND` runs COMMAND as a
/// workflow step for the last event: in a fresh checkout of depth 1, with the mock API, and with the token in
/// $TOKEN or else a workflow's. The step's summary and outputs go to ../summary and ../outputs.
class CiSandbox : public StackSandbox {
 protected:
  /// Creates the repository with this policy, and checks out a new branch, `topic`.
  void begin(std::string_view policy = "") const;
  /// Adds a commit to main on the remote.
  void advance_main(const std::string& path, std::string_view content,
                    const std::string& message = "Meanwhile") const;

  /// Publishes HEAD as pull request 1 with its test merge, and raises the event. `fields` use gh's names.
  void propose(const nlohmann::json& fields = nlohmann::json::object(),
               const std::string& event = "pull_request") const;
  /// Pushes HEAD, by force if need be, and raises the event.
  void push(const std::string& ref) const;
  /// `revision` is what GITHUB_SHA names, on the remote.
  void raise(const std::string& event, const std::string& revision, nlohmann::json payload) const;
  /// Merges `changes` into the payload.
  void amend_event(const nlohmann::json& changes) const;

  /// The command that runs the action's steps.
  std::string action() const;

  nlohmann::json json_of(const std::string& command) const;
  /// The code of each error, and of each warning with " (warn)" after it.
  Strings codes(const std::string& command = "actions gatehouse ci") const;
  /// The bodies of the pull request's comments.
  Strings comments() const;
  nlohmann::json pull() const { return nlohmann::json::parse(read("../pulls.json")).at(0); }
};

}  // namespace gatehouse::test
