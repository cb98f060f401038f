#pragma once

#include "engine/rule.hpp"
#include "setup/precommit_import.hpp"

namespace gatehouse::setup {

/// Tries the formatters on a whole tree, and returns the YAML of a `format` rule that the tree passes. What
/// the user should know is added to `messages`.
std::string format_section(const Change& change, const PrecommitImport& imported, const Context& context,
                           Strings& messages);

/// A glob for the folder of third-party code that holds `path`.
std::optional<std::string> vendor_folder_of(std::string_view path);

}  // namespace gatehouse::setup
