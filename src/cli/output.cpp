#include "cli/output.hpp"

#include "report/actions_log.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace gatehouse::cli {

std::string render_document(const Report& report, std::string_view format) {
  return format == "markdown" ? render_markdown(report)
         : format == "sarif"  ? render_sarif(report)
         : format == "rdjson" ? render_rdjson(report)
                              : render_json(report);
}

Report report_of(const std::exception& error) {
  return {.results = {{.rule = "gatehouse",
                       .status = Status::blocked,
                       .findings = {blocker("gatehouse/blocked", error.what())}}}};
}

ExitCode print_report(const Report& report, std::string_view format) {
  if (format != "text" && format != "github") {
    print(stdout, render_document(report, format));
    return exit_code_for(report.status());
  }
  const std::string text = report.results.empty()
                               ? std::string(nothing_to_check)
                               : render_text(report, {.colour = wants_colour(stdout), .lists_passes = true});
  if (format == "github") {
    print(stdout, render_gate_logs(report) + with_commands_disabled(text) + render_annotations(report));
  } else {
    print(stdout, guarded_for_actions(text));
  }
  return exit_code_for(report.status());
}

ExitCode print_lines(const Strings& lines) {
  for (const std::string& line : lines) {
    print(stdout, printable(line) + '\n');
  }
  return ExitCode::passed;
}

}  // namespace gatehouse::cli
