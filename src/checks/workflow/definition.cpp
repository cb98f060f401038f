#include "checks/workflow/definition.hpp"

#include "settings/workflows.hpp"

namespace gatehouse::workflow {
namespace {

const std::string* first_missing(const Strings& wanted, const Strings& present) {
  const auto found = std::ranges::find_if(wanted, [&](const auto& item) { return !includes(present, item); });
  return found != wanted.end() ? &*found : nullptr;
}

std::string normalized(const std::string& path) {
  return (fs::path(path) / "").lexically_normal().parent_path();
}

Strings all_normalized(Strings paths) {
  std::ranges::transform(paths, paths.begin(), normalized);
  return paths;
}

void append_stage(const WorkflowsSettings::Define::Stage& settings, Plan& plan) {
  Stage stage{.name = settings.name,
              .artifacts = all_normalized(settings.artifacts),
              .gates = settings.gates,
              .reviews = parse_number(settings.reviews).value(),
              .returns_to = settings.returns_to,
              .freeze = all_normalized(settings.freeze),
              .lasting = settings.lasting,
              .has_variants = settings.variants};
  add_missing(stage.gates, stage.lasting);
  if (stage.is_review_only()) {
    if (plan.stages.empty() || plan.stages.back().reviews > 0) {
      settings.location.reject(
          concat("nothing is submitted for '", stage.name,
                 "' to review; give it `artifacts` or `gates`, or put it after a stage without `reviews`"));
    }
    stage.returns_to = stage.returns_to.empty() ? plan.stages.back().name : stage.returns_to;
  }
  const size_t target = plan.index_of(stage.returns_to);
  if (!stage.returns_to.empty() && (target == plan.stages.size() || plan.stages[target].is_review_only())) {
    settings.location.of("returns-to")
        .reject(concat("cannot return to '", stage.returns_to, "'; name an earlier stage that is submitted"));
  }
  if (stage.has_variants && (stage.gates.empty() || stage.reviews > 0)) {
    settings.location.of("variants")
        .reject("variants are compared only by their gates; give the stage `gates`, and no `reviews`");
  }
  plan.stages.push_back(stage);
  if (const auto* path = first_missing(stage.freeze, plan.artifacts_through(plan.stages.size() - 1))) {
    settings.location.of("freeze").reject(
        concat(*path, " is not an artifact of this stage or an earlier one; add it to `artifacts`"));
  }
}

/// Ledgers store this digest as `terms`, so its fields and their order must never change. It leaves out the
/// settings that only say how to reach a GPU, because those may differ between machines.
std::string settings_digest(const Gate& gate, const Strings& code) {
  const auto bench = gate.settings.benchmark.value_or(GateSettings::Benchmark());
  Hasher hasher;
  for (const std::string& field :
       {join(code, "\n"), gate.settings.run, join(gate.sanitizers, " "), join(gate.needs, " "),
        bench.candidate, bench.reference, gate.is_benchmark() ? bench.min_ratio : "", bench.metric,
        std::string(bench.better ? name_of(*bench.better) : ""), join(bench.shape, "\n"),
        join(bench.ignore, "\n"), bench.reference_name, bench.candidate_name}) {
    hasher.add(field);
  }
  return hasher.digest().hex;
}

}  // namespace

size_t Plan::index_of(std::string_view stage) const {
  return static_cast<size_t>(std::ranges::find(stages, stage, &Stage::name) - stages.begin());
}

Strings Plan::gates_of(size_t stage) const {
  Strings gates;
  for (size_t i = 0; i <= stage; ++i) {
    add_missing(gates, i < stage ? stages[i].lasting : stages[i].gates);
  }
  return gates;
}

Strings Plan::artifacts_through(size_t stage) const {
  Strings artifacts;
  for (size_t i = 0; i <= stage; ++i) {
    add_missing(artifacts, stages[i].artifacts);
  }
  return artifacts;
}

bool Plan::tracks_code_at(size_t stage) const {
  return !std::ranges::all_of(std::span(stages).first(stage + 1), std::ranges::empty, &Stage::gates);
}

std::string Plan::missing_requirement(const Plan& required) const {
  size_t earliest = 0;
  for (const Stage& wanted : required.stages) {
    const size_t index = index_of(wanted.name);
    if (index == stages.size() || index < earliest) {
      return concat("the stage ", wanted.name, " in this order");
    }
    earliest = index;
    for (const auto list : {&Stage::artifacts, &Stage::gates, &Stage::freeze, &Stage::lasting}) {
      if (const auto* item = first_missing(wanted.*list, stages[index].*list)) {
        return concat(*item, " in ", wanted.name);
      }
    }
    if (stages[index].reviews < wanted.reviews) {
      return concat(pluralize(wanted.reviews, "review"), " in ", wanted.name);
    }
  }
  return "";
}

std::vector<Workflow> workflows_of(const Policy& policy) {
  std::vector<Workflow> workflows;
  for (const auto& settings : policy.settings_for<WorkflowsSettings>().define) {
    Workflow workflow{{settings.name, {}},
                      normalized(settings.folder),
                      Globs(settings.code),
                      normalized(settings.shapes),
                      {settings.templates.begin(), settings.templates.end()}};
    if (settings.stages.empty()) {
      settings.location.reject(concat("'", settings.name, "' has no stage; add one under `stages`"));
    }
    for (const auto& stage : settings.stages) {
      append_stage(stage, workflow.plan);
    }
    const Strings artifacts = workflow.plan.artifacts_through(workflow.plan.stages.size() - 1);
    if (!workflow.shapes.empty() && !includes(artifacts, workflow.shapes)) {
      settings.location.of("shapes").reject(
          concat(workflow.shapes, " is not an artifact of any stage; add it to `artifacts`"));
    }
    // A policy may have taken an artifact out of a workflow that it extends.
    std::erase_if(workflow.templates,
                  [&artifacts](const auto& entry) { return !includes(artifacts, entry.first); });
    for (const Gate& gate : policy.gates) {
      workflow.settings_digests[gate.name] = settings_digest(gate, settings.code);
    }
    workflows.push_back(std::move(workflow));
  }
  return workflows;
}

}  // namespace gatehouse::workflow
