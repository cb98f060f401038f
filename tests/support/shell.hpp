#pragma once

#include <iosfwd>

#include "base/process.hpp"

namespace gatehouse::test {

struct Outcome {
  int code = 0;
  /// stdout and stderr as a user sees them.
  std::string output;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// A scratch folder with its own HOME, and an environment that holds nothing of the caller's but PATH.
/// Scripts start in $SANDBOX/repo. $SANDBOX/bin comes first on PATH, then Gatehouse's programs.
class Shell {
 public:
  Shell();

  const fs::path& top() const { return top_; }
  fs::path repo() const { return top_ / repo_name_; }
  /// Makes another folder of the sandbox the repository.
  void move_to(std::string name) { repo_name_ = std::move(name); }
  Environment& environment() { return environment_; }

  /// Runs a bash script, which stops at the first failure.
  Outcome sh(const std::string& script) const;
  /// The trimmed output of a script that must succeed. Throws if it does not.
  std::string ok(const std::string& script) const;

  /// How long a command takes, which must succeed. It starts in `folder`, or else in the repository.
  double milliseconds_for(const Strings& command, std::string_view input = {},
                          const fs::path& folder = {}) const;

  /// Paths are relative to the repository.
  void write(const std::string& path, std::string_view content) const;
  std::string read(const std::string& path) const;
  void write_script(const std::string& path, std::string_view body) const;

 private:
  TemporaryFolder folder_;
  fs::path top_;
  std::string repo_name_ = "repo";
  Environment environment_;
};

}  // namespace gatehouse::test
