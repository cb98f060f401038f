#include "policy/policy.hpp"

#include "base/error.hpp"
#include "base/lazy.hpp"
#include "policy/builtin.hpp"
#include "policy/local.hpp"
#include "policy/schema.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace {

constexpr std::string_view format_version = "1";
constexpr std::string_view default_pack = "recommended";
constexpr const char* misnamed_policy = ".gatehouse.yml is not read; rename it to .gatehouse.yaml";
constexpr size_t most_extended_files = 64;

/// Lists are replaced, but for the files that are never committed: no pack or file means to let in another's.
void lay_over(Node& merged, Node later) {
  const std::vector<Node>& earlier = merged["rules"]["never-commit"]["paths"].children;
  if (later["rules"]["never-commit"]["paths"]) {
    std::vector<Node>& paths = later.find("rules")->find("never-commit")->find("paths")->children;
    paths.insert(paths.begin(), earlier.begin(), earlier.end());
  }
  merged.overlay(std::move(later));
}

/// Merges a policy file over all that it extends.
class Merger {
 public:
  explicit Merger(const FileReader& read) : read_(read) {}

  const Strings& extended_files() const { return files_; }

  /// `is_addition` is for a file that goes on top of one that was merged before.
  Node merge(Node file, const std::string& path, bool is_addition = false) {
    // A file from a later release should be named as such, not refused for its first new key.
    if (const Node& version = file["version"]; version && version.text != format_version) {
      version.reject(concat("policy version '", version.text,
                            "' is not known to this release; use `version: ", format_version,
                            "` or upgrade Gatehouse"));
    }
    validate(file, policy_schema());
    Node merged = chain_.empty() && !is_addition && !file["extends"] ? pack(default_pack) : Node{};
    chain_.push_back(path);
    for (const Node& extended : file["extends"].children) {
      if (Node part = resolve(extended, path)) {
        lay_over(merged, std::move(part));
      }
    }
    chain_.pop_back();
    lay_over(merged, std::move(file));
    return merged;
  }

 private:
  Node pack(std::string_view name) {
    // Each style builds on `recommended`, which must not undo the style before it.
    if (includes(packs_, name) && !chain_.empty() && includes(packs_, chain_.back())) {
      return {};
    }
    packs_.emplace_back(name);
    const Strings outer = std::exchange(chain_, {std::string(name)});
    Node merged = merge(builtin_data(concat("packs/", name)), std::string(name));
    chain_ = outer;
    return merged;
  }

  Node resolve(const Node& extended, const std::string& from) {
    if (includes(builtin_packs(), lower(extended.text))) {
      return pack(lower(extended.text));
    }
    if (extended.text.find_first_of("./") == std::string::npos) {
      extended.reject(
          concat("unknown pack '", extended.text, "'; ", suggest(extended.text, builtin_packs())));
    }
    const std::string path = git::path_beside(from, extended.text);
    if (path.starts_with('/') || path.starts_with("../")) {
      extended.reject(concat(extended.text, " lies outside the repository; copy it in"));
    }
    if (includes(chain_, path)) {
      extended.reject(concat(path, " ends up extending itself; break the cycle"));
    }
    if (files_.size() >= most_extended_files) {
      extended.reject(concat("more than ", most_extended_files, " files are extended; merge some"));
    }
    const auto text = read_(path);
    if (!text) {
      extended.reject(concat(path, " does not exist; correct the path, or add and commit the file"));
    }
    files_.push_back(path);
    return merge(parse_yaml(*text, path), path);
  }

  const FileReader& read_;
  Strings chain_;
  Strings files_;
  Strings packs_;
};

CheckPolicy read_check(const Node& settings) {
  return {.name = settings.key,
          .level = level_of(settings["level"]),
          .filter = {Globs(settings["paths"].texts()), Globs(settings["exclude"].texts())},
          .settings = settings};
}

/// Appends a gate after those it needs, and returns its position.
size_t place_gate(const Node& all, const std::string& name, Strings chain, std::vector<Gate>& placed) {
  if (const auto found = std::ranges::find(placed, name, &Gate::name); found != placed.end()) {
    return static_cast<size_t>(found - placed.begin());
  }
  const Node& settings = all[name];
  const bool is_cycle = includes(chain, name);
  chain.push_back(name);
  if (is_cycle) {
    settings["needs"].reject(concat("gates need each other (", join(chain, " -> "), "); break the cycle"));
  }
  Gate gate = gate_of(settings);
  for (const std::string& need : settings["needs"].texts()) {
    const size_t position = place_gate(all, need, chain, placed);
    if (!gate.requires_gpu() && placed[position].requires_gpu()) {
      gate.gpu_launcher = placed[position].gpu_launcher;
    }
    add_missing(gate.needs, placed[position].needs);
    add_missing(gate.needs, {need});
    add_missing(gate.requirements, placed[position].requirements);
    add_missing(gate.links, placed[position].links);
  }
  placed.push_back(std::move(gate));
  return placed.size() - 1;
}

Policy policy_of(Node merged, const std::string& source, const Strings& files) {
  complete(merged);
  Policy policy;
  policy.source = source;
  policy.files = files;
  policy.files.push_back(source);
  policy.trunk = merged["trunk"].text;
  policy.long_lived = merged["long-lived"].texts();
  for (const Node& settings : merged["rules"].children) {
    if (CheckPolicy rule = read_check(settings); rule.level != Level::off) {
      policy.rules.push_back(std::move(rule));
    } else {
      policy.switched_off.push_back(std::move(rule));
    }
  }
  for (const Node& settings : merged["gates"].children) {
    const size_t position = place_gate(merged["gates"], settings.key, {}, policy.gates);
    policy.gates[position].runs_tests =
        settings["junit"] || (settings["test-budget"] && !settings["findings"] && !settings["benchmark"]) ||
        includes(merged["rules"]["kernels"]["tests"].texts(), settings.key);
  }
  policy.settings = std::move(merged);
  return policy;
}

