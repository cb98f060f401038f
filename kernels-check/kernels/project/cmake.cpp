// Has CMake say how a commit's sources are compiled. The answer is cached by the files that CMake reads.

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "gates/machine.hpp"
#include "git/index.hpp"
#include "kernels/project/cmake_inputs.hpp"
#include "kernels/project/compile_commands.hpp"
#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view cmake_variables =
    "CC CXX CUDAHOSTCXX CUDAFLAGS CUDAARCHS CXXFLAGS CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE CMAKE_TOOLCHAIN_FILE "
    "VIRTUAL_ENV CONDA_PREFIX TORCH_CUDA_ARCH_LIST";

/// Lists the generated files. A header that another commit left behind could shadow the right one.
constexpr std::string_view stamp_name = "gatehouse-stamp";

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

/// The same in every checkout. Empty if there is no such file.
std::string hash_generated(Checkout& checkout, const std::string& path) {
  const auto text = read_file(checkout.folder() / checkout.expand(path));
  return text ? Hasher()
                    .add(replace_all(checkout.portable(*text), checkout.folder().native(), ""))
                    .digest()
                    .hex
              : "";
}

Tool find_cmake(const Context& context) try {
  return Tool::require(context, {.name = "cmake"});
} catch (const MissingTool&) {
  throw MissingPrerequisite("kernels/missing-tool", "cmake is not on PATH", install_hint("cmake"));
}

class Cmake {
 public:
  explicit Cmake(ProjectRevision& revision) : revision_(revision) {}

  std::optional<Project> cached_project() const {
    const auto files_read = context_.results().get<Strings>(inputs_.digest());
    return files_read ? context_.results().get<Project>(project_key(*files_read)) : std::nullopt;
  }

  Project configure() {
    const fs::path build = checkout_.build_folder();
    empty_build_folder();
    request_cmake_inputs(build);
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
    Project project{std::move(database.units), find_generated(), std::move(errors)};
    write_file(build / stamp_name, serialize(project.generated));
    // Downloaded sources are not this project's, and those that only the build would write do not exist.
    std::erase_if(project.units, [&](const Unit& unit) {
      return is_in_folder(unit.file, concat(build_placeholder, "/_deps")) ||
             (tree_.resolve_file(unit.file).empty() && !project.generated.contains(unit.file));
    });
    store(project, std::move(database.response_files));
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
    // A generator may read any file, and a glob depends on which sources exist.
    const Paths read = named_cmake_inputs(tree_);
    for (const auto& [path, file] : tree_.files()) {
      if (!settings_.generate.empty() || read.contains(path)) {
        hasher.add(path).add(file.oid.hex);
      } else if (is_code(path) ||
                 (file.mode == git::Mode::symlink && tree_.has_folder(tree_.resolve(path)))) {
        hasher.add(path).add(tree_.resolve(path));
      }
    }
    return hasher;
  }

  Digest project_key(const Strings& files_read) const {
    Hasher hasher = inputs_;
    for (const std::string& path : files_read) {
      hasher.add(path).add(tree_.has(path) ? tree_.find(path)->oid.hex : "");
    }
    return hasher.add("project").digest();
  }

  void store(const Project& project, Paths read) {
    for (const std::string& path : reported_cmake_inputs(checkout_.build_folder())) {
      read.insert(tree_.resolve(checkout_.portable(path)));
    }
    // CMake does not report what file(COPY) reads, so any file with the name of a generated one counts.
    for (const auto& [path, hash] : project.generated) {
      std::ranges::for_each(tree_.named(file_name_of(path)),
                            [&read](auto original) { read.emplace(original); });
    }
    std::erase_if(read, [this](const std::string& path) { return !tree_.has(path); });
    const Strings tracked(read.begin(), read.end());
    context_.results().put(inputs_.digest(), tracked);
    context_.results().put(project_key(tracked), project);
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

  /// The sources and headers that configuring has written, including tracked ones that it has rewritten.
  std::map<std::string, std::string> find_generated() {
    Strings paths = git::edited_paths(git::Repository::open(checkout_.folder()).value(), git::Since::index);
    for (const fs::path& folder : {checkout_.build_folder(), checkout_.folder()}) {
      for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        const std::string path = checkout_.portable(entry->path().native());
        if (file_name_of(path) == ".git" || (entry.depth() == 0 && file_name_of(path) == "CMakeFiles")) {
          entry.disable_recursion_pending();
        } else if (!entry->is_symlink() && entry->is_regular_file() && !tree_.has(path)) {
          paths.push_back(path);
        }
      }
    }
    std::map<std::string, std::string> hashes;
    for (const std::string& path : paths) {
      if (is_code(path)) {
        hashes[path] = hash_generated(checkout_, path);
      }
    }
    return hashes;
  }

  ProjectRevision& revision_;
  const Context& context_ = revision_.session().context;
  const KernelsSettings::Cmake& settings_ = *revision_.settings().cmake;
  const SourceTree& tree_ = revision_.tree();
  Checkout& checkout_ = revision_.checkout();
  const Toolkit& toolkit_ = *revision_.session().toolkit;
  Tool cmake_ = find_cmake(context_);
  Strings options_ = choose_options();
  Hasher inputs_ = hash_inputs();
};

}  // namespace

Project read_cmake_project(ProjectRevision& revision) {
  Cmake cmake(revision);
  auto cached = cmake.cached_project();
  return cached ? std::move(*cached) : cmake.configure();
}

void restore_generated_files(ProjectRevision& revision) {
  Checkout& checkout = revision.checkout();
  const auto& generated = revision.project().generated;
  const auto is_intact = [&checkout](auto& file) {
    return hash_generated(checkout, file.first) == file.second;
  };
  if (read_file(checkout.build_folder() / stamp_name) == serialize(generated) &&
      std::ranges::all_of(generated, is_intact)) {
    return;
  }
  if (const Project again = Cmake(revision).configure(); again.units.empty() && !again.errors.empty()) {
    throw Blocked(concat(again.errors.front().message, "; run this again with --no-cache to see why"));
  }
}

}  // namespace gatehouse::kernels
