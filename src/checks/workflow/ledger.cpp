#include "checks/workflow/ledger.hpp"

#include <nlohmann/json.hpp>

#include "base/shell.hpp"

namespace gatehouse::workflow {
namespace {

using Json = nlohmann::ordered_json;

constexpr int ledger_version = 1;
constexpr int max_nesting = 8;
constexpr std::string_view hash_prefix = R"(,"hash":")";
constexpr std::array<std::string_view, 4> kind_names{"start", "submit", "review", "variant"};
constexpr std::pair<const char*, std::string Event::*> text_fields[] = {
    {"stage", &Event::stage},   {"variant", &Event::variant}, {"parent", &Event::parent},
    {"by", &Event::by},         {"time", &Event::time},       {"remark", &Event::text},
    {"commit", &Event::commit}, {"code", &Event::code}};

Json stage_to_json(const Stage& stage) {
  return {{"name", stage.name},       {"artifacts", stage.artifacts},   {"gates", stage.gates},
          {"reviews", stage.reviews}, {"returns_to", stage.returns_to}, {"freeze", stage.freeze},
          {"lasting", stage.lasting}, {"variants", stage.has_variants}};
}

Plan plan_from_json(const Json& line) {
  Plan plan{line.at("workflow"), {}};
  for (const Json& stage : line.at("stages")) {
    const std::string returns_to = stage.at("returns_to");
    if (!returns_to.empty() && plan.index_of(returns_to) == plan.stages.size()) {
      throw std::invalid_argument("a stage returns to a stage that is not before it");
    }
    plan.stages.push_back({stage.at("name"), stage.at("artifacts").get<Strings>(),
                           stage.at("gates").get<Strings>(), stage.at("reviews"), returns_to,
                           stage.at("freeze").get<Strings>(), stage.at("lasting").get<Strings>(),
                           stage.at("variants")});
  }
  if (plan.stages.empty()) {
    throw std::invalid_argument("it lists no stages");
  }
  return plan;
}

Json event_to_json(const Event& event) {
  Json line{{"version", ledger_version}, {"move", kind_names.at(static_cast<size_t>(event.kind))}};
  if (event.kind == Event::Kind::review) {
    line["approves"] = event.approves;
  }
  for (const auto& [key, field] : text_fields) {
    if (!(event.*field).empty()) {
      line[key] = event.*field;
    }
  }
  if (!event.artifacts.empty()) {
    line["artifacts"] = event.artifacts;
  }
  if (!event.shapes.empty()) {
    line["shapes"] = event.shapes;
  }
  for (const GateOutcome& outcome : event.gates) {
    Json& gate = line["gates"].emplace_back(Json{{"gate", outcome.gate},
                                                 {"passed", outcome.passed},
                                                 {"summary", outcome.summary},
                                                 {"hardware", outcome.hardware},
                                                 {"terms", outcome.settings_digest}});
    if (!outcome.slow_shapes.empty()) {
      gate["slow_shapes"] = outcome.slow_shapes;
    }
    if (outcome.ratio) {
      gate["ratio"] = *outcome.ratio;
    }
  }
  return line;
}

Event event_from_json(const Json& line, size_t number) {
  const auto* const kind = std::ranges::find(kind_names, line.at("move").get<std::string>());
  if (kind == kind_names.end()) {
    throw std::invalid_argument("it has an unknown kind of event");
  }
  Event event{.kind = static_cast<Event::Kind>(kind - kind_names.begin()),
              .approves = line.value("approves", false),
              .hash = line.at("hash"),
              .line = number};
  for (const auto& [key, field] : text_fields) {
    event.*field = line.value(key, "");
  }
  event.artifacts = line.value("artifacts", event.artifacts);
  event.shapes = line.value("shapes", Strings{});
  for (const Json& gate : line.value("gates", Json::array())) {
    event.gates.push_back({gate.at("gate"), gate.at("passed"), gate.at("summary"), gate.at("hardware"),
                           gate.contains("ratio") ? std::optional(gate["ratio"].get<double>()) : std::nullopt,
                           gate.at("terms"), gate.value("slow_shapes", Strings{})});
  }
  return event;
}

}  // namespace

std::string repair_hint(const std::string& path) {
  return concat(
      "only `gatehouse stage` may write the ledger; restore an intact version with `git restore --source "
      "COMMIT -- ",
      shell_quote(path), '`');
}

Ledger::Ledger(std::string_view text, const std::string& path) {
  const auto damaged = [&path](std::string_view problem, size_t line) {
    return LedgerError(
        {"workflows/damaged", concat("the ledger is damaged: ", problem), repair_hint(path), path, line});
  };
  if (text.size() > max_ledger_bytes) {
    throw damaged("it is larger than 16 MiB", 0);
  }
  size_t number = 0;
  try {
    for (const std::string_view line : split(text, '\n')) {
      parse_line(trim(line), ++number);
    }
  } catch (const std::invalid_argument& error) {
    throw damaged(error.what(), number);
  } catch (const Json::exception&) {
    throw damaged("this line is not a complete event", number);
  }
  if (events_.empty()) {
    throw damaged("it is empty", 0);
  }
}

void Ledger::parse_line(std::string_view text, size_t number) {
  if (text.empty()) {
    return;
  }
  if (text.starts_with("<<<<<<<")) {
    throw std::invalid_argument("it has a merge conflict, and two ledgers of one task cannot be merged");
  }
  const Json line = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > max_nesting) {
      throw std::invalid_argument("it is nested too deeply");
    }
    return true;
  });
  if (line.at("version") != ledger_version) {
    throw Blocked(concat("the ledger has version ", line["version"].dump(),
                         ", which this release does not know; upgrade Gatehouse"));
  }
  Event event = event_from_json(line, number);
  const std::string_view before_hash = text.substr(0, text.rfind(hash_prefix));
  if (text.substr(before_hash.size()) != concat(hash_prefix, hash_of(before_hash), "\"}")) {
    throw std::invalid_argument("this line was edited, or an earlier line was removed");
  }
  if (events_.empty()) {
    plan_ = plan_from_json(line);
  }
  events_.push_back(std::move(event));
  text_ += concat(text, '\n');
}

void Ledger::append(Event event) {
  Json line = event_to_json(event);
  if (events_.empty()) {
    line["workflow"] = plan_.workflow;
    std::ranges::transform(plan_.stages, std::back_inserter(line["stages"]), stage_to_json);
  }
  std::string before_hash = line.dump(-1, ' ', false, Json::error_handler_t::replace);
  before_hash.pop_back();
  event.hash = hash_of(before_hash);
  event.line = events_.size() + 1;
  text_ += concat(before_hash, hash_prefix, event.hash, "\"}\n");
  events_.push_back(std::move(event));
}

std::string Ledger::hash_of(std::string_view line_before_hash) const {
  return Hasher().add(events_.empty() ? "" : events_.back().hash).add(line_before_hash).digest().hex;
}

}  // namespace gatehouse::workflow
