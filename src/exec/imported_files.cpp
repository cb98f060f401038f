#include "exec/imported_files.hpp"

#include "base/pattern.hpp"

namespace gatehouse {

ImportedFiles::ImportedFiles(const git::Repository& repository, const git::Tree& tree)
    : repository_(repository), tree_(tree) {
  for (const git::Entry& entry : tree.entries()) {
    std::string_view folder = folder_of(entry.path);
    if (entry.path.ends_with(".py") || entry.path.ends_with(".pyi") || !entry.is_file()) {
      module_folders_[stem_of(entry.path)].insert(folder);
    }
    // A folder counts as a module even if it has no Python file, such as that of a compiled extension.
    while (!folder.empty() && module_folders_[file_name_of(folder.substr(0, folder.size() - 1))]
                                  .insert(folder_above(folder))
                                  .second) {
      folder = folder_above(folder);
    }
  }
}

std::vector<WorkspaceFile> ImportedFiles::of(Imports kind, const WorkspaceFile& source) const {
  std::vector<WorkspaceFile> files = kind == Imports::python  ? python_modules(source)
                                     : kind == Imports::shell ? sourced_scripts(source)
                                                              : std::vector<WorkspaceFile>();
  std::erase_if(files, [&source](const WorkspaceFile& file) { return file.path == source.path; });
  return files;
}

std::vector<WorkspaceFile> ImportedFiles::python_modules(const WorkspaceFile& source) const {
  static const BytePattern statement(R"(\b(?:from|import)[ \t]+(\w[\w.]*(?:[ \t]*,[ \t]*[\w.]+)*))");
  std::set<std::string> paths;
  const auto add_if_tracked = [&](const std::string& path) {
    if (tree_.find(path) != nullptr) {
      paths.insert(path);
    }
  };
  for (std::string_view folder = folder_of(source.path);; folder = folder_above(folder)) {
    add_if_tracked(concat(folder, "__init__.py"));
    if (folder.empty()) {
      break;
    }
  }
  std::set<std::string_view> modules;
  for (const Views& names : statement.all_groups(source.content)) {
    std::ranges::transform(split(names.front(), ','), std::inserter(modules, modules.end()), trim);
  }
  for (const std::string_view module : modules) {
    const Views parts = split(module, '.');
    const auto folders = module_folders_.find(parts.front());
    if (folders == module_folders_.end()) {
      continue;
    }
    for (const std::string_view root : folders->second) {
      std::string path(root);
      for (const std::string_view part : parts) {
        path += part;
        add_if_tracked(path + ".py");
        add_if_tracked(path + ".pyi");
        const git::Entry* entry = tree_.find(path);
        if (!tree_.has(path) || (entry != nullptr && (entry->is_file() || path == source.path))) {
          break;
        }
        path += '/';
        paths.insert(tree_.find(path + "__init__.py") != nullptr ? path + "__init__.py" : path + ".keep");
      }
    }
  }
  return transformed<std::vector<WorkspaceFile>>(paths, [](const std::string& path) {
    return WorkspaceFile{path, ""};
  });
}

std::vector<WorkspaceFile> ImportedFiles::sourced_scripts(const WorkspaceFile& source) const {
  // The folder is often computed, so every tracked file of that name is taken.
  static const BytePattern statement(R"((?m)(?:\bsource=|(?:^|[\s;&|])(?:source|\.)[ \t]+)([^\n;&|#]+))");
  static const BytePattern name(R"([\w.+-]+)");
  std::map<std::string, WorkspaceFile> found;
  Strings unread{source.content};
  while (!unread.empty()) {
    std::set<std::string_view> names;
    for (const std::string& text : unread) {
      for (const Views& rest : statement.all_groups(text)) {
        std::ranges::copy(name.matches(rest.front()), std::inserter(names, names.end()));
      }
    }
    std::vector<git::FoundFile> scripts;
    for (const git::Entry& entry : tree_.entries()) {
      if (names.contains(file_name_of(entry.path)) && entry.is_file() && !found.contains(entry.path)) {
        scripts.push_back({entry});
      }
    }
    unread.clear();
    for (WorkspaceFile& script : load_files(repository_, scripts)) {
      unread.push_back(script.content);
      found.emplace(script.path, script);
    }
  }
  return transformed<std::vector<WorkspaceFile>>(found, [](const auto& one) { return one.second; });
}

}  // namespace gatehouse
