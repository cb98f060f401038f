#pragma once

// What all forms of a report say.

#include "model/result.hpp"

namespace gatehouse {

/// "failed", "passed (cached)", "passed (3.1 s)".
std::string verdict(const Result& result);
std::string_view verdict(Status status);
/// "src/a.cu:12: ", "commit 1a2b3c, line 2: ", "title: ", or empty.
std::string place(const Finding& finding);
/// The message and the remedy, with the place unless that is a file: for readers that show files themselves.
std::string whole_message(const Finding& finding);
bool has_details(const Result& result);
/// Empty for the heading, and in a table without bars.
std::string bar_of(const Table& table, size_t row);
/// `text` with its middle left out if it has more than `most` bytes.
std::string abridged(std::string_view text, size_t most);

}  // namespace gatehouse
