#include "exec/config_finder.hpp"

#include "base/hash.hpp"
#include "base/shell.hpp"

namespace gatehouse {
namespace {

/// As in --config=FILE, --style=file:FILE, a list with commas, `sh -c 'FILE "$@"'` and `python -m MODULE`.
Strings possible_paths(const Strings& arguments) {
  Strings paths;
  std::string_view last;
  for (const std::string_view argument : arguments) {
    Views words = split(argument.substr(argument.find_last_of("=:") + 1), ',');
    add_missing(words, command_words(argument));
    for (const std::string_view word : words) {
      paths.push_back(fs::path(word).lexically_normal());
      if (const std::string module = replace_all(word, ".", "/"); std::exchange(last, word) == "-m") {
        append(paths, {module + ".py", module + "/__main__.py"});
      }
    }
  }
  return paths;
}

}  // namespace

std::string FoundConfig::fingerprint() const {
  Hasher hasher;
  for (const git::Entry& file : files) {
    hasher.add(file.path).add(file.oid.hex);
  }
  return hasher.add(folder.value_or("/")).digest().hex;
}

FoundConfig ConfigFinder::find(const ConfigSearch& search, const fs::path& folder) {
  FoundConfig config;
  for (fs::path current = folder;; current = current.parent_path()) {
    for (const ConfigSearch::File& wanted : search.configs) {
      const auto file = add_file(search, current / wanted.name, config);
      if (file && !config.folder &&
          (wanted.contains.empty() || compiled(wanted.contains).occurs_in(text_of(*file)))) {
        config.folder = current;
      }
    }
    for (const std::string& name : search.reads) {
      add_file(search, (current / name).lexically_normal(), config);
    }
    if (current.empty()) {
      break;
    }
  }
  for (const std::string& path : possible_paths(search.arguments)) {
    if (tree_->find(path) != nullptr) {
      add_file(search, path, config);
    }
  }
  return config;
}

std::optional<git::FoundFile> ConfigFinder::add_file(const ConfigSearch& search, const std::string& path,
                                                     FoundConfig& config) {
  auto file = tree_->find_file(repository_, path);
  if (!file || std::ranges::find(config.files, path, &git::Entry::path) != config.files.end()) {
    return file;
  }
  config.files.push_back(*file);
  for (const Views& groups :
       search.follows.empty() ? std::vector<Views>() : compiled(search.follows).all_groups(text_of(*file))) {
    const std::string targets = join(groups, "");
    for (const std::string_view target : split(targets, ',')) {
      // JavaScript's require() leaves the extension out.
      for (const char* extension : {"", ".js", ".json", "/index.js"}) {
        add_file(search, path_beside(path, target) + extension, config);
      }
    }
  }
  return file;
}

const std::string& ConfigFinder::text_of(const git::FoundFile& file) {
  auto found = texts_.find(file.oid);
  if (found == texts_.end()) {
    found = texts_.emplace(file.oid, file.read_text(repository_)).first;
  }
  return found->second;
}

const Pattern& ConfigFinder::compiled(const std::string& expression) {
  return patterns_.try_emplace(expression, expression).first->second;
}

}  // namespace gatehouse
