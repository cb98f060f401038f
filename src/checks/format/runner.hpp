#pragma once

#include "checks/format/command.hpp"
#include "exec/imported_files.hpp"

namespace gatehouse::format {

/// The formatter fails on any input. The text is its error output.
struct BrokenFormatter : Blocked {
  using Blocked::Blocked;
};

struct Formatted {
  /// Nothing if the formatter rejected the file.
  std::optional<std::string> content;
  std::string error{};
  /// Why the formatter left the file alone without reading it; empty if it did read it.
  std::string reason_to_skip{};
};

/// Runs one formatter with one config, in a new Workspace each time.
struct Runner {
  const git::Repository& repository;
  const Formatter& formatter;
  const Tool& tool;
  const FormatterConfig& config;
  std::chrono::seconds timeout;
  /// Null unless the formatter has `imports`.
  const ImportedFiles* imported = nullptr;
  /// `config.files`, loaded by the caller in the same git call as the sources.
  std::vector<WorkspaceFile> config_files{};

  /// One result for each source, all of one FileKind, from as few runs as possible. Throws Blocked if the
  /// sources are not the cause of a failure.
  std::vector<Formatted> format(std::span<const WorkspaceFile> sources) const;
  /// The smallest input that the formatter accepts under this name.
  std::string empty_file(std::string_view path) const;
};

}  // namespace gatehouse::format