Policy parse_with_local(std::string_view text, const std::string& source, const FileReader& read_extended,
                        const std::optional<std::string>& local) {
  Merger merger(read_extended);
  Node merged = merger.merge(parse_yaml(text, source), fs::path(source).filename());
  if (!local) {
    return policy_of(std::move(merged), source, merger.extended_files());
  }
  const Policy shared = policy_of(merged, source, merger.extended_files());
  const std::string name(local_policy_file_name);
  lay_over(merged, merger.merge(parse_yaml(*local, name), name, true));
  Policy policy = policy_of(std::move(merged), source, merger.extended_files());
  policy.overruled = policy.keep_limits_of(shared);
  return policy;
}

FileReader folder_reader(const fs::path& folder) {
  return [folder](const std::string& path) { return read_file(folder / path, most_yaml_bytes); };
}

std::optional<Policy> own_policy(const git::Repository& repository, const git::Oid& commit, git::Links links,
                                 const std::optional<std::string>& local) {
  const Lazy<git::Tree> tree([&] { return git::Tree(repository, commit); });
  const FileReader read = [&](const std::string& path) -> std::optional<std::string> {
    // Listing a large tree takes long, and only a link out of it or into a submodule calls for that.
    if (path == policy_file_name) {
      if (git::TopFile file = read_top_file(repository, commit, path); file.content || !file.is_listed) {
        return std::move(file.content);
      }
    }
    const auto file = tree->find_file(repository, path, links);
    if (!file && links == git::Links::inside && tree->find(path) != nullptr) {
      throw UsageError(concat(path, " leads to no file of the repository; commit the file itself"));
    }
    return file ? std::optional(file->read(repository)) : std::nullopt;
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
    throw UsageError(concat(error.what(), " (in commit ", commit.brief(), ")"));
  }
}

}  // namespace

Level level_of(const Node& setting) {
  return setting.text == "off" ? Level::off : setting.text == "warn" ? Level::warn : Level::error;
}

Gate gate_of(const Node& settings) {
  Gate gate;
  static_cast<CheckPolicy&>(gate) = read_check(settings);
  gate.command = settings["run"].text;
  for (const std::string& required : settings["requires"].texts()) {
    gate.requirements.push_back(lower(required) == "gpu" ? "gpu" : required);
  }
  gate.links = settings["link"].texts();
  gate.occasions = settings["when"].texts();
  gate.timeout = std::chrono::seconds(settings["timeout"].integer());
  gate.skip_if_missing = settings["if-missing"].text == "skip";
  gate.launcher = settings["launcher"].words();
  gate.gpu_launcher = gate.launcher;
  if (!gate.launcher.empty()) {
    gate.requirements.insert(gate.requirements.begin(), gate.launcher.front());
  }
  gate.sanitizers = settings["sanitizers"].texts();
  if (!gate.sanitizers.empty()) {
    add_missing(gate.requirements, {"gpu", "compute-sanitizer"});
  }
  return gate;
}

void Gate::set_variable(const std::string& variable, const std::string& value) {
  settings.overlay(Node::map("", {Node::map("env", {Node::scalar(variable, value)})}));
}

const CheckPolicy* Policy::rule(std::string_view id) const {
  const auto found = std::ranges::find(rules, id, &CheckPolicy::name);
  return found != rules.end() ? &*found : nullptr;
}

bool Policy::has_switched_off(std::string_view id) const {
  return std::ranges::find(switched_off, id, &CheckPolicy::name) != switched_off.end();
}

CheckPolicy Policy::settings_of(const std::string& id) const {
  if (const CheckPolicy* on = rule(id)) {
    return *on;
  }
  const auto off = std::ranges::find(switched_off, id, &CheckPolicy::name);
  if (off != switched_off.end()) {
    return *off;
  }
  return parse_policy(concat("{extends: [], rules: {", id, ": {}}}"), id, {}).rules.at(0);
}

Policy parse_policy(std::string_view text, const std::string& source, const FileReader& read_extended) {
  return parse_with_local(text, source, read_extended, std::nullopt);
}

Policy working_policy(const fs::path& root) {
  const std::string name(policy_file_name);
  const FileReader read = folder_reader(root);
  const auto text = read(name);
  if (!text && fs::exists(root / ".gatehouse.yml")) {
    throw UsageError(misnamed_policy);
  }
  return parse_with_local(text.value_or(""), text ? name : std::string(default_pack), read,
                          local_policy_text(root));
}

Policy policy_from_file(const fs::path& file) {
  const auto text = fs::is_directory(file) ? std::nullopt : read_file(file, most_yaml_bytes);
  if (!text) {
    throw UsageError(concat("there is no policy file ", file.native(), "; correct the path"));
  }
  return parse_policy(*text, file, folder_reader(file.parent_path()));
}

Policy policy_at(const git::Repository& repository, const git::Oid& commit) {
  std::optional<Policy> policy = own_policy(repository, commit, git::Links::inside, std::nullopt);
  if (!policy && read_top_file(repository, commit, ".gatehouse.yml").content) {
    throw UsageError(concat(misnamed_policy, " (in commit ", commit.brief(), ')'));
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
