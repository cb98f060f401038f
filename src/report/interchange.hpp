#pragma once

// The errors and warnings of a report, in the formats of other tools.

#include "model/result.hpp"

namespace gatehouse {

/// SARIF 2.1.0, within the limits of GitHub's code scanning.
std::string render_sarif(const Report& report);
/// reviewdog's.
std::string render_rdjson(const Report& report);

}  // namespace gatehouse
