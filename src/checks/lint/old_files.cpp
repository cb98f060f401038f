#include "checks/lint/old_files.hpp"

#include "base/shell.hpp"

namespace gatehouse::lint {

OldFiles::OldFiles(const Change& change, const git::Oid& base, const PathFilter& filter)
    : tree_(Lazy<git::Tree>::of(git::Tree(*change.repository, base))),
      filter_(filter),
      old_selector_(*change.repository, tree_),
      new_selector_(*change.repository, change.tree) {
  for (const git::ChangedFile& file : *change.files) {
    for (const git::Entry& origin : file.origins) {
      const git::Entry* old = tree_->find(origin.path);
      if (file.is_deleted() || old == nullptr || old->oid != origin.oid) {
        continue;
      }
      const bool was_script = old->mode == git::Mode::executable && extension_of(old->path).empty();
      origins_.emplace(file.path,
                       git::ChangedFile{*old,
                                        {},
                                        {},
                                        was_script && old->path != file.path
                                            ? interpreter_of(change.repository->read_text(old->oid))
                                            : file.interpreter});
      if (old->path != file.path) {
        new_paths_.emplace(old->path, file.path);
      }
    }
  }
}

std::optional<Invocation> OldFiles::invocation_like(const Invocation& now, const Strings& paths) {
  const Linter& linter = *now.linter;
  Invocation invocation{&linter, now.tool, now.config, {}};
  for (const std::string& path : paths) {
    const git::Entry* unchanged = origins_.contains(path) ? nullptr : tree_->find(path);
    if (!origins_.contains(path) && unchanged == nullptr) {
      continue;
    }
    const git::ChangedFile old = unchanged != nullptr ? git::ChangedFile{*unchanged, {}} : origins_.at(path);
    if (old.path != path) {
      // What is moved here from a place that was not linted has never been accepted.
      const FoundConfig* config = old_selector_.select(linter, old);
      config = config != nullptr ? config : new_selector_.select(linter, old);
      if (config == nullptr || !filter_.selects(old.path, old.interpreter)) {
        continue;
      }
      append(invocation.more_configs, config->files);
    }
    if (linter.accepts(old)) {
      invocation.files.push_back(old);
    }
  }
  return invocation.files.empty() && linter.takes_files() ? std::nullopt : std::optional(invocation);
}

void OldFiles::follow_renames(LintRun& run) const {
  std::map<std::string, std::string> texts;
  for (auto& [path, text] : run.texts) {
    texts[new_paths_.contains(path) ? new_paths_.at(path) : path] = std::move(text);
  }
  run.texts = std::move(texts);
  for (Problem& problem : run.problems) {
    Finding& finding = problem.finding;
    if (const auto renamed = new_paths_.find(finding.path); renamed != new_paths_.end()) {
      const auto& [old_path, path] = *renamed;
      finding.path = path;
      finding.message = replace_all(finding.message, old_path, path);
      finding.fingerprint_key =
          replace_all(finding.fingerprint_key, without_numbers(old_path), without_numbers(path));
    }
  }
}

}  // namespace gatehouse::lint
