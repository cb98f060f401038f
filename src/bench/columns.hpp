#pragma once

// What a column of a table holds, going by its heading.

#include "bench/units.hpp"

namespace gatehouse::bench {

/// What is not recognised is part of the shape: a column that is wrongly left out would make two shapes one,
/// and hide the slower.
enum class Role { shape, figure, unit, status, hardware, implementation, count, aside };

struct Column {
  Role role = Role::shape;
  /// The heading's words in lower case, so that "Batch size" and "batch_size" are one column.
  std::string key;
  /// Of several columns of figures, the highest is compared.
  int rank = 0;
  std::optional<Better> better{};

  static Column headed(std::string_view heading);
};

}  // namespace gatehouse::bench
