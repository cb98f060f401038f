#pragma once

#include "kernels/project/source_tree.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {

/// Stands in a Reach for a header that a macro names.
inline const std::string any_header = "<any>";

/// What a source's #include lines could lead to, whichever way its conditions go.
struct Reach {
  /// Every path of the repository at which the compiler might look, whether or not a file is there.
  Paths paths;
  /// Those that __has_include asks about. The compiler does not report them.
  Paths probed;
};

/// The #include lines of a tree, read as text. It needs no compiler, and only narrows down whom to ask.
class IncludeGraph {
 public:
  struct Line {
    enum class Kind { include, probe, mention };
    Kind kind = Kind::include;
    /// `any_header` if a macro gives the name.
    std::string header;
  };

  /// Reads the files that `roots` could lead to.
  IncludeGraph(const SourceTree& tree, const std::vector<Unit>& roots);

  Reach reach(const Unit& unit) const;
  /// Those of `units` whose reach holds a target, in time that does not grow with their number.
  std::set<const Unit*> reaching(const std::vector<Unit>& units,
                                 const std::function<bool(const std::string&)>& is_target) const;
  const std::map<std::string, std::vector<Line>>& lines() const { return lines_; }
  /// Whether some line names a header or folder called `name`.
  bool mentions(std::string_view name) const { return names_.contains(name); }

 private:
  Strings starts(const Unit& unit, const Strings& folders) const;
  /// Of the files that the paths in `ahead` lead to, those that lead to a target.
  Paths leading_to(Strings ahead, const Strings& folders,
                   const std::function<bool(const std::string&)>& is_target) const;
  const Reach& step(const std::string& file, const Strings& folders) const;

  const SourceTree& tree_;
  std::map<std::string, std::vector<Line>> lines_;
  std::set<std::string, std::less<>> names_;
  mutable std::map<Strings, std::map<std::string, Reach>> steps_;
};

/// The unit's own search folders, and those that CPATH adds within the checkout at `root`.
Strings all_search_folders(const Unit& unit, const fs::path& root);

}  // namespace gatehouse::kernels
