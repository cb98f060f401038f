#pragma once

// The log of a task. Each event is a line of JSON, which ends in a hash of that line and all earlier ones.

#include "checks/workflow/definition.hpp"
#include "model/finding.hpp"

namespace gatehouse::workflow {

constexpr std::string_view ledger_file_name = "ledger.jsonl";
constexpr size_t max_ledger_bytes = size_t{16} << 20;

struct GateOutcome {
  std::string gate;
  bool passed = false;
  std::string summary{};
  std::string hardware{};
  /// The speed of the slowest shape, if the gate is a benchmark and has measured every shape.
  std::optional<double> ratio{};
  /// From Workflow::settings_digests.
  std::string settings_digest{};
  Strings slow_shapes{};
};

struct Event {
  enum class Kind { start, submit, review, variant };

  Kind kind = Kind::start;
  std::string by{};
  std::string time{};
  std::string stage{};
  std::string commit{};
  /// The digest of each artifact so far, by its path.
  std::map<std::string, std::string> artifacts{};
  /// The digest of the code. Empty before the first stage that has a gate.
  std::string code{};
  std::vector<GateOutcome> gates{};
  bool approves = false;
  /// A review's note, a variant's strategy or, at the start, the name of the task.
  std::string text{};
  std::string variant{};
  std::string parent{};
  /// For a submission: the shapes that the task declares, and that no earlier event has.
  Strings shapes{};
  /// The ledger sets these two.
  std::string hash{};
  size_t line = 0;

  bool has_same_files(const Event& other) const { return artifacts == other.artifacts && code == other.code; }
  /// Empty if the artifact is missing.
  std::string digest_of(const std::string& path) const {
    return artifacts.contains(path) ? artifacts.at(path) : "";
  }
  bool gates_passed() const { return std::ranges::all_of(gates, &GateOutcome::passed); }
};

/// A problem that keeps a ledger from being used.
struct LedgerError : std::exception {
  explicit LedgerError(Finding cause) : finding(std::move(cause)) {}
  Finding finding;
};

/// The hint for a ledger that has been edited by hand.
std::string repair_hint(const std::string& path);

class Ledger {
 public:
  Ledger(Plan plan, Event start) : plan_(std::move(plan)) { append(std::move(start)); }
  /// Parses the file at `path`. Throws LedgerError, or Blocked for a version that this release does not know.
  Ledger(std::string_view text, const std::string& path);

  void append(Event event);

  const Plan& plan() const { return plan_; }
  /// The first one is the start.
  const std::vector<Event>& events() const { return events_; }
  const std::string& text() const { return text_; }
  bool starts_with(const Ledger& earlier) const { return text_.starts_with(earlier.text_); }

 private:
  void parse_line(std::string_view text, size_t number);
  std::string hash_of(std::string_view line_before_hash) const;

  Plan plan_;
  std::vector<Event> events_;
  std::string text_;
};

}  // namespace gatehouse::workflow
