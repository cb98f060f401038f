#include "kernels/project/python.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

std::vector<ToolRequest> python_requests(const Session& session, const KernelsSettings& settings) {
  const fs::path& root = session.repository.root();
  for (const std::string_view package : {"torch", "apache-tvm-ffi"}) {
    if (const ToolSettings* pin = session.context.pins.find(package)) {
      return {{.name = "python3", .root = root, .packages = ToolPins::packages_for(*pin)}};
    }
  }
  Strings prefixes = settings.link;
  append(prefixes, {std::string(env_value("VIRTUAL_ENV")), std::string(env_value("CONDA_PREFIX"))});
  std::erase(prefixes, "");
  append(prefixes, {"", ".venv", "venv"});
  return transformed<std::vector<ToolRequest>>(prefixes, [&root](const std::string& prefix) {
    return ToolRequest{.name = prefix.empty() ? "python3" : prefix + "/bin/python3", .root = root};
  });
}

Python describe(Tool program, const ToolRequest& request) {
  // It does not import torch, which is slow. The first line keeps a folder of that name from shadowing it.
  constexpr const char* script = R"(import sys; sys.path = [p for p in sys.path if p]
import importlib.util, sysconfig
print(sysconfig.get_paths()["include"])
for name in ("torch", "tvm_ffi"):
    spec = importlib.util.find_spec(name)
    print(next(iter(spec.submodule_search_locations or []), "") if spec else "")
)";
  const std::string reply = program.run({{"-c", script}, request.environment, request.root}).out;
  Views lines = split(reply, '\n');
  lines.resize(3);
  return {std::move(program), std::string(lines[0]), std::string(lines[1]), std::string(lines[2])};
}

/// conda puts them beside Python's own folder of headers, and a wheel has them in the package.
fs::path torch_headers(const Python& python) {
  const fs::path beside_python = fs::path(python.headers).parent_path();
  const fs::path in_package = fs::path(python.torch) / "include";
  return fs::exists(beside_python / "c10") && !fs::exists(in_package / "c10") ? beside_python : in_package;
}

/// The units that could include a header below one of `folders`, and whose flags do not lead to it yet.
std::set<const Unit*> units_lacking(std::string_view folders, const std::vector<Unit>& units,
                                    const IncludeGraph& graph, const SourceTree& tree) {
  const auto is_wanted = [&](const IncludeGraph::Line& line) {
    return is_one_of(line.header.substr(0, line.header.find('/')), folders) &&
           tree.folders_providing(line.header).empty();
  };
  const auto provides = [&](const std::string& folder) {
    return fs::exists(tree.root() / folder / split_words(folders).front());
  };
  std::set<const Unit*> found = graph.units_reaching(units, [&](const std::string& path) {
    const auto lines = graph.lines().find(path);
    return lines != graph.lines().end() && std::ranges::any_of(lines->second, is_wanted);
  });
  std::erase_if(found,
                [&](const Unit* unit) { return std::ranges::any_of(unit->search_folders(), provides); });
  return found;
}

}  // namespace

Python Python::find(const Session& session, const KernelsSettings& settings) {
  Python best;
  for (const ToolRequest& request : python_requests(session, settings)) {
    if (auto program = Tool::find(session.context, request)) {
      Python python = describe(std::move(*program), request);
      if (!python.torch.empty()) {
        return python;
      }
      if (!best.program || (best.tvm_ffi.empty() && !python.tvm_ffi.empty())) {
        best = std::move(python);
      }
    }
  }
  return best;
}

Strings Python::torch_flags() const {
  const std::string folder = torch_headers(*this);
  return torch.empty() ? Strings{}
                       : Strings{"-isystem", folder, "-isystem", folder + "/torch/csrc/api/include",
                                 "-isystem", headers} +
                             extra_torch_flags();
}

Strings Python::tvm_ffi_flags() const {
  return tvm_ffi.empty() ? Strings{} : Strings{"-isystem", tvm_ffi + "/include", "-isystem", headers};
}

Strings Python::extra_torch_flags() const {
  Strings flags;
  // A build of torch for the CPU has all CUDA headers except this generated one.
  if (!fs::exists(torch_headers(*this) / "c10/cuda/impl/cuda_cmake_macros.h")) {
    flags.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  }
  // torch includes cuBLAS and cuSPARSE. It brings their wheels, which count only where the toolkit lacks
  // them.
  for (const fs::path& package : list_folder(fs::path(torch).replace_filename("nvidia"))) {
    if (fs::exists(package / "include")) {
      append(flags, {"-Xcompiler", "-idirafter" + (package / "include").native()});
    }
  }
  return flags;
}

Strings Python::standard_for(const Strings& flags) const {
  const std::string text = torch.empty() ? "" : read_file(torch + "/version.py").value_or("");
  const bool needs_cxx20 =
      is_version_at_least(Pattern(R"(__version__ = .(\d+\.\d+))").find(text).value_or(""), "2.12");
  const auto is_standard = [](const std::string& flag) {
    return flag.starts_with("-std") || flag.starts_with("--std");
  };
  return needs_cxx20 && std::ranges::none_of(flags, is_standard) ? Strings{"-std=c++20"} : Strings{};
}

void add_package_flags(std::vector<Unit>& units, const SourceTree& tree, const Lazy<Python>& python) {
  const IncludeGraph graph(tree, units);
  const auto with_torch = units_lacking("ATen c10 torch pybind11", units, graph, tree);
  const auto with_tvm_ffi = units_lacking("tvm dlpack", units, graph, tree);
  for (Unit& unit : units) {
    if (with_torch.contains(&unit)) {
      append(unit.flags, python->torch_flags() + python->standard_for(unit.flags));
      add_missing(unit.flags, {"--expt-relaxed-constexpr"});
    }
    if (with_tvm_ffi.contains(&unit)) {
      append(unit.flags, python->tvm_ffi_flags());
    }
  }
}

}  // namespace gatehouse::kernels
