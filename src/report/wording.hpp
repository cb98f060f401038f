#pragma once

// The pieces of text that several report formats share.

#include "model/result.hpp"

namespace gatehouse {

inline constexpr std::string_view nothing_to_check = "The policy has nothing to check here.\n";

/// "failed", "passed (cached)" or "passed (3.1 s)".
std::string status_text(const Result& result);
std::string_view status_text(Status status);
/// The word that SARIF and GitHub's annotations use for an error or a warning.
inline std::string_view severity_of(Level level) {
  return level == Level::error ? "error" : "warning";
}

/// "src/a.cu:12", "commit 1a2b3c, line 2", "title", or empty.
std::string location_of(const Finding& finding);
/// The same, followed by ": " unless it is empty.
std::string location_prefix(const Finding& finding);
/// For formats that have their own field for the file. Any other location is part of the text.
std::string message_with_hint(const Finding& finding);

/// Whether it has findings or tables to show.
bool has_details(const Result& result);
/// The bar that is drawn beside a row. Empty for the heading, and in a table without bars.
std::string bar_of(const Table& table, size_t row);
/// `text`, with its middle replaced by "..." if it is longer than `max_bytes`.
std::string abridged(std::string_view text, size_t max_bytes);

}  // namespace gatehouse
