#include "engine/fix.hpp"

#include <list>
#include <set>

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

/// Changes to working files, of which none shows before commit().
class WorkingEdits {
 public:
  explicit WorkingEdits(const fs::path& root) : root_(root) {}

  /// False if the fix conflicts with what is not staged.
  bool draft(const git::NewContent& fix, std::string_view staged) {
    const fs::path path = root_ / fix.entry.path;
    const fs::file_status status = fs::symlink_status(path);
    if (fix.entry.oid.hex.empty() && is_within(path, root_)) {
      return draft_new(path, fix);
    }
    // A file that the user has since deleted or replaced with a link stays that way.
    if (!fs::is_regular_file(status) || !is_within(path, root_)) {
      return true;
    }
    const std::string working = read_file(path).value_or("");
    if (fix.entry.mode == git::Mode::absent) {
      removals_.push_back(path);
      return working == staged || working == with_crlf(staged);
    }
    const auto merged =
        working == staged || working == fix.content ? fix.content : merge_into(working, staged, fix.content);
    if (merged && *merged != working) {
      drafts_.emplace_back(path, *merged, status.permissions());
    }
    return merged.has_value();
  }

  void commit() {
    for (Replacement& one : drafts_) {
      one.commit();
    }
    for (const fs::path& path : removals_) {
      fs::remove(path);
    }
  }

 private:
  bool draft_new(const fs::path& path, const git::NewContent& fix) {
    if (is_present(path)) {
      return fs::is_regular_file(path) && read_file(path) == fix.content;
    }
    fs::create_directories(path.parent_path());
    drafts_.emplace_back(path, fix.content, static_cast<fs::perms>(fix.entry.mode) & fs::perms::all);
    return true;
  }

  const fs::path& root_;
  std::list<Replacement> drafts_;
  std::vector<fs::path> removals_;
};

/// One fix for each file, and beside it what the index holds now.
std::pair<std::vector<git::NewContent>, Strings> gather_fixes(const Report& report,
                                                              const git::Repository& repository) {
  std::map<std::string, git::Entry> entries;
  for (const Result& result : report.results) {
    for (const git::NewContent& fix : result.fixes) {
      entries.insert_or_assign(fix.entry.path, fix.entry);
    }
    for (const TouchUp& touch_up : result.touch_ups) {
      entries.emplace(touch_up.entry.path, touch_up.entry);
    }
  }
  git::Oids objects;
  for (const auto& [path, entry] : entries) {
    if (!entry.oid.hex.empty()) {
      objects.push_back(entry.oid);
    }
  }
  const Strings contents = repository.read(objects);
  Strings staged;
  std::map<std::string, git::NewContent> whole;
  size_t next = 0;
  for (const auto& [path, entry] : entries) {
    staged.push_back(entry.oid.hex.empty() ? "" : contents[next++]);
    whole.emplace(path, git::NewContent{entry, staged.back()});
  }
  // In the rules' order, a touch-up builds on the formatter, and a generator has the last word.
  for (const Result& result : report.results) {
    for (const TouchUp& touch_up : result.touch_ups) {
      whole[touch_up.entry.path].content = touch_up.apply(whole[touch_up.entry.path].content);
    }
    for (const git::NewContent& fix : result.fixes) {
      whole[fix.entry.path] = fix;
    }
  }
  std::vector<git::NewContent> fixes;
  fixes.reserve(whole.size());
  for (auto& [path, fix] : whole) {
    fixes.push_back(std::move(fix));
  }
  return {std::move(fixes), std::move(staged)};
}

void record_as_fixed(Result& result) {
  std::set<std::string> paths;
  for (const git::NewContent& fix : result.fixes) {
    paths.insert(fix.entry.path);
  }
  for (const TouchUp& touch_up : result.touch_ups) {
    paths.insert(touch_up.entry.path);
  }
  if (paths.empty()) {
    return;
  }
  std::erase_if(result.findings, [&paths](const Finding& finding) { return paths.contains(finding.path); });
  for (const std::string& path : paths) {
    const bool is_gone = std::ranges::any_of(result.fixes, [&path](const git::NewContent& fix) {
      return fix.entry.path == path && fix.entry.mode == git::Mode::absent;
    });
    result.findings.push_back(note("fix/applied", is_gone ? "deleted and staged" : "fixed and staged"));
    result.findings.back().path = path;
  }
  result.settle(Level::error);
}

}  // namespace

void apply_fixes(const Change& change, Report& report) {
  const git::Repository& repository = *change.repository;
  const auto [fixes, staged] = gather_fixes(report, repository);
  if (fixes.empty()) {
    return;
  }
  WorkingEdits edits(repository.root());
  Result conflicts{.rule = "fix", .status = Status::fail};
  for (size_t i = 0; i < fixes.size(); ++i) {
    if (!edits.draft(fixes[i], staged[i])) {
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
  edits.commit();
  std::ranges::for_each(report.results, record_as_fixed);
}

}  // namespace gatehouse
