#include "checks/format/batch.hpp"

#include "checks/format/edits.hpp"
#include "engine/redaction.hpp"
#include "git/binary.hpp"

namespace gatehouse::format {
namespace {

/// A file that the formatter changes or refuses.
struct Suspect {
  const Job* job = nullptr;
  std::string content;
  Formatted formatted;
  std::vector<Edit> edits{};
  /// Each earlier version, and what the formatter makes of it.
  std::vector<std::pair<std::string, std::optional<std::string>>> history{};
  std::vector<Edit> blamed{};
  std::optional<std::string> mended{};

  bool was_unreadable() const {
    return std::ranges::any_of(history, [](const auto& version) { return !version.second; });
  }

  /// Those of `candidates`, which are edits to `text`, that no earlier version excuses.
  std::vector<Edit> blame(std::string_view text, const std::vector<Edit>& candidates) const {
    std::vector<OldVersion> versions;
    versions.reserve(history.size());
    for (const auto& [old_text, old_formatted] : history) {
      versions.emplace_back(old_text, old_formatted, text);
    }
    return new_edits(candidates, versions);
  }
};

bool is_source_text(std::string_view content) {
  return !trim(content).empty() && git::binary_reason_of(content).empty();
}

/// Formats the earlier versions, which only a suspect needs. One round each, as they share a path.
void add_old_versions(const Workbench& workbench, std::vector<Suspect>& suspects) {
  for (size_t round = 0;; ++round) {
    std::vector<Suspect*> owners;
    git::Oids objects;
    for (Suspect& suspect : suspects) {
      if (round < suspect.job->previous.size()) {
        owners.push_back(&suspect);
        objects.push_back(suspect.job->previous[round]);
      }
    }
    if (owners.empty()) {
      return;
    }
    std::vector<Source> sources;
    for (std::string& content : workbench.repository.read(objects)) {
      sources.push_back({owners[sources.size()]->job->file->path,
                         is_source_text(content) ? std::move(content) : workbench.formatter.empty_file()});
    }
    const std::vector<Formatted> results = workbench.format(sources);
    for (size_t i = 0; i < owners.size(); ++i) {
      owners[i]->history.emplace_back(std::move(sources[i].content), results[i].content);
    }
  }
}

/// Some edits make sense only with others: half of a moved #include, or one line of a Python block indented
/// anew. So a partial fix is used only if it formats to the same text as the whole file, and passes; else it
/// is widened.
void choose_fixes(const Workbench& workbench, std::vector<Suspect>& suspects) {
  for (const size_t reach : {0U, 2U, 8U, 64U}) {
    std::vector<Suspect*> owners;
    std::vector<Source> trials;
    for (Suspect& suspect : suspects) {
      if (suspect.blamed.empty() || suspect.mended) {
        continue;
      }
      const auto edits = reach == 0 ? suspect.blamed : edits_near(suspect.edits, suspect.blamed, reach);
      if (edits.size() < suspect.edits.size()) {
        owners.push_back(&suspect);
        trials.push_back({suspect.job->file->path, apply_edits(suspect.content, edits)});
      }
    }
    const std::vector<Formatted> results = workbench.format(trials);
    for (size_t i = 0; i < owners.size(); ++i) {
      const std::string& trial = trials[i].content;
      if (results[i].content == owners[i]->formatted.content &&
          owners[i]->blame(trial, edits_between(trial, *results[i].content)).empty()) {
        owners[i]->mended = std::move(trials[i].content);
      }
    }
  }
}

Fault not_read(const Job& job, const std::string& reason) {
  Finding finding = note("format/not-read", "not checked, as " + reason);
  finding.path = job.file->path;
  return {job.file, std::move(finding), std::nullopt};
}

Fault describe(const Suspect& suspect, const std::string& formatter) {
  const git::ChangedFile& file = *suspect.job->file;
  if (!suspect.formatted.content) {
    return {&file,
            {.code = "format/unreadable",
             .message = concat(formatter, " cannot read this file"),
             .hint = "mend its syntax, or add it to the rule's `exclude`",
             .path = file.path,
             .detail = suspect.formatted.complaint},
            std::nullopt};
  }
  const std::string& mended = suspect.mended ? *suspect.mended : *suspect.formatted.content;
  const size_t line =
      std::min(suspect.blamed.front().lines.begin + 1, lines_with_endings(suspect.content).size());
  const std::string diff = git::unified_diff(suspect.content, mended);
  Views edited = split(diff, '\n');
  std::erase_if(edited,
                [](std::string_view text) { return !text.starts_with('-') && !text.starts_with('+'); });
  return {&file,
          {.code = "format/unformatted",
           .message = concat("not formatted as ", formatter, " would"),
           .path = file.path,
           .line = line,
           .detail = redacted_diff(suspect.content, mended),
           .fingerprint_key = percent_encoded(join(edited, "\n"))},
          mended};
}

}  // namespace

std::vector<Fault> Batch::check(const git::Repository& repository, std::chrono::seconds timeout) const {
  git::Oids objects;
  std::ranges::transform(jobs, std::back_inserter(objects), [](const Job& job) { return job.file->oid; });
  for (const git::FoundFile& file : setup->files) {
    if (!file.foreign_content) {
      objects.push_back(file.oid);
    }
  }
  Strings contents = repository.read(objects);
  Strings setup_contents;
  size_t next = jobs.size();
  for (const git::FoundFile& file : setup->files) {
    setup_contents.push_back(file.foreign_content ? *file.foreign_content : contents[next++]);
  }
  const Workbench workbench{repository, *formatter, *program, *setup, setup_contents, timeout};

  std::vector<Fault> faults;
  std::vector<const Job*> owners;
  std::vector<Source> sources;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (is_source_text(contents[i])) {
      owners.push_back(&jobs[i]);
      sources.push_back({jobs[i].file->path, std::move(contents[i])});
    } else if (includes(contents[i], '\0')) {
      faults.push_back(not_read(jobs[i], "it holds a NUL byte, as binary files and UTF-16 do"));
    }
  }
  std::vector<Formatted> results = workbench.format(sources);
  std::vector<Suspect> suspects;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (results[i].content != sources[i].content) {
      suspects.push_back({owners[i], std::move(sources[i].content), std::move(results[i])});
    }
  }

  add_old_versions(workbench, suspects);
  for (Suspect& suspect : suspects) {
    if (suspect.formatted.content) {
      suspect.edits = edits_between(suspect.content, *suspect.formatted.content);
      suspect.blamed = suspect.blame(suspect.content, suspect.edits);
    }
  }
  choose_fixes(workbench, suspects);

  for (const Suspect& suspect : suspects) {
    if (suspect.formatted.content ? !suspect.blamed.empty() : !suspect.was_unreadable()) {
      faults.push_back(describe(suspect, formatter->name));
    } else if (!suspect.formatted.content) {
      faults.push_back(not_read(*suspect.job, formatter->name + " cannot parse it, and could not before"));
    }
  }
  return faults;
}

}  // namespace gatehouse::format
