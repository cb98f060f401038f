#pragma once

// Writes pieces of Markdown. Text from a user can never become markup, a link, a mention or a workflow
// command.

#include "base/text.hpp"

namespace gatehouse::markup {

inline constexpr size_t max_text_bytes = 400;

std::string escaped(std::string_view raw);
std::string code_span(std::string_view raw);
/// For Gatehouse's own messages: like escaped(), but a command between backticks becomes a code span.
std::string prose(std::string_view raw);
std::string code_block(std::string_view raw, std::string_view indent = "", std::string_view language = "");
/// The cells must already be Markdown.
std::string table_row(const Strings& cells);

}  // namespace gatehouse::markup
