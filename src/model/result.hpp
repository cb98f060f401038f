#pragma once

#include <chrono>
#include <functional>

#include "git/index.hpp"
#include "model/finding.hpp"
#include "model/rule_data.hpp"

namespace gatehouse {

/// In rising order of weight: a failure outranks a block.
enum class Status { skipped, pass, warn, blocked, fail };

constexpr auto names_of(Status /*type*/) {
  return std::to_array<std::string_view>({"skipped", "pass", "warn", "blocked", "fail"});
}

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
struct TextFix {
  git::Entry entry;
  std::function<std::string(const std::string&)> apply;
};

/// What one rule or gate found.
struct Result {
  std::string rule;
  Status status = Status::pass;
  bool cached = false;
  std::vector<Finding> findings{};
  RuleData data{};
  /// How long it took, if it ran a program.
  std::optional<std::chrono::milliseconds> duration{};
  /// How many findings the baseline has accepted.
  size_t accepted = 0;
  /// Where a gate's output is.
  fs::path log{};
  /// What was checked, in a line.
  std::string summary{};
  std::vector<Table> tables{};
  /// For Markdown; a terminal has the tables.
  std::vector<Box> diagram{};
  /// What `gatehouse fix` would stage.
  std::vector<git::NewContent> fixes{};
  std::vector<TextFix> text_fixes{};
  /// What a pending commit's message must become for this result to hold.
  std::optional<std::string> rewritten_message{};

  /// All figures, for the JSON report.
  Record record() const;
  /// Sets `duration` to the time since `start`.
  void record_time(std::chrono::steady_clock::time_point start);
  /// Caps the findings at `level`, and sets the status from them.
  void update_status(Level level);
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
  /// Null if the report has no result for this rule or gate.
  const Result* find(std::string_view id) const { return find_by(results, id, &Result::rule); }
  /// The figures of the rule that has this type of them; null if it gave none.
  template <Reportable Data>
  const Data* figures() const {
    const auto result =
        std::ranges::find_if(results, [](const Result& one) { return one.data.as<Data>() != nullptr; });
    return result != results.end() ? result->data.template as<Data>() : nullptr;
  }
};

}  // namespace gatehouse
