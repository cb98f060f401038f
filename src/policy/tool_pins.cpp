#include "policy/tool_pins.hpp"

#include "policy/builtin.hpp"
#include "policy/schema.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace {

/// The program's own package, and then those that must match it. Empty if it is not known.
Strings known_packages(std::string_view program) {
  static const Node packages = builtin_data("packages");
  const Node& entry = packages[program];
  return entry.text.empty() ? entry.texts() : Strings{entry.text};
}

}  // namespace

std::string PackageSet::name() const {
  Strings words = requirements;
  if (!python.empty()) {
    words.push_back("python" + python);
  }
  return join(words, " ");
}

ToolLock parse_lock(std::string_view text) try {
  const Node file = parse_yaml(text, std::string(lock_file_name));
  if (file["version"].text != "1") {
    file.reject("this is not version 1 of the lock file, so it may need a newer Gatehouse");
  }
  ToolLock lock;
  for (Node entry : file["environments"].children) {
    // Only packages of the index are accepted, so that a lock file cannot name a URL or an option of uv.
    validate(entry, policy_schema()["keys"]["tools"]["each"]["keys"]["with"]);
    lock[entry.key] = entry.texts();
  }
  return lock;
} catch (const UsageError& error) {
  const std::string_view problem = error.what();
  throw UsageError(concat(problem.ends_with('\'') ? problem : problem.substr(0, problem.rfind("; ")),
                          "; run `gatehouse tools install` to write the file again"));
}

std::string lock_text(const ToolLock& lock) {
  std::string text =
      "# The dependencies of the pinned tools. `gatehouse tools` writes this file. Commit it.\n"
      "version: 1\nenvironments:\n";
  for (const auto& [name, requirements] : lock) {
    text += concat("  ", yaml_text(name), ":\n");
    for (const std::string& requirement : requirements) {
      text += concat("    - ", yaml_text(requirement), '\n');
    }
  }
  return text;
}

std::string package_name(std::string_view requirement) {
  std::string name = lower(requirement.substr(0, requirement.find_first_of("[<>=!~; ")));
  std::ranges::replace_if(
      name, [](char c) { return c == '_' || c == '.'; }, '-');
  return name;
}

bool is_exact(const std::string& requirement) {
  const std::string_view versions = std::string_view(requirement).substr(0, requirement.find(';'));
  return contains(versions, "==") && !contains(versions, "*");
}

std::optional<std::string> known_package(std::string_view program) {
  const Strings packages = known_packages(program);
  return packages.empty() ? std::nullopt : std::optional(packages.front());
}

std::string ToolPins::package_of(const ToolSettings& tool) {
  return tool.package.empty() ? known_package(lower(tool.name)).value_or(lower(tool.name)) : tool.package;
}

PackageSet ToolPins::packages_for(const ToolSettings& tool) {
  PackageSet set{tool.with, tool.python};
  const std::string version = tool.version.substr(tool.version.starts_with('v') ? 1 : 0);
  const std::string series = version.substr(0, version.find('.', version.find('.') + 1));
  set.requirements.push_back(concat(package_of(tool), "==", version));
  const Strings known = tool.package.empty() ? known_packages(lower(tool.name)) : Strings{};
  for (size_t i = 1; i < known.size(); ++i) {
    set.requirements.push_back(replace_all(replace_all(known[i], "{version}", version), "{series}", series));
  }
  std::ranges::sort(set.requirements);
  return set;
}

const ToolSettings* ToolPins::find(std::string_view program) const {
  const ToolSettings* by_package = nullptr;
  for (const ToolSettings& tool : tools) {
    if (lower(tool.name) == program) {
      return &tool;
    }
    if (package_name(package_of(tool)) == package_name(known_package(program).value_or(""))) {
      by_package = &tool;
    }
  }
  return by_package;
}

std::optional<PackageSet> ToolPins::packages_for(std::string_view program,
                                                 const std::optional<PackageSet>& own) const {
  const ToolSettings* tool = find(program);
  if (tool == nullptr && !own) {
    return std::nullopt;
  }
  PackageSet set = own.value_or(PackageSet());
  const auto own_names = transformed<Strings>(set.requirements, package_name);
  const PackageSet pinned = tool != nullptr ? packages_for(*tool) : PackageSet();
  std::ranges::copy_if(
      pinned.requirements, std::back_inserter(set.requirements),
      [&own_names](const std::string& one) { return !includes(own_names, package_name(one)); });
  std::ranges::sort(set.requirements);
  set.python = set.python.empty() ? pinned.python : set.python;
  return set;
}

}  // namespace gatehouse
