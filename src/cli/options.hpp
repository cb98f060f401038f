#pragma once

#include <map>
#include <optional>

#include "base/text.hpp"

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
  std::optional<std::string> trigger;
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
  bool repairs = false;
  bool reruns = false;
};

}  // namespace gatehouse::cli
