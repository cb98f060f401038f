#pragma once

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace gatehouse::test {

using testing::ElementsAre;
using testing::IsEmpty;

/// A repository with stacked branches. Its shell has `github COMMAND`, which runs COMMAND beside a stand-in
/// for GitHub, and a `gh` that edits the same pull requests. `slice NAME` commits a source and its test.
class StackSandbox : public Sandbox {
 protected:
  /// Pushes each branch on the one before, and ends on the top.
  void push_stack(const std::string& branches = "a b c",
                  std::string_view policy = "rules: {format: off}") const;
  /// Gives the branches correct pull requests, numbered from 1, in ../pulls.json.
  void open_pulls(const Strings& branches = {"a", "b", "c"}) const;
  /// Adds a pull request, or sets fields of the one with this number. With a `headRefName`, its tip is looked
  /// up.
  void set_pull(int number, const nlohmann::json& fields) const;
  /// Takes a branch into main as GitHub would: by "merge", "rebase" or "squash".
  void land(const std::string& branch, const std::string& how) const;

  /// The first result in the command's JSON.
  nlohmann::json result_of(const std::string& command) const;
  /// "<slice> <code without stack/>" for each error, with " (warn)" after a warning.
  Strings problems(const std::string& command = "stack-check") const;
  /// "<branch>:<parent>", or "<branch>=<state>" for one that is not open.
  Strings slices(const std::string& command = "stack-check") const;
  /// Runs the command that the first finding's hint ends with.
  void follow_hint(const std::string& command = "stack-check") const;
};

}  // namespace gatehouse::test
