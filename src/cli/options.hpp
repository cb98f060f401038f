#pragma once

// The options that several commands share. A command's own are in its file.

#include "cli/parser.hpp"

namespace gatehouse::cli {

/// What a command checks. Each command declares those that it takes.
struct CheckOptions : CommonOptions {
  bool staged = false;
  bool all = false;
  std::optional<std::string> base;
  std::optional<std::string> head;
  Strings only;
  bool no_cache = false;
  /// The reports of other linters, as [NAME=]FILE.
  Strings linter_reports;
};

/// Options that override keys of the policy, by those keys.
using SettingOptions = std::map<std::string, Strings>;

struct SizeLimitOptions {
  std::optional<std::string> limit;
  bool strict = false;
};

void add_format_option(const Parser& parser, CommonOptions& options, const Strings& formats);
void add_policy_option(const Parser& parser, CommonOptions& options);
/// --format and --policy, for a command that prints a report.
void add_report_options(const Parser& parser, CommonOptions& options);
/// --staged, --all, --base and --head.
void add_change_options(const Parser& parser, CheckOptions& options);
/// --base and --head, for a command that runs on one commit.
void add_commit_options(const Parser& parser, CheckOptions& options);
void add_only_option(const Parser& parser, CheckOptions& options);
void add_linter_reports_option(const Parser& parser, CheckOptions& options);
void add_size_limit_options(const Parser& parser, SizeLimitOptions& options);
Option add_setting_option(const Parser& parser, SettingOptions& settings, const std::string& key,
                          const std::string& placeholder, const std::string& help);

}  // namespace gatehouse::cli
