#include "checks/attribution/credit.hpp"

namespace gatehouse::attribution {
namespace {

/// An item of a template that the author did not tick says nothing about the change.
bool is_unchecked_box(std::string_view line) {
  return contains(line, "[ ]") && pattern(R"(^[\s>]*[-*+]\s+\[ \])").occurs_in(line);
}

/// A paragraph as one text, so that a phrase is found wherever the lines were wrapped.
class Paragraph {
 public:
  Paragraph(std::span<const std::string_view> lines, size_t first_line) : first_line_(first_line) {
    const Pattern& markup = pattern(R"(^[\s>]+|\]\([^)\s]*\)|</?[a-z]+>|\b_+|_+\b|\*)");
    for (const std::string_view line : lines) {
      const std::string plain = markup.replace_all(std::string(is_unchecked_box(line) ? "" : line), "");
      if (!starts_.empty()) {
        // A line in lower case continues a sentence; any other may start one.
        text_ += !plain.empty() && is_lower(plain.front()) && !text_.ends_with('.') ? ' ' : '\n';
      }
      starts_.push_back(text_.size());
      text_ += plain;
    }
    // A quotation discusses credit without giving any, and a denial gives none, so they are blanked out.
    const Pattern& quotation =
        pattern(R"("[^"]*"|`[^`]+`|\B'[^']*'\B|\bno\s+(?:ai|llm)\b|\bused:\s*(?:no|none|false|n/?a)\b)");
    for (std::string_view rest = text_; const auto quoted = quotation.find(rest);) {
      const size_t at = offset(*quoted);
      std::fill_n(text_.begin() + static_cast<ptrdiff_t>(at), quoted->size(), '"');
      rest = std::string_view(text_).substr(at + quoted->size());
    }
  }

  const std::string& text() const { return text_; }

  Credit credit_at(std::string_view match, const AiTool* tool) const {
    const size_t first = line_at(offset(match));
    const size_t last = line_at(offset(match) + match.size() - 1);
    const std::string_view text = text_;
    const std::string_view before = text.substr(starts_[first], offset(match) - starts_[first]);
    const size_t line_end = last + 1 < starts_.size() ? starts_[last + 1] - 1 : text.size();
    const std::string_view after = text.substr(0, line_end).substr(offset(match) + match.size());
    const bool is_alone = pattern("{ornament}").matches_all_of(before) &&
                          !pattern(R"([.!?;,]\s+\w)").occurs_in(after) &&
                          !text.substr(line_end).starts_with(' ');
    return {Credit::Kind::ai_phrase, first_line_ + first, first_line_ + last + 1, tool, is_alone};
  }

 private:
  size_t offset(std::string_view part) const { return offset_in(text_, part); }
  size_t line_at(size_t position) const {
    return static_cast<size_t>(std::ranges::upper_bound(starts_, position) - starts_.begin()) - 1;
  }

  size_t first_line_;
  std::string text_;
  std::vector<size_t> starts_;
};

void find_in_paragraph(std::span<const std::string_view> lines, size_t first_line, const AiTool* tool,
                       Credits& found) {
  constexpr size_t max_words_around_link = 8;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (tool->terms().contains("link") && contains(lines[i], "/") &&
        pattern(R"(\b{link})", tool).occurs_in(lines[i])) {
      const bool is_short = split(lines[i], ' ').size() <= max_words_around_link;
      found.push_back({Credit::Kind::ai_link, first_line + i, first_line + i + 1, tool, is_short});
    }
  }
  const std::string raw = join(lines, "\n");
  if (tool->terms().contains("marker") && contains(raw, "<!--")) {
    if (const auto marker = pattern("<!--[^>]*{marker}", tool).find(raw)) {
      const size_t line = first_line + line_number_in(raw, *marker) - 1;
      found.push_back({Credit::Kind::ai_phrase, line, line + 1, tool});
    }
  }
  // The phrases are costly to compile, and most mentions of a warp or a cursor stop here.
  if (!pattern("{name}|(?-i:{word})|{address}|{sign}|{unlisted}", tool).occurs_in(raw) ||
      !pattern("{phrase-cue}").occurs_in(raw)) {
    return;
  }
  const Paragraph paragraph(lines, first_line);
  for (const std::string& phrase : catalog().phrases) {
    if (const auto match = pattern(phrase, tool).find(paragraph.text())) {
      found.push_back(paragraph.credit_at(*match, tool));
    }
  }
}

}  // namespace

Credits credits_in_prose(const Views& lines, const AiTools& tools) {
  Credits found;
  for (size_t begin = 0, end = 0; begin < lines.size(); begin = ++end) {
    while (end < lines.size() && !lines[end].empty()) {
      ++end;
    }
    for (const AiTool* tool : tools) {
      find_in_paragraph(std::span(lines).subspan(begin, end - begin), begin, tool, found);
    }
  }
  return found;
}

}  // namespace gatehouse::attribution
