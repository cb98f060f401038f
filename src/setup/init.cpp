#include "setup/init.hpp"

#include "checks/format/formatter.hpp"
#include "checks/format/rule.hpp"
#include "engine/changes.hpp"
#include "kernels/proposal.hpp"
#include "policy/builtin.hpp"
#include "policy/yaml.hpp"
#include "setup/precommit_import.hpp"

namespace gatehouse::setup {
namespace {

/// A glob for the folder of third-party code that holds `path`.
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

/// A `format` rule that the tree passes. What the user should know is added to `messages`.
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

std::string imported_section(const PrecommitImport& imported) {
  std::string text;
  // The config's top-level `exclude` is repeated in every rule, so it gets a YAML anchor.
  std::map<std::string, size_t> uses;
  for (const auto& [rule, settings] : imported.rules) {
    std::ranges::for_each(settings, [&uses](const std::string& setting) { ++uses[setting]; });
  }
  std::map<std::string, std::string> anchors;
  for (auto [rule, settings] : imported.rules) {
    for (std::string& setting : settings) {
      if (setting.starts_with("exclude: ") && uses[setting] > 1) {
        const auto [anchor, is_new] = anchors.emplace(setting, concat("excluded-", anchors.size() + 1));
        setting = concat("exclude: ", is_new ? '&' : '*', anchor->second,
                         is_new ? setting.substr(setting.find(' ')) : "");
      }
    }
    text += concat("  ", rule, ": ", flow_map(settings), '\n');
  }
  text += imported.bans.empty() ? "" : "  patterns:\n    ban:\n";
  for (const auto& [name, settings] : imported.bans) {
    text += concat("      '", name, "': ", flow_map(settings), '\n');
  }
  return text.empty() ? "" : concat("  # From ", precommit_config_name, ".\n", text);
}

std::string history_section(const git::Repository& repository, const PrecommitImport& imported) {
  const Strings messages = recent_messages(repository, 100);
  const auto is_common = [&messages](const Pattern& pattern) {
    const auto count = std::ranges::count_if(
        messages, [&](const std::string& message) { return pattern.occurs_in(message); });
    return messages.size() >= 10 && count * 10 >= std::ssize(messages) * 8;
  };
  std::string text;
  if (is_common(Pattern("(?mi)^signed-off-by:"))) {
    text += "  # Most recent commits are signed off. To require it:\n  # signoff: {level: error}\n";
  }
  if (!imported.rules.contains("subject") &&
      is_common(Pattern(R"(^(?:feat|fix|build|chore|ci|docs|perf|refactor|style|test)(?:\([^)]*\))?!?: )"))) {
    text +=
        "  # Most recent subjects are Conventional Commits. To require it:\n  # subject: {conventional: "
        "true}\n";
  }
  return text;
}

/// The rule is on only where it can run, because it would otherwise block this user's next push.
std::string kernels_section(const git::Repository& repository, const git::Tree& tree, const Context& context,
                            Strings& messages) {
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
  const bool has_nvcc = Tool::find(context, {.name = "nvcc"}).has_value();
  messages.push_back(has_nvcc
                         ? "To test the `kernels` settings, run `kernels-check --all`."
                         : concat("The `kernels` rule is commented out, because nvcc is missing. To use it, ",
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

/// Only as a comment, because init cannot know whether the build works on everyone's machine.
std::string gates_section(const git::Tree& tree, const PrecommitImport& imported) {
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
  std::string imported_gates;
  for (const auto& [name, command] : imported.commands) {
    imported_gates +=
        concat("#   ", name, name == "build" || name == "unit" ? "-hook" : "", ": {run: ", command, "}\n");
  }
  return concat(
      "# Commands that must pass before a push. They run in a private checkout of the pushed commit.\n",
      "# gates:\n#   build: {run: \"", recipe.build, '"',
      has_cuda && !recipe.build.starts_with("python") ? ", requires: [nvcc]" : "", "}\n",
      "#   unit: {run: \"", recipe.unit, "\", needs: [build]",
      has_cuda ? ", requires: [gpu], if-missing: skip" : "", "}\n", imported_gates);
}

}  // namespace

InitialPolicy initial_policy(const git::Repository& repository, const Context& context) {
  const Change change = change_of_whole_tree(repository, std::nullopt);
  auto paths = transformed<Strings>(change.tree->entries(), &git::Entry::path);
  const PrecommitImport imported = import_precommit_config(
      read_text_file(repository.root() / precommit_config_name, max_yaml_bytes).value_or(""), paths);
  Strings messages = imported.messages;
  const std::string format = format_section(change, imported, context, messages);
  if (paths.empty()) {
    messages.emplace_back(
        "No file is tracked yet. To get a policy that fits your files, `git add` them and run init with "
        "--force.");
  }
  const std::string kernels = kernels_section(repository, *change.tree, context, messages);
  return {concat("# This repository's contribution rules. `gatehouse rules` explains them.\n"
                 "version: 1\n",
                 extends_line(*change.tree),
                 "\nrules:\n"
                 "  # Refuses credit to AI tools in commit messages. To permit disclosure, add `allow: "
                 "[Assisted-by]`.\n"
                 "  attribution: {policy: ai}\n",
                 format, imported_section(imported), kernels, history_section(repository, imported), '\n',
                 gates_section(*change.tree, imported)),
          messages};
}

}  // namespace gatehouse::setup
