#include "engine/baseline.hpp"

#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace gatehouse {
namespace {

constexpr std::string_view baseline_heading = "# gatehouse baseline ";
constexpr std::string_view baseline_version = "1";
constexpr size_t max_baseline_bytes = size_t{64} << 20;
constexpr size_t fingerprint_length = 16;
constexpr size_t max_comment_length = 120;

[[noreturn]] void reject_baseline(size_t line, std::string_view problem) {
  throw UsageError(concat(baseline_file_name, ':', line, ": ", problem));
}

Baseline::Entry parse_entry(std::string_view line, size_t number) {
  if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>")) {
    reject_baseline(number,
                    "this is a merge conflict; keep the lines of both sides, then run `gatehouse baseline "
                    "--prune`");
  }
  const Views fields = split_words(line);
  const std::string fingerprint = fields.size() > 2 ? lower(fields[2]) : "";
  if (fingerprint.size() != fingerprint_length || !is_hexadecimal(fingerprint)) {
    reject_baseline(number, "this is not `PATH CODE FINGERPRINT`; delete the line");
  }
  return {percent_decoded(fields[0]), percent_decoded(fields[1]), fingerprint,
          std::string(trim(line.substr(static_cast<size_t>(fields[2].end() - line.begin()))))};
}

/// Printable ASCII, so that git never takes the file for binary.
std::string comment_for(std::string_view message) {
  std::string comment(message.substr(0, max_comment_length));
  std::ranges::replace_if(
      comment, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return std::string(trim(comment));
}

std::string kind_of(const Baseline::Entry& entry) {
  return concat(entry.fingerprint, lower(entry.code));
}

std::string kind_and_path_of(const Baseline::Entry& entry) {
  return concat(kind_of(entry), '\0', entry.path);
}

}  // namespace

Baseline::Baseline(Entries entries) : entries_(std::move(entries)) {
  std::ranges::sort(entries_);
}

Baseline Baseline::parse(std::string_view text) {
  if (text.size() > max_baseline_bytes) {
    reject_baseline(
        1, "the file is larger than 64 MiB; turn off the checks with the most findings, and write it again");
  }
  Entries entries;
  bool has_heading = false;
  size_t number = 0;
  for (const std::string_view raw : split(without_bom(text), '\n')) {
    const std::string_view line = trim(raw);
    ++number;
    if (lower(line.substr(0, baseline_heading.size())) == baseline_heading) {
      if (const std::string_view version = trim(line.substr(baseline_heading.size()));
          version != baseline_version) {
        reject_baseline(number,
                        concat("format '", version, "' is not known to this release; upgrade Gatehouse"));
      }
      has_heading = true;
    } else if (!line.empty() && !line.starts_with('#')) {
      entries.push_back(parse_entry(line, number));
    }
  }
  if (!has_heading && !entries.empty()) {
    reject_baseline(
        1, concat("its format is not stated; start it with `", baseline_heading, baseline_version, '`'));
  }
  return Baseline(std::move(entries));
}

Baseline Baseline::in_folder(const fs::path& root) {
  return parse(
      git::read_working_file(root, std::string(baseline_file_name), max_baseline_bytes).value_or(""));
}

Baseline Baseline::in_commit(const git::Repository& repository, const git::Oid& commit) try {
  return parse(read_committed_file(repository, commit, std::string(baseline_file_name)).value_or(""));
} catch (const UsageError& error) {
  throw UsageError(concat(error.what(), " (in commit ", commit.abbreviated(), ')'));
}

Baseline Baseline::under(const Policy& policy, const git::Repository& repository) {
  if (policy.baseline_commits.empty()) {
    return in_folder(repository.root());
  }
  Entries all = in_commit(repository, policy.baseline_commits.front()).entries_;
  for (size_t i = 1; i < policy.baseline_commits.size(); ++i) {
    try {
      // With no tree every file counts as renamed, so that no finding is accepted twice.
      const Baseline older = in_commit(repository, policy.baseline_commits[i]);
      append(all, older.added_since(Baseline(all), {}));
    } catch (const UsageError&) {
      // That older file was damaged, and has been repaired since.
    }
  }
  return Baseline(std::move(all));
}

bool Baseline::may_accept(const Finding& finding) {
  return !finding.path.empty() && !finding.blocks && finding.level != Level::note && finding.is_waivable;
}

