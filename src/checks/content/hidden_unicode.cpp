#include "settings/hidden_unicode.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

/// "U+202E" for the first character of `utf8`.
std::string code_point_of(std::string_view utf8) {
  std::array<char, 16> name{};
  std::snprintf(name.data(), name.size(), "U+%04X",
                static_cast<unsigned>(fs::path(utf8).u32string().front()));
  return name.data();
}

TextFindings find_hidden(const TextFile& file) {
  const std::string_view text = file.text();
  if (std::ranges::all_of(text, is_ascii)) {
    return {};
  }
  // A flag is spelled with tags, and an emoji or ideograph takes one variation selector.
  static const Pattern suspect(
      R"(\x{1F3F4}[\x{E0061}-\x{E007A}]{4,6}\x{E007F}|[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]+|[\x{200C}-\x{200F}\x{61C}]+|)"
      R"([\x{202A}-\x{202E}\x{2066}-\x{2069}\x{200B}\x{2060}-\x{2064}\x{FEFF}\x{AD}\x{180E}\x{115F}\x{1160}\x{3164}\x{FFA0}\x{E0000}-\x{E007F}])");
  static const Pattern reorders(R"([\x{202A}-\x{202E}\x{2066}-\x{2069}])");
  static const Pattern belongs_to_script(
      R"([\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]|[\x{200C}-\x{200F}\x{61C}]{1,2})");
  TextFindings findings;
  for (const std::string_view found : suspect.matches(text)) {
    const size_t start = offset_in(text, found);
    const size_t end = start + found.size();
    const bool is_among_ascii =
        (start == 0 || is_ascii(text[start - 1])) && (end == text.size() || is_ascii(text[end]));
    const size_t line = file.line_of(found);
    if (found.starts_with("\U0001F3F4") || (belongs_to_script.matches_all_of(found) && !is_among_ascii) ||
        (!findings.empty() && findings.back().line == line)) {
      continue;
    }
    const bool is_bidi = reorders.matches_all_of(found);
    findings.push_back(
        {.kind = is_bidi ? "bidirectional" : "invisible",
         .message = concat(code_point_of(found), " at byte ",
                           offset_in(line == 1 ? file.bytes() : file.lines()[line - 1], found) + 1,
                           is_bidi ? " changes the order in which the line is shown" : " is invisible"),
         .hint = "delete it, or write it as an escape sequence",
         .line = line});
  }
  return findings;
}

TextCheck hidden_unicode_check(const HiddenUnicodeSettings& settings) {
  // Translations and data need these characters, so by default only code and Markdown are checked.
  return {.find = [has_paths = !settings.paths.empty()](const TextFile& file) {
    return has_paths || file.language() != nullptr || file.is_markdown() ? find_hidden(file) : TextFindings{};
  }};
}

}  // namespace

Rule hidden_unicode_rule() {
  return make_text_rule(hidden_unicode_check);
}

}  // namespace gatehouse
