#include "ci/step.hpp"

#include <fstream>

#include "checks/size/figures.hpp"
#include "report/markdown.hpp"

namespace gatehouse::ci {
namespace {

/// The runner drops a summary of more than 1 MiB.
constexpr size_t max_summary_bytes = 900'000;
constexpr size_t max_summary_findings = 200;

void append_to(const char* file_variable, std::string_view text) {
  const std::string path(env_value(file_variable));
  if (!path.empty() && !(std::ofstream(path, std::ios::app) << text << std::flush)) {
    throw_system_error(concat("cannot write ", file_variable, ", ", path));
  }
}

size_t count_at(Level level, const Report& report) {
  size_t count = 0;
  for (const Result& result : report.results) {
    count += static_cast<size_t>(std::ranges::count(result.findings, level, &Finding::level));
  }
  return count;
}

}  // namespace

std::string title_of_run(const std::string& name) {
  return name.empty() ? "Gatehouse" : concat("Gatehouse (", name, ')');
}

void write_step_summary(const Report& report, const std::string& name) {
  append_to("GITHUB_STEP_SUMMARY",
            render_markdown(report, {title_of_run(name), max_summary_bytes, max_summary_findings}));
}

void write_step_outputs(const Report& report) {
  const auto size = std::ranges::find(report.results, "size", &Result::rule);
  const auto* figures = size != report.results.end() ? size->data.as<size::Figures>() : nullptr;
  append_to("GITHUB_OUTPUT",
            concat("status=", name_of(report.status()), "\nbase=", report.base.value_or(git::Oid()).hex,
                   "\nhead=", report.head.value_or(git::Oid()).hex,
                   "\nerrors=", count_at(Level::error, report), "\nwarnings=", count_at(Level::warn, report),
                   "\nsize=", figures != nullptr ? concat(figures->counted()) : "",
                   "\nsize-label=", figures != nullptr ? figures->label() : "", '\n'));
}

}  // namespace gatehouse::ci
