#pragma once

#include "checks/format/formatter.hpp"
#include "exec/workspace.hpp"

namespace gatehouse::format {

/// The formatter fails on any input. The text is its error output.
struct BrokenFormatter : Blocked {
  using Blocked::Blocked;
};

struct Formatted {
  /// Nothing if the formatter rejected the file.
  std::optional<std::string> content;
  std::string error{};
};

/// Runs one formatter with one config, in a new Workspace each time.
struct Runner {
  const git::Repository& repository;
  const Formatter& formatter;
  const Tool& tool;
  const FormatterConfig& config;
  std::chrono::seconds timeout;
  /// `config.files`, loaded by the caller in the same git call as the sources.
  std::vector<WorkspaceFile> config_files{};

  /// One result for each source, from as few runs as possible. Throws Blocked if the sources are not the
  /// cause of a failure.
  std::vector<Formatted> format(std::span<const WorkspaceFile> sources) const;
  std::string empty_file() const { return formatter.empty_file.empty() ? "\n" : formatter.empty_file; }
};

}  // namespace gatehouse::format
