#include "gates/lint/linter_report.hpp"

#include "base/pattern.hpp"

namespace gatehouse {
namespace {

/// Splits off the check's name: "text [name]" as compilers have it, "text (name)", or "E501 text".
void set_message_and_code(Finding& finding, std::string_view text) {
  static const BytePattern trailing(R"(^(.*\S)\s+(?:\[([\w+=./,-]+)\]|\((\w+(?:[-/]\w+)+)\))(?: \[\d\])?$)");
  static const BytePattern leading(R"(^\[?([A-Z]{1,5}\d{3,4}|#\d+(?:-D)?)[:\]]? (?:\[\*\] )?(.*))");
  finding.message = text;
  if (const auto first = leading.groups(text)) {
    finding.code = first->at(0);
    finding.message = first->at(1);
  } else if (const auto last = trailing.groups(text)) {
    finding.message = last->at(0);
    // With or without -Werror, it is the same check.
    const Views names = split(last->at(1).empty() ? last->at(2) : last->at(1), ',');
    const auto name = std::ranges::find_if(names, [](std::string_view one) { return one != "-Werror"; });
    finding.code = name != names.end() ? replace_all(*name, "-Werror=", "-W") : "";
  }
}

/// ruff and rustc give the location on a line of its own: "F401 text" or "warning: text", then " -->
/// a.py:3:1".
std::optional<Finding> parse_arrow_line(std::string_view above, std::string_view line) {
  static const BytePattern arrow(R"(^\s*--> (.+?):(\d{1,9}):\d+$)");
  static const BytePattern labelled(R"(^([\w-]+)(?:\[([\w:-]+)\])?: (.*))");
  const auto place = contains(line, "--> ") ? arrow.groups(line) : std::nullopt;
  const auto label = place ? labelled.groups(above) : std::nullopt;
  if (!place || (label && includes(Views{"note", "help", "info"}, label->front()))) {
    return std::nullopt;
  }
  Finding finding{
      .code = "", .message = "", .path = std::string(place->front()), .line = *parse_number(place->back())};
  set_message_and_code(finding, label ? label->back() : above);
  if (label && finding.code.empty()) {
    finding.code = includes(Views{"error", "warning"}, label->front()) ? label->at(1) : label->front();
  }
  return finding;
}

/// Parses "a.py:2 E200 text", grep's "a.py:2:text", "a.py: error: text", and the forms of pyright, cppcheck,
/// isort, black and ESLint's `compact`.
std::optional<Finding> parse_loose_line(std::string_view line) {
  static const BytePattern with_line(
      R"(^\s*\[?([^\s:][^:]*):(?: line )?(\d{1,9})(?:[:-]\d+|, col \d+)*[\s:,\]][\s:-]*(\S.*))");
  static const BytePattern of_file(R"(^([^\s:][^:]*)():\s+((?:(?i:error|warning)\b|[A-Z]{1,5}\d{3,4}\b).*))");
  static const BytePattern after_level(R"(^(?i:error|warning): ([^\s:]+)():? (\S.*))");
  static const BytePattern unformatted(R"(^(?i:would reformat):? (\S.*)()())");
  static const BytePattern remark(R"(^(?i:note|info(?:rmation)?|remark)\b)");
  for (const Pattern* form : {&with_line, &of_file, &after_level, &unformatted}) {
    if (const auto parts = form->groups(line)) {
      Finding finding{.code = "",
                      .message = "",
                      .path = std::string(parts->at(0)),
                      .line = parse_number(parts->at(1)).value_or(0)};
      set_message_and_code(finding, form == &unformatted ? "it would be reformatted" : parts->at(2));
      return remark.occurs_in(finding.message) || parse_number(finding.path) ? std::nullopt
                                                                             : std::optional(finding);
    }
  }
  return std::nullopt;
}

LinterReport parse_compiler_lines(std::string_view output) {
  static const BytePattern diagnostic(
      R"(^([^\s:|](?:[^:|]|:[^\s\d:|])*?)(?::(\d{1,9})(?::\d+)?:|\((\d{1,9})(?:,\d+)?\) ?:|:(\d{1,9}):\d+)\s+)"
      R"((?:((?i:fatal error|error|warning|note|remark|info))(?::\s*|\s+([A-Z]+\d+|#\d+(?:-D)?):\s*))?(\S.*))");
  // These only look like findings: an include chain, a timestamp, and a file name within a sentence.
  static const BytePattern context(
      R"(^(?:In file included from |\[?[\d/T -]+$|\S*\s\S*\s\S*\s\S*\s|make(?:\[\d+\])?$))");
  static const BytePattern template_trace(
      R"(^(?:required (?:from|by|for) |in .constexpr. |recursively |\[ skipping ))");
  LinterReport report;
  std::vector<Finding>& findings = report.findings;
  const std::string plain = without_colours(output);
  std::string_view above;
  for (const std::string_view line : split(plain, '\n')) {
    if (auto finding = parse_arrow_line(std::exchange(above, trim_end(line)), trim_end(line))) {
      findings.push_back(std::move(*finding));
      continue;
    }
    const auto parts = contains(line, ":") ? diagnostic.groups(trim_end(line)) : std::nullopt;
    if (auto loose = parts ? std::nullopt : parse_loose_line(trim_end(line))) {
      report.possible_findings.push_back(std::move(*loose));
    }
    const std::string severity = parts ? lower(parts->at(4)) : "";
    if (!parts || includes(Views{"note", "remark", "info"}, severity) ||
        (severity.empty() && (context.occurs_in(parts->at(0)) || template_trace.occurs_in(parts->at(6))))) {
      continue;
    }
    Finding& finding = findings.emplace_back();
    finding.path = parts->at(0);
    finding.line = parse_number(concat(parts->at(1), parts->at(2), parts->at(3))).value_or(0);
    set_message_and_code(finding, parts->at(6));
    finding.code = parts->at(5).empty() ? finding.code : std::string(parts->at(5));
  }
  return report;
}

/// A relative path may start at any folder, as the linter may have been run in a subfolder.
std::string path_in_tree(const std::string& given, const fs::path& folder, const git::Tree& tree) {
  if (given.empty()) {
    return given;
  }
  std::error_code unresolved;
  const fs::path plain = (folder / given).lexically_normal();
  for (const fs::path& whole : {plain, fs::weakly_canonical(folder / given, unresolved)}) {
    if (std::string path = whole.lexically_relative(folder); tree.find(path) != nullptr) {
      return path;
    }
  }
  std::string tail = fs::path(given).lexically_normal();
  while (tail.starts_with("../")) {
    tail.erase(0, 3);
  }
  const auto fits = [&tail](const git::Entry& entry) { return ('/' + entry.path).ends_with('/' + tail); };
  if (fs::path(given).is_relative() && std::ranges::count_if(tree.entries(), fits) == 1) {
    return std::ranges::find_if(tree.entries(), fits)->path;
  }
  const std::string inside = plain.lexically_relative(folder);
  return inside.starts_with("..") ? fs::path(given).lexically_normal().native() : inside;
}

/// Detects the formats of ESLint, ShellCheck, CI annotations and XML, and a total that is too high.
bool has_unparsed_findings(std::string_view text, size_t understood) {
  static const BytePattern other_form(
      R"((?m)^::(?:error|warning)\b|^##(?:vso|teamcity)\[|^[ \t]+\d+:\d+[ \t]+(?:error|warning)\b|^In .* line \d+:|^<\?xml)");
  static const BytePattern bare_place(R"((?m)^\s+\d+:\d+\s+\S)");
  static const BytePattern count(
      R"((?m)^(?:Found|Summary:) (\d+) (?:error|issue|violation|problem|warning)|\b(\d+) problems?\b)");
  const auto is_more = [understood](const Views& numbers) {
    return parse_number(concat(numbers[0], numbers[1])).value_or(0) > understood;
  };
  return other_form.occurs_in(text) || (understood == 0 && bare_place.occurs_in(text)) ||
         std::ranges::any_of(count.all_groups(text), is_more);
}

std::string without_digits(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

}  // namespace

LinterReport parse_linter_report(std::string_view text, const std::string& source) {
  if (text.size() > max_linter_report_bytes) {
    throw Blocked(concat(source, " is larger than 256 MiB; switch the noisiest checks off"));
  }
  const std::string_view content = trim(text);
  if (includes(content.substr(0, 4), '\0')) {
    throw Blocked(concat(source, " is not in UTF-8; save it in that encoding"));
  }
  // If a linter's own JSON format were read as lines, it would seem to have no findings.
  static const BytePattern json(R"(^(?:\{|\[\s*[\]{]))");
  if (json.occurs_in(content)) {
    return parse_sarif(content, source);
  }
  LinterReport report = parse_compiler_lines(content);
  if (has_unparsed_findings(without_colours(content),
                            report.findings.size() + report.possible_findings.size())) {
    throw Blocked(concat(source,
                         " has findings in a form that is not understood; have the linter write SARIF, or "
                         "lines such as `a.py:3:1: text`"));
  }
  return report;
}

std::vector<Finding> resolve_findings(LinterReport report, const std::string& name, const fs::path& folder,
                                      const git::Tree& tree) {
  std::vector<Finding> findings = std::move(report.findings);
  std::ranges::copy_if(report.possible_findings, std::back_inserter(findings), [&](const Finding& finding) {
    return tree.find(path_in_tree(finding.path, folder, tree)) != nullptr;
  });
  std::map<std::string, std::string> paths;
  for (Finding& finding : findings) {
    const auto [known, is_new] = paths.try_emplace(finding.path);
    if (is_new) {
      known->second = path_in_tree(finding.path, folder, tree);
    }
    finding.path = known->second;
    finding.message = replace_all(finding.message, folder.native() + '/', "");
  }
  // A header is reported once for each source that includes it.
  const auto identity = [](const Finding& one) {
    return std::tie(one.path, one.line, one.code, one.message);
  };
  std::ranges::sort(findings, {}, identity);
  findings.erase(std::unique(findings.begin(), findings.end(),
                             [&](const Finding& a, const Finding& b) { return identity(a) == identity(b); }),
                 findings.end());
  std::string content;
  Views lines;
  for (size_t i = 0; i < findings.size(); ++i) {
    Finding& finding = findings[i];
    if (i == 0 || finding.path != findings[i - 1].path) {
      const git::Entry* entry = tree.find(finding.path);
      const bool is_source =
          entry != nullptr && entry->is_file() && fs::is_regular_file(folder / entry->path);
      content = is_source ? read_text_file(folder / entry->path).value_or("") : "";
      lines = split(content, '\n');
    }
    const std::string_view line = finding.line - 1 < lines.size() ? trim(lines[finding.line - 1]) : "";
    // A new version of the linter may reword a message, so it counts only if nothing else identifies the
    // finding.
    finding.fingerprint_key =
        concat(line, line.empty() || finding.code.empty() ? without_digits(finding.message) : "");
    finding.origin =
        finding.code == "clang-diagnostic-error" ? Finding::Origin::compiler : Finding::Origin::linter;
    finding.code = concat(name, '/', finding.code.empty() ? "finding" : finding.code);
  }
  return findings;
}

}  // namespace gatehouse
