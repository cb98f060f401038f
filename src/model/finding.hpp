#pragma once

#include "git/repository.hpp"
#include "policy/settings.hpp"

namespace gatehouse {

struct Finding {
  /// Who has found it. `compiler` is for an error of the compiler inside a linter such as clang-tidy.
  enum class Origin { gatehouse, linter, compiler };

  /// "<rule>/<kind>". Scripts depend on it.
  std::string code;
  std::string message;
  /// The remedy.
  std::string hint{};
  std::string path{};
  /// From 1, in the file or else in the commit's message; 0 for none.
  size_t line = 0;
  std::optional<git::Oid> commit{};
  /// Lines to show as they are: a diff, or the end of a log.
  std::string detail{};
  /// A rule's `level: warn` lowers it.
  Level level = Level::error;
  /// The check could not run, as opposed to having found a problem.
  bool blocks = false;
  /// "title" or "description" if it lies in that part of the pull request, where `line` then counts.
  std::string part{};
  /// What the problem is, wherever it moves to; the baseline knows it by that. If empty, the message.
  std::string fingerprint_key{};
  /// It reports a private key or a token.
  bool is_secret = false;
  /// It says that a check was left out, on purpose or not.
  bool is_not_run = false;
  Origin origin = Origin::gatehouse;
  /// If false, the baseline cannot accept it.
  bool is_waivable = true;

  /// Whether it refuses the change for a problem in it.
  bool is_error() const { return level == Level::error && !blocks; }

  static auto members(auto& self) {
    return std::tie(self.code, self.message, self.hint, self.path, self.line, self.commit, self.detail,
                    self.level, self.blocks, self.part, self.fingerprint_key, self.is_secret, self.is_not_run,
                    self.origin, self.is_waivable);
  }
};

Finding note(std::string code, std::string message, std::string hint = {});
/// The note "<rule>/not-run".
Finding not_run(std::string_view rule, std::string message, std::string hint = {});
Finding blocker(std::string code, std::string message, std::string hint = {});
/// A blocker for an error met while working in the cache or a temporary folder.
Finding blocker_for_error(std::string code, const std::exception& error);

}  // namespace gatehouse
