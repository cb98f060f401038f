#pragma once

#include "engine/rule.hpp"

namespace gatehouse {

struct FixOutcome {
  /// It says what was fixed and what remains. After a conflict, it says only that.
  Report report;
  bool has_changed_files = false;
};

/// Applies the rules' fixes to what is staged until they have none left, stages the result, and merges it
/// into the working files. What is in `bases` is old. If any merge conflicts, nothing at all is changed.
FixOutcome fix_index(const git::Repository& repository, const git::Oids& bases, const Policy& policy,
                     std::span<const Rule> rules, const Context& context);

/// The part of a report from fix_index() that tells what it did or could not do.
Result summary_of_fixes(const Report& report);

}  // namespace gatehouse
