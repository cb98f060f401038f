#include "gates/machine.hpp"

#include <set>

#include "base/parallel.hpp"
#include "base/shell.hpp"
#include "exec/search_paths.hpp"
#include "gates/gate_data.hpp"

namespace gatehouse {
namespace {

/// A command such as `make` runs these without naming them.
constexpr std::string_view toolchain_programs[] = {"cc",     "c++",   "gcc",   "g++",  "clang", "clang++",
                                                   "nvcc",   "hipcc", "cmake", "make", "ninja", "python3",
                                                   "python", "cargo", "go",    "node"};
/// Hook managers, hook scripts of format 1 and the user set these for Gatehouse itself, not for gates.
constexpr std::string_view own_variables[] = {
    "GATEHOUSE_SKIP",           "LEFTHOOK_NO_AUTO_INSTALL", "PRE_COMMIT",           "PRE_COMMIT_FROM_REF",
    "PRE_COMMIT_TO_REF",        "PRE_COMMIT_SOURCE",        "PRE_COMMIT_ORIGIN",    "PRE_COMMIT_LOCAL_BRANCH",
    "PRE_COMMIT_REMOTE_BRANCH", "PRE_COMMIT_REMOTE_NAME",   "PRE_COMMIT_REMOTE_URL"};

/// Each nested shell adds its folders to a search path again, which does not change what is found.
std::string without_repeated_folders(std::string_view search_path) {
  Views folders;
  for (const std::string_view folder : split(search_path, ':')) {
    add_missing(folders, {folder});
  }
  return join(folders, ":");
}

void add_variables(const Environment& environment, std::string_view command, Hasher& hasher) {
  Strings entries = environment.entries();
  std::ranges::sort(entries);
  for (const std::string_view entry : entries) {
    const std::string_view name = entry.substr(0, entry.find('='));
    const std::string_view value = entry.substr(std::min(name.size() + 1, entry.size()));
    const bool is_expanded = contains(command, concat('$', name)) || contains(command, concat("${", name));
    // The gate gets its own PWD, and the checkout differs from one worktree to the next.
    if (name != "PWD" && name != "GATEHOUSE_ROOT" &&
        (!gate_data().session_variables.matches(name) || (is_expanded && name != "_"))) {
      hasher.add(name).add(name.ends_with("PATH") ? without_repeated_folders(value) : std::string(value));
    }
  }
}

std::string find_gpus(const Context& context, const Gate& gate) {
  const bool is_local = gate.gpu_launcher.empty();
  Strings words = gate.gpu_launcher;
  words.insert(words.end(), {"nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"});
  const ToolRequest request{.name = words.front()};
  const auto visible = request.environment.get("CUDA_VISIBLE_DEVICES");
  const auto tool =
      is_local && (visible == "" || visible == "-1") ? std::nullopt : Tool::find(context, request);
  if (!tool) {
    return "";
  }
  const ProcessResult reply =
      tool->run({.arguments = {words.begin() + 1, words.end()},
                 .environment = request.environment,
                 .timeout = is_local ? std::chrono::seconds(30) : gate.settings.timeout});
  return reply.ok() ? std::string(trim(reply.out)) : "";
}

/// Finds a program as the gate's shell would, with the checkout standing in for the snapshot.
std::optional<Tool> find_for_gate(const Context& context, const Environment& environment,
                                  const fs::path& root, std::string_view name) {
  return Tool::find(
      context,
      {.name = std::string(name), .root = root, .version_arguments = {}, .environment = environment});
}

std::string linked_identity(const fs::path& path) {
  if (!fs::is_directory(path)) {
    return file_identity(path);
  }
  std::set<std::string> files;
  const fs::recursive_directory_iterator end;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied);
       entry != end; ++entry) {
    // Just running Python or a bundler writes to these folders.
    if (const fs::path name = entry->path().filename(); name == "__pycache__" || name == ".cache") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.insert(concat(entry->path().native(), ' ', entry->file_size(), ' ',
                          static_cast<int64_t>(entry->last_write_time().time_since_epoch().count())));
    }
  }
  return Hasher().add(join(files, "\n")).digest().hex;
}

}  // namespace

const std::string& Machine::gpus(const Gate& gate) const {
  if (!gpus_.contains(gate.gpu_launcher)) {
    gpus_.emplace(gate.gpu_launcher, find_gpus(context_, gate));
  }
  return gpus_.at(gate.gpu_launcher);
}

