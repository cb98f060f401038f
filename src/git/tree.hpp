#pragma once

#include "base/paths.hpp"
#include "git/repository.hpp"

namespace gatehouse::git {

enum class Mode {
  absent = 0,
  folder = 040000,
  file = 0100644,
  executable = 0100755,
  symlink = 0120000,
  submodule = 0160000
};

/// As git writes it: "100644".
std::string octal(Mode mode);
Mode parse_mode(std::string_view octal);

/// Throws Blocked for a path that has a merge conflict in the index.
[[noreturn]] void throw_unmerged(std::string_view path);

struct Entry {
  std::string path;
  Mode mode = Mode::absent;
  Oid oid;

  bool is_file() const { return mode == Mode::file || mode == Mode::executable; }
  bool operator==(const Entry&) const = default;
  static auto members(auto& self) { return std::tie(self.path, self.mode, self.oid); }
};

/// A file that a path of a tree leads to.
struct FoundFile : Entry {
  /// Set if the file is in a submodule or outside the repository.
  std::optional<std::string> external_content{};

  /// Its content, without a byte order mark.
  std::string read_text(const Repository& repository) const {
    return external_content ? std::string(without_bom(*external_content)) : repository.read_text(oid);
  }
};

/// Where a symbolic link may lead.
enum class Links { inside, anywhere };

/// The paths of a commit or of the index. A commit's folders are read when they are first needed, so a lookup
/// costs the same in a tree of any size. Thread-safe, and copies share what they have read.
class Tree {
 public:
  Tree();
  /// With no commit, the index that git is about to commit.
  Tree(const Repository& repository, const std::optional<Oid>& commit);

  /// The tree of `base` with some entries replaced, or removed by one whose mode is `absent`. `owner` keeps
  /// the edits alive.
  Tree(const Repository& repository, const Oid& base, std::vector<const Entry*> edits,
       std::shared_ptr<const void> owner);

  /// A copy that also has those of `more` whose paths are new.
  Tree with(const std::vector<Entry>& more) const;

  /// Reads the folders that lead to these paths, which is faster than reading each when it is needed.
  void preload(const Views& paths) const;

  /// All but the folders, in git's order.
  const std::vector<Entry>& entries() const;
  /// The paths directly in a folder. Folders are written as folder_of() writes them, with a slash at the end.
  Views paths_in(std::string_view folder) const;
  /// Null for a folder.
  const Entry* find(std::string_view path) const;
  /// Whether `path` is an entry, or a folder that contains one.
  bool has(const std::string& path) const;
  /// The submodule that contains `path`, or null.
  const Entry* enclosing_submodule(std::string_view path) const;
  /// The file at `path`, through symbolic links and into submodules. Throws Blocked if it is in a submodule
  /// that has not been fetched.
  std::optional<FoundFile> find_file(const Repository& repository, const std::string& path,
                                     Links links = Links::anywhere) const;
  /// See follow_links().
  std::string resolve(const Repository& repository, std::string_view path) const;

 private:
  class Contents;
  std::shared_ptr<Contents> contents_;
};

/// The text of a commit's file, or of the file in the repository that it links to.
std::optional<std::string> read_committed_file(const Repository& repository, const Oid& commit,
                                               const std::string& path);

}  // namespace gatehouse::git
