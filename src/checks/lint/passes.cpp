#include "checks/lint/passes.hpp"

#include "checks/lint/project_copy.hpp"
#include "exec/search_paths.hpp"
#include "gates/machine.hpp"

namespace gatehouse::lint {

Passes::Passes(const RuleInput& input, const Executor& executor)
    : input_(input),
      executor_(executor),
      installed_([] { return installed_packages(Environment::for_tools()); }),
      tree_digest_([this] {
        Hasher hasher;
        for (const git::Entry& entry : change_.tree->entries()) {
          hasher.add(entry.path).add(entry.oid.hex).add(git::octal(entry.mode));
        }
        return hasher.digest();
      }),
      branch_([this] { return branch_of(change_); }) {}

std::string Passes::batch_key(const Batch& batch) const {
  const fs::path& root = change_.repository->root();
  const Linter& linter = *batch.linter;
  Hasher hasher = cache_key("lint");
  hasher.add(linter.id())
      .add(linter.fingerprint())
      .add(batch.tool->identity())
      .add(input_.rule.yaml["paths"].fingerprint())
      .add(input_.rule.yaml["exclude"].fingerprint());
  // Plugins and type stubs change the result, and they can come and go beside a tool that is not pinned.
  if (!batch.tool->is_pinned()) {
    hasher.add(installed_->hex).add(change_stamp(batch.tool->path().parent_path()));
    for (const fs::path& folder : site_packages_of(batch.tool->path().parent_path().parent_path())) {
      hasher.add(change_stamp(folder));
    }
  }
  for (const std::string& link : linked_paths(linter, *batch.config, root)) {
    hasher.add(shallow_identity(root / link));
  }
  if (!linter.needs_project()) {
    return hasher.add(batch.config->fingerprint()).digest().hex;
  }
  if (const auto environment = linter.is_script() ? project_environment(root) : std::nullopt) {
    for (const fs::path& folder : site_packages_of(*environment)) {
      hasher.add(change_stamp(folder));
    }
  }
  const auto database = compile_commands_for(linter, root);
  hasher.add(database ? file_identity(*database) : "").add(input_.policy.yaml["tools"].fingerprint());
  // A script may ask git for the difference to the base.
  return hasher.add(tree_digest_->hex)
      .add(linter.is_script() ? git::oid_lines(change_.bases) : "")
      .digest()
      .hex;
}

size_t Passes::drop_passed_files(Batch& batch) {
  const Linter& linter = *batch.linter;
  const std::string key = batch_key(batch);
  std::vector<git::FoundFile> objects;
  if (linter.imports != Imports::none && !linter.needs_project()) {
    objects = transformed<std::vector<git::FoundFile>>(
        batch.files, [](const auto* file) { return git::FoundFile{*file}; });
  }
  const std::vector<WorkspaceFile> sources = load_files(*change_.repository, objects);
  for (size_t i = 0; i < batch.files.size(); ++i) {
    const git::ChangedFile& file = *batch.files[i];
    Hasher hasher = Hasher().add(key).add(file.path).add(file.oid.hex).add(git::octal(file.mode));
    for (const WorkspaceFile& imported :
         sources.empty() ? sources : executor_.imported_files().of(linter.imports, sources[i])) {
      hasher.add(imported.path).add(imported.content);
    }
    Keys& keys = keys_[{&linter, &file}];
    keys.clean = hasher.digest();
    if (linter.is_script() && linter.needs_project()) {
      keys.on_any_branch = keys.clean;
      keys.clean = keys.against_base = branch_->empty() ? keys.clean : hasher.add(*branch_).digest();
      continue;
    }
    for (const git::Entry& origin : file.origins) {
      hasher.add(origin.path).add(origin.oid.hex);
    }
    keys.against_base = hasher.add(linter.needs_project() ? git::oid_lines(change_.bases) : "base").digest();
  }
  return std::erase_if(batch.files, [&](const git::ChangedFile* file) {
    const Keys& keys = keys_.at({&linter, file});
    return input_.context.reuse_results && (stored().has(keys.clean) || stored().has(keys.against_base));
  });
}

void Passes::remember(const std::vector<Verdict>& verdicts) {
  std::vector<Digest> passed;
  for (const auto& [batch, findings, fixes, has_old_problems] : verdicts) {
    // Only a linter that looks at one file at a time and names it can pass some files while it refuses
    // others.
    const bool is_per_file = !batch.linter->needs_project() && !batch.linter->is_script() &&
                             find_by(findings, "", &Finding::path) == nullptr;
    for (const git::ChangedFile* file : batch.files) {
      if (findings.empty() || (is_per_file && find_by(findings, file->path, &Finding::path) == nullptr)) {
        const Keys& keys = keys_.at({batch.linter, file});
        passed.push_back(has_old_problems ? keys.against_base : keys.clean);
        if (keys.on_any_branch) {
          passed.push_back(*keys.on_any_branch);
        }
      }
    }
  }
  if (!passed.empty()) {
    stored().add(passed);
  }
}

}  // namespace gatehouse::lint
