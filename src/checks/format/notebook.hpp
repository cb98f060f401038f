#pragma once

// Jupyter notebooks are compared cell by cell. A formatter writes the whole JSON anew in its own layout, so a
// comparison of lines would blame a change for the layout, and a fix of some lines could break the JSON.

#include "base/text.hpp"

namespace gatehouse::format {

/// `text`, with the formatted source in each cell that is in none of `old_texts`. Every other byte stays.
/// Nothing unless `text` and `formatted` are notebooks with the same number of cells.
std::optional<std::string> with_touched_cells_formatted(std::string_view text, std::string_view formatted,
                                                        const Views& old_texts);

}  // namespace gatehouse::format
