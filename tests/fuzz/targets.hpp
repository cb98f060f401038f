#pragma once

#include <span>
#include <string_view>

namespace gatehouse::test {

/// Feeds any bytes to one parser. It throws std::logic_error if an invariant breaks, and nothing else.
struct FuzzTarget {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace gatehouse::test
