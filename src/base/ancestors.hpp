#pragma once

#include <functional>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse {

struct Ancestor {
  /// Its folder in /proc.
  fs::path folder;
  Strings arguments;
};

/// The nearest of the last few processes above this one that `is_it` accepts. Nothing where there is no
/// /proc.
std::optional<Ancestor> find_ancestor(const std::function<bool(const Strings& arguments)>& is_it);

}  // namespace gatehouse
