#pragma once

#include "engine/text/text_rule.hpp"

namespace gatehouse {

struct ScanResults {
  /// By rule.
  std::map<std::string, Result> results;
  /// The sizes of the head's files that were read.
  std::vector<std::pair<const git::ChangedFile*, uint64_t>> sizes;
};

/// Reads each changed file once, and runs the text rules among `rules` on it.
ScanResults scan_texts(const Change& change, const Policy& policy, std::span<const Rule> rules,
                       const Context& context);

/// Runs one check by itself, for a rule that does more than check one file at a time.
Result scan_with(const RuleInput& input, TextCheck check);

}  // namespace gatehouse
