#include "engine/text/text_rule.hpp"
#include "settings/final_newline.hpp"
#include "settings/trailing_whitespace.hpp"

namespace gatehouse {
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
bool is_in_block_scalar(const TextFile& file, size_t number) {
  if (!includes(Views{"yaml", "yml"}, lower(extension_of(file.path())))) {
    return false;
  }
  static const BytePattern opening(R"((?:^|[:-])\s+[|>][\d+-]{0,2}\s*(?:#.*\s*)?$)");
  constexpr size_t max_lines_above = 500;
  const auto indent_of = [](std::string_view line) {
    return trim(line).empty() ? std::string_view::npos : line.find_first_not_of(' ');
  };
  size_t indent = indent_of(file.lines()[number - 1]);
  for (size_t above = number - 1; above > 0 && indent > 0 && number - above < max_lines_above; --above) {
    if (const std::string_view line = file.lines()[above - 1]; indent_of(line) < indent) {
      if (opening.occurs_in(line)) {
        return true;
      }
      indent = indent_of(line);
    }
  }
  return false;
}

TextFindings find_trailing(const TextFile& file) {
  TextFindings findings;
  for (size_t number = 1; number <= file.lines().size(); ++number) {
    const std::string_view line = file.lines()[number - 1];
    const std::string_view blanks = trailing_blanks(line);
    // Where the blanks mean something, a fix would change what the file does.
    if (!blanks.empty() && !(file.is_markdown() && is_hard_break(line, blanks)) &&
        !file.is_in_long_string(blanks) && !line.substr(0, offset_in(line, blanks)).ends_with('\\') &&
        !is_in_block_scalar(file, number)) {
      findings.push_back({.kind = "found", .message = "the line ends in whitespace", .line = number});
    }
  }
  return findings;
}

std::string without_trailing(const TextFile& file, const TextFindings& findings) {
  std::string fixed;
  size_t copied = 0;
  for (const TextFinding& finding : findings) {
    const std::string_view blanks = trailing_blanks(file.lines()[finding.line - 1]);
    fixed += file.bytes().substr(copied, offset_in(file.bytes(), blanks) - copied);
    copied = offset_in(file.bytes(), blanks) + blanks.size();
  }
  return concat(fixed, file.bytes().substr(copied));
}

TextFindings find_missing_newline(const TextFile& file) {
  if (file.text().empty() || file.text().ends_with('\n') || file.text().ends_with('\r')) {
    return {};
  }
  return {{.kind = "missing",
           .message = "the file does not end with a line break",
           .line = file.lines().size(),
           .fingerprint_key = "end"}};
}

std::string with_final_newline(const TextFile& file, const TextFindings& findings) {
  return concat(file.bytes(), findings.empty() ? "" : file.lines().front().ends_with("\r\n") ? "\r\n" : "\n");
}

bool must_keep_bytes(git::Attributes attributes) {
  return includes(Strings{attributes["text"], attributes["diff"], attributes["whitespace"]}, "unset") ||
         !attributes["working-tree-encoding"].empty() ||
         includes(Views{"set", "true"}, attributes["linguist-generated"]) ||
         includes(Views{"set", "true"}, attributes["linguist-vendored"]);
}

TextCheck trailing_whitespace_check(const TrailingWhitespaceSettings& /*settings*/) {
  return {.find = find_trailing, .fix = without_trailing, .is_exempt = [](git::Attributes attributes) {
            const std::string checks = attributes["whitespace"];
            return contains(checks, "-trailing-space") || contains(checks, "-blank-at-eol") ||
                   must_keep_bytes(std::move(attributes));
          }};
}

TextCheck final_newline_check(const FinalNewlineSettings& /*settings*/) {
  return {.find = find_missing_newline, .fix = with_final_newline, .is_exempt = must_keep_bytes};
}

}  // namespace

Rule trailing_whitespace_rule() {
  return make_text_rule(trailing_whitespace_check);
}

Rule final_newline_rule() {
  return make_text_rule(final_newline_check);
}

}  // namespace gatehouse
