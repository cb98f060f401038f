#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

/// Stages the fixes in `report`, and merges each into its working file, keeping unstaged edits. The report
/// then says what was fixed and what remains. If any merge conflicts, nothing at all is changed.
void apply_fixes(const Change& change, Report& report);

}  // namespace gatehouse
