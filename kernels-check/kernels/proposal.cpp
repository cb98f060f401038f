#include "kernels/proposal.hpp"

#include "base/pattern.hpp"
#include "kernels/project/include_graph.hpp"
#include "kernels/project/project.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view usual_architectures = "arch: [sm_80, sm_90]";

/// The repository's own files with this name whose text has `wanted`, the topmost first.
Strings files_with(const SourceTree& tree, std::string_view name, const std::string& wanted) {
  Strings paths;
  for (const std::string_view path : tree.named(name)) {
    if (const auto* file = tree.find(std::string(path)); file != nullptr && file->store == 0) {
      paths.emplace_back(path);
    }
  }
  std::ranges::stable_sort(paths, {}, [](const std::string& path) { return std::ranges::count(path, '/'); });
  const Pattern pattern(wanted, Pattern::Encoding::bytes);
  const Strings texts = tree.read(paths);
  Strings found;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (pattern.occurs_in(texts[i])) {
      found.push_back(paths[i]);
    }
  }
  return found;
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

/// The folders that the sources' #include lines need, where only one file can be meant.
Strings include_folders(const SourceTree& tree, const std::vector<Unit>& sources) {
  const IncludeGraph graph(tree, sources);
  Paths folders;
  for (const auto& [path, lines] : graph.lines()) {
    for (const IncludeGraph::Line& line : tree.find(path)->store == 0 ? lines : decltype(lines){}) {
      Strings holders;
      for (const std::string_view file : tree.named(file_name_of(line.header))) {
        if (file == line.header || file.ends_with('/' + line.header)) {
          holders.push_back(tree.resolve(file.substr(0, file.size() - line.header.size())));
        }
      }
      const bool is_beside = tree.find(tree.resolve(concat(parent_of(path), '/', line.header))) != nullptr;
      // A repository's stand-in for <unistd.h> is meant for another system.
      const bool is_systems = fs::exists("/usr/include" / fs::path(line.header));
      if (line.kind != IncludeGraph::Line::Kind::mention && holders.size() == 1 && !is_beside &&
          !is_systems && is_code(line.header)) {
        folders.insert(holders.front());
      }
    }
  }
  return {folders.begin(), folders.end()};
}

/// The options that decide whether code compiles and how many registers it takes.
Strings flags_in_build_scripts(const SourceTree& tree) {
  const Pattern option(
      R"((?m)^[^#\n]*?(--use_fast_math|--expt-relaxed-constexpr|--(?:expt-)?extended-lambda|-std=c\+\+(?:17|20))\b)",
      Pattern::Encoding::bytes);
  Strings flags;
  for (const std::string_view name : {"Makefile", "setup.py"}) {
    for (std::string text : tree.read(files_with(tree, name, "(?i)nvcc"))) {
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

}  // namespace

bool has_cuda_source(const git::Tree& tree) {
  return std::ranges::any_of(tree.entries(),
                             [](const git::Entry& entry) { return entry.path.ends_with(".cu"); });
}

Strings propose_settings(const git::Repository& repository, const git::Tree& top) {
  if (!has_cuda_source(top)) {
    return {};
  }
  const SourceTree tree(repository, top);
  if (!files_with(tree, "build.toml", R"((?s)\[kernel\..*\.cu["'])").empty()) {
    return {"build-toml: [build.toml]", "push-arch: [sm_90]  # kernels-check builds every capability"};
  }
  if (const auto source = cmake_source(tree)) {
    const bool has_list =
        !files_with(tree, "CMakeLists.txt", R"((?m)^[^#\n]*CUDA_ARCHITECTURES\s+"?\d)").empty();
    return {"cmake: " + yaml_text(*source),
            has_list ? "push-arch: [sm_90]  # kernels-check builds the project's whole list"
                     : std::string(usual_architectures)};
  }
  for (const std::string path : {"compile_commands.json", "build/compile_commands.json"}) {
    if (contains(read_file(repository.root() / path).value_or(""), "nvcc")) {
      return {"compile-commands: " + path};
    }
  }
  Strings lines{"paths: ['*.cu']", std::string(usual_architectures)};
  for (const auto& [key, items] : {std::pair("include: ", include_folders(tree, cuda_sources({}, tree))),
                                   {"flags: ", flags_in_build_scripts(tree)}}) {
    if (!items.empty()) {
      lines.push_back(key + yaml_list(items));
    }
  }
  return lines;
}

}  // namespace gatehouse::kernels
