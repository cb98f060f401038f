#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "git/index.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

/// In rising order of weight: a failure outranks a block.
enum class Status { skipped, pass, warn, blocked, fail };

struct Finding {
  /// "<rule>/<kind>". Scripts depend on it.
  std::string code;
  std::string message;
  /// The remedy.
  std::string hint{};
  std::string path{};
  /// From 1, in the file or else in the commit's message; 0 for none.
  size_t line = 0;
  std::optional<git::Oid> commit{};
  /// Lines to show as they are: a diff, or the end of a log.
  std::string detail{};
  /// A rule's `level: warn` lowers it.
  Level level = Level::error;
  /// The check could not run, as opposed to having found a fault.
  bool blocks = false;
  /// "title" or "description" if it lies in that part of the pull request, where `line` then counts.
  std::string part{};
  /// What the fault is, wherever it moves to; the baseline knows it by that. If empty, the message.
  std::string essence{};
  /// It reports a private key or a token.
  bool is_secret = false;
};

/// A difference as a finding may show it. Empty if a side is binary or holds a secret: a formatter splits a
/// long token, and a few lines of a key look like any other text, so neither could be redacted afterwards.
std::string shown_difference(std::string_view before, std::string_view after);

Finding note(std::string code, std::string message, std::string hint = {});
Finding blocker(std::string code, std::string message, std::string hint = {});
/// A blocker for an error met while working in the cache or a temporary folder.
Finding obstacle(std::string code, const std::exception& error);

/// Named figures and texts.
using Record =
    std::map<std::string, std::variant<int64_t, double, std::string, Strings, std::vector<uint32_t>>>;

using Lists = std::map<std::string, std::vector<Record>>;

/// Figures for a person to read. The first row is the heading; the rows that matter most come next.
struct Table {
  /// This many columns hold names, and the rest figures.
  size_t name_columns = 0;
  std::vector<Strings> rows{};
  /// If given, a figure for each row below the heading, which is drawn as a bar.
  std::vector<size_t> bars{};
  std::string title{};
  /// It was asked for, so no row or name is cut short.
  bool is_whole = false;
  /// If given, what a terminal draws before each row.
  Strings margins{};
};

/// One box of a picture in which each box may point at an earlier one.
struct Box {
  /// It may have several lines.
  std::string label;
  Status status = Status::skipped;
  std::optional<size_t> target{};
};

/// A fix that can be made to any version of a file, and so on top of another fix.
struct TouchUp {
  git::Entry entry;
  std::function<std::string(const std::string&)> apply;
};

/// What one rule or gate found.
struct Result {
  std::string rule;
  Status status = Status::pass;
  bool cached = false;
  std::vector<Finding> findings{};
  Record data{};
  /// More `data`: a record for each kernel, say.
  Lists lists{};
  /// What was checked, in a line.
  std::string summary{};
  std::vector<Table> tables{};
  /// For Markdown; a terminal has the tables.
  std::vector<Box> diagram{};
  /// What `gatehouse fix` would stage.
  std::vector<git::NewContent> fixes{};
  std::vector<TouchUp> touch_ups{};
  /// What a pending commit's message must become for this result to hold.
  std::optional<std::string> rewritten_message{};

  /// How long the work since `start` has taken, as `milliseconds`.
  void record_time(std::chrono::steady_clock::time_point start);
  /// Caps the findings at `level`, and sets the status from them.
  void settle(Level level);
  /// Takes every private key and token out of the texts that a report shows.
  void redact();
};

Result skipped(std::string rule, Finding reason);

struct Report {
  std::optional<git::Oid> base{};
  std::optional<git::Oid> head{};
  std::string policy_source{};
  std::optional<git::Oid> policy_commit{};
  std::vector<Result> results{};

  Status status() const;
  bool refuses() const { return status() >= Status::blocked; }
};

std::string_view name_of(Status status);
std::string_view name_of(Level level);

}  // namespace gatehouse
