// The state machine of a task and its ledger, against docs/workflows.md.

#include <gmock/gmock.h>

#include "checks/workflow/shapes.hpp"
#include "checks/workflow/status.hpp"

namespace gatehouse::workflow {
namespace {

using Events = std::vector<Event>;

std::vector<Workflow> port_workflows(std::string_view more_policy = "") {
  return workflows_of(parse_policy(concat("extends: [kernel-port]\n", more_policy), "policy", {}));
}

/// An event in a stage of kernel-port, with all artifacts. `sketch` and `code` stand for their digests.
Event port_event(Event::Kind kind, std::string stage, std::string by, const std::string& sketch,
                 std::string code) {
  return {.kind = kind,
          .by = std::move(by),
          .stage = std::move(stage),
          .artifacts = {{"scaffold.md", "1"}, {"sketch.md", sketch}, {"test.sh", "1"}, {"bench.sh", "1"}},
          .code = std::move(code)};
}
Event submit(const std::string& stage, const std::string& sketch = "1", const std::string& code = "") {
  return port_event(Event::Kind::submit, stage, "Wyn <wyn@example.com>", sketch, code);
}
Event reject(const std::string& stage, const std::string& by = "rae", const std::string& sketch = "1",
             const std::string& code = "") {
  return port_event(Event::Kind::review, stage, by, sketch, code);
}
Event approve(const std::string& stage, const std::string& by = "rae", const std::string& sketch = "1",
              const std::string& code = "") {
  Event event = reject(stage, by, sketch, code);
  event.approves = true;
  return event;
}
Event tested(const std::string& code, bool passed = true) {
  Event event = submit("correctness", "1", code);
  event.gates = {{"port-tests", passed}};
  return event;
}
/// Without a ratio, the tests have failed.
Event measured(const std::string& code, std::optional<double> ratio) {
  Event event = submit("performance", "1", code);
  event.gates = {{"port-tests", ratio.has_value()},
                 {.gate = "port-bench", .passed = ratio > 0.99, .ratio = ratio}};
  return event;
}
Event variant(const std::string& name, const std::string& parent = "baseline",
              const std::string& strategy = "Unroll") {
  return {.kind = Event::Kind::variant,
          .by = "val",
          .stage = "performance",
          .text = strategy,
          .variant = name,
          .parent = parent};
}

Events after(Events events, const Events& more) {
  events.insert(events.end(), more.begin(), more.end());
  return events;
}

const Events to_review{submit("scaffold"), submit("sketch")};
const Events to_correctness = after(to_review, {approve("sketch-review")});
const Events to_performance = after(to_correctness, {tested("a"), approve("correctness", "rae", "1", "a")});
const Events with_baseline = after(to_performance, {measured("a", 0.5)});
const Events finished = after(to_performance, {measured("a", 1.5)});

/// The code of the first refusal, or else the stage that the task ends in.
std::string replay(const Events& events, StateMachine& machine) {
  for (const Event& event : events) {
    if (const auto refusal = machine.check(event)) {
      return refusal->code;
    }
    if (event.kind == Event::Kind::submit && !machine.should_record(event)) {
      return "not recorded";
    }
    machine.apply(event);
  }
  return machine.has_passed_all() ? "done" : machine.stage().name;
}

TEST(StateMachine, AllowsOnlyWhatTheWorkflowDoes) {
  const Plan plan = port_workflows().front().plan;
  const std::vector<std::tuple<Events, Events, const char*>> cases{
      // Order.
      {{}, {}, "scaffold"},
      {{}, {Event()}, "workflows/started"},
      {{}, {submit("sketch")}, "workflows/out-of-order"},
      {{}, {{.kind = Event::Kind::submit, .stage = "scaffold"}}, "workflows/missing-artifact"},
      {{}, {approve("scaffold")}, "workflows/nothing-to-review"},
      {to_review, {}, "sketch-review"},
      {to_review, {submit("sketch")}, "workflows/closed"},
      {to_review, {submit("sketch-review")}, "workflows/out-of-order"},
      {to_correctness, {variant("early")}, "workflows/out-of-order"},
      {finished, {}, "done"},
      {finished, {approve("performance")}, "workflows/closed"},
      // Reviews.
      {to_review, {approve("sketch-review", " WYN@example.com")}, "workflows/self-review"},
      {to_review, {approve("sketch-review", "rae", "2")}, "workflows/changed"},
      {to_review, {reject("sketch-review", "rae", "2")}, "sketch"},
      {to_review, {reject("sketch-review"), submit("sketch")}, "workflows/unchanged"},
      {to_review, {reject("sketch-review"), submit("sketch", "2")}, "sketch-review"},
      {to_correctness, {approve("correctness")}, "workflows/nothing-to-review"},
      {to_correctness, {tested("a"), approve("correctness", "rae", "1", "b")}, "workflows/changed"},
      {to_correctness, {tested("a"), reject("correctness", "rae", "1", "a")}, "correctness"},
      {to_correctness,
       {tested("a"), reject("correctness", "rae", "1", "a"), tested("b"), tested("a")},
       "workflows/unchanged"},
      // Frozen artifacts and gates.
      {to_correctness, {submit("correctness", "2", "a")}, "workflows/frozen"},
      {to_correctness, {submit("correctness", "1", "a")}, "not recorded"},
      {to_correctness, {tested("a", false)}, "not recorded"},
      // Variants.
      {to_performance, {variant("early")}, "workflows/bad-parent"},
      {to_performance, {measured("a", std::nullopt)}, "not recorded"},
      {with_baseline, {}, "performance"},
      {with_baseline, {measured("b", 2)}, "workflows/undeclared-variant"},
      {with_baseline, {measured("a", 1.1)}, "done"},
      {with_baseline, {variant("x"), measured("b", 2)}, "done"},
      {with_baseline, {variant("x"), variant("y")}, "workflows/open-variant"},
      {with_baseline, {variant("Baseline")}, "workflows/variant-name"},
      {with_baseline, {variant("x", "none")}, "workflows/bad-parent"},
      {with_baseline, {variant("x", "baseline", " ")}, "workflows/no-strategy"},
      {with_baseline, {variant("x"), measured("b", std::nullopt), variant("y", "x")}, "workflows/bad-parent"},
      {finished, {measured("b", std::nullopt)}, "done"},
  };
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto& [before, events, expected] = cases[i];
    StateMachine machine(plan);
    EXPECT_EQ(replay(after(before, events), machine), expected) << "case " << i;
  }
}

TEST(StateMachine, NeedsDifferentReviewersOfOneSubmission) {
  const Plan plan{"w", {{.name = "sketch", .artifacts = {"sketch.md"}, .reviews = 2}}};
  for (const auto& [events, expected] : std::vector<std::pair<Events, const char*>>{
           {{}, "sketch"},
           {{approve("sketch", "Rae")}, "workflows/repeated-review"},
           {{approve("sketch", "sam")}, "done"},
           {{submit("sketch", "2"), approve("sketch", "sam", "2")}, "sketch"},
       }) {
    StateMachine machine(plan);
    EXPECT_EQ(replay(after({submit("sketch"), approve("sketch")}, events), machine), expected);
  }
}

TEST(StateMachine, RanksValidVariantsAndPicksTheDefaultParent) {
  StateMachine machine(port_workflows().front().plan);
  replay(after(with_baseline, {variant("x"), measured("b", 0.9), variant("y"), measured("c", 0.7),
                               variant("z"), measured("d", std::nullopt)}),
         machine);
  EXPECT_EQ(machine.best_variant()->name, "x");
  EXPECT_EQ(machine.default_parent("a")->name, "baseline");
  EXPECT_EQ(machine.default_parent("d")->name, "y");
  replay({measured("b", 0.8)}, machine);
  EXPECT_EQ(machine.variants().back().name, "recheck+4");
  EXPECT_EQ(machine.variants().back().parent, "x");
}

std::string ledger_of(const Events& events) {
  const Workflow workflow = port_workflows().front();
  Ledger ledger(workflow.plan, {.text = "scan"});
  for (Event event : events) {
    for (GateOutcome& outcome : event.gates) {
      outcome.settings_digest = workflow.settings_digests.at(outcome.gate);
    }
    ledger.append(event);
  }
  return ledger.text();
}

/// The state of the task with this code, or the code and line of the problem with its ledger.
std::string state_from(const std::string& ledger, const std::string& code = "a",
                       std::string_view more_policy = "") try {
  const Task task({}, port_workflows(more_policy), ".porting/scan", ledger);
  return std::string(name_of(TaskStatus(task, submit("", "1", code), "gatehouse").state()));
} catch (const LedgerError& error) {
  return concat(error.finding.code, ':', error.finding.line);
}

TEST(TaskState, DependsOnTheCurrentCodeAndSettings) {
  EXPECT_EQ(state_from(ledger_of(to_review)), "awaiting-review");
  EXPECT_EQ(state_from(ledger_of(after(to_correctness, {tested("a")}))), "awaiting-review");
  EXPECT_EQ(state_from(ledger_of(after(to_correctness, {tested("b")}))), "in-progress");
  EXPECT_EQ(state_from(ledger_of(with_baseline)), "in-progress");
  const std::string ledger = ledger_of(after(finished, {measured("slow", 0.5)}));
  EXPECT_EQ(state_from(ledger), "complete");
  EXPECT_EQ(state_from(ledger, "slow"), "in-progress");
  EXPECT_EQ(state_from(ledger, "edited"), "stale");
  EXPECT_EQ(state_from(ledger, "a", "gates: {port-bench: {benchmark: {min-ratio: 0.5}}}"), "stale");
  EXPECT_EQ(state_from(ledger, "a", "gates: {port-tests: {requires: [gpu], timeout: 1h}}"), "complete");
}

TEST(Ledger, DetectsDamage) {
  const std::string ledger = ledger_of(to_review);
  const Views lines = lines_with_endings(ledger);
  for (const auto& [text, expected] : std::vector<std::pair<std::string, const char*>>{
           {"\xEF\xBB\xBF" + replace_all(ledger, "\n", "\r\n\n"), "awaiting-review"},
           {"", "workflows/damaged:0"},
           {replace_all(ledger, "Wyn", "Sam"), "workflows/damaged:2"},
           {concat(lines[0], lines[2]), "workflows/damaged:2"},
           {ledger.substr(0, ledger.size() - 9), "workflows/damaged:3"},
           {ledger + "<<<<<<< HEAD\n", "workflows/damaged:4"},
           {std::string(100, '['), "workflows/damaged:1"},
           {replace_all(ledger, R"("version":1)", R"("version":2)"), "workflows/version:0"},
           {ledger_of({submit("sketch")}), "workflows/illegal-move:2"},
           {ledger_of(after(to_correctness, {tested("a", false)})), "workflows/illegal-move:5"},
       }) {
    EXPECT_EQ(state_from(text), expected) << text;
  }
}

// An earlier release wrote this file.
TEST(Ledger, KeepsItsStoredFormAndDigests) {
  const std::string stored = read_file(GATEHOUSE_SOURCE_DIR "/tests/data/ledger-v1/ledger.jsonl").value();
  const Ledger old(stored, "ledger.jsonl");
  const Workflow workflow = port_workflows().front();
  Ledger rewritten(workflow.plan, old.events().front());
  for (Event event : std::span(old.events()).subspan(1)) {
    for (GateOutcome& outcome : event.gates) {
      outcome.settings_digest = workflow.settings_digests.at(outcome.gate);
    }
    rewritten.append(event);
  }
  EXPECT_EQ(rewritten.text(), stored);
}

TEST(DeclaredShapes, AreReadFromListsAndTables) {
  const DeclaredShapes declared = declared_shapes(
      "- not one\r\n## The shapes\r\n<!--\n- 1\n-->\n- M=1 N=2 (Llama 3 8B)\r\n- All inputs are "
      "contiguous.\n### Large\n"
      "* `3x4`, as in GPT-2\nDecode:\n1. (5, 6) - slow\n- Prefill: `M`=8 `fp16`\nM=9\n\n"
      "| **M** | dtype | Model |\n|--|--|--|\n| 7 | fp16 | Llama 3 |\n\n**Tolerances**\n- atol 1e-3\n## "
      "Other\n- 1\n");
  EXPECT_EQ(join(declared.shapes, "; "), "M=1 N=2; 3x4; (5, 6); M=8 fp16; M=9; M=7 dtype=fp16");
  EXPECT_EQ(declared.unclear, "");
}

TEST(DeclaredShapes, AnItemThatIsNotOneShapeIsRefused) {
  for (const std::string item : {"- N=512, 1024", "- `N=1`, `N=2`", "- M=N=4096", "- M=4,096",
                                 "- N from 1 to 8", "- N=1 (causal)\n- N=1 (full)"}) {
    EXPECT_NE(declared_shapes("## Shapes\n" + item).unclear, "") << item;
  }
}

TEST(DeclaredShapes, EachNeedsAMeasurementOfItsOwn) {
  EXPECT_EQ(unmeasured_shapes({"512", "4096"}, {"M=512 N=4096"}), Strings{"4096"});
  EXPECT_EQ(unmeasured_shapes({"512", "4096"}, {"M=512 N=4096", "M=512 N=1"}), Strings{});
}

TEST(DeclaredShapes, MatchHoweverTheBenchmarkSpellsThem) {
  for (const char* declared : {"512x64", "n=64, m=512", "(512, 64)", "M=512", "gemm 512 × 64"}) {
    EXPECT_TRUE(is_same_shape(declared, "BM_gemm/M:512/N:64")) << declared;
    EXPECT_FALSE(is_same_shape(declared, "BM_gemm/M:64/N:512")) << declared;
    EXPECT_FALSE(is_same_shape(declared, "BM_gemm/M:5120/N:64")) << declared;
  }
  EXPECT_TRUE(is_same_shape("M=512 N=64 dtype=fp16", "test_gemm[fp16-512-64]"));
  EXPECT_TRUE(is_same_shape("N=64 M=512", "gemm_m512_n64"));
  EXPECT_FALSE(is_same_shape("M=64 N=512", "test_gemm[64-512] N=64 M=512"));
  EXPECT_FALSE(is_same_shape("M=512 N=512", "test_gemm[512-64]"));
}

}  // namespace
}  // namespace gatehouse::workflow
