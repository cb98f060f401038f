#pragma once

// Cuts a graph of files into a linear series. It knows nothing of git or of languages.

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gatehouse::size {

struct Piece {
  /// Source decides where the cuts are. The rest follows it or, with nothing to follow, goes first or last.
  enum class Role { source, early, late };

  std::string path;
  Role role = Role::source;
  size_t lines = 0;
  /// Further lines that count unless the piece that they came from is in the same slice.
  std::map<size_t, size_t> moved_from{};
  /// The source that it belongs with.
  std::optional<size_t> home{};
};

/// `piece` must not come before `needed`.
struct Need {
  enum class Strength {
    /// Kept even if that makes a slice too large.
    firm,
    /// The two go into one slice, if they fit.
    together,
    /// These are given up, the second first, where they close a cycle that is too large.
    likely,
    loose,
  };

  size_t piece = 0;
  size_t needed = 0;
  Strength strength = Strength::firm;

  auto operator<=>(const Need&) const = default;
};

struct Slice {
  /// In rising order.
  std::vector<size_t> pieces;
  size_t lines = 0;
};

/// Each piece is in one slice. A slice is over `limit` only if one piece is, with what moved into it, or a
/// cycle of firm needs.
std::vector<Slice> cut(const std::vector<Piece>& pieces, std::vector<Need> needs, size_t limit);

}  // namespace gatehouse::size
