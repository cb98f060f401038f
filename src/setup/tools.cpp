#include "setup/tools.hpp"

#include <mutex>

#include "base/parallel.hpp"
#include "exec/uv.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::setup {
namespace {

using FileTexts = std::map<std::string, std::string>;

/// An exact version in the policy's text.
struct Pin {
  /// The tool or definition that it belongs to.
  std::string owner;
  std::string package;
  std::string version;
  const Node* node;
  /// What comes before the version where both are on one line.
  std::string label;
};

std::vector<const Node*> definitions_of(const Policy& policy) {
  std::vector<const Node*> definitions;
  for (const CheckPolicy& rule : policy.rules) {
    for (const Node& definition : rule.yaml["define"].children) {
      if ((definition["with"] || definition["python"]) && definition["level"].text != "off" &&
          !includes(rule.yaml["without"].texts(), definition.key)) {
        definitions.push_back(&definition);
      }
    }
  }
  return definitions;
}

std::vector<Pin> pins_of(const Policy& policy) {
  std::vector<Pin> pins;
  std::vector<const Node*> owners = definitions_of(policy);
  for (const ToolSettings& tool : policy.pins.tools) {
    owners.push_back(&policy.yaml["tools"][tool.name]);
    pins.push_back({tool.name, package_name(ToolPins::package_of(tool)),
                    tool.version.substr(tool.version.starts_with('v') ? 1 : 0), &(*owners.back())["version"],
                    lower(tool.name)});
  }
  for (const Node* owner : owners) {
    for (const Node& item : (*owner)["with"].children) {
      if (const auto parts = Pattern(R"(^([^=;]+)== *([^\s;,*]+)(?:$|\s|;))").groups(item.text)) {
        pins.push_back({owner->key, package_name(item.text), std::string(parts->back()), &item,
                        std::string(parts->front())});
      }
    }
  }
  return pins;
}

void replace_version(std::string& text, const Pin& pin, const std::string& version) {
  const Views lines = lines_with_endings(text);
  const size_t index = static_cast<size_t>(std::max(pin.node->line, 1)) - 1;
  const size_t start = index < lines.size() ? offset_in(text, lines[index]) : text.size();
  const std::string rest = lower(std::string_view(text).substr(start));
  const std::string_view line = first_line(rest);
  const std::string number = concat(R"((?:^|[^\w.-])v?()", Pattern::literal(pin.version), R"()(?:$|[^\w.]))");
  const auto label =
      Pattern(concat(R"((?:^|[^\w.-])()", Pattern::literal(pin.label), R"()["']?\s*[:=])")).find(line);
  const std::string_view after = std::string_view(rest).substr(label ? offset_in(rest, *label) : 0);
  const Views near = split(after, '\n');
  // A value may stand on the line below its key. With an alias, it has been replaced already.
  for (const std::string_view one : std::span(near).first(std::min<size_t>(near.size(), label ? 2 : 1))) {
    if (const auto found = Pattern(number).find(one.substr(0, one.find(" #")))) {
      text.replace(start + offset_in(rest, *found), found->size(), version);
      return;
    }
    if (!trim_end(one.substr(0, one.find(" #"))).ends_with(':')) {
      return;
    }
  }
}

/// Empty if the file is damaged, as after a merge conflict, so that it is written again.
ToolLock current_lock(const fs::path& root) try {
  return parse_lock(read_file(root / lock_file_name, max_yaml_bytes).value_or(""));
} catch (const UsageError&) {
  return {};
}

/// The policy that the team shares, without its lock file and with `edited` in place of those files.
Policy shared_policy(const fs::path& root, const FileTexts& edited = {}) {
  const FileReader read = [&](const std::string& path) -> std::optional<std::string> {
    if (path == lock_file_name) {
      return std::nullopt;
    }
    return edited.contains(path) ? edited.at(path) : read_file(root / path, max_yaml_bytes);
  };
  const std::string name(policy_file_name);
  return parse_policy(read(name).value_or(""), name, read);
}

/// `problem` is set for the first environment that cannot be resolved. The others still get their entries.
ToolLock lock_for(const Policy& policy, const ToolLock& kept, const Context& context, std::string& problem) {
  ToolLock lock;
  std::vector<PackageSet> sets;
  for (const PolicyEnvironment& environment : environments_of(policy)) {
    const PackageSet& set = environment.packages;
    if (kept.contains(set.name())) {
      lock[set.name()] = kept.at(set.name());
    } else if (!set.requirements.empty()) {
      add_missing(sets, {set});
    }
  }
  std::vector<Strings> resolved(sets.size());
  Strings problems(sets.size());
  std::optional<Uv> uv;
  std::mutex mutex;
  const auto shared_uv = [&]() -> const Uv& {
    const std::scoped_lock guard(mutex);
    return uv ? *uv : uv.emplace(context);
  };
  const auto resolve = [&](size_t i) {
    try {
      resolved[i] = shared_uv().resolve(sets[i]);
    } catch (const Blocked& error) {
      problems[i] = concat("cannot look up ", sets[i].description(), ": ", error.what());
    }
  };
  // A lookup mostly waits for the index.
  constexpr size_t lookups_at_once = 8;
  parallel_for(sets.size(), resolve, lookups_at_once);
  for (size_t i = 0; i < sets.size(); ++i) {
    const Strings& wanted = sets[i].requirements;
    if (!problems[i].empty()) {
      problem = problem.empty() ? problems[i] : problem;
    } else if (resolved[i].size() > wanted.size() || !std::ranges::all_of(wanted, is_exact)) {
      lock[sets[i].name()] = std::move(resolved[i]);
    }
  }
  return lock;
}

void replace_file(const fs::path& path, const std::string& text) {
  const bool exists = fs::exists(path);
  AtomicFile(exists ? fs::canonical(path) : path, text,
             exists ? fs::status(path).permissions() : plain_file_permissions)
      .commit();
}

Strings write_lock(const fs::path& root, const ToolLock& after) {
  if (after.empty() ? !is_present(root / lock_file_name) : after == current_lock(root)) {
    return {};
  }
  if (after.empty()) {
    fs::remove(root / lock_file_name);
    return {concat("Removed ", lock_file_name, ", because no pinned tool has dependencies.")};
  }
  replace_file(root / lock_file_name, lock_text(after));
  return {
      concat("Wrote ", lock_file_name, ", which has the versions of the tools' dependencies. Commit it.")};
}

}  // namespace

std::vector<PolicyEnvironment> environments_of(const Policy& policy) {
  auto environments =
      transformed<std::vector<PolicyEnvironment>>(policy.pins.tools, [](const ToolSettings& tool) {
        return PolicyEnvironment{tool.name, ToolPins::packages_for(tool)};
      });
  for (const Node* definition : definitions_of(policy)) {
    const PackageSet own{(*definition)["with"].texts(), (*definition)["python"].text};
    environments.push_back(
        {definition->key,
         policy.pins.packages_for((*definition)["command"].texts().front(), own).value_or(own),
         (*definition)["when"].texts() == Strings{"manual"}});
  }
  return environments;
}

void install_tools(const Policy& policy, Context context) {
  context.pins = policy.pins;
  Strings problems;
  for (const PolicyEnvironment& environment : environments_of(policy)) {
    try {
      if (!environment.is_optional) {
        ToolEnvironment(context, environment.packages).install(context);
      }
    } catch (const Blocked& error) {
      add_missing(problems, {error.what()});
    }
  }
  if (!problems.empty()) {
    throw Blocked(problems.size() == 1
                      ? problems.front()
                      : concat(problems.front(), " (", pluralize(problems.size() - 1, "other tool"),
                               " could not be installed either)"));
  }
}

Strings update_lock(const fs::path& root, const Context& context) {
  const Policy policy = shared_policy(root);
  std::string problem;
  Strings messages = write_lock(root, lock_for(policy, current_lock(root), context, problem));
  if (!problem.empty()) {
    messages.push_back(concat(lock_file_name, " is not complete: ", problem, '.'));
  }
  return messages;
}

Strings update_tools(const fs::path& root, const Strings& names, const Context& context) {
  const Policy before = shared_policy(root);
  const std::vector<Pin> pins = pins_of(before);
  Strings known = transformed<Strings>(environments_of(before), &PolicyEnvironment::name);
  add_missing(known, transformed<Strings>(pins, &Pin::package));
  for (const std::string& name : names) {
    if (!includes(known, name)) {
      throw UsageError(concat("the policy pins nothing named '", name, "'; ", suggest(name, known)));
    }
  }
  FileTexts edited;
  Strings messages;
  Strings expected;
  for (const Pin& pin : pins) {
    const bool is_wanted = names.empty() || includes(names, pin.owner) || includes(names, pin.package);
    expected.push_back(is_wanted ? Uv(context).newest_version(concat(pin.package, ">=", pin.version))
                                 : pin.version);
    if (expected.back() != pin.version) {
      const std::string& file = pin.node->source;
      replace_version(edited.try_emplace(file, read_file(root / file).value_or("")).first->second, pin,
                      expected.back());
      add_missing(messages,
                  {concat("Raised ", pin.package, " from ", pin.version, " to ", expected.back(), '.')});
    }
  }
  const Policy after = shared_policy(root, edited);
  const std::vector<Pin> raised = pins_of(after);
  for (size_t i = 0; i < pins.size(); ++i) {
    if (raised.at(i).version != expected[i]) {
      pins[i].node->reject(concat("the version of ", pins[i].package,
                                  " is written in a way that cannot be edited; ", "change it to ",
                                  expected[i], " yourself"));
    }
  }
  ToolLock kept = names.empty() ? ToolLock() : current_lock(root);
  for (const PolicyEnvironment& environment : environments_of(after)) {
    if (includes(names, environment.name)) {
      kept.erase(environment.packages.name());
    }
  }
  std::string problem;
  const ToolLock lock = lock_for(after, kept, context, problem);
  if (!problem.empty()) {
    throw Blocked(problem);
  }
  for (const auto& [file, text] : edited) {
    replace_file(root / file, text);
  }
  append(messages, write_lock(root, lock));
  return messages.empty() ? Strings{"Every pin is up to date."} : messages;
}

}  // namespace gatehouse::setup
