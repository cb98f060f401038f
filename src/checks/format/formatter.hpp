#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/glob.hpp"
#include "base/lazy.hpp"
#include "git/tree.hpp"
#include "policy/node.hpp"

namespace gatehouse::format {

/// An entry of rules/formatters.yaml or of the policy's `define`.
struct Formatter {
  enum class Input { files, stream, folder };

  std::string name;
  Node definition;
  Globs files;
  Input input = Input::files;
  /// The policy's pin; empty for any version.
  std::string wanted_version;
  /// The policy names it, so it runs even where it has no config file.
  bool chosen = false;

  /// Whether it is known never to run anything that it finds among the files which it formats.
  bool is_inert() const;
  std::string empty_file() const { return definition["empty-file"] ? definition["empty-file"].text : "\n"; }
};

/// The formatters that the rule's settings allow, in the order in which they claim a file.
std::vector<Formatter> formatters_of(const Node& settings);

/// All that a formatter reads, besides the code, for the files of one folder.
struct Setup {
  /// Config files, from the tree that is judged.
  std::vector<git::FoundFile> files;
  /// The folder of the nearest config file.
  std::optional<std::string> home;
  /// From `option-from`.
  Strings options;

  std::string fingerprint() const;
};

/// Those of a formatter's `link` paths that the checkout has, at its root or beside the config file.
std::set<fs::path> linked_paths(const Formatter& formatter, const Setup& setup, const fs::path& root);

/// Finds formatters' config files in the tree that is judged. The working tree has no say.
class SetupFinder {
 public:
  SetupFinder(const git::Repository& repository, Lazy<git::Tree> tree)
      : repository_(repository), tree_(std::move(tree)) {}

  /// The formatter that is responsible for a file and its setup there, which lives as long as this object.
  /// Null if there is none.
  std::pair<const Formatter*, const Setup*> assign(const git::Entry& file,
                                                   const std::vector<Formatter>& formatters);

 private:
  const Setup& setup_for(const Formatter& formatter, const std::string& path);
  Setup discover(const Node& definition, const fs::path& folder);
  /// Adds a file if it exists, and those that it includes.
  std::optional<git::FoundFile> add(const Node& definition, const std::string& path, Setup& setup);
  const std::string& content(const git::FoundFile& file);

  const git::Repository& repository_;
  Lazy<git::Tree> tree_;
  std::map<std::pair<std::string, std::string>, Setup> setups_;
  std::map<git::Oid, std::string> contents_;
};

}  // namespace gatehouse::format
