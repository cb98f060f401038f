#include "engine/fix.hpp"

#include <list>

#include "git/content.hpp"

namespace gatehouse {
namespace {

std::string with_crlf(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\n", "\r\n");
}

std::optional<std::string> merge_into(std::string_view working, std::string_view staged,
                                      std::string_view fixed) {
  // Under core.autocrlf or an eol attribute, the index has LF where the working file has CRLF.
  if (contains(working, "\r\n") && !contains(staged, "\r\n")) {
    return git::merge_texts(with_crlf(staged), working, with_crlf(fixed));
  }
  return git::merge_texts(staged, working, fixed);
}

/// Drafts the new working file. False on a conflict.
bool draft_working_file(const git::Repository& repository, const git::NewContent& fix,
                        std::string_view staged, std::list<Replacement>& drafts) {
  const fs::path path = repository.root() / fix.entry.path;
  // A file that the user has since deleted or replaced with a link stays that way.
  const fs::file_status status = fs::symlink_status(path);
  if (!fs::is_regular_file(status) || !is_within(path, repository.root())) {
    return true;
  }
  const std::string working = read_file(path).value_or("");
  const auto merged = merge_into(working, staged, fix.content);
  if (merged && *merged != working) {
    drafts.emplace_back(path, *merged, status.permissions());
  }
  return merged.has_value();
}

void record_as_fixed(Result& result) {
  for (const git::NewContent& fix : result.fixes) {
    std::erase_if(result.findings, [&fix](const Finding& finding) { return finding.path == fix.entry.path; });
    result.findings.push_back(note("fix/applied", "fixed and staged"));
    result.findings.back().path = fix.entry.path;
  }
  result.settle(Level::error);
}

}  // namespace

void apply_fixes(const Change& change, Report& report) {
  const git::Repository& repository = *change.repository;
  std::vector<git::NewContent> fixes;
  git::Oids objects;
  for (const Result& result : report.results) {
    for (const git::NewContent& fix : result.fixes) {
      fixes.push_back(fix);
      objects.push_back(fix.entry.oid);
    }
  }
  if (fixes.empty()) {
    return;
  }
  const Strings staged = repository.read(objects);
  std::list<Replacement> drafts;
  Result conflicts{.rule = "fix", .status = Status::fail};
  for (size_t i = 0; i < fixes.size(); ++i) {
    if (!draft_working_file(repository, fixes[i], staged[i], drafts)) {
      conflicts.findings.push_back(
          {.code = "fix/conflict",
           .message = "the fix conflicts with unstaged edits, so nothing was changed",
           .hint = "stage or undo those edits, then run this again",
           .path = fixes[i].entry.path});
    }
  }
  if (!conflicts.findings.empty()) {
    report.results = {std::move(conflicts)};
    return;
  }
  // All that can fail for want of space or of the index's lock comes before the first working file changes.
  stage(repository, fixes);
  for (Replacement& draft : drafts) {
    draft.commit();
  }
  std::ranges::for_each(report.results, record_as_fixed);
}

}  // namespace gatehouse
