#pragma once

#include <functional>
#include <optional>

#include "base/text.hpp"

namespace gatehouse {

struct Ancestor {
  int process_id = 0;
  Strings arguments;

  /// Whether its standard input is a terminal.
  bool reads_terminal() const;
};

/// The nearest of the last few processes above this one that `is_it` accepts. Nothing if the system does not
/// show it, as for another user's process.
std::optional<Ancestor> find_ancestor(const std::function<bool(const Strings& arguments)>& is_it);

}  // namespace gatehouse
