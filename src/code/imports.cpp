#include "code/imports.hpp"

#include <utility>

namespace gatehouse::code {
namespace {

using ModuleStyle = Language::ModuleStyle;

/// "a.x" and "a.y" for "from a import x, y as z", and just "a" where there is no list of names.
Strings qualified_names(const Views& groups, ModuleStyle style) {
  const std::string_view module = groups.front();
  const char* separator = module.empty() || module.ends_with('.') ? ""
                          : style == ModuleStyle::rust            ? "::"
                                                                  : ".";
  Strings names;
  for (const std::string_view item : split(groups.size() > 1 ? groups[1] : "", ',')) {
    const Views words = runs_of(item, [](char c) { return is_identifier_byte(c) || c == '.' || c == ':'; });
    names.push_back(words.empty() ? std::string(module) : concat(module, separator, words.front()));
  }
  return names.empty() ? Strings{std::string(module)} : names;
}

/// Looks for files on behalf of one importing file.
struct FileSearch {
  const git::Tree& tree;
  const std::unordered_map<std::string_view, Views>& paths_by_file_name;
  const std::string& importer;
  const Strings& suffixes;

  /// The file whose path is `stem` followed by one of the suffixes.
  Views at(std::string_view stem) const {
    stem.remove_suffix(stem.ends_with('/') ? 1 : 0);
    for (const std::string& suffix : suffixes) {
      const bool is_root = (stem.empty() || stem == ".") && suffix.starts_with('/');
      if (const git::Entry* entry = tree.find(is_root ? suffix.substr(1) : concat(stem, suffix))) {
        return {entry->path};
      }
    }
    return {};
  }

  /// The same, starting from any folder that `is_root` accepts.
  Views below(
      std::string_view stem,
      const std::function<bool(std::string_view)>& is_root = [](auto) { return true; }) const {
    Views nearest;
    size_t best = 0;
    for (const std::string& suffix : suffixes) {
      const std::string tail = concat(stem, suffix);
      const auto candidates = paths_by_file_name.find(file_name_of(tail));
      for (size_t i = 0; candidates != paths_by_file_name.end() && i < candidates->second.size(); ++i) {
        const std::string_view path = candidates->second[i];
        const std::string_view root = path.substr(0, path.size() - tail.size());
        if (!path.ends_with(tail) || (!root.empty() && !root.ends_with('/')) || !is_root(root)) {
          continue;
        }
        if (const size_t shared = shared_folder_size(path, importer); shared >= best) {
          nearest.resize(shared > best ? 0 : nearest.size());
          nearest.push_back(path);
          best = shared;
        }
      }
    }
    return nearest;
  }

  Views path(std::string_view name) const {
    // A variable such as ${CMAKE_SOURCE_DIR} leaves a slash at the start.
    name.remove_prefix(name.starts_with('/') ? 1 : 0);
    Views found = at(path_beside(importer, name));
    if (found.empty() && name.ends_with(".js")) {
      // TypeScript imports the file that the compiler will write.
      found = at(path_beside(importer, name.substr(0, name.size() - 3)));
    }
    return !found.empty() || name.empty() || name.starts_with('.') ? found : below(name);
  }

  Views python_module(std::string_view name) const {
    const size_t dots = std::min(name.find_first_not_of('.'), name.size());
    const std::string stem = replace_all(name.substr(dots), ".", "/");
    if (dots > 0) {
      std::string_view folder = folder_of(importer);
      for (size_t level = 1; level < dots; ++level) {
        folder = folder_above(folder);
      }
      return at(concat(folder, stem));
    }
    // "import torch" means neither a subpackage torch/ nor a script torch.py in an unrelated folder.
    return below(stem, [&](std::string_view root) {
      return tree.find(concat(root, "__init__.py")) == nullptr &&
             (importer.starts_with(root) || contains(stem, "/") || tree.has(concat(root, stem)) ||
              includes(Views{"src/", "python/", "lib/"}, root));
    });
  }

