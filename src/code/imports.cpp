#include "code/imports.hpp"

#include <utility>

namespace gatehouse::code {
namespace {

/// "a.x" and "a.y" for "from a import x, y as z", and "a" alone where there is no list.
Strings full_names(const Views& groups, std::string_view style) {
  const std::string_view module = groups.front();
  const std::string_view joint = module.empty() || module.ends_with('.') ? "" : style == "rust" ? "::" : ".";
  Strings names;
  for (const std::string_view item : split(groups.size() > 1 ? groups[1] : "", ',')) {
    const Views words = runs_of(item, [](char c) { return is_identifier_byte(c) || c == '.' || c == ':'; });
    names.push_back(words.empty() ? std::string(module) : concat(module, joint, words.front()));
  }
  return names.empty() ? Strings{std::string(module)} : names;
}

}  // namespace

Views defined_names(std::string_view code, const Language& language) {
  Views names;
  if (language.definition) {
    for (const Views& groups : language.definition->get().all_groups(code)) {
      std::ranges::copy_if(groups, std::back_inserter(names),
                           [](std::string_view name) { return !name.empty(); });
    }
  }
  return names;
}

Imports::Imports(const git::Tree& tree) : tree_(tree) {
  for (const git::Entry& entry : tree.entries()) {
    by_file_name_[file_name_of(entry.path)].push_back(entry.path);
  }
}

std::vector<Import> imports_in(std::string_view code, const Language& language) {
  code = without_bom(code);
  std::vector<Import> imports;
  for (const auto& pattern : language.imports) {
    size_t line = 1;
    const char* counted_to = code.data();
    for (const Views& groups : pattern->get().all_groups(code)) {
      const char* place = groups.front().empty() ? groups.back().data() : groups.front().data();
      place = std::max(place, counted_to, std::less<>());
      line += static_cast<size_t>(std::count(std::exchange(counted_to, place), place, '\n'));
      for (std::string& name : full_names(groups, (*language.data)["modules"].text)) {
        imports.push_back({std::move(name), line, place != code.data() && place[-1] == '<'});
      }
    }
  }
  return imports;
}

Imports::Paths Imports::of(const std::string& path, std::string_view code, const Language& language) const {
  Paths found;
  for (const Import& import : imports_in(code, language)) {
    std::ranges::copy(resolve(path, import.name, language).files, std::inserter(found, found.end()));
  }
  found.erase(path);
  return found;
}

Imports::Target Imports::resolve(const std::string& path, std::string_view name,
                                 const Language& language) const {
  const Node& data = *language.data;
  const Importer from{path, data["modules"].text, data["suffixes"] ? data["suffixes"].texts() : Strings{""}};
  if (from.style == "paths") {
    return {resolve_path(from, name)};
  }
  if (from.style == "go") {
    return {resolve_go(name)};
  }
  const std::string_view whole = name;
  // The last parts of a name may be things within a file.
  while (!name.empty()) {
    Views found = from.style == "python" ? resolve_python(from, name)
                  : from.style == "rust"
                      ? resolve_rust(from, name)
                      : below(from, replace_all(name, ".", "/"), [](auto) { return true; });
    const size_t joint = name.find_last_of(".:");
    if (!found.empty() || joint == std::string_view::npos || name.ends_with('.')) {
      return {std::move(found), whole.substr(name.size())};
    }
    const size_t end = name.find_last_not_of(".:", joint);
    name = name.substr(0, (end == std::string_view::npos ? joint : end) + 1);
  }
  return {};
}

Views Imports::resolve_path(const Importer& from, std::string_view name) const {
  // What a variable such as ${CMAKE_SOURCE_DIR} leaves over.
  name.remove_prefix(name.starts_with('/') ? 1 : 0);
  Views found = at(from, path_beside(from.path, name));
  if (found.empty() && name.ends_with(".js")) {
    // TypeScript names the file that the compiler will write.
    found = at(from, path_beside(from.path, name.substr(0, name.size() - 3)));
  }
  if (!found.empty() || name.empty() || name.starts_with('.')) {
    return found;
  }
  return below(from, std::string(name), [](auto) { return true; });
}

Views Imports::resolve_python(const Importer& from, std::string_view name) const {
  const size_t dots = std::min(name.find_first_not_of('.'), name.size());
  const std::string stem = replace_all(name.substr(dots), ".", "/");
  if (dots > 0) {
    std::string_view folder = folder_of(from.path);
    for (size_t level = 1; level < dots; ++level) {
      folder = folder_above(folder);
    }
    return at(from, concat(folder, stem));
  }
  // "import torch" means neither a package's own torch/ nor a script torch.py in some far folder.
  return below(from, stem, [&](std::string_view root) {
    return tree_.find(concat(root, "__init__.py")) == nullptr &&
           (from.path.starts_with(root) || contains(stem, "/") || tree_.has(concat(root, stem)) ||
            includes(Views{"src/", "python/", "lib/"}, root));
  });
}

Views Imports::resolve_rust(const Importer& from, std::string_view name) const {
  const std::string_view file = file_name_of(from.path);
  const bool is_index = includes(Views{"mod.rs", "lib.rs", "main.rs"}, file);
  std::string module =
      is_index ? std::string(folder_of(from.path)) : from.path.substr(0, from.path.rfind('.')) + '/';
  for (const std::string_view part : runs_of(name, [](char c) { return c != ':'; })) {
    if (part == "crate") {
      while (!module.empty() && !tree_.has(module + "lib.rs") && !tree_.has(module + "main.rs")) {
        module = std::string(folder_above(module));
      }
    } else if (part == "super") {
      module = std::string(folder_above(module));
    } else if (part != "self") {
      module += concat(part, '/');
    }
  }
  return at(from, module);
}

Views Imports::resolve_go(std::string_view name) const {
  // The path starts with the name of the module, which is no folder.
  for (size_t slash = 0; (slash = name.find('/')) != std::string_view::npos;) {
    name.remove_prefix(slash + 1);
    const std::string folder = concat(name, '/');
    Views files;
    for (auto entry = std::ranges::lower_bound(tree_.entries(), folder, {}, &git::Entry::path);
         entry != tree_.entries().end() && entry->path.starts_with(folder); ++entry) {
      if (folder_of(entry->path) == folder && entry->path.ends_with(".go") &&
          !entry->path.ends_with("_test.go")) {
        files.push_back(entry->path);
      }
    }
    if (!files.empty()) {
      return files;
    }
  }
  return {};
}

Views Imports::at(const Importer& from, const std::string& stem) const {
  const std::string_view bare = std::string_view(stem).substr(0, stem.size() - (stem.ends_with('/') ? 1 : 0));
  for (const std::string& suffix : from.suffixes) {
    const bool is_root = (bare.empty() || bare == ".") && suffix.starts_with('/');
    if (const git::Entry* entry = tree_.find(is_root ? suffix.substr(1) : concat(bare, suffix))) {
      return {entry->path};
    }
  }
  return {};
}

Views Imports::below(const Importer& from, const std::string& stem,
                     const std::function<bool(std::string_view)>& is_root) const {
  Views nearest;
  size_t best = 0;
  for (const std::string& suffix : from.suffixes) {
    const std::string tail = stem + suffix;
    const auto namesakes = by_file_name_.find(file_name_of(tail));
    for (size_t i = 0; namesakes != by_file_name_.end() && i < namesakes->second.size(); ++i) {
      const std::string_view path = namesakes->second[i];
      const std::string_view root = path.substr(0, path.size() - tail.size());
      if (!path.ends_with(tail) || (!root.empty() && !root.ends_with('/')) || !is_root(root)) {
        continue;
      }
      if (const size_t shared = shared_folder_size(path, from.path); shared >= best) {
        nearest.resize(shared > best ? 0 : nearest.size());
        nearest.push_back(path);
        best = shared;
      }
    }
  }
  return nearest;
}

}  // namespace gatehouse::code
