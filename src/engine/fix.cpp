#include "engine/fix.hpp"

#include "engine/changes.hpp"
#include "engine/run_rules.hpp"
#include "engine/working_edits.hpp"
#include "settings/lint.hpp"

namespace gatehouse {
namespace {

/// A round takes one program's fix for each file, and few files have more than a handful of programs.
constexpr size_t max_fix_rounds = 16;
constexpr std::string_view applied_code = "fix/applied";

/// By rule.
using FixedPaths = std::map<std::string, std::set<std::string>>;

/// One fix for each file. A later rule's takes precedence, so linters come before formatters, and a generator
/// has the last word. The others get their turn in the next round.
std::vector<git::NewContent> fixes_of_round(const Report& report, const git::Repository& repository,
                                            FixedPaths& fixed) {
  std::map<std::string, git::NewContent> fixes;
  for (const Result& result : report.results) {
    for (const TextFix& text_fix : result.text_fixes) {
      fixes.emplace(text_fix.entry.path, git::NewContent{text_fix.entry, ""});
    }
  }
  Strings contents =
      repository.read(transformed<git::Oids>(fixes, [](const auto& fix) { return fix.second.entry.oid; }));
  auto next = contents.begin();
  for (auto& [path, fix] : fixes) {
    fix.content = std::move(*next++);
  }
  for (const Result& result : report.results) {
    for (const TextFix& text_fix : result.text_fixes) {
      std::string& content = fixes.at(text_fix.entry.path).content;
      if (std::string changed = text_fix.apply(content); changed != content) {
        content = std::move(changed);
        fixed[result.rule].insert(text_fix.entry.path);
      }
    }
    std::set<std::string> taken;
    for (const git::NewContent& fix : result.fixes) {
      if (taken.insert(fix.entry.path).second) {
        fixes.insert_or_assign(fix.entry.path, fix);
      }
    }
    fixed[result.rule].merge(taken);
  }
  return transformed<std::vector<git::NewContent>>(fixes, [](auto& fix) { return std::move(fix.second); });
}

Result fix_problems(const Strings& paths, const Finding& finding) {
  Result result{.rule = "fix"};
  for (const std::string& path : paths) {
    result.findings.emplace_back(finding).path = path;
  }
  result.update_status(Level::error);
  return result;
}

void report_as_fixed(Result& result, const std::set<std::string>& paths,
                     const std::vector<git::NewContent>& fixes, const Strings& left_alone) {
  for (const git::Entry& entry : transformed<std::vector<git::Entry>>(fixes, &git::NewContent::entry)) {
    if (paths.contains(entry.path) && !includes(left_alone, entry.path)) {
      result.findings.push_back(note(std::string(applied_code), entry.mode == git::Mode::absent
                                                                    ? "deleted and staged"
                                                                    : "fixed and staged"));
      result.findings.back().path = entry.path;
    }
  }
}

}  // namespace

FixOutcome fix_index(const git::Repository& repository, const git::Oids& bases, const Policy& policy,
                     std::span<const Rule> rules, const Context& context) {
  // The rounds work on a copy of the index, so that the user gets all of their fixes or none.
  const git::ScratchIndex index(repository);
  index.copy_from(repository.index_file());
  Change change = change_of_index(index.repository(), bases);
  std::vector<git::Tree> states{*change.tree};
  Context fixing = context;
  fixing.wants_fixes = fixing.only_fixes = true;
  FixedPaths fixed;
  Strings unsettled;
  Report report = run_rules(change, policy, rules, fixing);
  for (auto fixes = fixes_of_round(report, repository, fixed); !fixes.empty() && unsettled.empty();
       fixes = fixes_of_round(report, repository, fixed)) {
    stage(index.repository(), fixes, states.back());
    change = change_of_index(index.repository(), bases);
    const auto is_same = [&change](const git::Tree& earlier) {
      return earlier.entries() == change.tree->entries();
    };
    if (is_same(states.back())) {
      break;
    }
    if (states.size() == max_fix_rounds || std::ranges::any_of(states, is_same)) {
      unsettled = transformed<Strings>(contents_to_reach(repository, states.back(), *change.tree),
                                       [](const git::NewContent& fix) { return fix.entry.path; });
    }
    states.push_back(*change.tree);
    report = run_rules(change, policy, rules, fixing);
  }
  if (!context.only_fixes && policy.is_on<LintSettings>()) {
    fixing.only_fixes = false;
    report = run_rules(change, policy, rules, fixing);
  }

  const std::vector<git::NewContent> fixes = contents_to_reach(repository, states.front(), states.back());
  const StagingResult staged =
      fixes.empty() ? StagingResult() : stage_and_merge(repository, fixes, states.front());
  if (!staged.conflicts.empty()) {
    report.results = {fix_problems(
        staged.conflicts, {.code = "fix/conflict",
                           .message = "the fix conflicts with unstaged edits, so nothing was changed",
                           .hint = "stage or undo those edits, then run this again"})};
    return {report};
  }
  for (Result& result : report.results) {
    report_as_fixed(result, fixed[result.rule], fixes, staged.changed_meanwhile);
  }
  Result problems = fix_problems(
      staged.changed_meanwhile,
      {.code = "fix/changed-meanwhile",
       .message = "this file was staged or saved while it was being fixed, so it was left as it is",
       .hint = "stage it and run this again"});
  append(problems.findings,
         fix_problems(unsettled, {.code = "fix/unsettled",
                                  .message = "the fixes for this file undo each other",
                                  .hint = "make the settings of its formatters and linters agree",
                                  .level = Level::warn})
             .findings);
  if (!problems.findings.empty()) {
    problems.update_status(Level::error);
    report.results.push_back(std::move(problems));
  }
  return {report, !fixes.empty()};
}

Result summary_of_fixes(const Report& report) {
  Result summary{.rule = "fix"};
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (result.rule == summary.rule ||
          (finding.code == applied_code &&
           find_by(summary.findings, finding.path, &Finding::path) == nullptr)) {
        summary.findings.push_back(finding);
      }
    }
  }
  summary.update_status(Level::error);
  return summary;
}

}  // namespace gatehouse
