#include "setup/init_format.hpp"

#include "checks/format/formatter.hpp"
#include "checks/format/rule.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::setup {
namespace {

/// Enough to tell whether a project follows its formatter, and done in seconds even for a large one.
constexpr size_t largest_sample = 300;
/// With fewer files, misformatting says nothing about a project's habits.
constexpr size_t smallest_meaningful_sample = 20;

using ChangedFiles = std::vector<const git::ChangedFile*>;

FormatSettings parse_format_settings(const Strings& settings) {
  return parse_policy(concat("rules: {format: ", flow_map(settings), '}'), "init", {})
      .settings_for<FormatSettings>();
}

Strings imported_format_settings(const PrecommitImport& imported) {
  Strings names;
  Strings definitions;
  for (const auto& [name, changes] : imported.formatters) {
    names.push_back(name);
    if (!changes.empty()) {
      definitions.push_back(concat("\n      ", name, ": ", flow_map(changes)));
    }
  }
  Strings settings;
  if (!names.empty()) {
    settings.push_back(concat("formatters: [", join(names, ", "), ']'));
  }
  if (!imported.clang_format_version.empty()) {
    settings.push_back(concat("versions: {clang-format: '", imported.clang_format_version, "'}"));
  }
  if (!definitions.empty()) {
    settings.push_back(concat("define: {", join(definitions, ","), '}'));
  }
  return settings;
}

/// What running the formatters on the repository has shown.
struct FormatterTrial {
  Strings used;
  /// The reason, by formatter.
  std::map<std::string, std::string> left_out;
  std::set<std::string> vendor_folders;
  bool may_have_old_misformatting = false;
};

FormatterTrial try_formatters(const Change& change, FormatSettings settings, const Context& context) {
  FormatterTrial trial;
  format::FormatterSelector selector(settings, *change.repository, change.tree);
  std::map<std::string, ChangedFiles> files_by_formatter;
  for (const git::ChangedFile& file : *change.files) {
    if (const format::Formatter* formatter = selector.select(file).first) {
      if (const auto folder = vendor_folder_of(file.path)) {
        trial.vendor_folders.insert(*folder);
      } else {
        files_by_formatter[formatter->name].push_back(&file);
      }
    }
  }
  for (const auto& [name, files] : files_by_formatter) {
    context.progress("trying " + name, "");
    ChangedFiles sample(std::min(files.size(), largest_sample));
    for (size_t i = 0; i < sample.size(); ++i) {
      sample[i] = files[i * files.size() / sample.size()];
    }
    settings.formatters = {name};
    const std::vector<Finding> findings = format::check_files(change, sample, settings, context).findings;
    const auto failures = static_cast<size_t>(std::ranges::count_if(findings, &Finding::is_error));
    if (const auto block = std::ranges::find_if(findings, &Finding::blocks); block != findings.end()) {
      trial.left_out[name] =
          concat(block->message, ". To use it, ", block->hint, ", and remove it from `without`.");
    } else if (sample.size() >= smallest_meaningful_sample && failures * 2 > sample.size()) {
      trial.left_out[name] = concat("it would change ", failures, " of ", sample.size(), " files tried.");
    } else {
      trial.used.push_back(name);
      trial.may_have_old_misformatting |= failures > 0 || sample.size() < files.size();
    }
  }
  context.progress("", "");
  return trial;
}

/// Once the policy lists its formatters, a config file no longer switches another one on.
void report_formatters_without_hook(const Change& change, const PrecommitImport& imported,
                                    Strings& messages) {
  format::FormatterSelector selector(parse_format_settings({}), *change.repository, change.tree);
  for (const git::Entry& file : change.tree->entries()) {
    const format::Formatter* formatter = selector.select(file).first;
    if (formatter != nullptr && !imported.formatters.contains(formatter->name)) {
      add_missing(messages,
                  {formatter->name + " has a config file but no hook. To use it, add it to `formatters`."});
    }
  }
}

}  // namespace

std::string format_section(const Change& change, const PrecommitImport& imported, const Context& context,
                           Strings& messages) {
  Strings lines = imported_format_settings(imported);
  const FormatterTrial trial = try_formatters(change, parse_format_settings(lines), context);
  if (imported.formatters.empty()) {
    lines.push_back(
        trial.used.empty()
            ? "# A formatter runs wherever its own config file, such as .clang-format, applies."
            : concat("# These run where their config files apply: ", join(trial.used, ", "), '.'));
  }
  lines.emplace_back("level: error");
  Strings without;
  for (const auto& [name, reason] : trial.left_out) {
    messages.push_back(concat(name, " is left out: ", reason));
    lines.push_back(concat("# ", first_line(messages.back())));
    without.push_back(name);
  }
  if (!without.empty()) {
    lines.push_back(concat("without: [", join(without, ", "), ']'));
  }
  if (!trial.vendor_folders.empty()) {
    lines.push_back(concat("exclude: [", join(trial.vendor_folders, ", "), ']'));
  }
  if (trial.may_have_old_misformatting) {
    lines.emplace_back(
        "whole-tree: warn  # `gatehouse check --all` only warns; `gatehouse fix --all` fixes everything");
  }
  if (includes(trial.used, "clang-format") && imported.clang_format_version.empty()) {
    lines.emplace_back(
        "# versions: {clang-format: \"18\"}  # versions format differently, so pin your team's");
  }
  if (!imported.formatters.empty()) {
    report_formatters_without_hook(change, imported, messages);
  }
  return concat(
      "  # Refuses misformatted lines that a change introduces. Old lines do not count.\n  format:\n    ",
      join(lines, "\n    "), '\n');
}

std::optional<std::string> vendor_folder_of(std::string_view path) {
  static const Node vendored = builtin_data("categories")["vendored"];
  static const Strings anywhere = vendored["folders"].texts();
  static const Strings at_the_top = vendored["top-folders"].texts();
  const Views folders = split(folder_of(path), '/');
  if (!folders.empty() && includes(at_the_top, lower(folders.front()))) {
    return concat('/', folders.front(), '/');
  }
  const auto found = std::ranges::find_if(folders, [](auto name) { return includes(anywhere, lower(name)); });
  return found != folders.end() ? std::optional(concat(*found, '/')) : std::nullopt;
}

}  // namespace gatehouse::setup
