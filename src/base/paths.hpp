#pragma once

// Paths within a tree, as text. Nothing here looks at the disk.

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace gatehouse {

/// "a/b/" for "a/b/c", and empty at the root.
inline std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}
/// "a/" for "a/b/".
inline std::string_view folder_above(std::string_view folder) {
  return folder_of(folder.substr(0, folder.size() - 1));
}
inline std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}
/// What follows the last dot of a file's name; empty if there is none.
std::string_view extension_of(std::string_view path);
/// A file's name up to that dot.
std::string_view stem_of(std::string_view path);

/// Every folder that one of `paths` lies below, as folder_of() writes it.
template <typename Paths>
std::set<std::string_view> folders_above(const Paths& paths) {
  std::set<std::string_view> folders;
  for (const std::string_view path : paths) {
    for (std::string_view folder = folder_of(path); folders.insert(folder).second && !folder.empty();) {
      folder = folder_above(folder);
    }
  }
  return folders;
}
/// The length of the folders that two paths share, in bytes.
size_t shared_folder_size(std::string_view left, std::string_view right);
/// `relative` as seen from the folder of `path`.
std::string path_beside(std::string_view path, std::string_view relative);
/// Whether `path` is `folder`, which ends in no slash, or lies below it.
bool is_in_folder(std::string_view path, std::string_view folder);
/// git never makes a tree with such a path, but it does read one.
bool escapes_root(std::string_view path);

/// Null for a path that is no symbolic link. The text must outlive the call of follow_links().
using LinkReader = std::function<const std::string*(const std::string& path)>;
/// Where `path` leads once links and ".." are followed: "." for the root, and outside it a path that starts
/// with ".." or "/". A loop ends at one of its links.
std::string follow_links(std::string_view path, const LinkReader& target_of);

}  // namespace gatehouse