Baseline::Entry Baseline::entry_for(const Finding& finding) {
  // Indentation and line endings change without the problem changing.
  const std::string fingerprint_key =
      join(split_words(finding.fingerprint_key.empty() ? finding.message : finding.fingerprint_key), "");
  return {finding.path, finding.code,
          Hasher().add(fingerprint_key).digest().hex.substr(0, fingerprint_length),
          comment_for(finding.message)};
}

std::string Baseline::text() const {
  std::string text = concat(baseline_heading, baseline_version,
                            "\n# Accepted findings, one to a line. `gatehouse baseline` writes this file.\n");
  for (const Entry& entry : entries_) {
    text += concat(percent_encoded(entry.path), ' ', percent_encoded(entry.code), ' ', entry.fingerprint,
                   entry.comment.empty() ? "" : " ", entry.comment, '\n');
  }
  return text;
}

std::vector<const Baseline::Entry*> Baseline::match_entries(const Entries& wanted,
                                                            const git::Tree& tree) const {
  std::vector<const Entry*> found(wanted.size());
  std::multimap<std::string, const Entry*> unused;
  const auto match_by = [&](std::string (*key_of)(const Entry&)) {
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (const auto entry = found[i] == nullptr ? unused.find(key_of(wanted[i])) : unused.end();
          entry != unused.end()) {
        found[i] = unused.extract(entry).mapped();
      }
    }
  };
  for (const Entry& entry : entries_) {
    unused.emplace(kind_and_path_of(entry), &entry);
  }
  match_by(kind_and_path_of);
  for (const auto& [key, entry] : std::exchange(unused, {})) {
    if (tree.find(entry->path) == nullptr) {
      unused.emplace(kind_of(*entry), entry);
    }
  }
  match_by(kind_of);
  return found;
}

std::vector<const Baseline::Entry*> Baseline::match(const std::vector<Finding>& findings,
                                                    const git::Tree& tree) const {
  Entries wanted;
  for (const Finding& finding : findings) {
    wanted.push_back(may_accept(finding) ? entry_for(finding) : Entry());
  }
  std::vector<const Entry*> found = match_entries(wanted, tree);
  // A linter reports a problem of the whole file at line 1, whatever that line holds now.
  const std::set<const Entry*> used(found.begin(), found.end());
  const auto key_of = [](const Entry& entry) {
    return concat(entry.path, '\0', lower(entry.code), '\0', entry.comment);
  };
  std::multimap<std::string, const Entry*> unused;
  for (const Entry& entry : entries_) {
    if (!used.contains(&entry)) {
      unused.emplace(key_of(entry), &entry);
    }
  }
  for (size_t i = 0; i < findings.size(); ++i) {
    const bool may_be_of_file = found[i] == nullptr && findings[i].line == 1 && findings[i].detail.empty();
    if (const auto entry = may_be_of_file ? unused.find(key_of(wanted[i])) : unused.end();
        entry != unused.end()) {
      found[i] = unused.extract(entry).mapped();
    }
  }
  return found;
}

Baseline::Entries Baseline::added_since(const Baseline& earlier, const git::Tree& tree) const {
  const std::vector<const Entry*> known = earlier.match_entries(entries_, tree);
  Entries added;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (known[i] == nullptr) {
      added.push_back(entries_[i]);
    }
  }
  return added;
}

void apply_baseline(Result& result, const Change& change, const Policy& policy) {
  if (std::ranges::none_of(result.findings, Baseline::may_accept)) {
    return;
  }
  const Baseline accepted = Baseline::under(policy, *change.repository);
  if (accepted.entries().empty()) {
    return;
  }
  const auto entries = accepted.match(result.findings, *change.tree);
  std::set<std::string> matched;
  std::vector<Finding> kept;
  for (size_t i = 0; i < entries.size(); ++i) {
    Finding& finding = result.findings[i];
    const std::string key = kind_and_path_of(Baseline::entry_for(finding));
    if (entries[i] != nullptr) {
      matched.insert(key);
    } else {
      finding.message += matched.contains(key)
                             ? " (the baseline accepts an equal line above; either may be the new one)"
                             : "";
      kept.push_back(std::move(finding));
    }
  }
  if (const size_t count = entries.size() - kept.size(); count > 0) {
    result.accepted = count;
    result.summary +=
        concat(result.summary.empty() ? "" : "; ", pluralize(count, "finding"), " in the baseline");
  }
  result.findings = std::move(kept);
}

}  // namespace gatehouse
