#include "engine/working_edits.hpp"

#include <map>

#include "base/pattern.hpp"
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
  bool prepare(const git::NewContent& fix, const git::Entry* old, std::string_view staged) {
    const fs::path path = repository_.root() / fix.entry.path;
    const bool is_filtered = filtered_.contains(fix.entry.path);
    if (!is_within(path.parent_path(), repository_.root())) {
      return true;
    }
    if (fix.entry.mode == git::Mode::symlink || (old != nullptr && old->mode == git::Mode::symlink)) {
      return prepare_link(fix, staged);
    }
    const fs::file_status status = fs::symlink_status(path);
    if (old == nullptr) {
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
    constexpr fs::perms executable{0111};
    const fs::perms permissions = fix.entry.mode == old->mode ? status.permissions()
                                  : fix.entry.mode == git::Mode::executable
                                      ? status.permissions() | executable
                                      : status.permissions() & ~executable;
    if (merged && (*merged != working || permissions != status.permissions())) {
      edits_[fix.entry.path].found = working;
      edits_[fix.entry.path].replacement.emplace(path, *merged, permissions);
    }
    return merged.has_value();
  }

  /// Leaves out the files in `changed`, and adds to them those that have been saved since they were read.
  void commit(Strings& changed) {
    for (auto& [name, edit] : edits_) {
      const fs::path path = repository_.root() / name;
      if (includes(changed, name) || content_of(path) != edit.found) {
        add_missing(changed, {name});
      } else if (edit.replacement) {
        edit.replacement->commit();
      } else {
        fs::remove(path);
        if (!edit.link_target.empty()) {
          fs::create_symlink(edit.link_target, path);
        }
      }
    }
  }

 private:
  struct Edit {
    /// What the file held; nothing if there was none.
    std::optional<std::string> found;
    /// With neither of these, the file is deleted.
    std::optional<AtomicFile> replacement;
    std::string link_target;
  };

  /// As git stores it, which for a link is its target.
  static std::optional<std::string> content_of(const fs::path& path) {
    return fs::is_symlink(path) ? std::optional(fs::read_symlink(path).native()) : read_file(path);
  }

  /// A link cannot be merged, so the working tree must have the staged version or the fixed one.
  bool prepare_link(const git::NewContent& fix, std::string_view staged) {
    const fs::path path = repository_.root() / fix.entry.path;
    if (fs::is_directory(fs::symlink_status(path))) {
      return false;
    }
    const auto found = content_of(path);
    if (found.value_or("") != staged) {
      return found.value_or("") == fix.content;
    }
    fs::create_directories(path.parent_path());
    Edit& edit = edits_[fix.entry.path];
    edit.found = found;
    if (fix.entry.is_file()) {
      edit.replacement.emplace(path, fix.content, static_cast<fs::perms>(fix.entry.mode) & fs::perms::all);
    } else {
      edit.link_target = fix.content;
    }
    return true;
  }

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

}  // namespace

StagingResult stage_and_merge(const git::Repository& repository, const std::vector<git::NewContent>& fixes,
                              const git::Tree& checked) {
  git::Oids objects;
  for (const git::NewContent& fix : fixes) {
    if (!fix.entry.oid.hex.empty()) {
      objects.push_back(fix.entry.oid);
    }
  }
  const Strings staged = repository.read(objects);
  auto next = staged.begin();
  WorkingEdits edits(repository, transformed<Strings>(fixes, [](const auto& fix) { return fix.entry.path; }));
  StagingResult result;
  for (const git::NewContent& fix : fixes) {
    if (!edits.prepare(fix, checked.find(fix.entry.path), fix.entry.oid.hex.empty() ? "" : *next++)) {
      result.conflicts.push_back(fix.entry.path);
    }
  }
  if (!result.conflicts.empty()) {
    return result;
  }
  // All that can fail because of a full disk or a locked index comes before the first working file changes.
  result.changed_meanwhile = stage(repository, fixes, checked);
  // `git commit PATH` commits one temporary index, and then puts another in the place of the real one.
  if (const fs::path next_index = repository.git_dir() / "index.lock";
      git::index_is_temporary() && !env_value("GIT_INDEX_FILE").ends_with("/index.lock") &&
      fs::exists(next_index)) {
    stage(repository.with("GIT_INDEX_FILE", next_index.native()), fixes, checked);
  }
  edits.commit(result.changed_meanwhile);
  return result;
}

}  // namespace gatehouse
