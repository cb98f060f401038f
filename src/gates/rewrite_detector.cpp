#include "gates/rewrite_detector.hpp"

#include "engine/redaction.hpp"
#include "git/checkout.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_files_shown = 20;
constexpr uintmax_t largest_file_shown = 1 << 20;

/// The reports that a gate is told to write may be committed too.
Globs own_reports_of(const Gate& gate) {
  Strings paths = gate.settings.junit;
  const auto benchmark = gate.settings.benchmark.value_or(GateSettings::Benchmark());
  for (const std::string& report : {gate.settings.findings, benchmark.candidate, benchmark.reference}) {
    if (!report.empty()) {
      paths.push_back('/' + report);
    }
  }
  return Globs(paths);
}

std::string difference_of(const git::Repository& repository, const git::Entry& file, const fs::path& now) {
  if (fs::file_size(now) > largest_file_shown || repository.sizes({file.oid}).front() > largest_file_shown) {
    return "";
  }
  return redacted_diff(repository.read({file.oid}).front(), read_file(now).value_or(""));
}

Finding rewritten(const git::Entry& file, std::string_view verb) {
  return {.code = "gate/changed-files",
          .message =
              concat("the command ", verb, " this tracked file, so it has not checked what the commit holds"),
          .hint =
              "commit that change, or have the command only check; to keep a generated file up to date, use "
              "the rule `generated`, and put a file that the command may rewrite in the gate's `exclude`",
          .path = file.path};
}

}  // namespace

RewriteDetector::RewriteDetector(const Gate& gate, fs::path snapshot, const git::Tree& tree)
    : snapshot_(std::move(snapshot)) {
  const Globs reports = own_reports_of(gate);
  for (const git::Entry& entry : tree.entries()) {
    if (entry.is_file() && !gate.filter.exclude.matches(entry.path) && !reports.matches(entry.path)) {
      files_.emplace_back(&entry, change_stamp(snapshot_ / entry.path));
    }
  }
}

std::vector<Finding> RewriteDetector::findings(const git::Repository& repository) const {
  std::vector<Finding> found;
  std::vector<const git::Entry*> touched;
  Strings paths;
  for (const auto& [file, stamp] : files_) {
    if (change_stamp(snapshot_ / file->path) == stamp) {
      continue;
    }
    if (fs::is_regular_file(fs::symlink_status(snapshot_ / file->path))) {
      touched.push_back(file);
      paths.push_back(file->path);
    } else {
      found.push_back(rewritten(*file, "deleted"));
    }
  }
  const git::Oids contents = paths.empty() ? git::Oids{} : hash_in_checkout(repository, snapshot_, paths);
  for (size_t i = 0; i < touched.size(); ++i) {
    if (contents.at(i) != touched[i]->oid) {
      found.push_back(rewritten(*touched[i], "changed"));
      found.back().detail =
          found.size() <= max_files_shown ? difference_of(repository, *touched[i], snapshot_ / paths[i]) : "";
    }
  }
  return found;
}

}  // namespace gatehouse
