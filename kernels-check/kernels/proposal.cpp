#include "kernels/proposal.hpp"

#include "base/pattern.hpp"
#include "kernels/project/include_graph.hpp"
#include "kernels/project/jit.hpp"
#include "kernels/project/project.hpp"
#include "kernels/triton/side.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::kernels {
namespace {

constexpr const char* usual_architectures = "arch: [sm_80, sm_90]";

/// The files outside submodules whose path ends in `suffix` and that match `expression`, with the topmost
/// first.
Strings files_with(const SourceTree& tree, std::string_view suffix, const std::string& expression) {
  Strings paths;
  for (const auto& [path, file] : tree.files()) {
    if (concat('/', path).ends_with(suffix) && file.submodule.empty() && tree.has(path)) {
      paths.push_back(path);
    }
  }
  tree.read(paths);  // Loads them all with one git process.
  const BytePattern pattern(expression);
  std::erase_if(paths,
                [&](const std::string& path) { return !pattern.occurs_in(tree.read({path}).front()); });
  std::ranges::stable_sort(paths, {}, [](const std::string& path) { return std::ranges::count(path, '/'); });
  return paths;
}

/// The groups of every match in those files.
std::vector<Views> matches_in(const SourceTree& tree, const Strings& paths, const std::string& expression) {
  const BytePattern pattern(expression);
  std::vector<Views> matches;
  std::ranges::for_each(tree.read(paths),
                        [&](std::string_view text) { append(matches, pattern.all_groups(text)); });
  return matches;
}

/// The topmost CMake project above a file that turns CUDA on.
std::optional<std::string> cmake_source(const SourceTree& tree) {
  const Strings with_cuda =
      files_with(tree, "/CMakeLists.txt", R"((?m)^[^#\n]*\b(?i:project|enable_language)\s*\([^)]*\bCUDA\b)");
  for (const std::string& project : files_with(tree, "/CMakeLists.txt", R"((?i)\bproject\s*\()")) {
    if (!with_cuda.empty() && is_in_folder(with_cuda.front(), parent_of(project))) {
      return parent_of(project);
    }
  }
  return std::nullopt;
}

/// The options that switch CUDA on, where it is off by default.
Strings cmake_options(const SourceTree& tree, const Strings& files) {
  const Pattern is_switch(
      R"((?i)^(?:[a-z0-9]+_){0,2}(?:(?:use|with|enable|build)_)?(?:cuda|gpu)(?:_(?:enabled?|support|backend))?$)");
  const Pattern is_opposite(
      R"((?i)(?:^|_)(?:no|disable|without|skip|force|static|test|clang|hip|debug|multi|profile)s?_)");
  Views switches;
  for (const Views& found :
       matches_in(tree, files, R"((?im)^\s*option\s*\(\s*(\w+)\s+"[^"]*"\s*(?:OFF|FALSE|0)?\s*\))")) {
    if (is_switch.occurs_in(found[0]) && !is_opposite.occurs_in(found[0])) {
      switches.push_back(found[0]);
    }
  }
  if (!switches.empty()) {
    const auto rank = [](std::string_view name) {
      return std::pair(!contains(lower(name), "cuda"), name.size());
    };
    return {concat("-D", std::ranges::min(switches, {}, rank), "=ON")};
  }
  for (const Views& found : matches_in(tree, files, R"re((\w+)\}?"?\s+STREQUAL\s+"((?i:cuda))")re")) {
    if (!matches_in(tree, files, concat(R"((?i:set)\s*\(\s*()", found[0], R"()\s+\S+\s+CACHE\b)")).empty()) {
      return {concat("-D", found[0], '=', found[1])};
    }
  }
  return {};
}

/// The targets that write a header when the project is built.
Strings cmake_generators(const SourceTree& tree, const Strings& files) {
  const BytePattern header(R"(\b(?:BYPRODUCTS|DEPENDS)\s[^)]*\.(?:h|hpp|cuh)\b)");
  Strings targets;
  for (const Views& found : matches_in(tree, files, R"((?im)^add_custom_target\s*\(\s*([\w.-]+)\s([^)]*))")) {
    if (header.occurs_in(found[1]) && !Pattern("(?i)format|lint|tidy|doc").occurs_in(found[0])) {
      targets.emplace_back(found[0]);
    }
  }
  for (const Views& found :
       matches_in(tree, files, R"((?m)^rapids_cmake_write_git_revision_file\s*\(\s*(\w+))")) {
    targets.push_back(concat(found[0], "_compute_git_info"));
  }
  return targets;
}

Strings propose_cmake(const SourceTree& tree, const std::string& source) {
  auto files = files_with(tree, "/CMakeLists.txt", "") + files_with(tree, ".cmake", "");
  std::erase_if(files, [&source](const std::string& path) { return !is_in_folder(path, source); });
  Strings keys;
  for (const auto& [key, items] :
       {std::pair("options: ", cmake_options(tree, files)), {"generate: ", cmake_generators(tree, files)}}) {
    if (!items.empty()) {
      keys.push_back(key + yaml_list(items));
    }
  }
  // `native` would need a GPU.
  const bool has_list = !matches_in(tree, files, R"((?m)^[^#\n]*(CUDA_ARCHITECTURES)\s+"?\d)").empty() &&
                        matches_in(tree, files, R"((?m)^[^#\n]*(CUDA_ARCHITECTURES)\s+"?native)").empty();
  return {
      keys.empty() ? "cmake: " + yaml_text(source)
                   : concat("cmake: {source: ", yaml_text(source), ", ", join(keys, ", "), '}'),
      has_list ? "push-arch: [sm_90]  # kernels-check builds the project's whole list" : usual_architectures};
}

/// `scripts` are setup.py files.
Strings propose_setup_py(const SourceTree& tree, const Strings& scripts) {
  // Some projects build their extension only if a variable asks for it.
  Strings variables;
  for (
      const Views& found : matches_in(
          tree, scripts,
          R"re((?:getenv|environ\.get)\(\s*["'](\w*CUDA\w*)["'][^)]*\)\s*==\s*["'](1|(?i:true|on|yes))["'])re")) {
    if (!Pattern("SKIP|NO_|DISABLE|WITHOUT|DEBUG|^FORCE_CUDA$").occurs_in(found[0])) {
      add_missing(variables, {concat(found[0], ": '", found[1], "'")});
    }
  }
  const std::string folders = scripts.size() == 1 ? yaml_text(parent_of(scripts.front()))
                                                  : yaml_list(transformed<Strings>(scripts, parent_of));
  return {variables.empty() ? "setup-py: " + folders
                            : concat("setup-py: {source: ", folders, ", env: {", join(variables, ", "), "}}"),
          usual_architectures};
}

