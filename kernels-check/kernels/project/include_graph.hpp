#pragma once

#include "kernels/project/source_tree.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {

/// Takes the place of a header whose name comes from a macro.
inline const std::string any_header = "<any>";

/// What a file's #include lines could lead to, whatever its #if conditions evaluate to.
struct Reachable {
  /// Every path in the repository at which the compiler might look, whether or not a file is there.
  Paths paths;
  /// The paths that __has_include tests. The compiler does not report them as dependencies.
  Paths probed;
};

/// The #include lines of a tree, read as text. It needs no compiler, and is used only to rule sources out.
class IncludeGraph {
 public:
  struct Line {
    /// A `mention` is a word in a directive that looks like a file name, and that a macro could include.
    enum class Kind { include, probe, mention };
    Kind kind = Kind::include;
    std::string header;
  };

  /// Reads the files that `roots` could include.
  IncludeGraph(const SourceTree& tree, const std::vector<Unit>& roots);

  Reachable reachable(const Unit& unit) const;
  /// The units that could include a target. Units with the same search folders share one traversal.
  std::set<const Unit*> units_reaching(const std::vector<Unit>& units,
                                       const std::function<bool(const std::string&)>& is_target) const;
  const std::map<std::string, std::vector<Line>>& lines() const { return lines_; }
  /// Whether any line has `name` as a part of its path.
  bool mentions(std::string_view name) const { return names_.contains(name); }
  /// Whether a macro could put together the name of this file.
  bool has_macro_for(std::string_view path) const;

 private:
  Strings start_paths(const Unit& unit, const Strings& folders) const;
  /// What the lines of this one file lead to, when `folders` are searched.
  const Reachable& edges(const std::string& file, const Strings& folders) const;

  const SourceTree& tree_;
  std::map<std::string, std::vector<Line>> lines_;
  std::set<std::string, std::less<>> names_;
  mutable std::map<Strings, std::map<std::string, Reachable>> edges_;
};

/// The search folders of the unit and of CPATH that lie in the checkout at `root`.
Strings repository_search_folders(const Unit& unit, const fs::path& root);

}  // namespace gatehouse::kernels
