#include "checks/workflow/ledger.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace gatehouse::workflow {
namespace {

using Line = nlohmann::ordered_json;

constexpr int ledger_version = 1;
constexpr int deepest_line = 8;
constexpr std::string_view seal = R"(,"hash":")";
constexpr std::array<std::string_view, 4> move_names{"start", "submit", "review", "variant"};
constexpr std::pair<const char*, std::string Move::*> move_texts[] = {
    {"stage", &Move::stage}, {"variant", &Move::variant}, {"parent", &Move::parent}, {"by", &Move::by},
    {"time", &Move::time},   {"remark", &Move::remark},   {"commit", &Move::commit}, {"code", &Move::code}};

Line stage_line(const Stage& stage) {
  return {{"name", stage.name},       {"artifacts", stage.artifacts},   {"gates", stage.gates},
          {"reviews", stage.reviews}, {"returns_to", stage.returns_to}, {"freeze", stage.freeze},
          {"lasting", stage.lasting}, {"variants", stage.has_variants}};
}

Plan plan_in(const Line& line, size_t number) {
  Plan plan{line.at("workflow"), {}};
  for (const Line& stage : line.at("stages")) {
    const std::string returns_to = stage.at("returns_to");
    if (!returns_to.empty() && plan.position_of(returns_to) == plan.stages.size()) {
      throw BadLedger("a stage returns to one that is not before it", number);
    }
    plan.stages.push_back({stage.at("name"), stage.at("artifacts").get<Strings>(),
                           stage.at("gates").get<Strings>(), stage.at("reviews"), returns_to,
                           stage.at("freeze").get<Strings>(), stage.at("lasting").get<Strings>(),
                           stage.at("variants")});
  }
  if (plan.stages.empty()) {
    throw BadLedger("it names no stage", number);
  }
  return plan;
}

Line move_line(const Move& move) {
  Line line{{"version", ledger_version}, {"move", move_names.at(static_cast<size_t>(move.kind))}};
  if (move.kind == Move::Kind::review) {
    line["approves"] = move.approves;
  }
  for (const auto& [key, text] : move_texts) {
    if (!(move.*text).empty()) {
      line[key] = move.*text;
    }
  }
  if (!move.artifacts.empty()) {
    line["artifacts"] = move.artifacts;
  }
  for (const GateOutcome& outcome : move.gates) {
    Line& gate = line["gates"].emplace_back(Line{{"gate", outcome.gate},
                                                 {"passed", outcome.passed},
                                                 {"summary", outcome.summary},
                                                 {"hardware", outcome.hardware},
                                                 {"terms", outcome.terms}});
    if (!outcome.slow_shapes.empty()) {
      gate["slow_shapes"] = outcome.slow_shapes;
    }
    if (outcome.ratio) {
      gate["ratio"] = *outcome.ratio;
    }
  }
  return line;
}

Move move_in(const Line& line, size_t number) {
  const auto* const kind = std::ranges::find(move_names, line.at("move").get<std::string>());
  if (kind == move_names.end()) {
    throw BadLedger("it records a move that is not known", number);
  }
  Move move{.kind = static_cast<Move::Kind>(kind - move_names.begin()),
            .approves = line.value("approves", false),
            .hash = line.at("hash"),
            .line = number};
  for (const auto& [key, text] : move_texts) {
    move.*text = line.value(key, "");
  }
  move.artifacts = line.value("artifacts", move.artifacts);
  for (const Line& gate : line.value("gates", Line::array())) {
    move.gates.push_back({gate.at("gate"), gate.at("passed"), gate.at("summary"), gate.at("hardware"),
                          gate.contains("ratio") ? std::optional(gate["ratio"].get<double>()) : std::nullopt,
                          gate.at("terms"), gate.value("slow_shapes", Strings{})});
  }
  return move;
}

Line parsed_line(std::string_view text, size_t number) {
  if (text.starts_with("<<<<<<<")) {
    throw BadLedger("it has a merge conflict, and two records of one work cannot be joined", number);
  }
  Line line = Line::parse(text, [number](int depth, Line::parse_event_t, const Line&) {
    if (depth > deepest_line) {
      throw BadLedger("it is nested too deeply", number);
    }
    return true;
  });
  if (line.at("version") != ledger_version) {
    throw Blocked(concat("the ledger has version ", line["version"].dump(),
                         ", which this release does not know; upgrade Gatehouse"));
  }
  return line;
}

}  // namespace

Ledger::Ledger(Plan plan, Move start) : plan_(std::move(plan)) {
  append(std::move(start));
}

Ledger::Ledger(std::string_view text) {
  if (text.size() > max_ledger_bytes) {
    throw BadLedger("it is larger than 16 MiB", 0);
  }
  size_t number = 0;
  for (const std::string_view padded : split(without_bom(text), '\n')) {
    const std::string_view written = trim(padded);
    number += 1;
    if (written.empty()) {
      continue;
    }
    try {
      const Line line = parsed_line(written, number);
      Move move = move_in(line, number);
      const std::string_view unsealed = written.substr(0, written.rfind(seal));
      if (written.substr(unsealed.size()) != concat(seal, hash_of(unsealed), "\"}")) {
        throw BadLedger("this line was edited, or one before it was taken out", number);
      }
      plan_ = moves_.empty() ? plan_in(line, number) : std::move(plan_);
      moves_.push_back(std::move(move));
    } catch (const Line::exception&) {
      throw BadLedger("this line is not a whole entry", number);
    }
    text_ += concat(written, '\n');
  }
  if (moves_.empty()) {
    throw BadLedger("it is empty", 0);
  }
}

void Ledger::append(Move move) {
  Line line = move_line(move);
  if (moves_.empty()) {
    line["workflow"] = plan_.workflow;
    std::ranges::transform(plan_.stages, std::back_inserter(line["stages"]), stage_line);
  }
  std::string unsealed = line.dump(-1, ' ', false, Line::error_handler_t::replace);
  unsealed.pop_back();
  move.hash = hash_of(unsealed);
  move.line = moves_.size() + 1;
  text_ += concat(unsealed, seal, move.hash, "\"}\n");
  moves_.push_back(std::move(move));
}

bool Ledger::continues(const Ledger& earlier) const {
  return text_.starts_with(earlier.text_);
}

std::string Ledger::hash_of(std::string_view unsealed_line) const {
  return Hasher().add(moves_.empty() ? "" : moves_.back().hash).add(unsealed_line).digest().hex;
}

}  // namespace gatehouse::workflow
