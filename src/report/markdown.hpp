#pragma once

#include <string>

#include "engine/result.hpp"

namespace gatehouse {

/// What ran, what did not, and what was found, for a pull request. It fits into one GitHub comment, and no
/// text from the repository can become markup or a mention.
std::string render_markdown(const Report& report);

}  // namespace gatehouse
