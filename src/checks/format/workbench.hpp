#pragma once

#include <span>

#include "base/error.hpp"
#include "checks/format/program.hpp"

namespace gatehouse::format {

/// The formatter fails whatever the code. The text is its own complaint.
struct BrokenFormatter : Blocked {
  using Blocked::Blocked;
};

struct Source {
  std::string path;
  std::string content;
};

struct Formatted {
  /// Nothing if the formatter refused the file.
  std::optional<std::string> content;
  std::string complaint;
};

/// Runs one formatter under one setup, in a scratch folder that mirrors the repository's paths.
struct Workbench {
  const git::Repository& repository;
  const Formatter& formatter;
  const Program& program;
  const Setup& setup;
  /// The contents of `setup.files`.
  Strings setup_contents;
  std::chrono::seconds timeout;

  /// One result for each source, from as few runs as possible. Throws Blocked if the fault is not the
  /// sources'.
  std::vector<Formatted> format(std::span<const Source> sources) const;

 private:
  std::vector<Formatted> format_or_split(std::span<const Source> sources) const;
  /// Nothing, and a complaint, if the run as a whole failed.
  std::optional<Strings> run_once(std::span<const Source> sources, std::string& complaint) const;
  void furnish(const fs::path& folder, std::span<const Source> sources) const;
  Command command_for(const fs::path& folder, std::span<const Source> sources) const;
};

}  // namespace gatehouse::format