  Views rust_module(std::string_view name) const {
    const bool is_index = is_one_of(file_name_of(importer), "mod.rs lib.rs main.rs");
    std::string module =
        is_index ? std::string(folder_of(importer)) : importer.substr(0, importer.rfind('.')) + '/';
    for (const std::string_view part : runs_of(name, [](char c) { return c != ':'; })) {
      if (part == "crate") {
        while (!module.empty() && !tree.has(module + "lib.rs") && !tree.has(module + "main.rs")) {
          module = std::string(folder_above(module));
        }
      } else if (part == "super") {
        module = std::string(folder_above(module));
      } else if (part != "self") {
        module += concat(part, '/');
      }
    }
    return at(module);
  }

  Views go_package(std::string_view name) const {
    Views files;
    // The import path starts with the name of the module, which is not a folder.
    for (size_t slash = 0; files.empty() && (slash = name.find('/')) != std::string_view::npos;) {
      name.remove_prefix(slash + 1);
      const std::string folder = concat(name, '/');
      for (auto entry = std::ranges::lower_bound(tree.entries(), folder, {}, &git::Entry::path);
           entry != tree.entries().end() && entry->path.starts_with(folder); ++entry) {
        if (folder_of(entry->path) == folder && entry->path.ends_with(".go") &&
            !entry->path.ends_with("_test.go")) {
          files.push_back(entry->path);
        }
      }
    }
    return files;
  }
};

}  // namespace

std::vector<Import> imports_in(std::string_view code, const Language& language) {
  std::vector<Import> imports;
  for (const auto& pattern : language.imports) {
    size_t line = 1;
    const char* counted_to = code.data();
    for (const Views& groups : pattern->get().all_groups(code)) {
      const char* start = std::max(groups.front().empty() ? groups.back().data() : groups.front().data(),
                                   counted_to, std::less<>());
      line += static_cast<size_t>(std::count(std::exchange(counted_to, start), start, '\n'));
      for (std::string& name : qualified_names(groups, language.module_style)) {
        imports.push_back({std::move(name), line, start != code.data() && start[-1] == '<'});
      }
    }
  }
  return imports;
}

Views defined_names(std::string_view code, const Language& language) {
  Views names;
  for (const Views& groups :
       language.definition ? language.definition->get().all_groups(code) : std::vector<Views>()) {
    std::ranges::remove_copy(groups, std::back_inserter(names), std::string_view());
  }
  return names;
}

ImportResolver::ImportResolver(const git::Tree& tree) : tree_(tree) {
  for (const git::Entry& entry : tree.entries()) {
    paths_by_file_name_[file_name_of(entry.path)].push_back(entry.path);
  }
}

ImportResolver::Target ImportResolver::resolve(const std::string& importer, std::string_view name,
                                               const Language& language) const {
  const FileSearch search{tree_, paths_by_file_name_, importer, language.import_suffixes};
  const ModuleStyle style = language.module_style;
  if (style == ModuleStyle::paths || style == ModuleStyle::go) {
    return {style == ModuleStyle::go ? search.go_package(name) : search.path(name)};
  }
  // The last parts of a name may be things that a file defines, so try ever shorter names.
  for (std::string_view module = name; !module.empty();) {
    Views found = style == ModuleStyle::python ? search.python_module(module)
                  : style == ModuleStyle::rust ? search.rust_module(module)
                                               : search.below(replace_all(module, ".", "/"));
    const size_t separator = module.find_last_of(".:");
    if (!found.empty() || separator == std::string_view::npos || module.ends_with('.')) {
      return {std::move(found), name.substr(module.size())};
    }
    const size_t end = module.find_last_not_of(".:", separator);
    module = module.substr(0, (end == std::string_view::npos ? separator : end) + 1);
  }
  return {};
}

}  // namespace gatehouse::code
