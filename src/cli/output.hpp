#pragma once

#include "cli/entry.hpp"
#include "cli/options.hpp"

namespace gatehouse::cli {

/// `format` is any that a report has, but for those that are text.
std::string render_document(const Report& report, std::string_view format);
/// For a run that could judge nothing.
Report report_of(const std::exception& error);
/// Prints a report in the chosen format.
ExitCode deliver(const Report& report, const Options& options);

}  // namespace gatehouse::cli
