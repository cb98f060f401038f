#pragma once

#include <set>
#include <unordered_map>

#include "code/language.hpp"
#include "git/tree.hpp"

namespace gatehouse::code {

struct Import {
  /// A path, or a module and the name that is taken from it.
  std::string name;
  /// From 1.
  size_t line = 0;
  /// As in `#include <a.h>`.
  bool is_angled = false;
};

/// `code` is a file's text without comments.
std::vector<Import> imports_in(std::string_view code, const Language& language);

/// Finds the files of a tree that a file includes or imports. It knows no search paths, so of several files
/// that fit a name it takes the nearest.
class Imports {
 public:
  using Paths = std::set<std::string_view>;

  struct Target {
    Views files;
    /// The end of the name, which is no file and so must be a thing within one.
    std::string_view rest{};
  };

  /// `tree` must outlive this and the paths that it gives.
  explicit Imports(const git::Tree& tree);

  /// `code` is the file's text without comments.
  Paths of(const std::string& path, std::string_view code, const Language& language) const;
  /// What an import's name stands for in the file at `path`.
  Target resolve(const std::string& path, std::string_view name, const Language& language) const;

 private:
  struct Importer {
    const std::string& path;
    std::string_view style;
    Strings suffixes;
  };

  Views resolve_path(const Importer& from, std::string_view name) const;
  Views resolve_python(const Importer& from, std::string_view name) const;
  Views resolve_rust(const Importer& from, std::string_view name) const;
  Views resolve_go(std::string_view name) const;
  /// The file at `stem`, with one of the language's suffixes.
  Views at(const Importer& from, const std::string& stem) const;
  /// The same below any folder that `is_root` accepts.
  Views below(const Importer& from, const std::string& stem,
              const std::function<bool(std::string_view)>& is_root) const;

  const git::Tree& tree_;
  std::unordered_map<std::string_view, Views> by_file_name_;
};

/// The names at the top level of `code`, which other files may use.
Views defined_names(std::string_view code, const Language& language);

}  // namespace gatehouse::code
