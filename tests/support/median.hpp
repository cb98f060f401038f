#pragma once

#include <algorithm>
#include <vector>

namespace gatehouse::test {

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace gatehouse::test
