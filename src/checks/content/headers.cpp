#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

/// The words of a header, with anything but words between them: comment markers and line breaks vary.
std::string expression_for_header(const std::string& header) {
  // The copyright sign is written in several ways, or not at all.
  const std::string marked =
      Pattern(R"(\([cC]\)|©)").replace_all(replace_all(header, "{year}", " \x01 "), " ");
  Strings words;
  for (const std::string_view word :
       runs_of(marked, [](char c) { return is_alphanumeric(c) || !is_ascii(c) || c == '\x01'; })) {
    words.push_back(word == "\x01" ? R"(\d{4}(?:[^A-Za-z0-9]+(?:\d{2,4}|present))*)"
                                   : Pattern::literal(word));
  }
  return concat("(?i:", join(words, R"((?:\(c\)|[^A-Za-z0-9])+)"), ")(?:[^A-Za-z0-9]|$)");
}

bool takes_a_header(const Text& text) {
  return text.language() != nullptr && text.language()->name() != "settings";
}

}  // namespace

TextCheck required_headers(const Node& settings) {
  const Strings texts = settings["text"].texts();
  Strings alternatives;
  std::ranges::transform(texts, std::back_inserter(alternatives), expression_for_header);
  const Pattern header(texts.empty() ? "(?m)" + settings["pattern"].text : join(alternatives, "|"));
  const auto within = static_cast<size_t>(settings["within"].integer());
  const TextFinding missing{
      .kind = "missing",
      .message = concat("the required header does not start in the first ", pluralize(within, "line")),
      .hint = texts.empty()
                  ? concat("add a comment that matches ", settings["pattern"].text)
                  : concat("add a comment with the policy's text: ", trim(first_line(texts.front())),
                           contains(trim(texts.front()), "\n") ? " ..." : ""),
      .line = 1,
      .fingerprint_key = "header"};
  return {.inspect = [=, is_chosen = !settings["paths"].children.empty()](const Text& text) {
    constexpr size_t longest_top = 64 << 10;
    const std::string top = replace_all(without_bom(text.bytes()).substr(0, longest_top), "\r\n", "\n");
    if (trim(top).empty() || !(is_chosen || takes_a_header(text))) {
      return TextFindings{};
    }
    const Views found = header.matches(top);
    return !found.empty() && Text(text.path(), top).line_of(found.front()) <= within ? TextFindings{}
                                                                                     : TextFindings{missing};
  }};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule headers_rule() {
  return content::untyped_text_rule("headers", content::required_headers);
}

}  // namespace gatehouse
