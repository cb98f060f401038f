#pragma once

// Pieces of Markdown in which a user's text stays text: no markup, link, mention or workflow command.

#include "base/text.hpp"

namespace gatehouse::markup {

inline constexpr size_t longest_text = 400;

std::string escaped(std::string_view raw);
std::string code_span(std::string_view raw);
/// Gatehouse's own sentences, which put commands between backticks.
std::string prose(std::string_view raw);
std::string code_block(const Strings& lines, std::string_view indent = "", std::string_view language = "");
/// The cells are Markdown already.
std::string table_row(const Strings& cells);

}  // namespace gatehouse::markup