Environment gate_environment(const Context& context, const Gate& gate, const fs::path& root) {
  Environment environment = Environment::for_tools();
  for (const std::string_view name : own_variables) {
    environment.unset(name);
  }
  // Bytecode outside the snapshot would outlive its source.
  environment.unset("PYTHONPYCACHEPREFIX").set("GATEHOUSE_ROOT", root.native());
  for (const auto& [name, value] : gate.settings.env) {
    environment.set(name, value);
  }
  return with_pinned_tools(context, std::move(environment));
}

std::optional<Finding> Machine::missing(const Gate& gate, const fs::path& root) const {
  Environment variables;
  try {
    variables = gate_environment(context_, gate, root);
  } catch (const Blocked& error) {
    return blocker("gate/missing-tool", error.what());
  }
  for (const std::string& required : gate.requirements) {
    if (required == "gpu" && gpus(gate).empty()) {
      return blocker("gate/no-gpu",
                     concat("it needs a GPU, and nvidia-smi finds none",
                            gate.gpu_launcher.empty() ? "" : " through " + gate.gpu_launcher.front()),
                     "run it on a machine with one, or give the gate `if-missing: skip`");
    }
    if (required != "gpu" && !find_for_gate(context_, variables, root, required)) {
      return blocker("gate/missing-tool", concat("it needs ", required, ", which is not on PATH"),
                     install_hint(required));
    }
  }
  for (const std::string& link : gate.links) {
    if (!fs::exists(root / link)) {
      return blocker("gate/missing-link",
                     concat("it links ", link, ", which does not exist in this checkout"),
                     concat("create ", link, ", or remove it from the gate's `link`"));
    }
  }
  return std::nullopt;
}

Digest Machine::environment_key(const Gate& gate, const fs::path& root) const {
  const Environment variables = gate_environment(context_, gate, root);
  Hasher hasher;
  hasher.add(gate.settings.run).add(join(gate.needs, "\n")).add(installed_packages(variables).hex);
  add_variables(variables, gate.settings.run, hasher);

  std::set<std::string_view> programs(std::begin(toolchain_programs), std::end(toolchain_programs));
  programs.insert(gate.requirements.begin(), gate.requirements.end());
  for (const std::string_view word : command_words(gate.settings.run)) {
    // A relative path is a file of the commit.
    if (!contains(word, "/") || word.starts_with('/')) {
      programs.insert(word);
    }
  }
  for (const std::string_view name : programs) {
    const auto program = find_for_gate(context_, variables, root, name);
    hasher.add(program ? program->identity() : "");
  }

  if (gate.is_benchmark()) {
    hasher.add(hardware(gate));
  }
  if (gate.requires_gpu() || gate.runs_tests || gate.is_benchmark()) {
    hasher.add(gpus(gate));
  }
  for (const std::string& link : gate.links) {
    std::string& identity = linked_[root / link];
    identity = identity.empty() ? linked_identity(root / link) : identity;
    hasher.add(identity);
  }
  return hasher.digest();
}

Digest installed_packages(const Environment& environment) {
  std::set<std::string> facts;
  // Times are left out, because each CI runner installs the same packages at another time.
  for (const char* list : {"/var/lib/dpkg/status", "/var/lib/rpm/rpmdb.sqlite", "/etc/ld.so.cache"}) {
    std::error_code absent;
    facts.insert(concat(list, ' ', fs::file_size(list, absent)));
  }
  for (const fs::path& prefix : python_prefixes(environment)) {
    std::vector<fs::path> folders = site_packages_of(prefix);
    folders.push_back(prefix / "conda-meta");
    for (const fs::path& folder : folders) {
      std::ranges::copy_if(list_folder(folder), std::inserter(facts, facts.end()),
                           [](const fs::path& package) { return package.filename() != "__pycache__"; });
    }
  }
  return Hasher().add(join(facts, "\n")).digest();
}

Strings Machine::gpu_models(const Gate& gate) const {
  Strings models;
  for (const std::string_view line : split(gpus(gate), '\n')) {
    add_missing(models, {std::string(line.substr(0, line.find(',')))});
  }
  return models;
}

std::string Machine::hardware(const Gate& gate) const {
  static const std::string processor = processor_name();
  Strings models = gpu_models(gate);
  if (gate.launcher.empty()) {
    models.push_back(processor);
  }
  return join(models, " and ");
}

}  // namespace gatehouse
