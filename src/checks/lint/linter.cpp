#include "checks/lint/linter.hpp"

#include "policy/builtin.hpp"

namespace gatehouse::lint {

const LintSettings::Define* find_builtin_linter(std::string_view name) {
  static const std::vector<LintSettings::Define> builtin = [] {
    std::vector<LintSettings::Define> definitions;
    for (const Node& node : builtin_data("linters").children) {
      definitions.emplace_back().read(node);
    }
    return definitions;
  }();
  return find_by(builtin, name, &Settings::name);
}

Linter::Linter(const LintSettings::Define& definition, std::string_view rule_id, bool runs_everywhere)
    : LintSettings::Define(definition), rule(rule_id), file_globs(files), always_runs(runs_everywhere) {
  if (!pattern.empty()) {
    finding_pattern.emplace("(?m)" + pattern, Pattern::Encoding::bytes);
  }
}

bool Linter::is_in(const git::Tree& tree) const {
  return contains(command.front(), "/") &&
         tree.find(fs::path(command.front()).lexically_normal().native()) != nullptr;
}

Tool Linter::find_tool(const Context& context, const fs::path& checkout, const git::Tree& tree) const {
  Tool tool =
      Tool::require(context, {.name = is_in(tree) ? "env" : command.front(),
                              .root = checkout,
                              .folders = search,
                              .version_arguments = is_in(tree) ? Strings{} : Strings(version_arguments),
                              .is_proxy = proxy,
                              .packages = packages_of(*this)});
  tool.identity();  // A shim with no program behind it fails here.
  return tool;
}

Finding Linter::missing_finding(const Blocked& error) const {
  Finding finding = blocker(rule_code("missing-linter"), error.what());
  if (dynamic_cast<const MissingTool*>(&error) != nullptr) {
    const std::string& program = command.front();
    finding.hint = contains(program, "/")
                       ? concat("add and commit ", program, ", or correct the `command` of ", name)
                   : known_package(program)
                       ? concat("pin its version under `tools`, or ", install_hint(program))
                       : concat(install_hint(program), install.empty() ? "" : concat(" (", install, ')'));
  }
  return finding;
}

Strings linked_paths(const Linter& linter, const FoundConfig& config, const fs::path& checkout) {
  Strings paths;
  for (const std::string& path : linter.link) {
    add_missing(paths, {path, fs::path(config.folder.value_or("")) / path});
  }
  std::erase_if(paths, [&checkout](const std::string& path) { return !fs::exists(checkout / path); });
  return paths;
}

std::vector<Linter> linters_of(const LintSettings& settings) {
  Strings names = settings.linters;
  for (const LintSettings::Define& definition : settings.define) {
    // The policy's own linters need not be listed as well.
    if (!settings.linters.is_set || find_builtin_linter(definition.name) == nullptr) {
      add_missing(names, {definition.name});
    }
  }
  std::vector<Linter> linters;
  for (const std::string& name : names) {
    const LintSettings::Define& definition = *find_by(settings.define, name, &Settings::name);
    const bool is_builtin = find_builtin_linter(name) != nullptr;
    const bool always_runs = includes(settings.linters, name) ||
                             (!is_builtin && (definition.config.empty() || !definition.from.empty()));
    if (!includes(settings.without, name) && definition.level != Level::off &&
        (always_runs || !definition.config.empty()) && find_by(linters, name, &Settings::name) == nullptr) {
      linters.emplace_back(definition, LintSettings::id, always_runs);
    }
  }
  return linters;
}

const FoundConfig* LinterSelector::select(const Linter& linter, const git::ChangedFile& file) {
  if (!linter.accepts(file) || !linter.file_globs.matches(file.path, file.interpreter)) {
    return nullptr;
  }
  const std::pair key(&linter, fs::path(file.path).parent_path().native());
  auto found = configs_.find(key);
  if (found == configs_.end()) {
    found = configs_.emplace(key, finder_.find(ConfigSearch::of(linter), key.second)).first;
  }
  return linter.always_runs || found->second.folder ? &found->second : nullptr;
}

}  // namespace gatehouse::lint
