#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

/// "U+202E" for the first character of `utf8`.
std::string code_point_of(std::string_view utf8) {
  std::array<char, 16> name{};
  std::snprintf(name.data(), name.size(), "U+%04X",
                static_cast<unsigned>(fs::path(utf8).u32string().front()));
  return name.data();
}

TextFindings find_hidden(const Text& text) {
  const std::string_view bytes = without_bom(text.bytes());
  if (std::ranges::all_of(bytes, is_ascii)) {
    return {};
  }
  // A flag is spelled with tags, and an emoji or ideograph takes one variation selector.
  static const Pattern suspect(
      R"(\x{1F3F4}[\x{E0061}-\x{E007A}]{4,6}\x{E007F}|[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]+|[\x{200C}-\x{200F}\x{61C}]+|)"
      R"([\x{202A}-\x{202E}\x{2066}-\x{2069}\x{200B}\x{2060}-\x{2064}\x{FEFF}\x{AD}\x{180E}\x{115F}\x{1160}\x{3164}\x{FFA0}\x{E0000}-\x{E007F}])");
  static const Pattern reorders(R"([\x{202A}-\x{202E}\x{2066}-\x{2069}])");
  static const Pattern belongs_to_script(
      R"([\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]|[\x{200C}-\x{200F}\x{61C}]{1,2})");
  TextFindings faults;
  for (const std::string_view found : suspect.matches(bytes)) {
    const size_t start = offset_in(bytes, found);
    const std::string_view before =
        bytes.substr(start - std::min<size_t>(start, 1), std::min<size_t>(start, 1));
    const bool is_among_ascii =
        std::ranges::all_of(concat(before, bytes.substr(start + found.size(), 1)), is_ascii);
    const size_t line = text.line_of(found);
    if (found.starts_with("\U0001F3F4") || (belongs_to_script.matches_all_of(found) && !is_among_ascii) ||
        (!faults.empty() && faults.back().line == line)) {
      continue;
    }
    const bool is_bidi = reorders.matches_all_of(found);
    faults.push_back(
        {.kind = is_bidi ? "bidirectional" : "invisible",
         .message = concat(code_point_of(found), " at byte ", offset_in(text.lines()[line - 1], found) + 1,
                           is_bidi ? " changes the order in which the line is shown" : " is invisible"),
         .hint = "delete it, or write it as an escape",
         .line = line});
  }
  return faults;
}

}  // namespace

TextCheck hidden_unicode(const Node& settings) {
  // Translations and data need these characters, so unless paths are named only code and what agents read
  // count.
  return {.inspect = [is_chosen = !settings["paths"].children.empty()](const Text& text) {
    return is_chosen || text.language() != nullptr || text.is_markdown() ? find_hidden(text) : TextFindings{};
  }};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule hidden_unicode_rule() {
  return content::untyped_text_rule("hidden-unicode", content::hidden_unicode);
}

}  // namespace gatehouse
