#pragma once

#include "checks/content/inspector.hpp"

namespace gatehouse::content {

/// What the one scan of a run has found.
struct Scanned {
  /// By rule.
  std::map<std::string, Result> results;
  /// Of the objects that it read.
  std::map<git::Oid, uint64_t> sizes;
};

/// The result of one inspector that is not among the rules of check_text().
Result scan_with(const RuleInput& input, Inspector inspector);

Finding finding_for(Fault fault, std::string_view rule, const std::string& path);

}  // namespace gatehouse::content
