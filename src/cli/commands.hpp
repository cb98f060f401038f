#pragma once

#include <optional>

#include "cli/entry.hpp"

namespace gatehouse::cli {

/// A command line, parsed. Each command reads the part that it declares.
struct Options {
  std::string called_as;
  std::string format = "text";
  std::optional<std::string> policy;
  bool staged = false;
  bool all = false;
  Strings bases;
  std::optional<std::string> head;
  Strings only;
  /// The positional argument: a file, a gate, a rule or an action.
  std::string subject;
  std::optional<std::string> cleanup;
  std::optional<std::string> hooks_path;
  Strings architectures;
  std::optional<std::string> shard;
  std::optional<std::string> jobs;
  bool no_tests = false;
  bool no_cache = false;
  bool force = false;
};

/// Prints a report in the chosen format.
ExitCode deliver(const Report& report, const Options& options);
/// The file given with --policy, else the working one.
Policy chosen_policy(const Options& options, const fs::path& root);
/// The repository around the current folder, for the commands that can do without one.
std::optional<git::Repository> optional_repository();

/// The repository to judge, which for --staged must have an index.
git::Repository chosen_repository(const Options& options);
/// As chosen_policy, but a bare repository has only the policy of the commit that is judged.
Policy judging_policy(const git::Repository& repository, const Options& options);
Change chosen_change(const git::Repository& repository, const Policy& policy, const Options& options);
Context chosen_context(const Options& options, const Policy& policy);

ExitCode check_command(const Options& options);
ExitCode message_command(const Options& options);
ExitCode fix_command(const Options& options);
ExitCode run_command(const Options& options);
ExitCode kernels_command(const Options& options);

ExitCode init_command(const Options& options);
ExitCode install_command(const Options& options);
ExitCode uninstall_command(const Options& options);
ExitCode doctor_command(const Options& options);

ExitCode rules_command(const Options& options);
ExitCode cache_command(const Options& options);

}  // namespace gatehouse::cli
