#include "report/actions_log.hpp"

#include <random>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_annotations = 10;
constexpr size_t longest_annotation = 4000;
constexpr size_t max_log_bytes = size_t{1} << 20;

std::string printable_lines(std::string_view text) {
  Strings lines;
  for (const std::string_view line : split(text, '\n')) {
    lines.push_back(printable(trim_end(line)));
  }
  return join(lines, "\n");
}

/// The first bytes of `text`, ending between two characters.
std::string_view start_of(std::string_view text, size_t most) {
  while (most > 0 && most < text.size() && (text[most] & 0xC0) == 0x80) {
    --most;
  }
  return text.substr(0, most);
}

std::string command_data(std::string_view text) {
  return replace_all(replace_all(start_of(printable_lines(text), longest_annotation), "%", "%25"), "\n",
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
                "::", command_data(concat(whole_message(finding), '\n', finding.detail)), '\n');
}

std::string annotations_at(Level level, const Report& report) {
  const std::string_view name = level == Level::error ? "error" : "warning";
  // Each check gets its turn, so that one with many findings does not hide the others.
  std::multimap<size_t, const Finding*> by_turn;
  for (const Result& result : report.results) {
    size_t turn = 0;
    for (const Finding& finding : result.findings) {
      if (finding.level == level) {
        by_turn.emplace(turn++, &finding);
      }
    }
  }
  const size_t shown = by_turn.size() > max_annotations ? max_annotations - 1 : by_turn.size();
  std::string text;
  std::for_each_n(by_turn.begin(), shown,
                  [&](const auto& entry) { text += annotation(name, *entry.second); });
  if (shown < by_turn.size()) {
    text += concat("::", name, " title=Gatehouse::", pluralize(by_turn.size() - shown, concat("more ", name)),
                   "; see the summary of this job\n");
  }
  return text;
}

}  // namespace

std::string without_commands(std::string_view lines) {
  std::random_device random;
  const std::string token =
      Hasher().add(concat(random(), ' ', random(), ' ', random(), ' ', random())).digest().hex;
  return concat("::stop-commands::", token, '\n', lines, "::", token, "::\n");
}

std::string for_any_log(std::string lines) {
  return is_in_actions() && contains(lines, "::") ? without_commands(lines) : std::move(lines);
}

std::string render_annotations(const Report& report) {
  return annotations_at(Level::error, report) + annotations_at(Level::warn, report);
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
                     without_commands(printable_lines(without_colours(end)) + '\n'), "::endgroup::\n");
    }
  }
  return text;
}

}  // namespace gatehouse
