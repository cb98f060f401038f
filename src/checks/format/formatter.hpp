#pragma once

#include <variant>

#include "base/glob.hpp"
#include "exec/config_finder.hpp"
#include "exec/tool.hpp"
#include "git/diff.hpp"
#include "model/finding.hpp"
#include "settings/format.hpp"

namespace gatehouse::format {

/// An entry of rules/formatters.yaml. Nothing if there is none of that name.
std::optional<FormatSettings::Define> find_builtin_formatter(std::string_view name);

/// Everything that a formatter reads besides the code, for the files of one folder.
struct FormatterConfig : FoundConfig {
  /// The arguments that `option-from` gives.
  Strings options{};
  /// The formatter's `search` and `link` paths that the checkout has in any folder above the code or a config
  /// file, nearest first. They are not part of the fingerprint.
  Strings program_folders{};
  Strings links{};

  std::string fingerprint_with_options() const;
};

/// A formatter's definition, and what the policy's other settings say about it.
struct Formatter : FormatSettings::Define {
  Globs file_globs;
  /// Empty for any version.
  std::string pinned_version;
  /// It also runs where it has no config file.
  bool always_runs = false;
  /// The policy has defined it, and not just changed the built-in formatter of that name.
  bool is_user_defined = false;

  /// The name of the program that it starts, without a folder.
  std::string_view program() const { return file_name_of(command.front()); }
  /// Whether its command is that of the built-in formatter that it is, or that it starts `from`.
  bool has_builtin_command() const;
  /// False only if it is known never to execute the files next to those that it formats.
  bool may_load_code() const;
  /// The program, or a blocker that says that it is missing or has the wrong version. With `found`, a
  /// subproject's own copy comes first. Throws Untrusted.
  std::variant<Tool, Finding> find_tool(const Context& context, const fs::path& checkout,
                                        const FormatterConfig* found = nullptr) const;
};

/// Chooses the formatters for each file. Config files come from the given tree, never from the working tree.
class FormatterSelector {
 public:
  /// Both live as long as the selector.
  using Selected = std::pair<const Formatter*, const FormatterConfig*>;

  FormatterSelector(const FormatSettings& settings, const git::Repository& repository, Lazy<git::Tree> tree);

  /// The formatters that the settings allow, in the order in which they apply to a file.
  const std::vector<Formatter>& formatters() const { return formatters_; }
  /// The formatters that check the file, in that order. `interpreter` is ChangedFile's.
  std::vector<Selected> select_all(const git::Entry& file, std::string_view interpreter = {});
  std::vector<Selected> select_all(const git::ChangedFile& file) {
    return select_all(file, file.interpreter);
  }
  /// The first of them. Both are null if there is none.
  template <std::derived_from<git::Entry> Entry>
  Selected select(const Entry& file) {
    const std::vector<Selected> all = select_all(file);
    return all.empty() ? Selected() : all.front();
  }

 private:
  FormatterConfig find_config(const Formatter& formatter, const fs::path& folder);

  const git::Repository& repository_;
  Lazy<git::Tree> tree_;
  ConfigFinder finder_{repository_, tree_};
  std::vector<Formatter> formatters_;
  /// The policy has `formatters`, so none of them excludes another.
  bool is_listed_;
  /// By formatter and folder.
  std::map<std::pair<std::string, std::string>, FormatterConfig> configs_;
};

}  // namespace gatehouse::format
