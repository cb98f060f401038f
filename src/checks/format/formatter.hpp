#pragma once

#include <set>
#include <variant>

#include "base/glob.hpp"
#include "exec/config_finder.hpp"
#include "exec/tool.hpp"
#include "git/tree.hpp"
#include "model/finding.hpp"
#include "settings/format.hpp"

namespace gatehouse::format {

/// An entry of rules/formatters.yaml. Null if there is none of that name.
const FormatSettings::Define* find_builtin_formatter(std::string_view name);

/// Everything that a formatter reads besides the code, for the files of one folder.
struct FormatterConfig : FoundConfig {
  /// The arguments that `option-from` gives.
  Strings options{};

  std::string fingerprint() const;
};

/// A formatter's definition, and what the policy's other settings say about it.
struct Formatter : FormatSettings::Define {
  Globs file_globs;
  /// Empty for any version.
  std::string pinned_version;
  /// It also runs where it has no config file.
  bool always_runs = false;

  /// False only if it is known never to execute the files next to those that it formats.
  bool may_load_code() const;
  /// The program, or a blocker that says that it is missing or has the wrong version. Throws Untrusted.
  std::variant<Tool, Finding> find_tool(const Context& context, const fs::path& checkout) const;
  /// Those of its `link` paths that the checkout has, at its root or beside the config file.
  std::set<fs::path> linked_paths(const FormatterConfig& found, const fs::path& checkout) const;
};

/// Chooses the formatter for each file. Config files come from the given tree, never from the working tree.
class FormatterSelector {
 public:
  FormatterSelector(const FormatSettings& settings, const git::Repository& repository, Lazy<git::Tree> tree);

  /// The formatters that the settings allow. The first one that handles a file gets it.
  const std::vector<Formatter>& formatters() const { return formatters_; }
  /// Both are null if no formatter handles the file. They live as long as this object.
  std::pair<const Formatter*, const FormatterConfig*> select(const git::Entry& file);

 private:
  FormatterConfig find_config(const Formatter& formatter, const fs::path& folder);

  const git::Repository& repository_;
  Lazy<git::Tree> tree_;
  ConfigFinder finder_{repository_, tree_};
  std::vector<Formatter> formatters_;
  /// By formatter and folder.
  std::map<std::pair<std::string, std::string>, FormatterConfig> configs_;
};

}  // namespace gatehouse::format
