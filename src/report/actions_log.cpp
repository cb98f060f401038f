#include "report/actions_log.hpp"

#include <random>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_annotations = 10;
constexpr size_t max_annotation_bytes = 4000;
constexpr size_t max_log_bytes = size_t{1} << 20;

std::string printable_lines(std::string_view text) {
  Strings lines;
  for (const std::string_view line : split(text, '\n')) {
    lines.push_back(printable(trim_end(line)));
  }
  return join(lines, "\n");
}

/// At most `max_bytes` of `text`, without splitting a UTF-8 character.
std::string_view truncated(std::string_view text, size_t max_bytes) {
  while (max_bytes > 0 && max_bytes < text.size() && (text[max_bytes] & 0xC0) == 0x80) {
    --max_bytes;
  }
  return text.substr(0, max_bytes);
}

std::string command_data(std::string_view text) {
  return replace_all(replace_all(truncated(printable_lines(text), max_annotation_bytes), "%", "%25"), "\n",
                     "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

std::string annotation(std::string_view level, const Finding& finding) {
  const bool is_in_file = !finding.path.empty();
  return concat("::", level, ' ', is_in_file ? concat("file=", command_property(finding.path), ',') : "",
                is_in_file && finding.line > 0 ? concat("line=", finding.line, ',') : "",
                "title=", command_property(finding.code),
                "::", command_data(concat(message_with_hint(finding), '\n', finding.detail)), '\n');
}

std::string annotations_for(Level level, const Report& report) {
  const std::string_view name = severity_of(level);
  // Take findings from each check in turn, so that a check with many does not hide the others.
  std::multimap<size_t, const Finding*> by_rank;
  for (const Result& result : report.results) {
    size_t rank = 0;
    for (const Finding& finding : result.findings) {
      if (finding.level == level) {
        by_rank.emplace(rank++, &finding);
      }
    }
  }
  const size_t shown = by_rank.size() > max_annotations ? max_annotations - 1 : by_rank.size();
  std::string text;
  std::for_each_n(by_rank.begin(), shown,
                  [&](const auto& entry) { text += annotation(name, *entry.second); });
  if (shown < by_rank.size()) {
    text += concat("::", name, " title=Gatehouse::", pluralize(by_rank.size() - shown, concat("more ", name)),
                   "; see the summary of this job\n");
  }
  return text;
}

}  // namespace

std::string with_commands_disabled(std::string_view lines) {
  std::random_device random;
  const std::string token =
      Hasher().add(concat(random(), ' ', random(), ' ', random(), ' ', random())).digest().hex;
  return concat("::stop-commands::", token, '\n', lines, "::", token, "::\n");
}

std::string guarded_for_actions(std::string lines) {
  return is_in_actions() && contains(lines, "::") ? with_commands_disabled(lines) : std::move(lines);
}

std::string render_annotations(const Report& report) {
  return annotations_for(Level::error, report) + annotations_for(Level::warn, report);
}

std::string render_gate_logs(const Report& report) {
  std::string text;
  for (const Result& result : report.results) {
    if (result.status <= Status::pass || result.log.empty()) {
      continue;
    }
    const std::string log = read_file(result.log).value_or("");
    const std::string_view end =
        std::string_view(log).substr(log.size() - std::min(log.size(), max_log_bytes));
    if (!trim(end).empty()) {
      text += concat("::group::The log of ", command_data(result.rule), '\n',
                     with_commands_disabled(printable_lines(without_colours(end)) + '\n'), "::endgroup::\n");
    }
  }
  return text;
}

}  // namespace gatehouse
