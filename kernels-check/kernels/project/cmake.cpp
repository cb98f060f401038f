// Has CMake say how a commit's sources are compiled. The answer is cached by the files that CMake reads.

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "gates/machine.hpp"
#include "kernels/project/cmake_inputs.hpp"
#include "kernels/project/compile_commands.hpp"
#include "kernels/project/configuration.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view cmake_variables =
    "CC CXX CUDAHOSTCXX CUDAFLAGS CUDAARCHS CXXFLAGS CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE CMAKE_TOOLCHAIN_FILE "
    "VIRTUAL_ENV CONDA_PREFIX TORCH_CUDA_ARCH_LIST";

/// Never empty. The paths in `output` are relative to `source`, the folder of the project.
std::vector<Finding> cmake_errors(std::string_view output, const std::string& source,
                                  const SourceTree& tree) {
  static const BytePattern error(
      R"((?m)CMake Error(?: (?:at|in) (.+?)(?::(\d+))?(?: \(\w+\))?)?:(.*\n?(?:^(?:  .*)?\n)*))");
  constexpr size_t max_length = 300;
  const Finding general{.code = "kernels/cmake",
                        .message = "CMake failed",
                        .hint = "fix what CMake reports, or add the options that it needs to `cmake.options`",
                        .path = tree.resolve(source + "/CMakeLists.txt")};
  std::vector<Finding> errors;
  for (const Views& found : error.all_groups(output)) {
    Finding& finding = errors.emplace_back(general);
    const std::string words = join(split_words(found[2]), " ");
    finding.message = "CMake: " + words.substr(0, std::min(words.find(" Possible reasons"), max_length));
    if (const std::string path = tree.resolve_file(concat(source, '/', found[0])); !path.empty()) {
      finding.path = path;
      finding.line = parse_number(found[1]).value_or(0);
    }
  }
  if (errors.empty()) {
    errors.emplace_back(general).detail =
        trim(output.substr(output.size() - std::min(output.size(), 4 * max_length)));
  }
  return errors;
}

Project failed_project(std::vector<Finding> errors) {
  for (Finding& error : errors) {
    error.code = "kernels/configure";
    error.blocks = true;
  }
  return {.units = {}, .errors = std::move(errors), .error_scope = Project::ErrorScope::project};
}

Tool find_cmake(const Context& context) try {
  return Tool::require(context, {.name = "cmake"});
} catch (const MissingTool&) {
  throw MissingPrerequisite("kernels/missing-tool", "cmake is not on PATH", install_hint("cmake"));
}

class Cmake {
 public:
  explicit Cmake(ProjectRevision& revision) : revision_(revision) {}

  std::optional<Project> cached_project() const { return configuration_.cached_project(); }

  Project configure() {
    const fs::path build = checkout_.build_folder();
    empty_build_folder();
    configuration_.start();
    const auto has = [this](const char* program) {
      return Tool::find(context_, {.name = program, .environment = checkout_.environment()}).has_value();
    };
    std::vector<Finding> errors =
        run((!has("make") && has("ninja") ? Strings{"-GNinja"} : Strings{}) +
            Strings{"-S", checkout_.folder() / settings_.source, "-B", build} + options_);
    const fs::path commands = build / "compile_commands.json";
    // A missing library only prevents linking. CMake then fails, but still writes the compile commands.
    if (!errors.empty() && !fs::exists(commands)) {
      return failed_project(errors);
    }
    if (!settings_.generate.empty()) {
      if (auto failures = run(Strings{"--build", build, "--target"} + settings_.generate);
          !failures.empty()) {
        return failed_project(std::move(failures));
      }
    }
    Database database =
        fs::exists(commands) ? read_database(commands, {checkout_.folder(), build}, tree_) : Database{};
    Project project{.units = std::move(database.units), .errors = std::move(errors)};
    configuration_.finish(project);
    // Downloaded sources are not this project's.
    std::erase_if(project.units, [](const Unit& unit) {
      return is_in_folder(unit.file, concat(build_placeholder, "/_deps"));
    });
    configuration_.store(project, std::move(database.response_files));
    return project;
  }

