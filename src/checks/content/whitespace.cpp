// The rules about white space, line endings and the byte order mark.

#include "engine/text/text_rule.hpp"
#include "settings/byte_order_mark.hpp"
#include "settings/final_newline.hpp"
#include "settings/line_endings.hpp"
#include "settings/tabs.hpp"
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

/// The first line ending in `text`, which may be a lone CR. If there is none, the empty end of `text`.
std::string_view next_ending(std::string_view text) {
  text.remove_prefix(static_cast<size_t>(
      std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin()));
  return text.substr(0, text.starts_with("\r\n") ? 2 : 1);
}

/// What follows the last line that is not blank.
std::string_view blank_tail(std::string_view text) {
  const size_t end = text.find_last_not_of(" \t\r\n") + 1;
  const std::string_view ending = next_ending(text.substr(end));
  return end == 0 ? text : text.substr(offset_in(text, ending) + ending.size());
}

TextFindings find_bad_end(const TextFile& file, bool refuses_blank_lines) {
  if (const std::string_view tail = blank_tail(file.text()); refuses_blank_lines && !tail.empty()) {
    return {{.kind = "blank-lines",
             .message = "the file ends with blank lines",
             .line = file.line_of(tail),
             .fingerprint_key = "end",
             .amount = lines_with_endings(tail).size()}};
  }
  if (file.text().empty() || file.text().ends_with('\n') || file.text().ends_with('\r')) {
    return {};
  }
  return {{.kind = "missing",
           .message = "the file does not end with a line break",
           .line = file.lines().size(),
           .fingerprint_key = "end"}};
}

std::string with_good_end(const TextFile& file, const TextFindings& findings) {
  if (!findings.empty() && findings.front().kind == "blank-lines") {
    return std::string(file.bytes().substr(0, offset_in(file.bytes(), blank_tail(file.text()))));
  }
  return concat(file.bytes(), findings.empty() ? "" : file.line_ending());
}

using RequiredEnding = LineEndingsSettings::Require;

Views endings_in(std::string_view text) {
  Views endings;
  for (std::string_view ending = next_ending(text); !ending.empty();
       ending = next_ending(text.substr(offset_in(text, ending) + ending.size()))) {
    endings.push_back(ending);
  }
  return endings;
}

/// Where no kind is required, the most frequent one. A tie goes to LF, and then to CRLF.
std::string_view wanted_ending(const Views& endings, RequiredEnding required) {
  if (required != RequiredEnding::consistent) {
    return required == RequiredEnding::lf ? "\n" : "\r\n";
  }
  const Views kinds{"\n", "\r\n", "\r"};
  return *std::ranges::max_element(
      kinds, {}, [&endings](std::string_view kind) { return std::ranges::count(endings, kind); });
}

std::string_view name_of_ending(std::string_view ending) {
  return ending == "\n" ? "LF" : ending == "\r" ? "CR" : "CRLF";
}

TextFindings find_wrong_endings(const TextFile& file, RequiredEnding required) {
  if (required != RequiredEnding::crlf && !contains(file.text(), "\r")) {
    return {};
  }
  Views endings = endings_in(file.text());
  const std::string_view wanted = wanted_ending(endings, required);
  std::erase(endings, wanted);
  if (endings.empty()) {
    return {};
  }
  const bool is_mixed = required == RequiredEnding::consistent;
  return {{.kind = is_mixed ? "mixed" : "wrong",
           .message = concat("this line ends in ", name_of_ending(endings.front()),
                             is_mixed ? ", but the file mostly uses " : ", but the policy requires ",
                             name_of_ending(wanted),
                             endings.size() > 1 ? concat(" (", endings.size(), " lines differ)") : ""),
           .line = file.line_of(endings.front()),
           .fingerprint_key = "endings",
           .amount = endings.size()}};
}

std::string with_wanted_endings(std::string_view bytes, RequiredEnding required) {
  const Views endings = endings_in(bytes);
  const std::string_view wanted = wanted_ending(endings, required);
  std::string fixed;
  size_t copied = 0;
  for (const std::string_view ending : endings) {
    fixed.append(bytes.substr(copied, offset_in(bytes, ending) - copied)).append(wanted);
    copied = offset_in(bytes, ending) + ending.size();
  }
  return fixed.append(bytes.substr(copied));
}

bool format_needs_tabs(const std::string& path) {
  static const Globs formats({"Makefile*", "*Makefile", "Kbuild", "Kconfig*", "**/debian/rules",
                              "**/debian/rules.in", ".gitmodules", ".gitmodules.in", "go.mod", "go.work"});
  const code::Language* language = code::language_of_path(path);
  return formats.matches(path) || (language != nullptr && is_one_of(language->name, "make go"));
}

