#include "settings/headers.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

/// Matches the words of a header with any punctuation between them, as comment markers and line breaks vary.
std::string expression_for_header(const std::string& header) {
  // The copyright sign is written in several ways, or not at all.
  const std::string marked =
      Pattern(R"(\([cC]\)|©)").replace_all(replace_all(header, "{year}", " \x01 "), " ");
  Strings words;
  for (const std::string_view word : runs_of(marked, [](char c) { return is_word_byte(c) || c == '\x01'; })) {
    words.push_back(word == "\x01" ? R"(\d{4}(?:[^A-Za-z0-9]+(?:\d{2,4}|present))*)"
                                   : Pattern::literal(word));
  }
  return concat("(?i:", join(words, R"((?:\(c\)|[^A-Za-z0-9])+)"), ")(?:[^A-Za-z0-9]|$)");
}

TextCheck headers_check(const HeadersSettings& settings) {
  const Strings& texts = settings.text;
  auto alternatives = transformed<Strings>(texts, expression_for_header);
  const Pattern header(texts.empty() ? "(?m)" + settings.pattern : join(alternatives, "|"));
  const auto within = static_cast<size_t>(settings.within);
  const TextFinding missing{
      .kind = "missing",
      .message = concat("the required header does not start in the first ", pluralize(within, "line")),
      .hint = texts.empty()
                  ? "add a comment that matches " + settings.pattern
                  : concat("add a comment with the policy's text: ", trim(first_line(texts.front())),
                           contains(trim(texts.front()), "\n") ? " ..." : ""),
      .line = 1,
      .fingerprint_key = "header"};
  return {.find = [=, has_paths = !settings.paths.empty()](const TextFile& file) {
    constexpr size_t max_top_bytes = 64 << 10;
    const std::string top = replace_all(file.text().substr(0, max_top_bytes), "\r\n", "\n");
    const bool is_source = file.language() != nullptr && file.language()->name != "settings";
    if (trim(top).empty() || !(has_paths || is_source)) {
      return TextFindings{};
    }
    const Views found = header.matches(top);
    const bool has_header = !found.empty() && line_number_in(top, found.front()) <= within;
    return has_header ? TextFindings{} : TextFindings{missing};
  }};
}

}  // namespace

Rule headers_rule() {
  return make_text_rule(headers_check);
}

}  // namespace gatehouse
