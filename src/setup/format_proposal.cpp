#include "setup/format_proposal.hpp"

#include <set>

#include "checks/format/formatter.hpp"
#include "checks/registry.hpp"
#include "engine/text/scan.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::setup {
namespace {

/// Enough to tell whether a project follows its formatter, in seconds even for a large one.
constexpr size_t largest_sample = 300;
/// With fewer files, misformatting says nothing about a project's habits.
constexpr size_t smallest_telling_sample = 20;

using Files = std::vector<const git::ChangedFile*>;

Policy format_policy(Strings settings, const std::string& formatters) {
  add_missing(settings, formatters.empty() ? Strings{} : Strings{formatters});
  return parse_policy(concat("rules: {format: ", flow_map(settings), '}'), "init", {});
}

/// The settings of `format` that an earlier config calls for, but for the list of formatters.
Strings inherited_format_settings(const Heritage& heritage) {
  Strings settings;
  if (!heritage.clang_format_version.empty()) {
    settings.push_back(concat("versions: {clang-format: '", heritage.clang_format_version, "'}"));
  }
  Strings definitions;
  for (const auto& [name, changes] : heritage.formatters) {
    if (!changes.empty()) {
      definitions.push_back(concat("\n      ", name, ": ", flow_map(changes)));
    }
  }
  if (!definitions.empty()) {
    settings.push_back(concat("define: {", join(definitions, ","), '}'));
  }
  return settings;
}

std::string list_of_formatters(const Heritage& heritage) {
  Strings names;
  for (const auto& [name, changes] : heritage.formatters) {
    names.push_back(name);
  }
  return names.empty() ? "" : concat("formatters: [", join(names, ", "), ']');
}

Files sample_of(const Files& files) {
  const size_t size = std::min(files.size(), largest_sample);
  Files sample;
  for (size_t i = 0; i < size; ++i) {
    sample.push_back(files[i * files.size() / size]);
  }
  return sample;
}

/// What trying the configured formatters on the repository shows.
struct FormatSurvey {
  Strings inherited;
  Strings followed{};
  /// By name, the reason.
  std::map<std::string, std::string> left_out{};
  std::set<std::string> vendored{};
  bool has_old_misformatting = false;

  void try_formatter(const std::string& name, const Files& files, const Change& change,
                     const Context& context) {
    const Policy policy = format_policy(inherited, concat("formatters: [", name, ']'));
    const Files sample = sample_of(files);
    const Result result = format_rule().check(
        {change, policy, *policy.rule("format"), policy.rule("format")->yaml, context, {}, {}, sample});
    const size_t faults = result.findings.size() - static_cast<size_t>(std::ranges::count(
                                                       result.findings, Level::note, &Finding::level));
    if (const auto block = std::ranges::find(result.findings, true, &Finding::blocks);
        block != result.findings.end()) {
      left_out.emplace(
          name, concat(block->message, ". To check it, ", block->hint, ", and take it off `without`."));
    } else if (sample.size() >= smallest_telling_sample && faults * 2 > sample.size()) {
      left_out.emplace(name, concat("it would change ", faults, " of ", sample.size(), " files tried."));
    } else {
      followed.push_back(name);
      has_old_misformatting |= faults > 0 || sample.size() < files.size();
    }
  }
};

FormatSurvey survey_formatters(const Change& change, const Heritage& heritage, const Context& context) {
  FormatSurvey survey{inherited_format_settings(heritage)};
  const auto formatters = format::formatters_of(
      format_policy(survey.inherited, list_of_formatters(heritage)).rule("format")->yaml);
  format::SetupFinder finder(*change.repository, change.tree);
  std::map<std::string, Files> claimed;
  for (const git::ChangedFile& file : *change.files) {
    if (const format::Formatter* formatter = finder.assign(file, formatters).first) {
      if (const auto folder = vendor_folder_of(file.path)) {
        survey.vendored.insert(*folder);
      } else {
        claimed[formatter->name].push_back(&file);
      }
    }
  }
  for (const auto& [name, files] : claimed) {
    context.progress("trying " + name, "");
    survey.try_formatter(name, files, change, context);
  }
  context.progress("", "");
  return survey;
}

std::string settings_after(const FormatSurvey& survey, const Heritage& heritage) {
  std::string text = "  # Misformatted lines that a change brings in. Old ones do not block.\n  format:\n";
  text += !heritage.formatters.empty() ? concat("    ", list_of_formatters(heritage), '\n')
          : survey.followed.empty()
              ? "    # A formatter runs wherever its own config file, such as .clang-format, applies.\n"
              : concat("    # Running where their config files apply: ", join(survey.followed, ", "), ".\n");
  text += "    level: error\n";
  for (const std::string& setting : survey.inherited) {
    text += concat("    ", setting, '\n');
  }
  if (!survey.left_out.empty()) {
    Strings names;
    for (const auto& [name, reason] : survey.left_out) {
      text += concat("    # ", name, " is left out: ", first_line(reason), '\n');
      names.push_back(name);
    }
    text += concat("    without: [", join(names, ", "), "]\n");
  }
  if (!survey.vendored.empty()) {
    text += concat("    exclude: [", join(survey.vendored, ", "), "]\n");
  }
  if (survey.has_old_misformatting) {
    text +=
        "    whole-tree: warn  # `gatehouse check --all` only warns; `gatehouse fix --all` mends "
        "everything\n";
  }
  if (includes(survey.followed, "clang-format") && heritage.clang_format_version.empty()) {
    text += "    # versions: {clang-format: \"18\"}  # versions format differently, so pin the team's\n";
  }
  return text;
}

/// With a list of formatters, a config file switches no other on.
Strings formatters_without_hook(const Change& change, const Heritage& heritage) {
  const auto formatters = format::formatters_of(format_policy({}, "").rule("format")->yaml);
  format::SetupFinder finder(*change.repository, change.tree);
  Strings names;
  for (const git::Entry& file : change.tree->entries()) {
    const format::Formatter* formatter = finder.assign(file, formatters).first;
    if (formatter != nullptr && !heritage.formatters.contains(formatter->name)) {
      add_missing(names, {formatter->name});
    }
  }
  return names;
}

}  // namespace

std::string format_section(const Change& change, const Heritage& heritage, const Context& context,
                           Strings& remarks) {
  const FormatSurvey survey = survey_formatters(change, heritage, context);
  for (const auto& [name, reason] : survey.left_out) {
    remarks.push_back(concat(name, " is left out: ", reason));
  }
  for (const std::string& name :
       heritage.formatters.empty() ? Strings{} : formatters_without_hook(change, heritage)) {
    remarks.push_back(concat(name, " has a config file but no hook. To check it, add it to `formatters`."));
  }
  return settings_after(survey, heritage);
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