/// The folders that the #include lines need, for the lines that can mean only one file.
Strings include_folders(const SourceTree& tree) {
  std::vector<Unit> roots = cuda_sources({}, tree);
  for (const std::string& header : files_with(tree, ".cuh", "")) {
    roots.push_back({.file = header});
  }
  const IncludeGraph graph(tree, roots);
  Paths folders;
  for (const auto& [path, lines] : graph.lines()) {
    for (const IncludeGraph::Line& line : tree.find(path)->submodule.empty() ? lines : decltype(lines){}) {
      const Strings providers = tree.folders_providing(line.header);
      const bool is_beside = !tree.resolve_file(concat(parent_of(path), '/', line.header)).empty();
      // A repository's own <unistd.h> is meant for another operating system.
      const bool is_system_header = fs::exists("/usr/include" / fs::path(line.header));
      if (line.kind != IncludeGraph::Line::Kind::mention && providers.size() == 1 && !is_beside &&
          !is_system_header && is_code(line.header)) {
        folders.insert(providers.front());
      }
      // A submodule that is not checked out most likely has the library of its name.
      for (const std::string& submodule : providers.empty() ? tree.absent_submodules() : Strings{}) {
        if (line.header.starts_with(concat(file_name_of(submodule), '/'))) {
          folders.insert(submodule + "/include");
        }
      }
    }
  }
  // The three parts of a bundled CCCL must be of one version, and replace those of the toolkit.
  for (const auto& [path, file] : tree.files()) {
    const std::string submodule =
        file.mode == git::Mode::submodule ? path + '/' : std::string(file.submodule);
    if (submodule.ends_with("/cccl/")) {
      folders.insert({submodule + "cub", submodule + "libcudacxx/include", submodule + "thrust"});
    }
  }
  return {folders.begin(), folders.end()};
}

/// The options that decide whether code compiles and how many registers it takes.
Strings flags_in_build_scripts(const SourceTree& tree) {
  const BytePattern option(
      R"((?m)^[^#\n]*?(--use_fast_math|--expt-relaxed-constexpr|--(?:expt-)?extended-lambda|-std=c\+\+(?:17|20))\b)");
  Strings flags;
  for (const std::string_view name : {"/Makefile", "/setup.py"}) {
    for (const std::string_view script : tree.read(files_with(tree, name, "(?i)nvcc"))) {
      std::string text(script);
      while (const auto found = option.find(text)) {
        const std::string flag(*found);
        const bool has_standard =
            std::ranges::any_of(flags, [](const auto& one) { return one.starts_with("-std"); });
        add_missing(flags, has_standard && flag.starts_with("-std") ? Strings{} : Strings{flag});
        text = replace_all(text, flag, "");
      }
    }
  }
  return flags;
}

/// The flags that the project's own build function gives every extension, whatever the conditions.
Strings common_jit_flags(const SourceTree& tree) {
  const std::string list = R"((?m)^    (?:cuda_cflags|nvcc_flags) \+?= (\[[^\]]*\]))";
  const auto scripts =
      filtered<Strings>(files_with(tree, ".py", R"(\bextra_cuda_cflags:)"),
                        [&tree](auto& path) { return !contains(tree.read({path}).front(), ".cu\""); });
  Strings flags;
  for (const Views& found : matches_in(tree, scripts, list)) {
    append(flags, literal_flags(found[0]));
  }
  return flags;
}

