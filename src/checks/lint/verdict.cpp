#include "checks/lint/verdict.hpp"

#include "checks/lint/old_files.hpp"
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

void subtract_base(std::vector<Checked>& all, const Change& change, const git::Oid& base,
                   const PathFilter& filter, Executor& executor) {
  if (std::ranges::all_of(all, [](const Checked& checked) { return checked.added.empty(); })) {
    return;
  }
  OldFiles old_files(change, base, filter);
  std::vector<Checked*> owners;
  std::vector<Invocation> invocations;
  for (Checked& checked : all) {
    const Invocation now = invocation_of(checked.batch);
    Strings paths = now.paths();
    // A type checker also reports on the modules that its files import.
    for (const Problem& problem : checked.added) {
      const std::string& path = problem.finding.path;
      if (!checked.linter().is_script() && checked.linter().file_globs.matches(path)) {
        add_missing(paths, {path});
      }
    }
    if (auto invocation = checked.added.empty() ? std::nullopt : old_files.invocation_like(now, paths)) {
      owners.push_back(&checked);
      invocations.push_back(std::move(*invocation));
    }
  }
  std::vector<LintRun> runs = executor.run(invocations, base);
  for (size_t i = 0; i < owners.size(); ++i) {
    Checked& checked = *owners[i];
    old_files.follow_renames(runs[i]);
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

bool is_unreadable(const Linter& linter, const Finding& finding) {
  return std::ranges::any_of(linter.unreadable_codes, [&](const std::string& code) {
    return finding.code == linter.finding_code(code);
  });
}

/// For a run that has failed although it has no new problem. Nothing if its problems are simply old.
std::optional<Finding> explain_old_failure(const Checked& checked, Executor& executor) {
  const Linter& linter = checked.linter();
  const LintRun& run = checked.run;
  const std::string& path = checked.batch.files.front()->path;
  if (!linter.is_script()) {
    const bool stopped_at_own_file = std::ranges::all_of(run.problems, [&](const Problem& problem) {
      return checked.batch.files.size() == 1 && problem.finding.path == path &&
             is_unreadable(linter, problem.finding);
    });
    return checked.has_completed() || stopped_at_own_file ? std::nullopt
                                                          : std::optional(linter_failed(linter, run));
  }
  const bool has_crashed = contains(run.output, "Traceback (most recent call last)");
  // A script that lists several problems does not stop at the first.
  const bool is_complete =
      std::ranges::count(run.problems, Problem::Kind::reported, &Problem::kind) > 1 || !run.rewrites.empty();
  if (is_complete && !has_crashed) {
    return std::nullopt;
  }
  const bool is_about_files = !has_crashed && (run.has(Problem::Kind::reported) ||
                                               (linter.takes_files() && contains(run.output, path)));
  if (!is_about_files && !(linter.takes_files() ? executor.accepts_empty_file(invocation_of(checked.batch))
                                                : checked.has_completed() && !has_crashed)) {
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
    if (is_unreadable(linter, old) && find_by(findings, old.path, &Finding::path) == nullptr) {
      findings.push_back(
          {.code = linter.rule_code("not-read"),
           .message = concat(linter.name,
                             " cannot read all of this file, and could not before the change: ", old.message),
           .path = old.path,
           .level = Level::warn});
    }
  }
  for (const std::string& path : run.unread) {
    findings.push_back(note(linter.rule_code("not-read"),
                            concat(linter.name, " did not check this file, because it contains a NUL byte")));
    findings.back().path = path;
  }
  const auto is_new_edit = [&checked](const Rewrite& rewrite) {
    return std::ranges::any_of(checked.added, [&rewrite](const Problem& problem) {
      return problem.kind == Problem::Kind::edit && problem.finding.path == rewrite.entry.path;
    });
  };
  // The two halves of a rename belong together.
  const bool renames = std::ranges::any_of(
      run.rewrites, [&](const Rewrite& one) { return one.deletes() && is_new_edit(one); });
  for (const Rewrite& rewrite : run.rewrites) {
    if (is_new_edit(rewrite) || (renames && rewrite.creates())) {
      verdict.fixes.push_back(rewrite);
    }
  }
  return verdict;
}

}  // namespace

std::vector<Verdict> check_batches(std::vector<Batch> batches, const Change& change, Executor& executor,
                                   const PathFilter& filter) {
  std::vector<Verdict> verdicts;
  while (!batches.empty()) {
    std::vector<LintRun> runs = executor.run(transformed<std::vector<Invocation>>(batches, invocation_of));
    std::vector<Checked> all;
    for (size_t i = 0; i < batches.size(); ++i) {
      Checked& checked = all.emplace_back(Checked{std::move(batches[i]), std::move(runs[i])});
      checked.added = filtered<std::vector<Problem>>(checked.run.problems, [&](const Problem& problem) {
        return !checked.run.blocked && !filter.exclude.matches(problem.finding.path);
      });
    }
    batches.clear();
    for (const git::Oid& base : bases_for(change, BaseFor::content)) {
      subtract_base(all, change, base, filter, executor);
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
