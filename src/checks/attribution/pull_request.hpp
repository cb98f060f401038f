#pragma once

#include "model/change.hpp"
#include "settings/attribution.hpp"

namespace gatehouse::attribution {

/// Removes the lines that are nothing but credit, a summary that a bot has marked as its own, and credit in
/// brackets or after a dash in the title. Credit inside other text stays.
PullRequestInfo without_credit(PullRequestInfo pull, const AttributionSettings& settings);

}  // namespace gatehouse::attribution
