#include "checks/workflow/definition.hpp"

#include "base/hash.hpp"

namespace gatehouse::workflow {
namespace {

const std::string* first_lacking(const Strings& wanted, const Strings& present) {
  const auto found =
      std::ranges::find_if(wanted, [&present](const std::string& item) { return !includes(present, item); });
  return found != wanted.end() ? &*found : nullptr;
}

std::string plain_path(const std::string& path) {
  return (fs::path(path) / "").lexically_normal().parent_path();
}

Strings plain_paths(const Node& paths) {
  Strings plain = paths.texts();
  std::ranges::transform(plain, plain.begin(), plain_path);
  return plain;
}

void append_stage(const Node& settings, Plan& plan) {
  Stage stage{.name = settings.key,
              .artifacts = plain_paths(settings["artifacts"]),
              .gates = settings["gates"].texts(),
              .reviews = static_cast<size_t>(settings["reviews"].integer()),
              .returns_to = settings["returns-to"].text,
              .freeze = plain_paths(settings["freeze"]),
              .lasting = settings["lasting"].texts(),
              .has_variants = settings["variants"].flag()};
  add_missing(stage.gates, stage.lasting);
  if (stage.is_only_review()) {
    if (plan.stages.empty() || plan.stages.back().reviews > 0) {
      settings.reject(
          concat("nothing is submitted for '", stage.name,
                 "' to review; give it `artifacts` or `gates`, or put it after a stage without `reviews`"));
    }
    stage.returns_to = stage.returns_to.empty() ? plan.stages.back().name : stage.returns_to;
  }
  const size_t target = plan.position_of(stage.returns_to);
  if (!stage.returns_to.empty() && (target == plan.stages.size() || plan.stages[target].is_only_review())) {
    settings["returns-to"].reject(
        concat("'", stage.returns_to, "' is no earlier stage that is submitted; name one"));
  }
  if (stage.has_variants && (stage.gates.empty() || stage.reviews > 0)) {
    settings["variants"].reject(
        "variants are told apart by their gates alone; give the stage `gates`, and no `reviews`");
  }
  plan.stages.push_back(std::move(stage));
  if (const auto* path =
          first_lacking(plan.stages.back().freeze, plan.artifacts_through(plan.stages.size() - 1))) {
    settings["freeze"].reject(
        concat(*path, " is no artifact of this stage or an earlier one; add it to `artifacts`"));
  }
}

/// Ledgers store this, so the keys are listed. Those that only say how to reach a GPU may differ between
/// machines.
std::string terms_of(const Gate& gate, const Node& code) {
  Hasher hasher;
  hasher.add(join(code.texts(), "\n"))
      .add(gate.settings.run)
      .add(join(gate.sanitizers, " "))
      .add(join(gate.needs, " "));
  for (const char* key : {"candidate", "reference", "min-ratio", "metric", "better", "shape", "ignore",
                          "reference-name", "candidate-name"}) {
    hasher.add(join(gate.yaml["benchmark"][key].texts(), "\n"));
  }
  return hasher.digest().hex;
}

}  // namespace

size_t Plan::position_of(std::string_view stage) const {
  return static_cast<size_t>(std::ranges::find(stages, stage, &Stage::name) - stages.begin());
}

Strings Plan::gates_of(size_t stage) const {
  Strings gates;
  for (size_t i = 0; i < stage; ++i) {
    add_missing(gates, stages[i].lasting);
  }
  add_missing(gates, stages[stage].gates);
  return gates;
}

Strings Plan::artifacts_through(size_t stage) const {
  Strings artifacts;
  for (size_t i = 0; i <= stage; ++i) {
    add_missing(artifacts, stages[i].artifacts);
  }
  return artifacts;
}

bool Plan::judges_code_by(size_t stage) const {
  return std::ranges::any_of(std::span(stages).first(stage + 1),
                             [](const Stage& one) { return !one.gates.empty(); });
}

std::string Plan::shortfall(const Plan& wanted) const {
  size_t earliest = 0;
  for (const Stage& asked : wanted.stages) {
    const size_t position = position_of(asked.name);
    if (position == stages.size() || position < earliest) {
      return concat("the stage ", asked.name, " in its place");
    }
    earliest = position;
    const Stage& own = stages[position];
    for (const auto list : {&Stage::artifacts, &Stage::gates, &Stage::freeze, &Stage::lasting}) {
      if (const auto* item = first_lacking(asked.*list, own.*list)) {
        return concat(*item, " in ", asked.name);
      }
    }
    if (own.reviews < asked.reviews) {
      return concat(pluralize(asked.reviews, "review"), " in ", asked.name);
    }
  }
  return "";
}

std::vector<Workflow> workflows_of(const Policy& policy) {
  const Node settings = policy.rule_or_default("workflows").yaml;
  std::vector<Workflow> workflows;
  for (const Node& defined : settings["define"].children) {
    Plan plan{defined.key, {}};
    for (const Node& stage : defined["stages"].children) {
      append_stage(stage, plan);
    }
    if (plan.stages.empty()) {
      defined.reject(concat("'", defined.key, "' has no stage; add one under `stages`"));
    }
    workflows.push_back(
        {std::move(plan), plain_path(defined["folder"].text), Globs(defined["code"].texts())});
    for (const Gate& gate : policy.gates) {
      workflows.back().terms[gate.name] = terms_of(gate, defined["code"]);
    }
  }
  return workflows;
}

}  // namespace gatehouse::workflow
