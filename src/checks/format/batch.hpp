#pragma once

#include "checks/format/workbench.hpp"
#include "git/diff.hpp"

namespace gatehouse::format {

struct Job {
  const git::ChangedFile* file = nullptr;
  /// The versions whose misformatting is excused.
  git::Oids previous;
  Digest key;
};

/// What is wrong with one file.
struct Fault {
  const git::ChangedFile* file = nullptr;
  Finding finding;
  /// The content with the fault mended, if the formatter could read it.
  std::optional<std::string> mended;
};

/// Files that one run of a formatter can take.
struct Batch {
  const Formatter* formatter = nullptr;
  const Program* program = nullptr;
  const Setup* setup = nullptr;
  std::vector<Job> jobs;

  /// Thread-safe. Throws Blocked if the formatter cannot do its work.
  std::vector<Fault> check(const git::Repository& repository, std::chrono::seconds timeout) const;
};

}  // namespace gatehouse::format
