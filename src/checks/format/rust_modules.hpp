#pragma once

#include <map>
#include <set>

#include "git/tree.hpp"

namespace gatehouse::format {

/// Knows which files `#[rustfmt::skip]` on a module keeps from rustfmt. rustfmt is given one file at a time,
/// so it never sees the declaration of that file's module.
class RustModules {
 public:
  /// The paths of all Rust files.
  explicit RustModules(std::set<std::string> paths) : paths_(std::move(paths)) {}
  /// Reads every Rust file of the tree.
  static RustModules of(const git::Repository& repository, const git::Tree& tree);

  /// Takes note of the modules that a file declares.
  void read(const std::string& path, std::string_view text);
  /// Whether the file's module is skipped, or one that it lies in.
  bool is_skipped(const std::string& path) const;

 private:
  struct Declaration {
    /// The file that has the `mod` item.
    std::string path;
    bool is_skipped = false;
  };

  /// The file of a module that `declarer` declares inside the inline modules `inner`, such as "a/b/". Empty
  /// if it is not tracked.
  std::string file_of(const std::string& declarer, const std::string& inner, std::string_view name,
                      std::string_view path_attribute) const;
  bool is_formatted(const std::string& path, std::set<std::string>& visited) const;

  std::set<std::string> paths_;
  /// By the file of the module.
  std::map<std::string, std::vector<Declaration>> declarations_;
  /// The files that start with `#![rustfmt::skip]`.
  std::set<std::string> skipping_themselves_;
};

}  // namespace gatehouse::format
