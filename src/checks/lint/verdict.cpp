#include "checks/lint/verdict.hpp"

#include "engine/base.hpp"

namespace gatehouse::lint {
namespace {

/// A batch, with its run on the change.
struct Checked {
  Batch batch;
  LintRun run;
  /// The problems that no base has been seen to have.
  std::vector<Problem> added{};
  bool base_fails = false;

  const Linter& linter() const { return *batch.linter; }
  bool has_completed() const { return includes(linter().exit_codes, run.exit_code) || run.exit_code == 0; }
  bool can_be_split() const { return linter().takes_files() && batch.files.size() > 1; }
};

Invocation invocation_of(const Batch& batch) {
  return {batch.linter, batch.tool, batch.config,
          transformed<std::vector<git::Entry>>(batch.files, [](const git::Entry* file) { return *file; })};
}

/// What a base has of the files that a run was given or has reported on.
class OldFiles {
 public:
  OldFiles(const Change& change, const git::Oid& base) : tree_(*change.repository, base) {
    for (const git::ChangedFile& file : *change.files) {
      for (const git::Entry& origin : file.origins) {
        if (const git::Entry* old = tree_.find(origin.path); old != nullptr && old->oid == origin.oid) {
          origins_.emplace(file.path, old);
          new_paths_.emplace(old->path, file.path);
        }
      }
    }
  }

  /// Nothing if the base has none of the files.
  std::optional<Invocation> invocation_for(const Checked& checked) const {
    const Linter& linter = checked.linter();
    Invocation invocation{&linter, checked.batch.tool, checked.batch.config, {}};
    std::map<std::string, std::string> interpreters;
    for (const git::ChangedFile* file : checked.batch.files) {
      interpreters[file->path] = file->interpreter;
    }
    // A type checker also reports on the modules that its files import.
    for (const Problem& problem : linter.is_script() ? std::vector<Problem>() : checked.added) {
      interpreters.try_emplace(problem.finding.path);
    }
    for (const auto& [path, interpreter] : interpreters) {
      const git::Entry* old = origins_.contains(path) ? origins_.at(path) : tree_.find(path);
      // What is moved here from a place that was not linted has never been accepted.
      if (old != nullptr && old->is_file() && linter.file_globs.matches(old->path, interpreter)) {
        invocation.files.push_back({linter.needs_project() ? old->path : path, old->mode, old->oid});
      }
    }
    return invocation.files.empty() && linter.takes_files() ? std::nullopt : std::optional(invocation);
  }

  void follow_renames(LintRun& run) const {
    for (Problem& problem : run.problems) {
      const auto renamed = new_paths_.find(problem.finding.path);
      if (renamed == new_paths_.end() || renamed->first == renamed->second) {
        continue;
      }
      const auto& [old_path, path] = *renamed;
      if (run.texts.contains(old_path)) {
        run.texts[path] = run.texts[old_path];
      }
      problem.finding.path = path;
      problem.finding.message = replace_all(problem.finding.message, old_path, path);
      problem.finding.fingerprint_key =
          problem.kind == Problem::Kind::output
              ? replace_all(problem.finding.fingerprint_key, without_numbers(old_path), without_numbers(path))
              : problem.finding.fingerprint_key;
    }
  }

