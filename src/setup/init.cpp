#include "setup/init.hpp"

#include <set>

#include "base/pattern.hpp"
#include "checks/format/formatter.hpp"
#include "checks/registry.hpp"
#include "engine/machine.hpp"
#include "kernels/proposal.hpp"
#include "policy/yaml.hpp"
#include "setup/heritage.hpp"

namespace gatehouse::setup {
namespace {

/// Enough to tell whether a project follows its formatter, in seconds even for a large one.
constexpr size_t largest_sample = 300;
/// With fewer files, misformatting says nothing about a project's habits.
constexpr size_t smallest_telling_sample = 20;
constexpr std::string_view vendor_folders[] = {"third_party", "third-party", "thirdparty",
                                               "3rdparty",    "vendor",      "vendored",
                                               "external",    "extern",      "node_modules"};

using Files = std::vector<const git::ChangedFile*>;

Policy format_policy(Strings settings, const std::string& formatters) {
  add_missing(settings, formatters.empty() ? Strings{} : Strings{formatters});
  const auto no_files = [](const std::string&) { return std::optional<std::string>(); };
  return parse_policy(concat("rules: {format: ", flow_map(settings), '}'), "init", no_files);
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

std::optional<std::string> vendor_folder_of(std::string_view path) {
  Views folders = split(path, '/');
  folders.pop_back();
  const auto found =
      std::ranges::find_if(folders, [](auto name) { return includes(vendor_folders, lower(name)); });
  return found != folders.end() ? std::optional(concat(*found, '/')) : std::nullopt;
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
  Strings left_out{};
  std::set<std::string> vendored{};
  bool has_old_misformatting = false;

  void try_formatter(const std::string& name, const Files& files, const Change& change,
                     const Context& context) {
    const Policy policy = format_policy(inherited, concat("formatters: [", name, ']'));
    const Files sample = sample_of(files);
    const Result result =
        check_format({change, policy, policy.rule("format")->settings, context, {}, sample});
    const size_t faults = result.findings.size();
    if (const auto block = std::ranges::find(result.findings, true, &Finding::blocks);
        block != result.findings.end()) {
      left_out.push_back(concat(name, " is left out: ", block->message, ". To check it, ", block->hint,
                                ", and take it off `without`."));
    } else if (sample.size() >= smallest_telling_sample && faults * 2 > sample.size()) {
      left_out.push_back(
          concat(name, " is left out: it would change ", faults, " of ", sample.size(), " files tried."));
    } else {
      followed.push_back(name);
      has_old_misformatting |= faults > 0 || sample.size() < files.size();
    }
  }
};

FormatSurvey survey_formatters(const Change& change, const Heritage& heritage, const Context& context) {
  FormatSurvey survey{inherited_format_settings(heritage)};
  const auto formatters = format::formatters_of(
      format_policy(survey.inherited, list_of_formatters(heritage)).rule("format")->settings);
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

std::string format_section(const FormatSurvey& survey, const Heritage& heritage) {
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
    for (const std::string& remark : survey.left_out) {
      text += concat("    # ", first_line(remark), '\n');
      names.push_back(remark.substr(0, remark.find(' ')));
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

std::string inherited_section(const Heritage& heritage) {
  std::string text;
  // A config's own `exclude` is in every rule.
  std::map<std::string, size_t> uses;
  for (const auto& [rule, settings] : heritage.rules) {
    std::ranges::for_each(settings, [&uses](const std::string& setting) { ++uses[setting]; });
  }
  std::map<std::string, std::string> anchors;
  for (auto [rule, settings] : heritage.rules) {
    for (std::string& setting : settings) {
      if (setting.starts_with("exclude: ") && uses[setting] > 1) {
        const auto [anchor, is_new] = anchors.emplace(setting, concat("spared-", anchors.size() + 1));
        setting = concat("exclude: ", is_new ? '&' : '*', anchor->second,
                         is_new ? setting.substr(setting.find(' ')) : "");
      }
    }
    text += concat("  ", rule, ": ", flow_map(settings), '\n');
  }
  text += heritage.bans.empty() ? "" : "  patterns:\n    ban:\n";
  for (const auto& [name, settings] : heritage.bans) {
    text += concat("      '", name, "': ", flow_map(settings), '\n');
  }
  return text.empty() ? "" : concat("  # From ", pre_commit_config_name, ".\n", text);
}

std::string habits_section(const git::Repository& repository, const Heritage& heritage) {
  const std::string log = repository.head()
                              ? repository.run({"rev-list", "--no-merges", "--max-count=100",
                                                "--format=%x00%B", repository.head()->hex, "--"})
                              : "";
  const Views messages = split(log, '\0');
  const auto is_habit = [&messages](const Pattern& pattern) {
    const auto count =
        std::ranges::count_if(messages, [&](auto message) { return pattern.occurs_in(message); });
    return std::ssize(messages) > 10 && count * 10 >= std::ssize(messages) * 8;
  };
  std::string text;
  if (is_habit(Pattern("(?mi)^signed-off-by:"))) {
    text += "  # Most recent commits are signed off. To require it:\n  # signoff: {level: error}\n";
  }
  if (!heritage.rules.contains("subject") &&
      is_habit(Pattern(R"(^(?:feat|fix|build|chore|ci|docs|perf|refactor|style|test)(?:\([^)]*\))?!?: )"))) {
    text +=
        "  # Most recent subjects are Conventional Commits. To require it:\n  # subject: {conventional: "
        "true}\n";
  }
  return text;
}

/// Switched on only where it could run, as it would otherwise block this user's next push.
std::string kernels_section(const git::Repository& repository, const git::Tree& tree, Strings& remarks) {
  Strings settings = kernels::propose_settings(repository, tree);
  if (settings.empty()) {
    return "";
  }
  std::set<std::string> vendored;
  for (const git::Entry& entry : tree.entries()) {
    if (const auto folder = entry.path.ends_with(".cu") ? vendor_folder_of(entry.path) : std::nullopt) {
      vendored.insert(*folder);
    }
  }
  if (!vendored.empty()) {
    settings.push_back(concat("exclude: [", join(vendored, ", "), ']'));
  }
  const bool has_nvcc = Environment::current().find_program("nvcc").has_value();
  remarks.push_back(has_nvcc ? "To see that the `kernels` settings fit, run `kernels-check --all`."
                             : concat("The `kernels` rule is a comment, as nvcc is missing. To use it, ",
                                      install_hint("nvcc"), '.'));
  const std::string indent = has_nvcc ? "  " : "  # ";
  return concat(
      "  # Before a push, the CUDA sources that it affects must compile, with no new register spill.\n",
      indent, "kernels:\n", indent, "  ", join(settings, concat('\n', indent, "  ")), '\n');
}

std::string extends_line(const git::Tree& tree) {
  if (tree.find("flake.nix") == nullptr) {
    return "extends: [recommended]\n";
  }
  return concat(
      "extends: [recommended]\n# To evaluate the flake and then build one output before a push, add ",
      tree.find("build.toml") != nullptr ? "nix-kernels" : "nix-flake", " to that list.\n");
}

/// Only as a comment: whether a build works on everyone's machine is not for init to guess.
std::string gates_section(const git::Tree& tree, const Heritage& heritage) {
  struct Recipe {
    std::string_view marker;
    std::string_view build;
    std::string_view unit;
  };
  constexpr Recipe recipes[] = {{"CMakeLists.txt", "cmake -B build && cmake --build build",
                                 "ctest --test-dir build --no-tests=error --output-on-failure"},
                                {"Cargo.toml", "cargo build", "cargo test"},
                                {"go.mod", "go build ./...", "go test ./..."},
                                {"Makefile", "make", "make test"},
                                {"pyproject.toml", "python3 -m compileall -q .", "python3 -m pytest"},
                                {"", "make", "make test"}};
  const Recipe& recipe = *std::ranges::find_if(
      recipes, [&tree](const Recipe& one) { return one.marker.empty() || tree.find(one.marker) != nullptr; });
  const bool has_cuda = kernels::has_cuda_source(tree);
  std::string inherited;
  for (const auto& [name, command] : heritage.commands) {
    inherited +=
        concat("#   ", name, name == "build" || name == "unit" ? "-hook" : "", ": {run: ", command, "}\n");
  }
  return concat(
      "# Commands that must pass before a push. They run in a private checkout of the pushed commit.\n",
      "# gates:\n#   build: {run: \"", recipe.build, '"',
      has_cuda && !recipe.build.starts_with("python") ? ", requires: [nvcc]" : "", "}\n",
      "#   unit: {run: \"", recipe.unit, "\", needs: [build]",
      has_cuda ? ", requires: [gpu], if-missing: skip" : "", "}\n", inherited);
}

}  // namespace

Proposal propose_policy(const git::Repository& repository, const Context& context) {
  const Change change = Change::of_whole_tree(repository, std::nullopt);
  const Heritage heritage = inherit(
      read_file(repository.root() / pre_commit_config_name, most_yaml_bytes).value_or(""), *change.tree);
  const FormatSurvey survey = survey_formatters(change, heritage, context);
  Strings remarks = heritage.remarks;
  add_missing(remarks, survey.left_out);
  if (change.tree->entries().empty()) {
    remarks.emplace_back(
        "No file is tracked yet. For a policy that fits yours, `git add` them and run init with --force.");
  }
  const std::string kernels = kernels_section(repository, *change.tree, remarks);
  return {concat("# This repository's contribution rules. `gatehouse rules` explains them.\n"
                 "version: 1\n",
                 extends_line(*change.tree),
                 "\nrules:\n"
                 "  # Credit to AI tools in commit messages. To ask for disclosure instead, add `allow: "
                 "[Assisted-by]`.\n"
                 "  attribution: {policy: ai}\n",
                 format_section(survey, heritage), inherited_section(heritage), kernels,
                 habits_section(repository, heritage), '\n', gates_section(*change.tree, heritage)),
          remarks};
}

}  // namespace gatehouse::setup
