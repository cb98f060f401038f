#include "engine/machine.hpp"

#include <sys/utsname.h>

#include <set>
#include "base/shell.hpp"

namespace gatehouse {
namespace {

constexpr size_t first_processor_bytes = 4096;
// A command such as `make` reaches these without naming them.
constexpr std::string_view toolchain_programs[] = {"cc",     "c++",   "gcc",   "g++",  "clang", "clang++",
                                                   "nvcc",   "hipcc", "cmake", "make", "ninja", "python3",
                                                   "python", "cargo", "go",    "node"};
constexpr std::string_view toolchain_variables[] = {"CC",
                                                    "CXX",
                                                    "CUDACXX",
                                                    "CUDAHOSTCXX",
                                                    "CFLAGS",
                                                    "CXXFLAGS",
                                                    "CPPFLAGS",
                                                    "LDFLAGS",
                                                    "CUDAFLAGS",
                                                    "NVCC_PREPEND_FLAGS",
                                                    "NVCC_APPEND_FLAGS",
                                                    "CUDA_HOME",
                                                    "CUDAARCHS",
                                                    "CPATH",
                                                    "PYTHONPATH",
                                                    "VIRTUAL_ENV",
                                                    "CONDA_PREFIX",
                                                    "TORCH_CUDA_ARCH_LIST"};

std::string find_gpus(const Gate& gate) {
  const Environment environment = Environment::without_git();
  const bool is_local = gate.gpu_launcher.empty();
  Strings command = gate.gpu_launcher;
  command.insert(command.end(), {"nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"});
  const auto visible = environment.get("CUDA_VISIBLE_DEVICES");
  if ((is_local && (visible == "" || visible == "-1")) || !environment.find_program(command.front())) {
    return "";
  }
  const ProcessGroup group;
  const Completed reply = run({.arguments = command,
                               .environment = environment,
                               .group = &group,
                               .timeout = is_local ? std::chrono::seconds(30) : gate.timeout});
  return reply.ok() ? std::string(trim(reply.out)) : "";
}

std::string find_processor() {
  const std::string facts = read_file("/proc/cpuinfo", first_processor_bytes).value_or("");
  for (const std::string_view line : split(facts, '\n')) {
    if (line.starts_with("model name")) {
      return std::string(trim(line.substr(line.find(':') + 1)));
    }
  }
  utsname system{};
  uname(&system);
  return concat(system.machine, " CPU");
}

/// Looks a program up as the gate's shell would, with the checkout standing in for the snapshot.
std::optional<fs::path> find_for_gate(const Environment& environment, const fs::path& root,
                                      std::string_view name) {
  return environment.find_program(contains(name, "/") ? (root / name).native() : std::string(name));
}

std::string linked_identity(const fs::path& path) {
  if (!fs::is_directory(path)) {
    return file_identity(path);
  }
  std::set<std::string> files;
  const fs::recursive_directory_iterator end;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied);
       entry != end; ++entry) {
    // Merely running Python or a bundler writes these.
    if (const fs::path name = entry->path().filename(); name == "__pycache__" || name == ".cache") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.insert(concat(entry->path().native(), ' ', entry->file_size(), ' ',
                          entry->last_write_time().time_since_epoch().count()));
    }
  }
  return Hasher().add(join(files, "\n")).digest().hex;
}

}  // namespace

const std::string& Machine::gpus(const Gate& gate) const {
  const auto known = gpus_.find(gate.gpu_launcher);
  return (known != gpus_.end() ? known : gpus_.emplace(gate.gpu_launcher, find_gpus(gate)).first)->second;
}

Environment Machine::environment(const Gate& gate, const fs::path& root) {
  Environment environment = Environment::without_git();
  environment.set("GATEHOUSE_ROOT", root.native());
  for (const Node& setting : gate.settings["env"].children) {
    environment.set(setting.key, setting.text);
  }
  return environment;
}

std::optional<Finding> Machine::missing(const Gate& gate, const fs::path& root) const {
  const Environment variables = environment(gate, root);
  for (const std::string& required : gate.requirements) {
    if (required == "gpu" && gpus(gate).empty()) {
      return blocker("gate/no-gpu",
                     concat("it needs a GPU, and nvidia-smi finds none",
                            gate.gpu_launcher.empty() ? "" : " through " + gate.gpu_launcher.front()),
                     "run it on a machine with one, or give the gate `if-missing: skip`");
    }
    if (required != "gpu" && !find_for_gate(variables, root, required)) {
      return blocker("gate/missing-tool", concat("it needs ", required, ", which is not on PATH"),
                     install_hint(required));
    }
  }
  for (const std::string& link : gate.links) {
    if (!fs::exists(root / link)) {
      return blocker("gate/missing-link", concat("it links ", link, ", which this checkout lacks"),
                     concat("create ", link, ", or take it out of the gate's `link`"));
    }
  }
  return std::nullopt;
}

Digest Machine::recipe(const Gate& gate, const fs::path& root) {
  const Environment variables = environment(gate, root);
  std::set<std::string_view> programs(std::begin(toolchain_programs), std::end(toolchain_programs));
  programs.insert(gate.requirements.begin(), gate.requirements.end());
  Hasher hasher;
  hasher.add(gate.command).add(gate.settings["env"].fingerprint());
  for (const std::string_view name : toolchain_variables) {
    hasher.add(variables.get(name).value_or(""));
  }
  for (const std::string_view word : command_words(gate.command)) {
    // A relative path is a file of the commit.
    if (!contains(word, "/") || word.starts_with('/')) {
      programs.insert(word);
    }
  }
  for (const std::string_view name : runs_of(gate.command, is_identifier_byte)) {
    const bool expanded =
        contains(gate.command, concat('$', name)) || contains(gate.command, concat("${", name));
    // These differ from one worktree or caller to the next, and say nothing about the tools.
    if (expanded && !includes(Views{"PWD", "PATH", "GATEHOUSE_ROOT"}, name)) {
      hasher.add(variables.get(name).value_or(""));
    }
  }
  for (const std::string_view name : programs) {
    const auto program = find_for_gate(variables, root, name);
    hasher.add(program ? file_identity(*program) : "");
  }
  return hasher.digest();
}

Digest Machine::surroundings(const Gate& gate, const fs::path& root) const {
  Hasher hasher;
  if (gate.is_benchmark()) {
    hasher.add(hardware_of(gate, ""));
  }
  if (gate.requires_gpu() || gate.runs_tests || gate.is_benchmark()) {
    hasher.add(gpus(gate)).add(environment(gate, root).get("CUDA_VISIBLE_DEVICES").value_or(""));
  }
  for (const std::string& link : gate.links) {
    hasher.add(linked_identity(root / link));
  }
  return hasher.digest();
}

Strings gpu_models(std::string_view gpus) {
  Strings models;
  for (const std::string_view line : split(gpus, '\n')) {
    add_missing(models, {std::string(line.substr(0, line.find(',')))});
  }
  return models;
}

std::string hardware_of(const Gate& gate, std::string_view gpus) {
  static const std::string processor = find_processor();
  Strings models = gpu_models(gpus);
  if (gate.launcher.empty()) {
    models.push_back(processor);
  }
  return join(models, " and ");
}

std::string install_hint(std::string_view program) {
  if (program != "nvcc") {
    return concat("install ", program, " and put it on PATH");
  }
  return is_executable("/usr/local/cuda/bin/nvcc") ? "add /usr/local/cuda/bin to PATH"
                                                   : "install the CUDA Toolkit and put nvcc on PATH";
}

}  // namespace gatehouse
