// Reads the CUDA kernels in the build.toml files of Hugging Face's kernel builder.

#include "base/glob.hpp"
#include "code/toml.hpp"
#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {
namespace {

/// What the builder compiles for when a kernel names no capabilities, over all the toolkits that it uses.
const Strings builder_architectures{"70", "72",  "75",  "80",  "86",  "87", "89",
                                    "90", "100", "101", "110", "120", "121"};

class BuildTomlReader {
 public:
  BuildTomlReader(std::string path, const SourceTree& tree, const Lazy<Python>& python, Project& project)
      : path_(std::move(path)), tree_(tree), python_(python), project_(project) {}

  void read(std::string_view text) {
    try {
      parsed_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      add_error(error.source(), concat("this is not valid TOML: ", error.description()),
                "correct the syntax");
      return;
    }
    const toml::table* kernels = root_["kernel"].as_table();
    if (kernels == nullptr) {
      return;
    }
    make_visible(root_["torch"]["src"]);
    make_visible(root_["tvm-ffi"]["src"]);
    for (const auto& [name, kernel] : *kernels) {
      make_visible(View(kernel)["src"]);
      const Strings backends{"cann", "cpu", "cuda", "metal", "neuron", "rocm", "tpu", "xpu"};
      const std::string backend = lower(View(kernel)["backend"].value_or(std::string("cuda")));
      if (backend == "cuda") {
        add_kernel(name.str(), View(kernel));
      } else if (!includes(backends, backend)) {
        add_error(kernel.source(), concat("kernel ", name.str(), " has the unknown backend '", backend, "'"),
                  suggest(backend, backends));
      }
    }
  }

 private:
  using View = toml::node_view<const toml::node>;

  void add_error(const toml::source_region& where, std::string message, std::string hint) {
    project_.errors.push_back(
        {"kernels/build-toml", std::move(message), std::move(hint), path_, where.begin.line});
  }

  Strings strings(View list) {
    Strings items;
    const toml::array* array = list.as_array();
    if (array != nullptr && (array->empty() || array->is_homogeneous<std::string>())) {
      std::ranges::transform(*array, std::back_inserter(items),
                             [](const toml::node& item) { return item.value_or(std::string()); });
    } else if (list) {
      add_error(list.node()->source(), "a list of strings is expected here", R"(write it as ["a", "b"])");
    }
    return items;
  }

  void make_visible(View sources) {
    for (const std::string& source : strings(sources)) {
      visible_files_->insert(tree_.resolve(paths_.locate(source)));
    }
  }

  /// The flags for the kernel's `depends`. A package that this machine lacks shows up as a missing header.
  Strings dependency_flags(View kernel) {
    const Strings depends = strings(kernel["depends"]);
    Strings flags;
    const auto search = [&flags](std::string_view package, const Views& folders) {
      for (const std::string_view folder : package.empty() ? Views{} : folders) {
        flags.insert(flags.end(), {"-isystem", concat(package, folder)});
      }
    };
    if (std::ranges::any_of(depends, [](const std::string& name) { return name.starts_with("cutlass"); })) {
      search(env_value("CUTLASS_SRC_DIR"), {"/include", "/tools/util/include"});
    }
    if (!includes(depends, "torch")) {
      return flags + python_->tvm_ffi_flags();
    }
    append(flags, python_->torch_flags() + Strings{"-DENABLE_FP8"});
    const View abi = root_["torch"]["stable-abi"];
    const std::string abi_version = (abi.is_table() ? abi["cuda"] : abi).value_or(std::string());
    if (const Views parts = split(abi_version, '.'); parts.size() >= 2) {
      const uint64_t major = parse_number(parts[0]).value_or(0);
      const uint64_t minor = parse_number(parts[1]).value_or(0);
      flags.push_back(concat("-DTORCH_TARGET_VERSION=", major << 56U | minor << 48U, "ULL"));
    }
    return flags + python_->standard_for(strings(kernel["cuda-flags"]));
  }

  Architectures capabilities(View list) {
    std::set<Architecture> found;
    for (const std::string& capability : strings(list)) {
      if (const auto architecture = Architecture::parse(capability)) {
        found.insert(*architecture);
      } else {
        add_error(list.node()->source(), concat("'", capability, "' is no CUDA capability"),
                  R"(use a compute capability such as "8.0" or "9.0a")");
      }
    }
    return {found.begin(), found.end()};
  }

  void add_kernel(std::string_view name, View kernel) {
    Unit unit{.file = path_, .target = concat(path_, ':', name), .adapts_to_toolkit = true};
    Strings arguments{"-DNDEBUG", "-DUSE_CUDA=1", "-DCUDA_KERNEL", "-DTORCH_EXTENSION_NAME=_ops"};
    arguments.insert(arguments.end(), {"--expt-relaxed-constexpr", "--extended-lambda", "-Icsrc"});
    for (const std::string& folder : strings(kernel["include"])) {
      arguments.insert(arguments.end(), {"-I", folder});
    }
    add_arguments(unit, arguments + dependency_flags(kernel) + strings(kernel["cuda-flags"]), paths_);
    const Architectures own = capabilities(kernel["cuda-capabilities"]);
    unit.is_restricted = !own.empty();
    unit.architectures = own.empty() ? parse_architectures(builder_architectures) : own;
    unit.minimum_toolkit =
        kernel["cuda-minver"].value_or(root_["general"]["cuda"]["minver"].value_or(std::string()));
    unit.visible_files = visible_files_;

    for (const std::string& source : strings(kernel["src"])) {
      unit.file = paths_.locate(source);
      if (const std::string target = tree_.resolve(unit.file);
          !tree_.has(target) && !tree_.has_folder(target)) {
        const bool is_in_submodule = !tree_.absent_submodule(target).empty();
        add_error(kernel["src"].node()->source(),
                  concat("kernel ", name, " lists ", source, ", which is not there"),
                  is_in_submodule ? "run `git submodule update --init --recursive`"
                                  : "commit the file, or remove it from `src`");
        project_.errors.back().blocks = is_in_submodule;
      } else if (unit.file.ends_with(".cu")) {
        project_.units.push_back(unit);
      }
    }
  }

  std::string path_;
  const SourceTree& tree_;
  const Lazy<Python>& python_;
  Project& project_;
  PathReader paths_ = paths_from(tree_, parent_of(path_));
  toml::table parsed_;
  const toml::table& root_ = parsed_;
  /// All kernels of the file share one set.
  std::shared_ptr<Paths> visible_files_ = std::make_shared<Paths>();
};

}  // namespace

Project read_build_tomls(const ProjectRevision& revision) {
  const SourceTree& tree = revision.tree();
  const Globs globs(revision.settings().build_toml);
  Strings paths;
  for (const auto& [path, file] : tree.files()) {
    if (path.ends_with(".toml") && globs.matches(path)) {
      paths.push_back(path);
    }
  }
  const Views texts = tree.read(paths);
  Project project{.units = {}, .error_scope = Project::ErrorScope::folder};
  for (size_t i = 0; i < paths.size(); ++i) {
    BuildTomlReader(paths[i], tree, revision.python(), project).read(texts[i]);
  }
  return project;
}

}  // namespace gatehouse::kernels
