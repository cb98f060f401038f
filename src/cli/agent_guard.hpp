#pragma once

#include "model/result.hpp"

namespace gatehouse::cli {

enum class Deed { commit, push };

/// What the git hooks say to a coding agent that the policy does not let do this. Nothing if it may, and for
/// a person. Only `deny` counts here: git cannot ask.
std::optional<Report> refusal_of_agent(Deed deed);

}  // namespace gatehouse::cli
