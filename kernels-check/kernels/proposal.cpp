#include "kernels/proposal.hpp"

#include "base/pattern.hpp"
#include "kernels/project/include_graph.hpp"
#include "kernels/project/project.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::kernels {
namespace {

constexpr const char* usual_architectures = "arch: [sm_80, sm_90]";

/// The files outside submodules that have this name and match `expression`, with the topmost first.
Strings files_with(const SourceTree& tree, std::string_view name, const std::string& expression) {
  Strings paths(tree.named(name).begin(), tree.named(name).end());
  std::erase_if(paths,
                [&tree](auto& path) { return !tree.has(path) || !tree.find(path)->submodule.empty(); });
  tree.read(paths);  // Loads them all with one git process.
  const BytePattern pattern(expression);
  std::erase_if(paths,
                [&](const std::string& path) { return !pattern.occurs_in(tree.read({path}).front()); });
  std::ranges::stable_sort(paths, {}, [](const std::string& path) { return std::ranges::count(path, '/'); });
  return paths;
}

/// The topmost CMake project above a file that turns CUDA on.
std::optional<std::string> cmake_source(const SourceTree& tree) {
  const Strings with_cuda =
      files_with(tree, "CMakeLists.txt", R"((?m)^[^#\n]*\b(?i:project|enable_language)\s*\([^)]*\bCUDA\b)");
  for (const std::string& project : files_with(tree, "CMakeLists.txt", R"((?i)\bproject\s*\()")) {
    if (!with_cuda.empty() && is_in_folder(with_cuda.front(), parent_of(project))) {
      return parent_of(project);
    }
  }
  return std::nullopt;
}

/// The folders that the #include lines need, for the lines that can mean only one file.
Strings include_folders(const SourceTree& tree) {
  const IncludeGraph graph(tree, cuda_sources({}, tree));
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
    }
  }
  return {folders.begin(), folders.end()};
}

/// The options that decide whether code compiles and how many registers it takes.
Strings flags_in_build_scripts(const SourceTree& tree) {
  const BytePattern option(
      R"((?m)^[^#\n]*?(--use_fast_math|--expt-relaxed-constexpr|--(?:expt-)?extended-lambda|-std=c\+\+(?:17|20))\b)");
  Strings flags;
  for (const std::string_view name : {"Makefile", "setup.py"}) {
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

struct Proposal {
  Strings lines{};
  Strings include{};
  Strings flags{};
};

Proposal propose(const git::Repository& repository, const git::Tree& top) {
  if (!has_cuda_source(top)) {
    return {};
  }
  const SourceTree tree(repository, top);
  if (!files_with(tree, "build.toml", R"((?s)\[kernel\..*\.cu["'])").empty()) {
    return {
        Strings{"build-toml: [build.toml]", "push-arch: [sm_90]  # kernels-check builds every capability"}};
  }
  if (const auto source = cmake_source(tree)) {
    const bool has_list =
        !files_with(tree, "CMakeLists.txt", R"((?m)^[^#\n]*CUDA_ARCHITECTURES\s+"?\d)").empty();
    return {Strings{"cmake: " + yaml_text(*source),
                    has_list ? "push-arch: [sm_90]  # kernels-check builds the project's whole list"
                             : usual_architectures}};
  }
  for (const std::string path : {"compile_commands.json", "build/compile_commands.json"}) {
    if (contains(read_file(repository.root() / path).value_or(""), "nvcc")) {
      return {Strings{"compile-commands: " + path}};
    }
  }
  return {Strings{"paths: ['*.cu']", usual_architectures}, include_folders(tree),
          flags_in_build_scripts(tree)};
}

}  // namespace

bool has_cuda_source(const git::Tree& tree) {
  return std::ranges::any_of(tree.entries(), [](auto& entry) { return entry.path.ends_with(".cu"); });
}

Strings propose_settings(const git::Repository& repository, const git::Tree& tree, const git::Oids& bases) {
  Proposal proposal = propose(repository, tree);
  for (const git::Oid& base : bases) {
    add_missing(proposal.include, propose(repository, git::Tree(repository, base)).include);
  }
  for (const auto& [key, items] : {std::pair("include: ", proposal.include), {"flags: ", proposal.flags}}) {
    if (!items.empty()) {
      proposal.lines.push_back(key + yaml_list(items));
    }
  }
  return proposal.lines;
}

}  // namespace gatehouse::kernels
