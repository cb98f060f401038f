#pragma once

// Finds the files that a formatter or linter reads besides the code.

#include <map>

#include "base/lazy.hpp"
#include "base/pattern.hpp"
#include "git/tree.hpp"

namespace gatehouse {

/// Where a program looks for its settings.
struct ConfigSearch {
  struct File {
    std::string name;
    /// If set, the file switches the program on only if this occurs in it.
    std::string contains;
  };

  /// `definition` is that of a formatter or a linter.
  template <typename Definition>
  static ConfigSearch of(const Definition& definition) {
    ConfigSearch search{{}, definition.reads, definition.follows, definition.command};
    for (const auto& config : definition.config) {
      search.configs.push_back({config.file, config.contains});
    }
    append(search.arguments, definition.args);
    return search;
  }

  /// These and `reads` are looked for in every folder above the code.
  std::vector<File> configs;
  Strings reads;
  std::string follows;
  /// A tracked file that one of these names is read too.
  Strings arguments;
};

/// What a program reads for the files of one folder.
struct FoundConfig {
  std::vector<git::FoundFile> files;
  /// The folder of the nearest file that switches the program on.
  std::optional<std::string> folder;

  std::string fingerprint() const;
};

/// Config files come from the given tree, never from the working tree.
class ConfigFinder {
 public:
  ConfigFinder(const git::Repository& repository, Lazy<git::Tree> tree)
      : repository_(repository), tree_(std::move(tree)) {}

  FoundConfig find(const ConfigSearch& search, const fs::path& folder);
  const std::string& text_of(const git::FoundFile& file);

 private:
  /// Adds a file if it exists, and the files that it includes.
  std::optional<git::FoundFile> add_file(const ConfigSearch& search, const std::string& path,
                                         FoundConfig& config);
  const Pattern& compiled(const std::string& expression);

  const git::Repository& repository_;
  Lazy<git::Tree> tree_;
  std::map<git::Oid, std::string> texts_;
  std::map<std::string, Pattern> patterns_;
};

}  // namespace gatehouse
