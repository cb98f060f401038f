#pragma once

#include "base/glob.hpp"
#include "exec/config_finder.hpp"
#include "exec/tool.hpp"
#include "git/diff.hpp"
#include "model/finding.hpp"
#include "settings/lint.hpp"

namespace gatehouse::lint {

/// An entry of rules/linters.yaml. Null if there is none of that name.
const LintSettings::Define* find_builtin_linter(std::string_view name);

/// A linter's definition, and what the policy's other settings say about it.
struct Linter : LintSettings::Define {
  Linter(const LintSettings::Define& definition, std::string_view rule_id, bool runs_everywhere);

  /// The rule that runs it.
  std::string rule;
  Globs file_globs;
  /// It also runs where it has no config file.
  bool always_runs;
  std::optional<Pattern> finding_pattern;
  /// It is also given links and deleted paths, and sorts them out itself.
  bool takes_any_path = false;

  /// As --only and GATEHOUSE_SKIP name it: "lint:mypy".
  std::string id() const { return concat(rule, ':', name); }
  /// The code of a finding about the linter itself, such as "lint/missing-linter".
  std::string rule_code(std::string_view kind) const { return concat(rule, '/', kind); }
  /// The code of one of its findings, such as "lint/ruff/F401".
  std::string finding_code(std::string_view kind) const { return concat(rule, '/', name, '/', kind); }
  /// Only its exit code is known to mean anything.
  bool is_script() const { return !finding_pattern; }
  bool takes_files() const { return input != Input::none; }
  bool needs_project() const { return scope == Scope::project || !takes_files(); }
  /// A command that gets no file names can also be broken by a deletion, or by a link.
  bool accepts(const git::Entry& entry) const { return entry.is_file() || takes_any_path || !takes_files(); }
  /// Its program is a file of the project, so it has to be taken from the revision that is checked.
  bool is_in(const git::Tree& tree) const;

  /// Throws Untrusted or Blocked.
  Tool find_tool(const Context& context, const fs::path& checkout, const git::Tree& tree) const;
  /// The blocker for an error of find_tool().
  Finding missing_finding(const Blocked& error) const;
};

/// Those of a linter's `link` paths that the checkout has, at its root or beside the config file.
Strings linked_paths(const Linter& linter, const FoundConfig& config, const fs::path& checkout);

/// The linters that the settings allow, in the order in which their fixes are applied.
std::vector<Linter> linters_of(const LintSettings& settings);

/// Decides which files a linter gets, and with which config.
class LinterSelector {
 public:
  LinterSelector(const git::Repository& repository, Lazy<git::Tree> tree)
      : finder_(repository, std::move(tree)) {}

  /// Null if the linter does not handle the file. The config lives as long as this object.
  const FoundConfig* select(const Linter& linter, const git::ChangedFile& file);

 private:
  ConfigFinder finder_;
  /// By linter and folder.
  std::map<std::pair<const Linter*, std::string>, FoundConfig> configs_;
};

}  // namespace gatehouse::lint