 private:
  Strings choose_options() const {
    Strings options{"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                    "-DCMAKE_CUDA_COMPILER=" + toolkit_.nvcc().path().native()};
    // Without a build type, asserts would stay in the kernels whose registers are counted.
    if (env_value("CMAKE_BUILD_TYPE").empty()) {
      options.emplace_back("-DCMAKE_BUILD_TYPE=Release");
    }
    // Many projects default to `native`, which needs a GPU.
    Strings numbers;
    for (const Architecture& architecture : parse_architectures(revision_.settings().arch)) {
      if (toolkit_.supports(architecture)) {
        numbers.push_back(concat(architecture.number, architecture.suffix));
      }
    }
    if (!numbers.empty()) {
      options.push_back("-DCMAKE_CUDA_ARCHITECTURES=" + join(numbers, ";"));
    }
    if (named_.finds_torch && !revision_.python()->torch.empty()) {
      const Python& python = *revision_.python();
      options.push_back(concat("-DTorch_DIR=", python.torch, "/share/cmake/Torch"));
      for (const std::string_view name : {"Python", "Python3"}) {
        options.push_back(concat("-D", name, "_EXECUTABLE=", python.program->path().native()));
      }
    }
    return options + program_arguments(settings_.options);
  }

  /// Hashes the inputs that are known before CMake runs.
  Hasher hash_inputs() const {
    Hasher hasher =
        cache_key("cmake").add(cmake_.identity()).add(toolkit_.identity()).add(serialize(options_));
    hasher.add(settings_.fingerprint()).add(serialize(revision_.settings().link));
    hasher.add(installed_packages(Environment::for_tools()).hex);
    for (const std::string_view name : split_words(cmake_variables)) {
      hasher.add(env_value(std::string(name).c_str()));
    }
    // A script can find its input by a pattern, and the answer then depends on which files exist.
    for (const auto& [path, file] : tree_.files()) {
      if (named_.files.contains(path)) {
        hasher.add(path).add(file.oid.hex);
      } else if (named_.runs_scripts || !settings_.generate.empty()) {
        hasher.add(path);
      }
    }
    return hasher;
  }

  /// Returns the errors.
  std::vector<Finding> run(Strings arguments) {
    const auto show_last_line = [this](std::string_view output) {
      output = trim_end(output);
      context_.progress("kernels: configuring", output.substr(output.rfind('\n') + 1));
    };
    const ProcessResult result =
        checkout_.run(cmake_, {std::move(arguments), checkout_.environment()}, show_last_line);
    const std::string output =
        result.timed_out ? "CMake Error: it timed out" : checkout_.portable(result.out);
    return result.ok() ? std::vector<Finding>{} : cmake_errors(output, settings_.source, tree_);
  }

  /// CMake's own cache would keep the old value of an option whose default has changed. Only downloads stay.
  void empty_build_folder() {
    const fs::path downloads = checkout_.build_folder() / "_deps";
    for (const fs::path& entry : list_folder(checkout_.build_folder())) {
      if (entry != downloads || context_.starts_clean) {
        remove_tree(entry);
      }
    }
    // FetchContent never refreshes its copy of a tracked folder or archive.
    constexpr std::string_view suffix = "-subbuild";
    for (const std::string entry : list_folder(downloads)) {
      if (entry.ends_with(suffix) &&
          contains(read_file(entry + "/CMakeLists.txt").value_or(""), checkout_.folder().native())) {
        remove_tree(entry);
        remove_tree(entry.substr(0, entry.size() - suffix.size()) + "-src");
      }
    }
  }

  ProjectRevision& revision_;
  const Context& context_ = revision_.session().context;
  const KernelsSettings::Cmake& settings_ = *revision_.settings().cmake;
  const SourceTree& tree_ = revision_.tree();
  Checkout& checkout_ = revision_.checkout();
  const Toolkit& toolkit_ = *revision_.session().toolkit;
  Tool cmake_ = find_cmake(context_);
  CmakeInputs named_ = named_cmake_inputs(tree_);
  Strings options_ = choose_options();
  Configuration configuration_{revision_, hash_inputs()};
};

}  // namespace

Project read_cmake_project(ProjectRevision& revision, bool may_reuse) {
  Cmake cmake(revision);
  auto cached = may_reuse ? cmake.cached_project() : std::nullopt;
  return cached ? std::move(*cached) : cmake.configure();
}

}  // namespace gatehouse::kernels