/// The sources that include a header which is not tracked, and which Python code names.
Strings sources_with_generated_header(const SourceTree& tree) {
  Paths generated;
  for (const Views& found :
       matches_in(tree, files_with(tree, ".py", R"(\.cu["'])"), R"(["'/]([\w.-]+\.(?:inc|h|hpp|cuh))["'])")) {
    if (tree.named(found[0]).empty()) {
      generated.emplace(found[0]);
    }
  }
  const std::vector<Unit> sources = cuda_sources({}, tree);
  const IncludeGraph graph(tree, sources);
  Strings paths;
  for (const Unit* unit : graph.units_reaching(
           sources, [&](auto& path) { return generated.contains(std::string(file_name_of(path))); })) {
    paths.push_back('/' + unit->file);
  }
  std::ranges::sort(paths);
  return paths;
}

/// A glob for the scripts of each folder that has several.
Strings globs_for(const Strings& scripts) {
  Strings globs;
  for (const std::string& script : scripts) {
    const auto neighbours = std::ranges::count(scripts, parent_of(script), parent_of);
    add_missing(globs, {neighbours > 1 ? concat('/', folder_of(script), "*.py") : '/' + script});
  }
  return globs;
}

struct Draft {
  Strings lines{};
  Strings include{};
  Strings flags{};
  Strings exclude{};
};

Draft propose(const git::Repository& repository, const git::Tree& top) {
  if (!has_cuda_source(top)) {
    return {};
  }
  const SourceTree tree(repository, top);
  if (!files_with(tree, "/build.toml", R"((?s)\[kernel\..*\.cu["'])").empty()) {
    return {
        Strings{"build-toml: [build.toml]", "push-arch: [sm_90]  # kernels-check builds every capability"}};
  }
  Strings setups = files_with(tree, "/setup.py", R"(\bCUDAExtension\b)");
  Strings loaders = files_with(
      tree, ".py", R"((?s)\.cu["'].*\bextra_cuda_cflags\b|(?:extra_cuda_cflags|cpp_extension).*\.cu["'])");
  const Pattern is_foreign(
      R"((?i)(?:^|/)(?:(?:tests?|third[_-]?party|3rd[_-]?party|vendor|externals?)/|test_))");
  for (Strings* scripts : {&setups, &loaders}) {
    std::erase_if(*scripts, [&is_foreign](const std::string& path) { return is_foreign.occurs_in(path); });
  }
  const auto source = cmake_source(tree);
  // An example further down does not decide how the project is built.
  const auto depth = [](std::string_view path) { return std::ranges::count(path, '/'); };
  if (!setups.empty() &&
      (!source || depth(setups.front()) <= depth(tree.resolve(*source + "/CMakeLists.txt"))) &&
      (depth(setups.front()) == 0 || loaders.size() <= 2 * setups.size())) {
    return {propose_setup_py(tree, setups)};
  }
  if (source && (*source == "." || loaders.empty())) {
    return {propose_cmake(tree, *source)};
  }
  if (!loaders.empty()) {
    return {Strings{"jit: " + yaml_list(globs_for(loaders)), usual_architectures}, include_folders(tree),
            common_jit_flags(tree), sources_with_generated_header(tree)};
  }
  for (const std::string path : {"compile_commands.json", "build/compile_commands.json"}) {
    if (contains(read_file(repository.root() / path).value_or(""), "nvcc")) {
      return {Strings{"compile-commands: " + path}};
    }
  }
  return {Strings{"paths: ['*.cu']", usual_architectures}, include_folders(tree),
          flags_in_build_scripts(tree)};
}

void add_python_kernels(const SourceTree& tree, Proposal& proposal) {
  const triton::Side side(tree, {}, tree);
  for (const std::string& path : triton::files_with_gpu_functions(side, {})) {
    for (const triton::GpuFunction& function : side.functions_in(path)) {
      proposal.python_files[std::string(function.language)].insert(path);
    }
  }
  if (!proposal.python_files.empty()) {
    append(proposal.lines, proposal.has_cuda ? Strings{} : Strings{usual_architectures});
    proposal.lines.push_back(concat("triton: {launches: ", triton::launch_file({}), '}'));
  }
}

}  // namespace

bool has_cuda_source(const git::Tree& tree) {
  return std::ranges::any_of(tree.entries(), [](auto& entry) {
    return entry.path.ends_with(".cu") || entry.path.ends_with(".cuh");
  });
}

Proposal propose_settings(const git::Repository& repository, const git::Tree& tree, const git::Oids& bases) {
  Draft proposal = propose(repository, tree);
  for (const git::Oid& base : bases) {
    add_missing(proposal.include, propose(repository, git::Tree(repository, base)).include);
  }
  for (const auto& [key, items] : {std::pair("include: ", proposal.include), {"flags: ", proposal.flags}}) {
    if (!items.empty()) {
      proposal.lines.push_back(key + yaml_list(items));
    }
  }
  Proposal result{proposal.lines, proposal.exclude, !proposal.lines.empty()};
  add_python_kernels(SourceTree(repository, tree), result);
  return result;
}

}  // namespace gatehouse::kernels
