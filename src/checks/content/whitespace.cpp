#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

/// The spaces and tabs before the line's ending.
std::string_view trailing_blanks(std::string_view line) {
  line.remove_suffix(line.ends_with("\r\n") ? 2 : line.ends_with('\n') ? 1 : 0);
  return line.substr(line.find_last_not_of(" \t") + 1);
}

bool is_hard_break(std::string_view line, std::string_view blanks) {
  return blanks.size() >= 2 && !contains(blanks, "\t") && !trim(line).empty();
}

/// Whether a line of YAML is part of a value that starts with "|" or ">".
bool is_in_block_scalar(const Text& text, size_t number) {
  if (!includes(Views{"yaml", "yml"}, lower(extension_of(text.path())))) {
    return false;
  }
  static const Pattern opening(R"((?:^|[:-])\s+[|>][\d+-]{0,2}\s*(?:#.*\s*)?$)", Pattern::Encoding::bytes);
  constexpr size_t farthest = 500;
  const auto indent_of = [](std::string_view line) {
    return trim(line).empty() ? std::string_view::npos : line.find_first_not_of(' ');
  };
  size_t indent = indent_of(text.lines()[number - 1]);
  for (size_t above = number - 1; above > 0 && indent > 0 && number - above < farthest; --above) {
    if (const std::string_view line = text.lines()[above - 1]; indent_of(line) < indent) {
      if (opening.occurs_in(line)) {
        return true;
      }
      indent = indent_of(line);
    }
  }
  return false;
}

TextFindings find_trailing(const Text& text) {
  TextFindings faults;
  const std::string_view bytes = text.bytes();
  for (size_t start = 0, number = 1; start < bytes.size(); ++number) {
    const size_t end = std::min(bytes.find('\n', start), bytes.size() - 1) + 1;
    const std::string_view line = bytes.substr(start, end - start);
    const std::string_view blanks = trailing_blanks(line);
    start = end;
    // Where the blanks mean something, a fix would change what the file does.
    if (!blanks.empty() && !(text.is_markdown() && is_hard_break(line, blanks)) &&
        !text.is_in_long_string(blanks) && !line.substr(0, offset_in(line, blanks)).ends_with('\\') &&
        !is_in_block_scalar(text, number)) {
      faults.push_back({.kind = "found", .message = "the line ends in whitespace", .line = number});
    }
  }
  return faults;
}

std::string without_trailing(const Text& text, const TextFindings& faults) {
  std::string mended;
  size_t copied = 0;
  for (const TextFinding& fault : faults) {
    const std::string_view blanks = trailing_blanks(text.lines()[fault.line - 1]);
    mended += text.bytes().substr(copied, offset_in(text.bytes(), blanks) - copied);
    copied = offset_in(text.bytes(), blanks) + blanks.size();
  }
  return concat(mended, text.bytes().substr(copied));
}

TextFindings find_open_end(const Text& text) {
  const std::string_view bytes = without_bom(text.bytes());
  if (bytes.empty() || bytes.ends_with('\n') || bytes.ends_with('\r')) {
    return {};
  }
  return {{.kind = "missing",
           .message = "the file does not end with a line break",
           .line = text.lines().size(),
           .fingerprint_key = "end"}};
}

std::string with_final_newline(const Text& text, const TextFindings& faults) {
  return concat(text.bytes(), faults.empty() ? "" : text.lines().front().ends_with("\r\n") ? "\r\n" : "\n");
}

bool must_stay_as_it_is(git::Attributes attributes) {
  return includes(Strings{attributes["text"], attributes["diff"], attributes["whitespace"]}, "unset") ||
         !attributes["working-tree-encoding"].empty() ||
         includes(Views{"set", "true"}, attributes["linguist-generated"]) ||
         includes(Views{"set", "true"}, attributes["linguist-vendored"]);
}

}  // namespace

TextCheck trailing_whitespace(const Node& /*settings*/) {
  return {.inspect = find_trailing, .mend = without_trailing, .is_exempt = [](git::Attributes attributes) {
            const std::string checks = attributes["whitespace"];
            return contains(checks, "-trailing-space") || contains(checks, "-blank-at-eol") ||
                   must_stay_as_it_is(std::move(attributes));
          }};
}

TextCheck final_newline(const Node& /*settings*/) {
  return {.inspect = find_open_end, .mend = with_final_newline, .is_exempt = must_stay_as_it_is};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule trailing_whitespace_rule() {
  return content::untyped_text_rule("trailing-whitespace", content::trailing_whitespace);
}

Rule final_newline_rule() {
  return content::untyped_text_rule("final-newline", content::final_newline);
}

}  // namespace gatehouse