 private:
  git::Tree tree_;
  std::map<std::string, const git::Entry*> origins_;
  std::map<std::string, std::string> new_paths_;
};

void subtract_base(std::vector<Checked>& all, const Change& change, const git::Oid& base,
                   Executor& executor) {
  const Lazy<OldFiles> old_files([&] { return OldFiles(change, base); });
  std::vector<Checked*> owners;
  std::vector<Invocation> invocations;
  for (Checked& checked : all) {
    if (auto invocation = checked.added.empty() ? std::nullopt : old_files->invocation_for(checked)) {
      owners.push_back(&checked);
      invocations.push_back(std::move(*invocation));
    }
  }
  std::vector<LintRun> runs = executor.run(invocations, base);
  for (size_t i = 0; i < owners.size(); ++i) {
    Checked& checked = *owners[i];
    if (checked.linter().needs_project()) {
      old_files->follow_renames(runs[i]);
    }
    checked.base_fails |= runs[i].exit_code != 0;
    checked.added = new_problems(std::move(checked.added), checked.run, runs[i]);
  }
}

/// A run that ends early, at an old problem or at two modules of one name, says nothing about its other
/// files.
bool must_be_split(const Checked& checked) {
  if (!checked.can_be_split() || checked.run.blocked) {
    return false;
  }
  if (checked.linter().is_script()) {
    return checked.run.exit_code != 0 && checked.base_fails;
  }
  const Strings paths = invocation_of(checked.batch).paths();
  return !checked.has_completed() &&
         std::ranges::all_of(checked.run.problems, [&paths](const Problem& problem) {
           return includes(paths, problem.finding.path);
         });
}

/// For a run that has failed although it has no new problem. Nothing if its problems are simply old.
std::optional<Finding> explain_old_failure(const Checked& checked, Executor& executor) {
  const Linter& linter = checked.linter();
  const LintRun& run = checked.run;
  if (!linter.is_script()) {
    return checked.has_completed() ? std::nullopt : std::optional(linter_failed(linter, run));
  }
  const std::string& path = checked.batch.files.front()->path;
  const bool has_crashed = contains(run.output, "Traceback (most recent call last)");
  if (!has_crashed && (!run.has(Problem::Kind::output) || !run.rewrites.empty() ||
                       (linter.takes_files() && contains(run.output, path)))) {
    return std::nullopt;
  }
  // A script that fails whatever it is given has not looked at the file.
  const Invocation probe{
      &linter, checked.batch.tool, checked.batch.config, {{"/dev/null", git::Mode::file, {}}}};
  const bool works = linter.takes_files() && linter.needs_project()
                         ? executor.run({&probe, 1}).front().exit_code == 0
                         : checked.has_completed() && !has_crashed;
  if (!works) {
    return linter_failed(linter, run);
  }
  return Finding{.code = linter.rule_code("already-failing"),
                 .message = concat(
                     linter.name, " fails in the same way without this change, which may hide a new problem"),
                 .hint = "fix what it reports",
                 .path = linter.takes_files() ? path : "",
                 .detail = output_tail(run),
                 .level = Level::warn};
}

Verdict verdict_of(const Checked& checked, Executor& executor) {
  const Linter& linter = checked.linter();
  const LintRun& run = checked.run;
  Verdict verdict{.batch = checked.batch, .has_old_problems = !run.is_clean()};
  if (run.blocked) {
    verdict.findings = {*run.blocked};
    return verdict;
  }
  std::vector<Finding>& findings = verdict.findings;
  findings = findings_of(checked.added, run);
  if (run.exit_code != 0 && std::ranges::none_of(findings, &Finding::is_error)) {
    if (auto finding = explain_old_failure(checked, executor)) {
      findings.push_back(std::move(*finding));
    }
  }
  for (const Problem& problem : run.problems) {
    const Finding& old = problem.finding;
    const auto is_its_code = [&](const std::string& code) { return old.code == linter.finding_code(code); };
    if (std::ranges::any_of(linter.unreadable_codes, is_its_code) &&
        find_by(findings, old.path, &Finding::path) == nullptr) {
      findings.push_back(
          {.code = linter.rule_code("not-read"),
           .message = concat(linter.name,
                             " cannot read all of this file, and could not before the change: ", old.message),
           .path = old.path,
           .level = Level::warn});
    }
  }
  for (const Rewrite& rewrite : run.rewrites) {
    if (std::ranges::any_of(checked.added, [&rewrite](const Problem& problem) {
          return problem.kind == Problem::Kind::edit && problem.finding.path == rewrite.entry.path;
        })) {
      verdict.fixes.push_back(rewrite);
    }
  }
  return verdict;
}

}  // namespace

std::vector<Verdict> check_batches(std::vector<Batch> batches, const Change& change, Executor& executor,
                                   const Globs& excluded) {
  std::vector<Verdict> verdicts;
  while (!batches.empty()) {
    std::vector<LintRun> runs = executor.run(transformed<std::vector<Invocation>>(batches, invocation_of));
    std::vector<Checked> all;
    for (size_t i = 0; i < batches.size(); ++i) {
      Checked& checked = all.emplace_back(Checked{std::move(batches[i]), std::move(runs[i])});
      checked.added = filtered<std::vector<Problem>>(checked.run.problems, [&](const Problem& problem) {
        return !checked.run.blocked && !excluded.matches(problem.finding.path);
      });
    }
    batches.clear();
    for (const git::Oid& base : bases_for(change, BaseFor::content)) {
      subtract_base(all, change, base, executor);
    }
    for (const Checked& checked : all) {
      if (must_be_split(checked)) {
        const auto middle = checked.batch.files.begin() + std::ssize(checked.batch.files) / 2;
        batches.emplace_back(checked.batch).files.assign(checked.batch.files.begin(), middle);
        batches.emplace_back(checked.batch).files.assign(middle, checked.batch.files.end());
      } else {
        verdicts.push_back(verdict_of(checked, executor));
      }
    }
  }
  return verdicts;
}

void add_fixes(std::vector<Verdict>& verdicts, Executor& executor) {
  std::vector<Verdict*> owners;
  std::vector<Invocation> invocations;
  for (Verdict& verdict : verdicts) {
    Invocation invocation = invocation_of(verdict.batch);
    invocation.fixes = true;
    std::erase_if(invocation.files, [&verdict](const git::Entry& file) {
      return std::ranges::none_of(verdict.findings, [&](const Finding& finding) {
        const bool is_about_file =
            finding.path == file.path || finding.path.empty() || !verdict.batch.linter->takes_files();
        return is_about_file && finding.code.starts_with(verdict.batch.linter->finding_code(""));
      });
    });
    if (!verdict.batch.linter->fix.empty() && !invocation.files.empty()) {
      owners.push_back(&verdict);
      invocations.push_back(std::move(invocation));
    }
  }
  const std::vector<LintRun> runs = executor.run(invocations);
  for (size_t i = 0; i < owners.size(); ++i) {
    // A command that was stopped may have written half a file.
    if (!runs[i].blocked) {
      owners[i]->fixes.assign(runs[i].rewrites.begin(), runs[i].rewrites.end());
    }
  }
}

}  // namespace gatehouse::lint
