#pragma once

#include "model/result.hpp"

namespace gatehouse {

struct TextStyle {
  bool colour = false;
  /// Also print a line for each rule that has no findings.
  bool lists_passes = false;
};

/// The report for a person. Long lists and diffs are truncated; the JSON output has them in full.
std::string render_text(const Report& report, TextStyle style);

/// "gate:build passed (3.1 s), gate:unit passed (cached)", for the builds and tests that passed without
/// findings. One that has a summary gets a line of its own.
Strings passed_gates(const Report& report);

}  // namespace gatehouse
