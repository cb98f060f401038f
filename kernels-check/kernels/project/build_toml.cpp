#include "kernels/project/build_toml.hpp"

#include <toml++/toml.h>

#include "kernels/project/frameworks.hpp"

namespace gatehouse::kernels {
namespace {

/// What the builder compiles for when a kernel names no capabilities, over all the toolkits that it uses.
const Strings builder_architectures{"70", "72",  "75",  "80",  "86",  "87", "89",
                                    "90", "100", "101", "110", "120", "121"};

class Manifest {
 public:
  Manifest(std::string path, const SourceTree& tree, const Lazy<Frameworks>& frameworks, Project& project)
      : path_(std::move(path)),
        tree_(tree),
        paths_(tree_paths(tree, parent_of(path_))),
        frameworks_(frameworks),
        project_(project) {}

  void read(std::string_view text) {
    try {
      parsed_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      complain(error.source(), concat("this is not valid TOML: ", error.description()), "correct it");
      return;
    }
    const toml::table* kernels = root_["kernel"].as_table();
    if (kernels == nullptr) {
      return;
    }
    for (const char* framework : {"torch", "tvm-ffi"}) {
      show(root_[framework]["src"]);
    }
    for (const auto& [name, kernel] : *kernels) {
      show(View(kernel)["src"]);
    }
    for (const auto& [name, kernel] : *kernels) {
      const Strings backends{"cann", "cpu", "cuda", "metal", "neuron", "rocm", "tpu", "xpu"};
      const std::string backend = lower(View(kernel)["backend"].value_or(std::string("cuda")));
      if (backend == "cuda") {
        add_kernel(std::string(name.str()), View(kernel));
      } else if (!includes(backends, backend)) {
        complain(kernel.source(), concat("kernel ", name.str(), " has the unknown backend '", backend, "'"),
                 suggest(backend, backends));
      }
    }
  }

 private:
  using View = toml::node_view<const toml::node>;

  void complain(const toml::source_region& where, std::string message, std::string hint) {
    project_.faults.push_back({.code = "kernels/build-toml",
                               .message = std::move(message),
                               .hint = std::move(hint),
                               .path = path_,
                               .line = where.begin.line});
  }

  Strings texts(View list) {
    Strings items;
    const toml::array* array = list.as_array();
    if (array != nullptr && (array->empty() || array->is_homogeneous<std::string>())) {
      std::ranges::transform(*array, std::back_inserter(items),
                             [](const toml::node& item) { return item.value_or(std::string()); });
    } else if (list) {
      complain(list.node()->source(), "a list of strings is expected here", R"(write it as ["a", "b"])");
    }
    return items;
  }

  void show(View sources) {
    for (const std::string& source : texts(sources)) {
      visible_->insert(tree_.resolve(paths_.locate(source)));
    }
  }

  Unit common_part(const std::string& name, View kernel) {
    Unit unit{
        .file = path_, .target = concat(path_, ':', name), .adapts_to_toolkit = true, .visible = visible_};
    Strings arguments{"-DNDEBUG",
                      "-DUSE_CUDA=1",
                      "-DCUDA_KERNEL",
                      "-DTORCH_EXTENSION_NAME=_ops",
                      "--expt-relaxed-constexpr",
                      "--extended-lambda",
                      "-Icsrc"};
    for (const std::string& folder : texts(kernel["include"])) {
      arguments.insert(arguments.end(), {"-I", folder});
    }
    const Strings flags = texts(kernel["cuda-flags"]);
    const View abi = root_["torch"]["stable-abi"];
    std::ranges::copy(framework_flags(frameworks_, texts(kernel["depends"]),
                                      (abi.is_table() ? abi["cuda"] : abi).value_or(std::string()), flags),
                      std::back_inserter(arguments));
    std::ranges::copy(flags, std::back_inserter(arguments));
    add_arguments(unit, arguments, paths_);

    unit.architectures.clear();
    for (const std::string& capability : texts(kernel["cuda-capabilities"])) {
      if (const auto architecture = Architecture::parse(capability)) {
        add_missing(unit.architectures, {*architecture});
      } else {
        complain(kernel["cuda-capabilities"].node()->source(),
                 concat("'", capability, "' is no CUDA capability"), R"(write one such as "8.0" or "9.0a")");
      }
    }
    std::ranges::sort(unit.architectures);
    unit.is_restricted = !unit.architectures.empty();
    unit.architectures = unit.is_restricted ? unit.architectures : parse_architectures(builder_architectures);
    unit.least_toolkit =
        kernel["cuda-minver"].value_or(root_["general"]["cuda"]["minver"].value_or(std::string()));
    return unit;
  }

  void add_kernel(const std::string& name, View kernel) {
    Unit unit = common_part(name, kernel);
    for (const std::string& source : texts(kernel["src"])) {
      unit.file = paths_.locate(source);
      const std::string target = tree_.resolve(unit.file);
      if (tree_.find(target) == nullptr && !tree_.has_folder(target)) {
        const auto submodule = tree_.absent_submodule(target);
        complain(kernel["src"].node()->source(),
                 concat("kernel ", name, " lists ", source, ", which is not there"),
                 submodule ? "run `git submodule update --init --recursive`"
                           : "commit the file, or take it out of `src`");
        project_.faults.back().blocks = submodule.has_value();
      } else if (unit.file.ends_with(".cu")) {
        project_.units.push_back(unit);
      }
    }
  }

  std::string path_;
  const SourceTree& tree_;
  PathReader paths_;
  const Lazy<Frameworks>& frameworks_;
  Project& project_;
  toml::table parsed_;
  const toml::table& root_ = parsed_;
  std::shared_ptr<Paths> visible_ = std::make_shared<Paths>();
};

}  // namespace

Project read_build_tomls(const Globs& manifests, const SourceTree& tree, const Strings& links) {
  Strings paths;
  for (const auto& [path, file] : tree.files()) {
    if (path.ends_with(".toml") && manifests.matches(path) && tree.find(path) != nullptr) {
      paths.push_back(path);
    }
  }
  const Lazy<Frameworks> frameworks([&] { return find_frameworks(tree.root(), links); });
  const Strings texts = tree.read(paths);
  Project project;
  for (size_t i = 0; i < paths.size(); ++i) {
    Manifest(paths[i], tree, frameworks, project).read(texts[i]);
  }
  return project;
}

}  // namespace gatehouse::kernels
