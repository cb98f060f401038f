#include "ci/step.hpp"

#include "checks/size/figures.hpp"
#include "report/markdown.hpp"

namespace gatehouse::ci {
namespace {

/// The runner drops a summary of more than 1 MiB.
constexpr size_t max_summary_bytes = 900'000;
constexpr size_t max_summary_findings = 200;

void append_to(const char* file_variable, std::string_view text) {
  if (const fs::path path = env_value(file_variable); !path.empty()) {
    File::append_to(path).write(text, path);
  }
}

size_t count_findings(const Report& report, Level level) {
  size_t count = 0;
  for (const Result& result : report.results) {
    count += static_cast<size_t>(std::ranges::count(result.findings, level, &Finding::level));
  }
  return count;
}

}  // namespace

void write_step_files(const Report& report, const std::string& job_name) {
  append_to("GITHUB_STEP_SUMMARY",
            render_markdown(report, {job_name, max_summary_bytes, max_summary_findings}));
  const auto* size = report.figures<size::Figures>();
  append_to("GITHUB_OUTPUT",
            concat("status=", name_of(report.status()), "\nbase=", report.base.value_or(git::Oid()).hex,
                   "\nhead=", report.head.value_or(git::Oid()).hex, "\nerrors=",
                   count_findings(report, Level::error), "\nwarnings=", count_findings(report, Level::warn),
                   "\nsize=", size != nullptr ? concat(size->counted()) : "",
                   "\nsize-label=", size != nullptr ? size->label() : "", '\n'));
}

}  // namespace gatehouse::ci