/// Whether a tab of the line may be in a string, where spaces would change what the program does.
bool has_quoted_tab(const TextFile& file, std::string_view line) {
  char quote = '\0';
  for (size_t i = 0; i < line.size() && file.language() != nullptr; ++i) {
    if (line[i] == '\t' && quote != '\0' && !file.is_in_comment(line.substr(i, 1))) {
      return true;
    }
    if (const char c = line[i]; (c == '"' || c == '\'' || c == '`') && (i == 0 || line[i - 1] != '\\')) {
      quote = quote == '\0' ? c : quote == c ? '\0' : quote;
    }
  }
  return false;
}

TextFindings find_tabs(const TextFile& file) {
  TextFindings findings;
  for (const std::string_view line : contains(file.text(), "\t") ? file.lines() : Views{}) {
    if (contains(line, "\t") && !file.is_in_long_string(line.substr(line.find('\t'), 1)) &&
        !file.is_in_long_string(line.substr(line.rfind('\t'), 1))) {
      const bool is_quoted = has_quoted_tab(file, line);
      findings.push_back({.kind = "found",
                          .message = "the line contains a tab",
                          .hint = is_quoted ? "in a string, write it as \\t" : "replace it with spaces",
                          .line = file.line_of(line),
                          .is_fixable = !is_quoted});
    }
  }
  return findings;
}

std::string with_tabs_expanded(std::string_view text, size_t width) {
  std::string expanded;
  for (size_t tab = text.find('\t'); tab != std::string_view::npos; tab = text.find('\t')) {
    const std::string_view before = text.substr(0, tab);
    expanded.append(before).append(width - character_count(before) % width, ' ');
    text.remove_prefix(tab + 1);
  }
  return expanded.append(text);
}

std::string without_tabs(const TextFile& file, const TextFindings& findings, size_t width) {
  Strings lines(file.lines().begin(), file.lines().end());
  // Python rejects a block in which only the new lines are indented with spaces.
  const bool is_python = file.language() != nullptr && file.language()->name == "python";
  for (const TextFinding& finding : is_python && !findings.empty() ? find_tabs(file) : TextFindings{}) {
    std::string& line = lines[finding.line - 1];
    const size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    line.replace(0, indent, with_tabs_expanded(std::string_view(line).substr(0, indent), width));
  }
  for (const TextFinding& finding : findings) {
    lines[finding.line - 1] = with_tabs_expanded(lines[finding.line - 1], width);
  }
  return concat(file.bom(), join(lines, ""));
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

TextCheck final_newline_check(const FinalNewlineSettings& settings) {
  const bool refuses_blank_lines = settings.blank_lines == FinalNewlineSettings::BlankLines::refuse;
  return {.find = [=](const TextFile& file) { return find_bad_end(file, refuses_blank_lines); },
          .fix = with_good_end,
          .is_exempt = must_keep_bytes};
}

/// git stores such a file with LF, whatever a checkout has.
bool must_keep_stored_endings(git::Attributes attributes) {
  return !attributes["text"].empty() || !attributes["eol"].empty() || must_keep_bytes(std::move(attributes));
}

TextCheck line_endings_check(const LineEndingsSettings& settings) {
  const RequiredEnding required = settings.require;
  return {.find = [=](const TextFile& file) { return find_wrong_endings(file, required); },
          .fix =
              [=](const TextFile& file, const TextFindings& findings) {
                return findings.empty() ? std::string(file.bytes())
                                        : with_wanted_endings(file.bytes(), required);
              },
          .is_exempt = required == RequiredEnding::crlf ? must_keep_stored_endings : must_keep_bytes};
}

TextFindings find_bom(const TextFile& file) {
  if (file.bom().empty()) {
    return {};
  }
  return {{.kind = "found",
           .message = "the file starts with a byte order mark",
           .line = 1,
           .fingerprint_key = "mark"}};
}

TextCheck byte_order_mark_check(const ByteOrderMarkSettings& /*settings*/) {
  return {.find = find_bom,
          .fix =
              [](const TextFile& file, const TextFindings& findings) {
                return std::string(findings.empty() ? file.bytes() : file.text());
              },
          .is_exempt = must_keep_bytes};
}

TextCheck tabs_check(const TabsSettings& settings) {
  const size_t width = parse_number(settings.width).value();
  return {.find = find_tabs,
          .applies_to =
              [](const std::string& path, std::string_view interpreter) {
                return interpreter != "make" && !format_needs_tabs(path);
              },
          .fix = [=](const TextFile& file,
                     const TextFindings& findings) { return without_tabs(file, findings, width); },
          .is_exempt = must_keep_bytes};
}

}  // namespace

Rule trailing_whitespace_rule() {
  return make_text_rule(trailing_whitespace_check);
}

Rule final_newline_rule() {
  return make_text_rule(final_newline_check);
}

Rule line_endings_rule() {
  return make_text_rule(line_endings_check);
}

Rule byte_order_mark_rule() {
  return make_text_rule(byte_order_mark_check);
}

Rule tabs_rule() {
  return make_text_rule(tabs_check);
}

}  // namespace gatehouse
