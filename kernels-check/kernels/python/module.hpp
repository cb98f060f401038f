#pragma once

#include <map>

#include "kernels/python/lines.hpp"

namespace gatehouse::kernels::python {

/// A statement that runs when its module is imported, with all its blocks and decorators. Only an `if` is
/// taken apart, because one often surrounds a whole file.
struct Statement {
  /// A `branch` is the line with `if`, `elif` or `else`.
  enum class Kind { other, import, branch };

  Kind kind = Kind::other;
  std::span<const Line> lines{};
  /// The branch that it lies in.
  std::optional<size_t> parent{};
  /// For a branch, the `if` that it belongs to.
  size_t first_branch = 0;

  /// The names that it takes from its module, also inside its functions.
  const std::vector<DottedName>& names_used() const;
  /// Those inside its functions too.
  const std::vector<Import>& imports() const;

  /// Each is worked out on first use.
  mutable std::optional<std::vector<DottedName>> known_names{};
  mutable std::optional<std::vector<Import>> known_imports{};
};

/// The lines of the block that the first of `lines` starts, with that line.
std::span<const Line> block_at(std::span<const Line> lines);

/// Both must be of one module.
inline bool has_line(std::span<const Line> lines, const Line& line) {
  return line.first >= lines.front().first && line.first <= lines.back().first;
}

/// A Python file, divided into statements. The text that it is made from must outlive it.
class Module {
 public:
  explicit Module(std::string_view source);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const std::vector<Statement>& statements() const { return statements_; }
  /// The statements that bind a name of the module or change its value, as indexes. "*" gives the imports of
  /// all names.
  std::vector<size_t> statements_for(std::string_view name) const;

 private:
  void add_statements(std::span<const Line> block, std::optional<size_t> parent);
  void add_names(size_t statement);

  std::vector<Line> lines_;
  std::vector<Statement> statements_;
  std::map<std::string_view, std::set<size_t>> by_name_;
  /// The names that are bound by something other than an import.
  Names variables_;
  /// For each function, the names that it declares `global`.
  std::multimap<std::string_view, std::string_view> globals_;
};

}  // namespace gatehouse::kernels::python
