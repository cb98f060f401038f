#pragma once

#include "checks/size/measure.hpp"
#include "model/rule_data.hpp"

namespace gatehouse::size {

/// One pull request of the series that --split proposes.
struct ProposedSlice {
  std::string title;
  size_t counted = 0;
  Strings files;
  /// Both are empty unless the branch was created.
  std::string branch{};
  git::Oid commit{};

  Record record() const;
};

/// The `data` of the rule's result. A skipped or cached result has none.
struct Figures {
  Measurement measurement;
  /// The name of the base, such as "origin/main".
  std::string since;
  size_t limit = 0;
  /// What exempts a change that is over the limit; empty if nothing does.
  std::string exemption{};
  /// Whether the JSON lists the numbers of the counted and moved lines.
  bool lists_lines = false;
  /// Only with --split.
  std::optional<std::vector<ProposedSlice>> slices{};

  size_t counted() const { return measurement.counted(); }
  /// "XS", "S", "M", "L" or "XL".
  std::string label() const;
  Record record() const;
};

}  // namespace gatehouse::size
