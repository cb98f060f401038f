#pragma once

#include "git/repository.hpp"
#include "model/rule_data.hpp"

namespace gatehouse::stack {

enum class State {
  open,
  /// The slice's change is in trunk.
  landed,
  /// It was merged into a slice that is still open.
  in_parent,
  /// It was merged into a slice that will not take it to trunk.
  stranded,
  closed,
  /// A stacking tool or a pull request names the branch, but it does not exist.
  missing,
};

constexpr auto names_of(State /*type*/) {
  return std::to_array<std::string_view>({"open", "landed", "in-parent", "stranded", "closed", "missing"});
}

/// docs/stack.md describes the members. A text that is not known is empty.
struct SliceFigures {
  std::string branch;
  std::string parent;
  State state = State::open;
  Strings problems;
  std::optional<git::Oid> commit;
  std::optional<uint32_t> number;
  std::optional<size_t> size;
  std::string title;
  std::string landed_by;
  std::string build;

  Record record() const;
};

/// The `data` of the rule's result. All members are empty where there is no stack.
struct Figures {
  std::string trunk{};
  Strings sources{};
  std::string reference{};
  /// Bottom first.
  std::vector<SliceFigures> slices{};

  Record record() const;
};

}  // namespace gatehouse::stack
