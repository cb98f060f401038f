#pragma once

// The command line of one run of a formatter.

#include "checks/format/formatter.hpp"
#include "exec/workspace.hpp"

namespace gatehouse::format {

/// Files of different kinds need different arguments, so they never share a run.
enum class FileKind {
  source,
  /// A notebook for ruff or black, which change only the source of its cells.
  notebook,
  /// A file that black would not find by itself, such as a script without an extension.
  unusual_name,
};

FileKind kind_of(const Formatter& formatter, std::string_view path);

/// `sources` are of one kind, and lie in `workspace`.
Command command_for(const Formatter& formatter, const FormatterConfig& config, const Workspace& workspace,
                    std::span<const WorkspaceFile> sources);

}  // namespace gatehouse::format
