#pragma once

// Builds and tests one commit after another, in a snapshot of its own.

#include "gates/command.hpp"
#include "gates/machine.hpp"

namespace gatehouse::prove {

struct TestRun {
  /// Why a command did not succeed; the commands after it were not run.
  std::optional<Finding> failure{};
  /// Whether that was one that only builds.
  bool failed_to_build = false;
  /// Whether such a command has succeeded.
  bool was_built = false;
  /// Nothing if only the exit code is known.
  std::optional<TestCases> tests{};
  std::string log{};
};

class Runner {
 public:
  /// `settings` are those of the rule. Throws Blocked if nothing says how to run the tests.
  Runner(const Change& change, const Policy& policy, const Node& settings, const Context& context,
         Strings changed_tests);

  /// What this machine lacks, and whether the policy lets that be.
  std::optional<Finding> missing() const;
  bool may_skip() const { return steps_.back().skips_if_missing(); }
  /// Changes with the commands, their tools and the hardware.
  std::string identity() const;
  std::string hardware() const { return hardware_of(steps_.back(), machine_.gpus(steps_.back())); }

  /// `side` names the run in its log's name and in the line of progress.
  TestRun run(const git::Oid& commit, const std::string& side) const;

 private:
  TestRun run_steps(const git::Oid& commit, const std::string& side, const Context& context) const;
  void take_commands(const std::string& build, const std::string& test);
  void take_gates(const Policy& policy, const Strings& names);
  void take_usual_commands();

  const Change& change_;
  const git::Repository& repository_;
  const Context& context_;
  Strings changed_tests_;
  Machine machine_{context_};
  std::vector<Gate> steps_;
};

}  // namespace gatehouse::prove
