#pragma once

#include "engine/rule.hpp"
#include "setup/heritage.hpp"

namespace gatehouse::setup {

/// Tries the formatters on a whole tree, and returns the lines of a `format` rule that passes on it. What the
/// user should know is added to `remarks`.
std::string format_section(const Change& change, const Heritage& heritage, const Context& context,
                           Strings& remarks);

/// A glob for the folder of another project's code that holds `path`.
std::optional<std::string> vendor_folder_of(std::string_view path);

}  // namespace gatehouse::setup
