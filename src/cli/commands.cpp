#include "cli/commands.hpp"

#include "base/error.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace gatehouse::cli {

ExitCode deliver(const Report& report, const Options& options) {
  if (options.format == "json") {
    print(stdout, render_json(report));
  } else if (options.format == "markdown") {
    print(stdout, render_markdown(report));
  } else if (report.results.empty()) {
    print(stdout, "The policy has nothing to check here.\n");
  } else {
    print(stdout, render_text(report, {.colour = wants_colour(stdout), .lists_passes = true}));
  }
  return exit_code_for(report.status());
}

Policy chosen_policy(const Options& options, const fs::path& root) {
  return options.policy ? policy_from_file(*options.policy) : working_policy(root);
}

std::optional<git::Repository> optional_repository() {
  try {
    return git::Repository::discover();
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace gatehouse::cli
