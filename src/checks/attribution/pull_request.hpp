#pragma once

#include "checks/attribution/detector.hpp"
#include "model/change.hpp"

namespace gatehouse::attribution {

/// The credit in a title or description. What stands in a block of code is quoted, not claimed, and a last
/// paragraph is no list of trailers there.
std::vector<Credit> credit_in_proposal(std::string_view text, Detector& detector);

/// `proposal` without the lines that are nothing but credit, a bot's marked summary, and credit in brackets
/// or after a dash in its title. Credit within other text stays.
PullRequestInfo without_credit(PullRequestInfo proposal, const AttributionSettings& settings);

}  // namespace gatehouse::attribution
