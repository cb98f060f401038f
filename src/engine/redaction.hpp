#pragma once

// Keeps private keys and tokens out of a report.

#include "model/result.hpp"

namespace gatehouse {

/// A diff as a finding may show it. Empty if a side is binary or holds a secret: a formatter splits a long
/// token, and a few lines of a key look like any other text, so neither could be redacted afterwards.
std::string redacted_diff(std::string_view before, std::string_view after);

/// Takes every secret out of the texts that a person is shown. The JSON writer does the same for the figures.
void redact(Result& result);

/// A parser's complaint may quote a line from the middle of a key, which nothing can tell from other text.
void hide_details_near_secrets(Report& report);

}  // namespace gatehouse
