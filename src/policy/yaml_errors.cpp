#include "policy/yaml_errors.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/unicode.hpp"

namespace gatehouse {
namespace {

std::string error_at_line(const std::string& source, size_t number, std::string_view problem,
                          std::string_view line) {
  constexpr size_t max_shown_bytes = 100;
  const std::string visible =
      BytePattern(std::string(unusual_space))
          .replace_all(replace_all(replace_all(trim_end(line), "\t", "<tab>"), "\r", "<CR>"),
                       "<unusual space>");
  const std::string shown =
      concat(visible.substr(0, max_shown_bytes), visible.size() > max_shown_bytes ? "..." : "");
  return concat(source, ':', number, ": ", problem, shown.empty() ? "" : "; the line is: ", shown);
}

}  // namespace

void check_line_ends(std::string_view text, const std::string& source) {
  const std::string_view content = trim_end(text);
  for (size_t at = content.find('\r'); at != std::string_view::npos; at = content.find('\r', at + 1)) {
    if (content[at + 1] != '\n' && content[at + 1] != '\r') {
      throw UsageError(describe_yaml_error(content, source, line_number_in(content, content.substr(at)), ""));
    }
  }
}

bool is_joined_by_unusual_space(std::string_view value, bool is_key) {
  if (std::ranges::all_of(value, is_ascii)) {
    return false;
  }
  static const BytePattern in_key(concat('^', unusual_space, '|', unusual_space, '$'));
  static const BytePattern after_marker(
      concat("^(?:", unusual_space, R"(| )*(?:[\w-]+:|-))", unusual_space, '|', unusual_space, '#'));
  return (is_key && in_key.occurs_in(value)) || after_marker.occurs_in(value);
}

std::string without_unusual_spaces_at_ends(const std::string& value) {
  if (std::ranges::all_of(value, is_ascii)) {
    return value;
  }
  static const BytePattern ends(concat("^(?: |", unusual_space, ")+|(?: |", unusual_space, ")+$"));
  return ends.replace_all(value, "");
}

std::string describe_yaml_error(std::string_view text, const std::string& source, size_t line,
                                std::string_view problem) {
  // A parser notices these a little after the line that has them.
  constexpr size_t lines_before = 2;
  const std::pair<BytePattern, std::string_view> causes[] = {
      {BytePattern(R"(\r.)"),
       "a line ends in a bare carriage return (CR); save the file with LF or CRLF line ends"},
      {BytePattern(R"(^ *\t\s*[^\s#])"), "this line is indented with a tab; YAML allows only spaces there"},
      {BytePattern(concat(R"(^[ -]*(?:[\w-]+:?)?)", unusual_space, '|', unusual_space, '#')),
       "this line has a no-break space or another unusual space, as pasted text often does; type a plain "
       "space there"}};
  const Views lines = split(without_bom(text), '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    // An indented fence may be part of a value, unless the file starts with it.
    const std::string_view start = trim(lines[i]) == first_line(text) ? trim(lines[i]) : lines[i];
    if (start.starts_with("```") || start.starts_with("~~~")) {
      return error_at_line(source, i + 1, "this line is a Markdown code fence, which is not YAML; delete it",
                           lines[i]);
    }
  }
  for (size_t i = line - std::min(line, lines_before + 1); i < std::min(line + 1, lines.size()); ++i) {
    for (const auto& [pattern, cause] : causes) {
      if (pattern.occurs_in(lines[i])) {
        return error_at_line(source, i + 1, cause, lines[i]);
      }
    }
  }
  return error_at_line(source, line, problem, line - 1 < lines.size() ? lines[line - 1] : "");
}

}  // namespace gatehouse
