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
  Strings agents;
  Strings architectures;
  std::optional<std::string> shard;
  std::optional<std::string> jobs;
  bool no_tests = false;
  bool no_cache = false;
  bool force = false;
  bool uncommitted = false;
  std::optional<std::string> limit;
  bool strict = false;
  Strings labels;
  std::optional<std::string> reason;
  std::optional<std::string> description;
  bool lists_files = false;
  bool lists_lines = false;
  bool split = false;
  bool apply = false;
  std::optional<std::string> prefix;
  Strings branches;
  std::optional<std::string> trunk;
  std::optional<std::string> pull;
  std::optional<std::string> pulls;
  std::optional<std::string> project;
  std::optional<std::string> reference;
  bool asks_github = false;
  bool builds = false;
  bool prints_block = false;
  bool prints_description = false;
  Strings skip;
  /// Reports of other linters, as [NAME=]FILE.
  Strings linter_reports;
  std::optional<std::string> title;
  std::optional<std::string> author;
  std::optional<std::string> occasion;
  std::optional<std::string> name;
  /// By format: the files that get the report too.
  std::map<std::string, std::optional<std::string>> copies;
  bool no_comment = false;
  bool no_size_label = false;
  bool prunes = false;
  std::optional<std::string> recorded;
  bool lists_threads = false;
  /// Options that stand for keys of a policy, by those keys.
  std::map<std::string, Strings> settings;
  Strings evidence;
  std::optional<std::string> identity;
  std::optional<std::string> workflow;
  std::optional<std::string> stage;
  std::optional<std::string> remark;
  std::optional<std::string> parent;
  std::string variant;
  bool approves = false;
  bool rejects = false;
  bool needs_complete = false;
  bool reruns = false;
};

/// `format` is any that a report has, but for those that are text.
std::string render_document(const Report& report, std::string_view format);
/// For a run that could judge nothing.
Report report_of(const std::exception& error);
/// Prints a report in the chosen format.
ExitCode deliver(const Report& report, const Options& options);
/// The file given with --policy, else the working one.
Policy chosen_policy(const Options& options, const fs::path& root);
/// The repository around the current folder, for the commands that can do without one.
std::optional<git::Repository> optional_repository();

git::Repository working_repository();
/// The repository to judge, which for --staged must have an index.
git::Repository chosen_repository(const Options& options);
/// As chosen_policy, but a bare repository has only the policy of the commit that is judged.
Policy judging_policy(const git::Repository& repository, const Options& options,
                      const std::optional<git::Oid>& head = std::nullopt);
git::Oid resolve_head(const git::Repository& repository, const Options& options);
git::Oid resolve_base(const git::Repository& repository, const std::string& revision);
/// Where `head` left its parent branch, or else trunk.
git::Fork default_fork(const git::Repository& repository, const Policy& policy, const Options& options,
                       const git::Oid& head);
Change chosen_change(const git::Repository& repository, const Policy& policy, const Options& options);
/// All of the head, or of the index. Its gates run whatever has changed, and compare with --base or the fork.
Change chosen_commit(const git::Repository& repository, const Policy& policy, const Options& options);
/// Options::settings, checked against the part of the schema that describes them.
Node chosen_settings(const Options& options, const Node& description);
Context chosen_context(const Options& options, const Policy& policy);
/// With --limit and --strict. Where the policy has it off, an excess is still a note.
CheckPolicy chosen_size_rule(const Policy& policy, const Options& options);
Shard chosen_shard(const Options& options);
/// A result `lint:NAME` for each --from, without what the baseline accepts if the context applies that.
std::vector<Result> imported_results(const Options& options, const git::Repository& repository,
                                     const Policy& policy, const Context& context);
/// The file that an argument names; "-" is standard input. Reading stops soon after `limit`.
std::string read_argument_file(const std::string& name, size_t limit);

ExitCode check_command(const Options& options);
ExitCode message_command(const Options& options);
ExitCode fix_command(const Options& options);
ExitCode run_command(const Options& options);
ExitCode bench_command(const Options& options);
ExitCode prove_command(const Options& options);
ExitCode stage_start_command(const Options& options);
ExitCode stage_status_command(const Options& options);
ExitCode stage_submit_command(const Options& options);
ExitCode stage_review_command(const Options& options);
ExitCode stage_variant_command(const Options& options);
ExitCode stage_verify_command(const Options& options);
ExitCode kernels_command(const Options& options);
ExitCode size_command(const Options& options);
ExitCode stack_command(const Options& options);
ExitCode ci_command(const Options& options);
ExitCode review_command(const Options& options);
ExitCode baseline_command(const Options& options);

ExitCode init_command(const Options& options);
ExitCode install_command(const Options& options);
ExitCode uninstall_command(const Options& options);
ExitCode doctor_command(const Options& options);

ExitCode rules_command(const Options& options);
ExitCode cache_command(const Options& options);

}  // namespace gatehouse::cli
