#pragma once

// Divides a dependency graph of files into a linear series of slices. It knows nothing of git or of
// languages. Files are identified by their index.

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gatehouse::size {

struct SplitFile {
  /// Source files decide where the slices end. Any other file goes with the source that it belongs with or
  /// depends on. If there is none, it goes into the first slice (`early`) or the last (`late`).
  enum class Role { source, early, late };

  std::string path;
  Role role = Role::source;
  size_t lines = 0;
  /// How many lines were moved here from each other file. They count unless that file is in the same slice.
  std::map<size_t, size_t> moved_from{};
  /// The source file that it tests or describes.
  std::optional<size_t> belongs_with{};
};

/// `user` must not come before `used`.
struct Dependency {
  /// In order of confidence, highest first.
  enum class Strength {
    /// It is kept even if that makes a slice too large.
    required,
    /// The two files go into one slice if they fit.
    same_slice,
    /// These two are dropped where they would close a cycle that is too large for a slice.
    likely,
    weak,
  };

  size_t user = 0;
  size_t used = 0;
  Strength strength = Strength::required;
};

struct Slice {
  /// In rising order.
  std::vector<size_t> files;
  size_t lines = 0;
};

/// Puts each file into one slice. A slice exceeds `limit` only if a single file does, with the lines that
/// moved into it, or a cycle of required dependencies does.
std::vector<Slice> partition_files(const std::vector<SplitFile>& files, std::vector<Dependency> dependencies,
                                   size_t limit);

}  // namespace gatehouse::size
