#include "report/markup.hpp"

#include "base/pattern.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace gatehouse::markup {
namespace {

/// A run of backticks that does not occur in `text`.
std::string fence_for(std::string_view text, size_t min_length) {
  std::string fence(min_length, '`');
  while (contains(text, fence)) {
    fence += '`';
  }
  return fence;
}

/// Finds the backtick that ends the command at the start of `text`. One inside shell quotes does not count.
size_t end_of_command(std::string_view text) {
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '`' && !is_quoted) {
      return i;
    }
    is_quoted = is_quoted != (text[i] == '\'');
    i += text[i] == '\\' && !is_quoted ? 1U : 0U;
  }
  return text.find('`');
}

}  // namespace

std::string code_span(std::string_view raw) {
  const std::string text = printable(raw);
  const std::string fence = fence_for(text, 1);
  const std::string_view gap = fence.size() > 1 ? " " : "";
  return text.empty() ? "" : concat(fence, gap, text, gap, fence);
}

std::string escaped(std::string_view raw) {
  std::string text;
  for (const char c : printable(raw)) {
    text += includes(std::string_view(R"(\`*_[]<>&~$!)"), c) ? concat('\\', c) : std::string(1, c);
  }
  // GitHub looks for mentions, issue numbers and URLs after unescaping, so a zero-width space breaks them up.
  static const Pattern link_start(R"((?i)([@#]|:/|www|\bgh-))");
  return link_start.replace_all(std::move(text), R"(\1&#8203;)");
}

std::string prose(std::string_view raw) {
  const std::string text = abridged(raw, max_text_bytes);
  std::string marked;
  std::string_view rest = text;
  for (size_t start = 0; (start = rest.find('`')) != std::string_view::npos;) {
    const size_t length = end_of_command(rest.substr(start + 1));
    if (length == std::string_view::npos || contains(text, "``")) {
      return escaped(text);
    }
    marked += escaped(rest.substr(0, start)) + code_span(rest.substr(start + 1, length));
    rest.remove_prefix(start + length + 2);
  }
  return marked + escaped(rest);
}

std::string code_block(std::string_view raw, std::string_view indent, std::string_view language) {
  const std::string fence = fence_for(raw, 3);
  std::string text = concat(indent, fence, language, '\n');
  for (const std::string_view line : split(raw, '\n')) {
    // The GitHub Actions runner takes "::" for a command if only white space precedes it on the line.
    static const Pattern command_start(R"(^([\s\p{Z}]*:):)");
    text += concat(indent, command_start.replace_all(printable(trim_end(line)), "\\1\u200B:"), '\n');
  }
  return concat(text, indent, fence, '\n');
}

std::string table_row(const Strings& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += concat(' ', replace_all(cell, "|", "\\|"), " |");
  }
  return line + '\n';
}

}  // namespace gatehouse::markup
