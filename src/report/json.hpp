#pragma once

#include <string>

#include "engine/result.hpp"

namespace gatehouse {

/// The shape that docs/commands.md describes. Bytes that are not UTF-8 become U+FFFD.
std::string render_json(const Report& report);

}  // namespace gatehouse
