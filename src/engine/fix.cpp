#include "engine/fix.hpp"

#include <set>

#include "base/pattern.hpp"
#include "git/index.hpp"
#include "git/text_diff.hpp"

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

/// The same where a filter stands between the index and the working file.
std::optional<std::string> merge_through_filter(const git::Repository& repository, std::string_view working,
                                                std::string_view staged, const git::NewContent& fix) {
  const std::string& path = fix.entry.path;
  const std::string stored = cleaned(repository, path, working);
  // `ident` writes the hash that the file had when it was checked out.
  static const BytePattern id(R"(\$Id: [0-9a-f]+ \$)");
  if (id.replace_all(smudged(repository, path, stored), "") != id.replace_all(std::string(working), "")) {
    // The filter drops something, such as a notebook's outputs, which only the working file has.
    return merge_into(working, smudged(repository, path, staged), smudged(repository, path, fix.content));
  }
  const auto merged = stored == staged ? fix.content : git::merge_texts(staged, stored, fix.content);
  return merged ? std::optional(smudged(repository, path, *merged)) : std::nullopt;
}

/// Changes to working files, of which none shows before commit().
class WorkingEdits {
 public:
  WorkingEdits(const git::Repository& repository, const Strings& paths)
      : repository_(repository), filtered_(filtered_paths(repository, paths)) {}

  /// False if the fix conflicts with what is not staged.
  bool prepare(const git::NewContent& fix, std::string_view staged) {
    const fs::path path = repository_.root() / fix.entry.path;
    const bool is_filtered = filtered_.contains(fix.entry.path);
    if (!is_within(path, repository_.root())) {
      return true;
    }
    const fs::file_status status = fs::symlink_status(path);
    if (fix.entry.oid.hex.empty()) {
      return prepare_new(fix.entry,
                         is_filtered ? smudged(repository_, fix.entry.path, fix.content) : fix.content);
    }
    // A file that the user has since deleted or replaced with a link stays that way.
    if (!fs::is_regular_file(status)) {
      return true;
    }
    const std::string working = read_file(path).value_or("");
    if (fix.entry.mode == git::Mode::absent) {
      edits_[fix.entry.path].found = working;
      return working == staged || working == with_crlf(staged) ||
             (is_filtered && working == smudged(repository_, fix.entry.path, staged));
    }
    const auto merged = is_filtered ? merge_through_filter(repository_, working, staged, fix)
                        : working == staged || working == fix.content
                            ? fix.content
                            : merge_into(working, staged, fix.content);
    if (merged && *merged != working) {
      edits_[fix.entry.path].found = working;
      edits_[fix.entry.path].replacement.emplace(path, *merged, status.permissions());
    }
    return merged.has_value();
  }

  /// Leaves out the files in `changed`, and adds to them those that have been saved since they were read.
  void commit(Strings& changed) {
    for (auto& [name, edit] : edits_) {
      const fs::path path = repository_.root() / name;
      if (includes(changed, name) || read_file(path) != edit.found) {
        add_missing(changed, {name});
      } else if (edit.replacement) {
        edit.replacement->commit();
      } else {
        fs::remove(path);
      }
    }
  }

 private:
  struct Edit {
    /// What the file held; nothing if there was none.
    std::optional<std::string> found;
    /// Nothing if the file is to be deleted.
    std::optional<AtomicFile> replacement;
  };

  bool prepare_new(const git::Entry& entry, const std::string& content) {
    const fs::path path = repository_.root() / entry.path;
    if (is_present(path)) {
      return fs::is_regular_file(path) && read_file(path) == content;
    }
    fs::create_directories(path.parent_path());
    edits_[entry.path].replacement.emplace(path, content,
                                           static_cast<fs::perms>(entry.mode) & fs::perms::all);
    return true;
  }

  const git::Repository& repository_;
  std::set<std::string> filtered_;
  std::map<std::string, Edit> edits_;
};

/// One fix for each file, and beside it what the index holds now.
std::pair<std::vector<git::NewContent>, Strings> combine_fixes(const Report& report,
                                                               const git::Repository& repository) {
  std::map<std::string, git::Entry> entries;
  for (const Result& result : report.results) {
    for (const git::NewContent& fix : result.fixes) {
      entries.insert_or_assign(fix.entry.path, fix.entry);
    }
    for (const TextFix& text_fix : result.text_fixes) {
      entries.emplace(text_fix.entry.path, text_fix.entry);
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
  // The rules' order counts: a whitespace fix applies to the formatter's output, and a generator overrides
  // both.
  for (const Result& result : report.results) {
    for (const TextFix& text_fix : result.text_fixes) {
      whole[text_fix.entry.path].content = text_fix.apply(whole[text_fix.entry.path].content);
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

/// `changed` are the files that were left alone.
void report_as_fixed(Result& result, const Strings& changed) {
  std::set<std::string> paths;
  for (const git::NewContent& fix : result.fixes) {
    paths.insert(fix.entry.path);
  }
  for (const TextFix& text_fix : result.text_fixes) {
    paths.insert(text_fix.entry.path);
  }
  std::erase_if(paths, [&changed](const std::string& path) { return includes(changed, path); });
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
  result.update_status(Level::error);
}

}  // namespace

void apply_fixes(const Change& change, Report& report) {
  const git::Repository& repository = *change.repository;
  const auto [fixes, staged] = combine_fixes(report, repository);
  if (fixes.empty()) {
    return;
  }
  auto paths = transformed<Strings>(fixes, [](const git::NewContent& fix) { return fix.entry.path; });
  WorkingEdits edits(repository, paths);
  Result conflicts{.rule = "fix", .status = Status::fail};
  for (size_t i = 0; i < fixes.size(); ++i) {
    if (!edits.prepare(fixes[i], staged[i])) {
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
  // All that can fail because of a full disk or a locked index comes before the first working file changes.
  Strings changed = stage(repository, fixes, *change.tree);
  edits.commit(changed);
  for (Result& result : report.results) {
    report_as_fixed(result, changed);
  }
  for (const std::string& path : changed) {
    conflicts.findings.push_back(
        {.code = "fix/changed-meanwhile",
         .message = "this file was staged or saved while it was being fixed, so it was left as it is",
         .hint = "stage it and run this again",
         .path = path});
  }
  if (!changed.empty()) {
    report.results.push_back(std::move(conflicts));
  }
}

}  // namespace gatehouse
