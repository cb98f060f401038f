#include "checks/workflow/new_task.hpp"

#include "git/ignored.hpp"

namespace gatehouse::workflow {

void reject_if_ignored(const git::Repository& repository, const Workflow& workflow,
                       const std::string& folder) {
  for (const std::string& file : Strings{std::string(ledger_file_name)} +
                                     workflow.plan.artifacts_through(workflow.plan.stages.size() - 1)) {
    const std::string path = concat(folder, '/', file);
    if (!is_ignored(repository, path)) {
      continue;
    }
    // git does not look into a folder that it ignores, and the .gitignore that is nearest to a file wins.
    Strings lines;
    std::string nearer;
    const Strings paths{path};
    for (const std::string_view above : folders_above(paths)) {
      append(lines, !above.empty() && above.size() <= workflow.folder.size() + 1
                        ? Strings{concat("`!/", above, '`')}
                        : Strings{});
      if (!above.empty() && fs::exists(repository.root() / above / ".gitignore")) {
        nearer += concat(", and remove what matches it from ", above, ".gitignore");
      }
    }
    throw UsageError(concat("git ignores ", path, ", which must be committed; add the lines ",
                            join(lines, ", "), " and `!/", workflow.folder, "/**` to the end of .gitignore",
                            nearer));
  }
}

std::vector<Finding> write_templates(const git::Repository& repository, const Workflow& workflow,
                                     const std::string& folder) {
  Strings written;
  for (const auto& [file, text] : workflow.templates) {
    if (const fs::path path = repository.root() / folder / file;
        !is_present(path) && is_within(path, repository.root())) {
      write_file(path, text);
      written.push_back(file);
    }
  }
  if (written.empty()) {
    return {};
  }
  return {
      note("workflows/templates", concat("templates to fill in are in ", folder, ": ", join(written, ", ")))};
}

}  // namespace gatehouse::workflow
