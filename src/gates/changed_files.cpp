#include "gates/changed_files.hpp"

#include "engine/redaction.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_diffs_shown = 20;
constexpr uintmax_t max_diffed_bytes = 1 << 20;

/// The reports that a gate is told to write may also be committed.
Globs reports_of(const GateSettings& gate) {
  Strings paths = gate.junit;
  const auto benchmark = gate.benchmark.value_or(GateSettings::Benchmark());
  for (const std::string& report : {gate.findings, benchmark.candidate, benchmark.reference}) {
    if (!report.empty()) {
      paths.push_back('/' + report);
    }
  }
  return Globs(paths);
}

Finding changed_file_finding(const std::string& path, std::string_view verb) {
  return {"gate/changed-files",
          concat("the command ", verb, " this tracked file, so it has not checked what the commit holds"),
          "commit that change, or have the command only check; to keep a generated file up to date, use the "
          "rule `generated`, and put a file that the command may rewrite in the gate's `exclude`",
          path};
}

}  // namespace

std::vector<Finding> detect_changed_files(const GateJob& job, const std::function<void()>& run) {
  const git::Repository& repository = job.snapshot.repository();
  const fs::path& folder = job.snapshot.folder();
  const Globs reports = reports_of(job.gate.settings);
  std::vector<std::pair<const git::Entry*, std::string>> stamps;
  for (const git::Entry& file : job.snapshot.tree().entries()) {
    if (file.is_file() && !job.gate.filter.exclude.matches(file.path) && !reports.matches(file.path)) {
      stamps.emplace_back(&file, change_stamp(folder / file.path));
    }
  }
  run();
  std::erase_if(stamps,
                [&](const auto& file) { return change_stamp(folder / file.first->path) == file.second; });
  std::vector<Finding> findings;
  Strings written;
  for (const auto& [file, stamp] : stamps) {
    if (fs::is_regular_file(fs::symlink_status(folder / file->path))) {
      written.push_back(file->path);
    } else {
      findings.push_back(changed_file_finding(file->path, "deleted"));
    }
  }
  const git::Oids contents = written.empty() ? git::Oids{} : hash_in_checkout(repository, folder, written);
  for (size_t i = 0; i < written.size(); ++i) {
    const git::Oid& committed = job.snapshot.tree().find(written[i])->oid;
    if (contents.at(i) == committed) {
      continue;
    }
    Finding& finding = findings.emplace_back(changed_file_finding(written[i], "changed"));
    if (findings.size() <= max_diffs_shown && fs::file_size(folder / written[i]) <= max_diffed_bytes &&
        repository.sizes({committed}).front() <= max_diffed_bytes) {
      finding.detail =
          redacted_diff(repository.read({committed}).front(), read_file(folder / written[i]).value_or(""));
    }
  }
  return findings;
}

}  // namespace gatehouse
