#pragma once

#include "cli/entry.hpp"

namespace gatehouse::cli {

/// `format` is json, markdown, sarif or rdjson.
std::string render_document(const Report& report, std::string_view format);
/// For a run that could check nothing.
Report report_of(const std::exception& error);
/// Returns the exit code that goes with the report.
ExitCode print_report(const Report& report, std::string_view format);
/// For a command that tells what it has done. Returns success.
ExitCode print_lines(const Strings& lines);

}  // namespace gatehouse::cli
