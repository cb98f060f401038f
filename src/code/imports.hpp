#pragma once

#include <unordered_map>

#include "code/language.hpp"
#include "git/tree.hpp"

namespace gatehouse::code {

struct Import {
  /// A path, or a module followed by the name that is imported from it.
  std::string name;
  /// From 1.
  size_t line = 0;
  /// As in `#include <a.h>`.
  bool is_angled = false;
};

/// `code` is the text of a file without its comments.
std::vector<Import> imports_in(std::string_view code, const Language& language);

/// The names that `code` defines at its top level, which other files may use.
Views defined_names(std::string_view code, const Language& language);

/// Finds the files of a tree that an import refers to. It knows no search paths, so if several files match,
/// it takes the ones that are nearest to the importing file.
class ImportResolver {
 public:
  struct Target {
    Views files;
    /// The end of the name, if that is not a file. It must then be something that the file defines.
    std::string_view rest{};
  };

  /// `tree` must outlive the resolver and the paths that it returns.
  explicit ImportResolver(const git::Tree& tree);

  /// `importer` is the path of the file that has the import.
  Target resolve(const std::string& importer, std::string_view name, const Language& language) const;

 private:
  const git::Tree& tree_;
  std::unordered_map<std::string_view, Views> paths_by_file_name_;
};

}  // namespace gatehouse::code
