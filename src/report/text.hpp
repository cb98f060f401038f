#pragma once

#include <string>

#include "model/result.hpp"

namespace gatehouse {

struct TextStyle {
  bool colour = false;
  /// Also give a line to each rule that has nothing to say.
  bool lists_passes = false;
};

/// The findings, for a person. Long lists and diffs are cut; the JSON output has them whole.
std::string render_text(const Report& report, TextStyle style);

/// "gate:build passed (3.1 s), gate:unit passed (cached)", for the builds and tests that passed without
/// remark. One that has a summary gets a line of its own.
Strings passed_gates(const Report& report);

}  // namespace gatehouse
