#include "kernels/project/python.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

ToolRequest request_in(const std::string& prefix, const fs::path& root) {
  // Only a program on PATH can be the shim of a version manager, which has to be asked for its version.
  return prefix.empty() ? ToolRequest{.name = "python3", .root = root}
                        : ToolRequest{.name = prefix + "/bin/python3", .root = root, .version_arguments = {}};
}

/// A pin of one of `packages` comes before all others.
std::vector<ToolRequest> python_requests(const Session& session, const KernelsSettings& settings,
                                         const Views& packages) {
  const fs::path& root = session.repository.root();
  Strings prefixes = settings.link;
  append(prefixes, {std::string(env_value("VIRTUAL_ENV")), std::string(env_value("CONDA_PREFIX"))});
  std::erase(prefixes, "");
  append(prefixes, {"", ".venv", "venv"});
  for (const std::string_view package : packages) {
    if (const ToolSettings* pin = session.context.pins.find(package)) {
      return {{.name = "python3", .root = root, .packages = ToolPins::packages_for(*pin)}};
    }
  }
  return transformed<std::vector<ToolRequest>>(prefixes,
                                               [&root](auto& prefix) { return request_in(prefix, root); });
}

/// Its answer is cached until a package is installed or removed, so that a repeated run starts no Python.
Python describe(const Context& context, const ToolRequest& request) {
  // It does not import torch, which is slow. The first line keeps a folder of that name from shadowing it.
  constexpr const char* script = R"(import sys; sys.path = [p for p in sys.path if p]
import importlib.util, site, sysconfig
print(sysconfig.get_paths()["include"])
for name in ("torch", "tvm_ffi", "triton"):
    spec = importlib.util.find_spec(name)
    print(next(iter(spec.submodule_search_locations or []), "") if spec and spec.origin else "")
print(*sys.path, site.getusersitepackages(), sep="\n")
)";
  static constexpr size_t packages_end = 4;
  auto program = Tool::find(context, request);
  if (!program) {
    return {};
  }
  const auto stamp_of = [](std::string_view reply) {
    const Views lines = split(reply, '\n');
    return join(
        transformed<Strings>(std::span(lines).subspan(std::min(packages_end, lines.size())), change_stamp),
        " ");
  };
  Hasher key = cache_key("python").add(script).add(program->path().native()).add(program->identity());
  key.add(request.root.native()).add(change_stamp(request.root / ".python-version"));
  for (const char* name :
       {"PYTHONPATH", "PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONUSERBASE", "PYENV_VERSION"}) {
    key.add(env_value(name));
  }
  auto [reply, stamp] =
      context.results().get<std::pair<std::string, std::string>>(key.digest()).value_or(std::pair("", ""));
  if (reply.empty() || stamp != stamp_of(reply)) {
    reply = program->run({{"-c", script}, request.environment, request.root}).out;
    context.results().put(key.digest(), std::pair(reply, stamp_of(reply)));
  }
  Views lines = split(reply, '\n');
  lines.resize(packages_end);
  const std::string triton(lines[3]);
  const std::string about = triton.empty() ? "" : read_file(triton + "/__init__.py").value_or("");
  return {std::move(program),
          std::string(lines[0]),
          std::string(lines[1]),
          std::string(lines[2]),
          triton,
          std::string(BytePattern(R"(__version__ = .([\w.+]+))").find(about).value_or(""))};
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
  for (const ToolRequest& request : python_requests(session, settings, {"torch", "apache-tvm-ffi"})) {
    Python python = describe(session.context, request);
    if (!python.torch.empty()) {
      return python;
    }
    if (!best.program || (best.tvm_ffi.empty() && !python.tvm_ffi.empty())) {
      best = std::move(python);
    }
  }
  return best;
}

Python Python::with_triton(const Session& session, const KernelsSettings& settings) {
  for (const ToolRequest& request : python_requests(session, settings, {"triton", "torch"})) {
    if (Python python = describe(session.context, request); !python.triton.empty()) {
      return python;
    }
  }
  return {};
}

Python Python::on_path(const Session& session) {
  return describe(session.context, request_in("", session.repository.root()));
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
