#pragma once

// Explains what is wrong with YAML, above all with text that was pasted from a web page or a chat.

#include "base/text.hpp"

namespace gatehouse {

/// Throws UsageError for the faults that a parser would not notice: it takes a file with bare CR line ends
/// for one line, which may be a comment.
void check_line_ends(std::string_view text, const std::string& source);

/// Whether an unquoted `value` has an unusual space where YAML needs a plain one, to indent or after a key.
bool is_joined_by_unusual_space(std::string_view value, bool is_key);
std::string without_unusual_spaces_at_ends(const std::string& value);

/// The error for a `problem` that was noticed at `line`, from 1. It shows the line. If a code fence, a tab or
/// an unusual space is the likely cause, it names that instead.
std::string describe_yaml_error(std::string_view text, const std::string& source, size_t line,
                                std::string_view problem);

}  // namespace gatehouse
