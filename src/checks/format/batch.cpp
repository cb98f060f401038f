#include "checks/format/batch.hpp"

#include "checks/format/edits.hpp"
#include "checks/format/notebook.hpp"
#include "engine/redaction.hpp"
#include "git/binary.hpp"

namespace gatehouse::format {
namespace {

/// A file that the formatter changes or rejects.
struct DirtyFile : FileToCheck {
  std::string content;
  Formatted formatted;
  /// Each earlier version, and the formatter's output for it.
  std::vector<std::pair<std::string, std::optional<std::string>>> old_versions{};
  std::vector<Edit> all_edits{};
  /// The edits that count against the change.
  std::vector<Edit> new_edits{};
  /// Set if fewer than all edits are enough.
  std::optional<std::string> partial_fix{};

  std::vector<Edit> without_old(std::string_view text, const std::vector<Edit>& edits) const {
    std::vector<OldVersion> versions;
    versions.reserve(old_versions.size());
    for (const auto& [old_text, old_formatted] : old_versions) {
      versions.emplace_back(old_text, old_formatted, text);
    }
    return format::new_edits(edits, versions);
  }
};

bool is_source_text(std::string_view content) {
  return !trim(content).empty() && git::binary_reason_of(content).empty();
}

/// The versions of a file share a path, so each run takes only one of them.
void format_old_versions(const Runner& runner, std::vector<DirtyFile>& files) {
  for (size_t version = 0;; ++version) {
    std::vector<DirtyFile*> owners;
    std::vector<git::FoundFile> objects;
    for (DirtyFile& dirty : files) {
      if (version < dirty.previous.size()) {
        owners.push_back(&dirty);
        objects.push_back({{dirty.file->path, git::Mode::file, dirty.previous[version]}});
      }
    }
    if (owners.empty()) {
      return;
    }
    std::vector<WorkspaceFile> sources = load_files(runner.repository, objects);
    for (WorkspaceFile& source : sources) {
      source.content =
          is_source_text(source.content) ? std::move(source.content) : runner.empty_file(source.path);
    }
    const std::vector<Formatted> results = runner.format(sources);
    for (size_t i = 0; i < owners.size(); ++i) {
      owners[i]->old_versions.emplace_back(std::move(sources[i].content), results[i].content);
    }
  }
}

void find_new_edits(const Formatter& formatter, DirtyFile& dirty) {
  if (kind_of(formatter, dirty.file->path) == FileKind::notebook) {
    const auto old_texts =
        transformed<Views>(dirty.old_versions, [](const auto& old) { return std::string_view(old.first); });
    dirty.partial_fix = with_touched_cells_formatted(dirty.content, *dirty.formatted.content, old_texts);
  }
  if (dirty.partial_fix) {
    dirty.new_edits = edits_between(dirty.content, *dirty.partial_fix);
  } else {
    dirty.all_edits = edits_between(dirty.content, *dirty.formatted.content);
    dirty.new_edits = dirty.without_old(dirty.content, dirty.all_edits);
  }
}

/// Some edits are only right together with others, such as both halves of a moved #include or all lines of a
/// re-indented Python block. So a partial fix must pass the rule, and must format to the same text as the
/// whole file. Until it does, it takes in edits from further away.
void find_partial_fixes(const Runner& runner, std::vector<DirtyFile>& files) {
  for (const size_t distance : {0U, 2U, 8U, 64U}) {
    std::vector<DirtyFile*> owners;
    std::vector<WorkspaceFile> candidates;
    for (DirtyFile& dirty : files) {
      if (dirty.new_edits.empty() || dirty.partial_fix) {
        continue;
      }
      const auto edits =
          distance == 0 ? dirty.new_edits : edits_near(dirty.all_edits, dirty.new_edits, distance);
      if (edits.size() < dirty.all_edits.size()) {
        owners.push_back(&dirty);
        candidates.push_back({dirty.file->path, apply_edits(dirty.content, edits)});
      }
    }
    const std::vector<Formatted> results = runner.format(candidates);
    for (size_t i = 0; i < owners.size(); ++i) {
      std::string& fixed = candidates[i].content;
      if (results[i].content == owners[i]->formatted.content &&
          owners[i]->without_old(fixed, edits_between(fixed, *results[i].content)).empty()) {
        owners[i]->partial_fix = std::move(fixed);
      }
    }
  }
}

Finding not_read(const std::string& path, const std::string& reason) {
  return {.code = "format/not-read",
          .message = "this file was not checked, because " + reason,
          .path = path,
          .level = Level::note};
}

void add_verdict(const DirtyFile& dirty, const std::string& formatter, BatchResult& result) {
  const std::string& path = dirty.file->path;
  if (!dirty.formatted.content) {
    const bool was_unreadable =
        std::ranges::any_of(dirty.old_versions, [](const auto& version) { return !version.second; });
    result.unreadable.push_back(
        was_unreadable ? not_read(path, formatter + " cannot parse it, and could not before the change")
                       : Finding{.code = "format/unreadable",
                                 .message = formatter + " cannot read this file",
                                 .hint = "fix the file's syntax, or add it to the rule's `exclude`",
                                 .path = path,
                                 .detail = dirty.formatted.error});
  } else if (dirty.new_edits.empty()) {
    result.passed.push_back(dirty.cache_key);
  } else {
    const std::string& fixed = dirty.partial_fix ? *dirty.partial_fix : *dirty.formatted.content;
    const std::string diff = git::unified_diff(dirty.content, fixed);
    Views edited = split(diff, '\n');
    std::erase_if(edited, [](auto line) { return !line.starts_with('-') && !line.starts_with('+'); });
    result.fixes.push_back({*dirty.file, fixed});
    result.unformatted.push_back(
        {.code = "format/unformatted",
         .message = concat("not formatted as ", formatter, " would"),
         .path = path,
         .line = std::min(dirty.new_edits.front().lines.begin + 1, lines_with_endings(dirty.content).size()),
         .detail = redacted_diff(dirty.content, fixed),
         .fingerprint_key = percent_encoded(join(edited, "\n"))});
  }
}

}  // namespace

BatchResult check_batch(Runner runner, std::span<const FileToCheck> files) try {
  std::vector<git::FoundFile> objects;
  for (const FileToCheck& one : files) {
    objects.push_back({{one.file->path, git::Mode::file, one.file->oid}});
  }
  append(objects, runner.config.files);
  std::vector<WorkspaceFile> loaded = load_files(runner.repository, objects);
  runner.config_files.assign(loaded.begin() + std::ssize(files), loaded.end());

  BatchResult result;
  std::vector<const FileToCheck*> owners;
  std::vector<WorkspaceFile> sources;
  for (size_t i = 0; i < files.size(); ++i) {
    if (is_source_text(loaded[i].content)) {
      owners.push_back(&files[i]);
      sources.push_back(std::move(loaded[i]));
    } else if (includes(loaded[i].content, '\0')) {
      result.unreadable.push_back(
          not_read(loaded[i].path, "it contains a NUL byte, as binary files and UTF-16 text do"));
    } else {
      result.passed.push_back(files[i].cache_key);
    }
  }
  std::vector<Formatted> outputs = runner.format(sources);
  std::vector<DirtyFile> dirty_files;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!outputs[i].reason_to_skip.empty()) {
      result.unreadable.push_back(not_read(sources[i].path, outputs[i].reason_to_skip));
    } else if (outputs[i].content == sources[i].content) {
      result.passed.push_back(owners[i]->cache_key);
    } else {
      dirty_files.push_back({*owners[i], std::move(sources[i].content), std::move(outputs[i])});
    }
  }
  format_old_versions(runner, dirty_files);
  for (DirtyFile& dirty : dirty_files) {
    if (dirty.formatted.content) {
      find_new_edits(runner.formatter, dirty);
    }
  }
  find_partial_fixes(runner, dirty_files);
  for (const DirtyFile& dirty : dirty_files) {
    add_verdict(dirty, runner.formatter.name, result);
  }
  return result;
} catch (const BrokenFormatter& error) {
  // A formatter that cannot work must not hide what the others find.
  Finding finding = blocker("format/formatter-failed", runner.formatter.name + " fails even on an empty file",
                            "correct its config, or install the version that the config is written for");
  finding.detail = error.what();
  return {.blocked = std::move(finding)};
} catch (const git::ObjectTooLarge&) {
  throw;
} catch (const std::runtime_error& error) {
  return {.blocked = blocker_for_error("format/blocked", error)};
}

}  // namespace gatehouse::format
