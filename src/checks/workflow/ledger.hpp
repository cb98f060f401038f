#pragma once

// A work's record: a line of JSON for each move, which ends in a hash of that line and all before it.

#include <map>
#include <optional>
#include <stdexcept>

#include "checks/workflow/definition.hpp"

namespace gatehouse::workflow {

constexpr std::string_view ledger_file_name = "ledger.jsonl";
constexpr size_t max_ledger_bytes = size_t{16} << 20;

struct GateOutcome {
  std::string gate;
  bool passed = false;
  std::string summary{};
  std::string hardware{};
  /// The slowest shape's speed, from a benchmark that has measured every shape.
  std::optional<double> ratio{};
  /// As Workflow::terms had them.
  std::string terms{};
  Strings slow_shapes{};
};

struct Move {
  enum class Kind { start, submit, review, variant };

  Kind kind = Kind::start;
  std::string by{};
  std::string time{};
  std::string stage{};
  std::string commit{};
  /// The digest of each artifact so far.
  std::map<std::string, std::string> artifacts{};
  /// The digest of the code; empty before the first stage with a gate.
  std::string code{};
  std::vector<GateOutcome> gates{};
  bool approves = false;
  /// A review's note, a variant's strategy or, at the start, the work's name.
  std::string remark{};
  std::string variant{};
  std::string parent{};
  /// Both are set by the ledger.
  std::string hash{};
  size_t line = 0;

  bool is_about_the_same_as(const Move& other) const {
    return artifacts == other.artifacts && code == other.code;
  }
  bool gates_passed() const { return std::ranges::all_of(gates, &GateOutcome::passed); }
};

struct BadLedger : std::runtime_error {
  BadLedger(const std::string& problem, size_t at) : std::runtime_error(problem), line(at) {}
  size_t line;
};

class Ledger {
 public:
  Ledger(Plan plan, Move start);
  /// Throws BadLedger, or Blocked for a version that this release does not know.
  explicit Ledger(std::string_view text);

  void append(Move move);

  const Plan& plan() const { return plan_; }
  /// The first is the start.
  const std::vector<Move>& moves() const { return moves_; }
  const std::string& text() const { return text_; }
  bool continues(const Ledger& earlier) const;

 private:
  std::string hash_of(std::string_view unsealed_line) const;

  Plan plan_;
  std::vector<Move> moves_;
  std::string text_;
};

}  // namespace gatehouse::workflow
