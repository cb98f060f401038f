// Turns a hook's `rev`, `additional_dependencies` and `language_version` into pins.

#include "base/pattern.hpp"
#include "policy/tool_pins.hpp"
#include "setup/import/importer.hpp"

namespace gatehouse::setup {
namespace {

/// The version of the package that a remote hook's repository builds.
std::string version_of_hook(HookDraft& draft) {
  const ConfigHook& hook = draft.hook;
  if (hook.package.empty()) {
    throw NotImportable("the Python package index has no wheel of it");
  }
  if (!hook.version.empty()) {
    return hook.version;
  }
  const std::string package = package_name(hook.package);
  const auto pin = draft.project.pin_of(package);
  // Any other version would refuse code that the team's accepts.
  if (!pin) {
    throw NotImportable("its `rev` names no version, and no tag was found for it");
  }
  draft.outcome.notes.push_back(concat("Its `rev` names no version, so ", package, " is pinned to ",
                                       pin->version, ", as in ", pin->file, '.'));
  return pin->version;
}

std::string extras_of(const std::string& requirement) {
  return std::string(Pattern(R"(\[[^\]]*\])").find(requirement).value_or(""));
}

/// Gives the version to a requirement that only adds extras to the hook's own package. Returns whether
/// `requirements` has that package.
bool complete_own_package(Strings& requirements, const std::string& package, const std::string& version) {
  bool is_listed = false;
  for (std::string& requirement : requirements) {
    if (requirement.starts_with(".[")) {
      requirement.replace(0, 1, package_name(package));
    }
    if (package_name(requirement) == package_name(package)) {
      is_listed = true;
      requirement += requirement.find_first_of("<>=~;") == std::string::npos ? "==" + version : "";
    }
  }
  return is_listed;
}

/// A tool that pre-commit has not installed is still needed on PATH, unless the project names its version.
std::string version_of_installed_tool(HookDraft& draft, const std::string& program, const Node& tool) {
  const auto package = known_package(program);
  const auto pin =
      package && !tool["needs-project"] ? draft.project.pin_of(package_name(*package)) : std::nullopt;
  if (!pin) {
    draft.outcome.notes.push_back(concat("It is not pinned, so ", program, " has to be installed."));
    return "";
  }
  draft.outcome.notes.push_back(concat("It is pinned to ", pin->version, ", as in ", pin->file, '.'));
  return pin->version;
}

/// The exact version that a local hook's dependencies give `package`.
std::string version_among(const Strings& requirements, const std::string& package) {
  for (const std::string& requirement : requirements) {
    const auto version = Pattern(R"(^[^=<>~!;]+== *([\w.]+)$)").find(requirement);
    if (version && package_name(requirement) == package_name(package)) {
      return std::string(*version);
    }
  }
  return "";
}

void require_node_packages(HookDraft& draft, const std::string& program) {
  Strings packages = draft.hook["additional_dependencies"].texts();
  packages.push_back(program);
  for (const std::string& package : packages) {
    const std::string name = package.substr(0, package.find('@', 1));
    if (!draft.project.has_node_package(name)) {
      throw NotImportable(concat(name, " has no wheel, and package.json does not provide it"));
    }
  }
  draft.outcome.notes.emplace_back("It now runs in the version that package.json provides.");
}

}  // namespace

void add_tool_packages(HookDraft& draft, const std::string& program, const Node& tool, Outline& definition) {
  const ConfigHook& hook = draft.hook;
  const std::string language = hook.language();
  if (language == "node") {
    require_node_packages(draft, program);
    return;
  }
  if (language != "python" && language != "system") {
    throw NotImportable(
        concat("it has no wheel, and has to be installed as a hook of the language ", language));
  }
  const std::string package = known_package(program).value_or(program);
  Strings with = language == "python" ? hook["additional_dependencies"].texts() : Strings{};
  const bool is_installed_by_hook = language == "python" && (hook.repo != "local" || !with.empty());
  const std::string version = !is_installed_by_hook  ? version_of_installed_tool(draft, program, tool)
                              : hook.repo == "local" ? version_among(with, package)
                                                     : version_of_hook(draft);
  if (!version.empty()) {
    Outline& tools = draft.policy["tools"];
    const bool is_listed = complete_own_package(with, package, version);
    if (tools.find(program) == nullptr) {
      tools.set(program, version);
    }
    if (tools[program].values.front() == version) {
      std::erase_if(with, [&](const std::string& one) {
        return version_among({one}, package) == version &&
               (extras_of(one).empty() || extras_of(one) == extras_of(package));
      });
    } else if (!is_listed) {
      with.push_back(concat(package, "==", version));
    }
  }
  definition.set_if_any("with", with);
  if (is_installed_by_hook && !tool["native"] && !hook.python_version().empty()) {
    definition.set("python", hook.python_version());
  }
}

void add_script_packages(HookDraft& draft, Outline& definition) {
  const ConfigHook& hook = draft.hook;
  if (hook.language() != "python") {
    return;
  }
  Strings with = hook["additional_dependencies"].texts();
  if (hook.repo != "local") {
    const std::string version = version_of_hook(draft);
    if (!complete_own_package(with, hook.package, version)) {
      with.insert(with.begin(), concat(hook.package, "==", version));
    }
  }
  definition.set_if_any("with", with);
  if (!hook.python_version().empty()) {
    definition.set("python", hook.python_version());
  }
}

}  // namespace gatehouse::setup
