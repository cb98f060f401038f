#include "kernels/project/cmake.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "cache/serialize.hpp"
#include "exec/tool.hpp"
#include "gates/machine.hpp"
#include "kernels/project/build_folder.hpp"
#include "kernels/project/cmake_inputs.hpp"
#include "kernels/project/compile_commands.hpp"

namespace gatehouse::kernels {
namespace {

constexpr const char* cmake_variables[] = {"CC",
                                           "CXX",
                                           "CUDAHOSTCXX",
                                           "CUDAFLAGS",
                                           "CUDAARCHS",
                                           "CXXFLAGS",
                                           "CMAKE_PREFIX_PATH",
                                           "CMAKE_BUILD_TYPE",
                                           "CMAKE_TOOLCHAIN_FILE",
                                           "VIRTUAL_ENV",
                                           "CONDA_PREFIX",
                                           "TORCH_CUDA_ARCH_LIST"};

/// Never empty. `source` is the project's folder, from which CMake gives its paths.
std::vector<Finding> cmake_errors(std::string_view output, const std::string& source,
                                  const SourceTree& tree) {
  static const Pattern error(
      R"((?m)CMake Error(?: (?:at|in) (.+?)(?::(\d+))?(?: \(\w+\))?)?:(.*\n?(?:^(?:  .*)?\n)*))",
      Pattern::Encoding::bytes);
  constexpr size_t longest = 300;
  const Finding blank{.code = "kernels/cmake",
                      .message = "CMake failed",
                      .hint = "mend what CMake reports, or give `cmake` the `options` that it needs",
                      .path = tree.resolve(source + "/CMakeLists.txt")};
  std::vector<Finding> errors;
  for (const Views& found : error.all_groups(output)) {
    Finding& finding = errors.emplace_back(blank);
    const std::string words = join(split_words(found[2]), " ");
    finding.message = "CMake: " + words.substr(0, std::min(words.find(" Possible reasons"), longest));
    if (const std::string path = tree.resolve(concat(source, '/', found[0])); tree.find(path) != nullptr) {
      finding.path = path;
      finding.line = parse_number(found[1]).value_or(0);
    }
  }
  if (errors.empty()) {
    errors.emplace_back(blank).detail =
        trim(output.substr(output.size() - std::min(output.size(), 4 * longest)));
  }
  return errors;
}

Project failed_project(std::vector<Finding> errors) {
  for (Finding& error : errors) {
    error.code = "kernels/configure";
    error.blocks = true;
  }
  return {.units = {}, .faults = std::move(errors)};
}

std::string stored(const Project& project) {
  FieldWriter fields;
  fields.add(project.generated.size());
  for (const auto& [path, hash] : project.generated) {
    fields.add(path).add(hash);
  }
  fields.add(project.faults.size());
  for (const Finding& fault : project.faults) {
    fields.add(fault.code).add(fault.message).add(fault.hint).add(fault.path).add(fault.line);
  }
  for (const Unit& unit : project.units) {
    fields.add(unit.file).add(unit.target).add(unit.flags).add(join_names(unit.architectures));
    fields.add(unit.is_restricted ? 1U : 0U).add(unit.adapts_to_toolkit ? 1U : 0U);
  }
  return fields.text();
}

Project stored_project(std::string_view text) {
  FieldReader fields(text);
  Project project;
  for (size_t count = fields.number(); count > 0; --count) {
    const std::string path = fields.text();
    project.generated[path] = fields.text();
  }
  for (size_t count = fields.number(); count > 0; --count) {
    project.faults.push_back({fields.text(), fields.text(), fields.text(), fields.text(), fields.number()});
  }
  while (!fields.at_end()) {
    Unit& unit = project.units.emplace_back(Unit{fields.text(), fields.text(), fields.list()});
    unit.architectures = parse_architectures(shell_words(replace_all(fields.text(), ",", "")));
    unit.is_restricted = fields.number() == 1;
    unit.adapts_to_toolkit = fields.number() == 1;
  }
  return project;
}

}  // namespace

CmakeProject::CmakeProject(const Node& settings, const SourceTree& tree, Checkout& checkout)
    : settings_(settings),
      tree_(tree),
      checkout_(checkout),
      cache_(*checkout.session().context.cache),
      inputs_(cache_key("cmake")) {
  const Toolkit& toolkit = *checkout.session().toolkit;
  const auto cmake = Environment::for_tools().find_program("cmake");
  if (!cmake) {
    throw MissingPrerequisite("kernels/missing-tool", "cmake is not on PATH", install_hint("cmake"));
  }
  options_ = {"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CUDA_COMPILER=" + toolkit.nvcc().native()};
  // With no type, asserts would stay in the kernels whose registers are counted.
  if (env_value("CMAKE_BUILD_TYPE").empty()) {
    options_.emplace_back("-DCMAKE_BUILD_TYPE=Release");
  }
  // Many projects default to `native`, which needs a GPU.
  Strings numbers;
  for (const Architecture& architecture : parse_architectures(settings["arch"].texts())) {
    if (toolkit.supports(architecture)) {
      numbers.push_back(concat(architecture.number, architecture.suffix));
    }
  }
  if (!numbers.empty()) {
    options_.push_back("-DCMAKE_CUDA_ARCHITECTURES=" + join(numbers, ";"));
  }
  std::ranges::copy(settings["cmake"]["options"].words(), std::back_inserter(options_));

  inputs_.add(file_identity(*cmake)).add(toolkit.identity({})).add(join(options_, "\n"));
  inputs_.add(settings["cmake"].fingerprint()).add(settings["link"].fingerprint());
  inputs_.add(installed_packages(Environment::for_tools()).hex);
  for (const char* name : cmake_variables) {
    inputs_.add(env_value(name));
  }
  // A glob sees which sources there are, and a generator may read any file.
  const bool generates = !settings["cmake"]["generate"].children.empty();
  const Paths read = named_cmake_inputs(tree);
  for (const auto& [path, file] : tree.files()) {
    if (generates || read.contains(path)) {
      inputs_.add(path).add(file.oid.hex);
    } else if (is_code(path) || (file.mode == git::Mode::symlink && tree.has_folder(tree.resolve(path)))) {
      inputs_.add(path).add(tree.resolve(path));
    }
  }
}

Digest CmakeProject::key_with(const Strings& files_read) const {
  Hasher hasher = inputs_;
  for (const std::string& path : files_read) {
    const SourceTree::File* file = tree_.find(path);
    hasher.add(path).add(file != nullptr ? file->oid.hex : "");
  }
  return hasher.add("project").digest();
}

Project CmakeProject::find() {
  const bool may_reuse = checkout_.session().context.reuse_results;
  if (const auto read = may_reuse ? cache_.get(inputs_.digest()) : std::nullopt) {
    if (const auto text = cache_.get(key_with(FieldReader(*read).list()))) {
      return stored_project(*text);
    }
  }
  return configure();
}

void CmakeProject::materialise(const Project& project) {
  if (holds_generated(checkout_, project.generated)) {
    return;
  }
  if (const Project again = configure(); again.units.empty() && !again.faults.empty()) {
    throw Blocked(concat(again.faults.front().message, "; run this again with --no-cache to see why"));
  }
}

std::vector<Finding> CmakeProject::run_cmake(const Strings& arguments) {
  const Session& session = checkout_.session();
  const Environment& environment = checkout_.environment();
  std::string output;
  const ProcessGroup group(&*session.lock);
  const ProcessResult outcome =
      run_process({.arguments = arguments,
                   .environment = environment,
                   .folder = checkout_.folder(),
                   .group = &group,
                   .timeout = std::chrono::seconds(settings_["timeout"].integer()),
                   .on_output = [&](std::string_view text) {
                     output += text;
                     const std::string_view all = trim_end(output);
                     session.context.progress("kernels: configuring", all.substr(all.rfind('\n') + 1));
                   }});
  if (outcome.ok()) {
    return {};
  }
  const std::string text =
      outcome.timed_out ? "CMake Error: it timed out" : checkout_.portable(without_colours(output));
  return cmake_errors(text, settings_["cmake"]["source"].text, tree_);
}

void CmakeProject::put(const Project& project, Paths read) {
  for (const std::string& path : reported_cmake_inputs(checkout_.build_folder())) {
    read.insert(tree_.resolve(checkout_.portable(path)));
  }
  // CMake does not report what file(COPY) reads.
  for (const auto& [path, hash] : project.generated) {
    std::ranges::for_each(tree_.named(file_name_of(path)),
                          [&read](std::string_view twin) { read.emplace(twin); });
  }
  Strings tracked;
  std::ranges::copy_if(read, std::back_inserter(tracked),
                       [this](const auto& path) { return tree_.find(path) != nullptr; });
  cache_.put(inputs_.digest(), FieldWriter().add(tracked).text());
  cache_.put(key_with(tracked), stored(project));
}

Project CmakeProject::configure() {
  const fs::path build = checkout_.build_folder();
  empty_build_folder(checkout_);
  ask_for_cmake_inputs(build);
  Strings command{"cmake", "-S", checkout_.folder() / settings_["cmake"]["source"].text, "-B", build};
  std::ranges::copy(options_, std::back_inserter(command));
  const Environment& environment = checkout_.environment();
  if (!environment.find_program("make") && environment.find_program("ninja")) {
    command.insert(command.begin() + 1, "-GNinja");
  }
  std::vector<Finding> faults = run_cmake(command);
  const fs::path database = build / "compile_commands.json";
  // A library that is missing here stops only the linking, and CMake still says how to compile.
  if (!faults.empty() && !fs::exists(database)) {
    return failed_project(faults);
  }
  if (const Strings targets = settings_["cmake"]["generate"].texts(); !targets.empty()) {
    command = {"cmake", "--build", build, "--target"};
    std::ranges::copy(targets, std::back_inserter(command));
    if (const auto failures = run_cmake(command); !failures.empty()) {
      return failed_project(failures);
    }
  }

  Database found =
      fs::exists(database) ? read_database(database, {checkout_.folder(), build}, tree_) : Database{};
  Project project{.units = std::move(found.units),
                  .generated = record_generated(checkout_, tree_),
                  .faults = std::move(faults)};
  // What only the build would write cannot be compiled here, and what was downloaded is not this project's.
  std::erase_if(project.units, [&](const Unit& unit) {
    return is_in_folder(unit.file, concat(build_mark, "/_deps")) ||
           (tree_.find(tree_.resolve(unit.file)) == nullptr && !project.generated.contains(unit.file));
  });
  put(project, std::move(found.response_files));
  return project;
}

}  // namespace gatehouse::kernels
