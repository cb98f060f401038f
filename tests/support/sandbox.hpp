#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/shell.hpp"

/// Skips the test without the program, or fails it under GATEHOUSE_REQUIRE_TOOLS, as in CI.
#define REQUIRE_PROGRAM(name)                                                       \
  if (!environment().find_program(name)) {                                          \
    ASSERT_EQ(env_value("GATEHOUSE_REQUIRE_TOOLS"), "") << (name) << " is missing"; \
    GTEST_SKIP() << (name) << " is not installed";                                  \
  }

namespace gatehouse::test {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view tidy = "int answer() { return 42; }\n";
constexpr std::string_view untidy = "int  answer( ){return 42;}\n";
/// A commit message, as one word for a shell.
inline const std::string credited = "$'Add it\\n\\nCo-authored-by: Claude <noreply@anthropic.com>'";

/// Rules of a policy whose gate `build` fails on a .txt file that says BROKEN, and counts its runs.
constexpr std::string_view counting_gate = R"(gates:
  build:
    run: echo run >> "$SANDBOX/runs"; ! grep -r BROKEN --include='*.txt' .
)";

/// The exit code, and texts that the output holds.
testing::Matcher<Outcome> exits(int code, const Strings& texts = {});
testing::Matcher<Outcome> accepted();
/// git failed, and the output says why.
testing::Matcher<Outcome> refused(const std::string& reason);

/// A repository with a bare `origin`, as a user would have it.
class Sandbox : public testing::Test, public Shell {
 protected:
  /// Commits and pushes the files written so far, a .clang-format and this policy, then installs the hooks.
  void start(std::string_view policy = "", const std::string& init_options = "") const;
  /// Writes a file and commits it past the hooks.
  void commit_unchecked(const std::string& path, std::string_view content,
                        const std::string& message = "Change") const;
  /// Lays the hooks out as husky 9 does: git calls a script in .husky/_, which runs the file of the same name
  /// in .husky with `sh -e`.
  void set_up_husky() const;

  /// Puts a wheel of the programs where a release of the repository at `page` would have it. It claims to be
  /// built from the sources with this digest, by default those of the checkout.
  void publish_release(const fs::path& page, const std::string& digest = "") const;

  /// How often `counting_gate` has run.
  size_t gate_runs() const;
  /// Starts `command`, waits until something writes $SANDBOX/pids, and signals the job as a terminal would.
  void signal_midway(const std::string& command, const std::string& signal) const;
  /// The processes in $SANDBOX/pids that do not end within ten seconds.
  std::string survivors() const;
  /// A PATH on which only these programs and Gatehouse's can be found, as an assignment for a shell.
  std::string only_on_path(const std::string& programs) const;
};

}  // namespace gatehouse::test
