#include "kernels/project/frameworks.hpp"

#include "base/pattern.hpp"
#include "base/process.hpp"
#include "kernels/toolkit.hpp"

namespace gatehouse::kernels {
namespace {

// The first line keeps a folder named torch in the current folder from standing in for the package.
constexpr std::string_view python_question = R"(import sys; sys.path = [p for p in sys.path if p]
import importlib.util, sysconfig
print(sysconfig.get_paths()["include"])
for name in ("torch", "tvm_ffi"):
    spec = importlib.util.find_spec(name)
    print(next(iter(spec.submodule_search_locations or []), "") if spec else "")
)";

}  // namespace

Frameworks find_frameworks(const fs::path& root, const Strings& links) {
  const Environment environment = Environment::for_tools();
  std::optional<fs::path> python = environment.find_program("python3");
  for (const std::string& link : links) {
    if (const fs::path linked = root / link / "bin/python3"; is_executable(linked)) {
      python = linked;
    }
  }
  const std::string reply = python ? run_process({.arguments = {*python, "-c", std::string(python_question)},
                                                  .environment = environment,
                                                  .folder = root})
                                         .out
                                   : "";
  Views lines = split(reply, '\n');
  lines.resize(3);
  const std::string version_file =
      lines[1].empty() ? "" : read_file(fs::path(lines[1]) / "version.py").value_or("");
  return {
      .python_headers = std::string(lines[0]),
      .torch_folder = std::string(lines[1]),
      .torch_version = std::string(Pattern(R"(__version__ = .(\d+\.\d+))").find(version_file).value_or("")),
      .tvm_ffi_folder = std::string(lines[2])};
}

Strings framework_flags(const Lazy<Frameworks>& frameworks, const Strings& depends,
                        const std::string& stable_abi, const Strings& own_flags) {
  Strings flags;
  const auto search = [&flags](std::string_view folder, const Views& below) {
    for (const std::string_view part : folder.empty() ? Views{} : below) {
      flags.insert(flags.end(), {"-isystem", concat(folder, part)});
    }
  };
  if (std::ranges::any_of(depends, [](const std::string& name) { return name.starts_with("cutlass"); })) {
    search(env_value("CUTLASS_SRC_DIR"), {"/include", "/tools/util/include"});
  }
  if (!includes(depends, "torch")) {
    search(frameworks->tvm_ffi_folder, {"/include"});
    return flags;
  }
  search(frameworks->torch_folder, {"/include", "/include/torch/csrc/api/include"});
  search(frameworks->python_headers, {""});
  if (const Views parts = split(stable_abi, '.'); parts.size() >= 2) {
    const uint64_t major = parse_number(parts[0]).value_or(0);
    const uint64_t minor = parse_number(parts[1]).value_or(0);
    flags.push_back(concat("-DTORCH_TARGET_VERSION=", major << 56U | minor << 48U, "ULL"));
  }
  if (version_reaches(frameworks->torch_version, "2.12") &&
      std::ranges::none_of(own_flags, [](const std::string& flag) { return contains(flag, "-std"); })) {
    flags.emplace_back("-std=c++20");
  }
  return flags;
}

}  // namespace gatehouse::kernels
