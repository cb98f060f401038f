#include "policy/policy.hpp"

#include "base/error.hpp"
#include "git/index.hpp"
#include "policy/local.hpp"
#include "policy/merger.hpp"
#include "policy/schema.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace {

constexpr const char* misnamed_policy = ".gatehouse.yml is not read; rename it to .gatehouse.yaml";

Policy policy_of(Node merged, const std::string& source, const Strings& files) {
  complete(merged);
  Policy policy;
  policy.source = source;
  policy.files = files;
  policy.files.push_back(source);
  policy.trunk = merged["trunk"].text;
  policy.long_lived = merged["long-lived"].texts();
  policy.guidance = merged["guidance"].texts();
  policy.exempt_authors = merged["exempt-authors"].texts();
  for (const Node& settings : merged["rules"].children) {
    if (CheckPolicy rule = CheckPolicy::of(settings); rule.level != Level::off) {
      policy.rules.push_back(std::move(rule));
    } else {
      policy.switched_off.push_back(std::move(rule));
    }
  }
  policy.gates = gates_in_order(merged["gates"]);
  for (Gate& gate : policy.gates) {
    gate.runs_tests = gate.settings.junit.is_set || gate.settings.require_tests ||
                      (!gate.settings.test_budget.empty() && !gate.is_linter() && !gate.is_benchmark()) ||
                      includes(merged["rules"]["kernels"]["tests"].texts(), gate.name);
  }
  policy.agents.read(merged["agents"]);
  policy.fix = enum_named<FixMode>(merged["fix"].text);
  for (const Node& tool : merged["tools"].children) {
    policy.pins.tools.emplace_back().read(tool);
  }
  policy.yaml = std::move(merged);
  return policy;
}

bool pins_packages(const Policy& policy) {
  const auto has_own_packages = [](const CheckPolicy& rule) {
    return std::ranges::any_of(rule.yaml["define"].children,
                               [](const Node& definition) { return static_cast<bool>(definition["with"]); });
  };
  return !policy.pins.tools.empty() || std::ranges::any_of(policy.rules, has_own_packages);
}

Policy with_lock(Policy policy, const FileReader& read) {
  if (read && pins_packages(policy)) {
    policy.files.emplace_back(lock_file_name);
    if (const auto text = read(policy.files.back()); text && !trim(*text).empty()) {
      policy.pins.lock = parse_lock(*text);
    }
  }
  return policy;
}

Policy parse_with_local(std::string_view text, const std::string& source, const FileReader& read_extended,
                        const std::optional<std::string>& local) {
  Merger merger(read_extended);
  Node merged = merger.merge(parse_yaml(text, source), fs::path(source).filename());
  if (!local) {
    return with_lock(policy_of(std::move(merged), source, merger.extended_files()), read_extended);
  }
  const Policy shared = policy_of(merged, source, merger.extended_files());
  const std::string name(local_policy_file_name);
  merge_into(merged, merger.merge(parse_yaml(*local, name), name, true));
  Policy policy = policy_of(std::move(merged), source, merger.extended_files());
  policy.overruled = policy.keep_limits_of(shared);
  return with_lock(std::move(policy), read_extended);
}

FileReader folder_reader(const fs::path& folder) {
  return [folder](const std::string& path) { return read_file(folder / path, max_yaml_bytes); };
}

std::optional<Policy> own_policy(const git::Repository& repository, const git::Oid& commit, git::Links links,
                                 const std::optional<std::string>& local) {
  const git::Tree tree(repository, commit);
  const FileReader read = [&](const std::string& path) -> std::optional<std::string> {
    const auto file = tree.find_file(repository, path, links);
    if (!file && links == git::Links::inside && tree.find(path) != nullptr) {
      throw UsageError(concat(path, " leads to no file of the repository; commit the file itself"));
    }
    return file ? std::optional(file->read_text(repository)) : std::nullopt;
  };
  const std::string name(policy_file_name);
  try {
    const auto text = read(name);
    if (!text) {
      return std::nullopt;
    }
    Policy policy = parse_with_local(*text, name, read, local);
    policy.commit = commit;
    policy.baseline_commits = {commit};
    return policy;
  } catch (const UsageError& error) {
    if (std::string_view(error.what()).starts_with(local_policy_file_name)) {
      throw;
    }
    throw UsageError(concat(error.what(), " (in commit ", commit.abbreviated(), ")"));
  }
}

}  // namespace

const CheckPolicy* Policy::rule(std::string_view id) const {
  return find_by(rules, id, &CheckPolicy::name);
}

bool Policy::has_switched_off(std::string_view id) const {
  return std::ranges::find(switched_off, id, &CheckPolicy::name) != switched_off.end();
}

CheckPolicy Policy::rule_or_default(std::string_view id) const {
  if (const CheckPolicy* on = rule(id)) {
    return *on;
  }
  const auto off = std::ranges::find(switched_off, id, &CheckPolicy::name);
  if (off != switched_off.end()) {
    return *off;
  }
  return parse_policy(concat("{extends: [], rules: {", id, ": {}}}"), std::string(id), {}).rules.at(0);
}

Policy parse_policy(std::string_view text, const std::string& source, const FileReader& read_extended) {
  return parse_with_local(text, source, read_extended, std::nullopt);
}

Policy working_policy(const fs::path& root) {
  const std::string name(policy_file_name);
  const FileReader read = [&root](const std::string& path) {
    return git::read_working_file(root, path, max_yaml_bytes);
  };
  const auto text = read(name);
  if (!text && fs::exists(root / ".gatehouse.yml")) {
    throw UsageError(misnamed_policy);
  }
  return parse_with_local(text.value_or(""), text ? name : std::string(default_pack), read,
                          local_policy_text(root));
}

Policy policy_from_file(const fs::path& file) {
  const auto text = fs::is_directory(file) ? std::nullopt : read_file(file, max_yaml_bytes);
  if (!text) {
    throw UsageError(concat("there is no policy file ", file.native(), "; correct the path"));
  }
  return parse_policy(*text, file, folder_reader(file.parent_path()));
}

Policy policy_at(const git::Repository& repository, const git::Oid& commit) {
  std::optional<Policy> policy = own_policy(repository, commit, git::Links::inside, std::nullopt);
  if (!policy && read_committed_file(repository, commit, ".gatehouse.yml")) {
    throw UsageError(concat(misnamed_policy, " (in commit ", commit.abbreviated(), ')'));
  }
  if (!policy) {
    policy = parse_policy("", std::string(default_pack), {});
    policy->commit = commit;
    policy->baseline_commits = {commit};
  }
  return std::move(*policy);
}

Policy committed_policy(const git::Repository& repository, const git::Oid& commit) {
  std::optional<Policy> policy =
      own_policy(repository, commit, git::Links::anywhere, local_policy_text(repository.root()));
  return policy ? std::move(*policy) : working_policy(repository.root());
}

}  // namespace gatehouse
