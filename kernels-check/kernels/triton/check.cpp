#include "kernels/triton/check.hpp"

#include "kernels/triton/verdict.hpp"

namespace gatehouse::kernels::triton {
namespace {

bool has_run(const Target& target) {
  const auto all_done = [](const std::vector<Job>& jobs) {
    return std::ranges::all_of(jobs, [](const Job& job) { return job.variants.has_value(); });
  };
  return all_done(target.head) && std::ranges::all_of(target.bases, all_done);
}

size_t compiled_variants(const std::vector<Job>& jobs) {
  size_t count = 0;
  for (const Job& job : jobs) {
    count += job.variants ? static_cast<size_t>(
                                std::ranges::count_if(*job.variants, [](auto& one) { return !one.failure; }))
                          : 0;
  }
  return count;
}

/// A file that is not Python can hold autotune configs, but that matters only to a kernel with a launch.
bool may_be_affected(const ProjectRevision& head, const BaseRevision& base) {
  const bool has_launches = head.tree().has(launch_file(head.settings()));
  return std::ranges::any_of(base.changed(),
                             [has_launches](auto& path) { return has_launches || path.ends_with(".py"); });
}

}  // namespace

Check::Check(const ProjectRevision& head, const BaseRevisions& bases, FindingCollector& findings)
    : head_(head), bases_(bases), findings_(findings) {}

void Check::run(const Policy& policy, size_t processes, std::optional<std::chrono::seconds> time_budget) {
  if (!std::ranges::all_of(bases_,
                           [this](const BaseRevision& base) { return may_be_affected(head_, base); })) {
    return;
  }
  const KernelsSettings& settings = head_.settings();
  Sides& sides = sides_.emplace(head_.tree(), bases_, settings);
  if (const auto& error = sides.head.launch_error()) {
    findings_.add(Finding{.code = "kernels/launch-file",
                          .message = error->what(),
                          .path = launch_file(settings),
                          .line = error->line});
    return;
  }
  const Shard& shard = head_.session().context.shard;
  // Every shard makes the same plan, and the first reports what follows from the plan alone.
  FindingCollector of_other_shards(false);
  planned_ = plan_kernels(sides, head_, shard.index == 0 ? findings_ : of_other_shards);
  if (shard.index == 0) {
    report_uncompiled(sides, planned_, policy, settings, findings_, unchecked_);
  }
  size_t position = 0;
  std::erase_if(planned_,
                [&](auto& one) { return one.excerpt != nullptr && position++ % shard.count != shard.index; });
  if (std::ranges::none_of(planned_, [](const PlannedKernel& one) { return one.base_excerpts.empty(); })) {
    std::erase_if(planned_, [](const PlannedKernel& one) { return one.excerpt == nullptr; });
  }
  try {
    compile(processes, time_budget);
  } catch (const MissingPrerequisite& missing) {
    findings_.add({missing.finding, KernelFinding::Kind::missing_prerequisite});
    std::ranges::for_each(
        planned_, [&](auto& one) { unchecked_.try_emplace(one.definition.file, missing.finding.message); });
    planned_.clear();
  }
  std::ranges::for_each(planned_, [this](const PlannedKernel& kernel) { check_kernel(kernel); });
  report_unreached(sides, planned_, findings_, unchecked_);
}

void Check::compile(size_t processes, std::optional<std::chrono::seconds> time_budget) {
  std::vector<Job*> jobs;
  const auto add = [&jobs](std::vector<Job>& more) {
    std::ranges::for_each(more, [&jobs](Job& job) { jobs.push_back(&job); });
  };
  for (PlannedKernel& kernel : planned_) {
    for (Target& target : kernel.targets) {
      add(target.head);
      std::ranges::for_each(target.bases, add);
    }
  }
  if (!jobs.empty()) {
    compiler_.emplace(head_.session(), head_.settings()).run(jobs, processes, time_budget);
  }
}

void Check::check_kernel(const PlannedKernel& kernel) {
  const std::string& file = kernel.definition.file;
  const bool hides_edit = kernel.is_changed && std::ranges::all_of(kernel.targets, [](const Target& target) {
                            return has_run(target) && compiled_variants(target.head) == 0;
                          });
  if (kernel.excerpt != nullptr &&
      std::ranges::all_of(kernel.targets, [](auto& target) { return target.head.empty(); })) {
    unchecked_.try_emplace(
        file, concat("the launches of ", kernel.definition.name, " are for other architectures"));
    findings_.add({Finding{.code = "kernels/not-built",
                           .message = "not checked, as " + unchecked_.at(file),
                           .path = file,
                           .level = Level::warn},
                   KernelFinding::Kind::not_built});
  }
  for (const Target& target : kernel.targets) {
    if (!has_run(target)) {
      unchecked_.try_emplace(file, "the hook's time was up");
      findings_.add(out_of_time("some launches of Triton kernels"));
      continue;
    }
    CompileTasks bases;
    for (const std::vector<Job>& jobs : target.bases) {
      bases.push_back(task_for(kernel, target.architecture, jobs));
    }
    if (kernel.excerpt == nullptr) {
      append(removed_, bases);
      continue;
    }
    for (const KernelFinding& finding :
         explain_failures(kernel, target, *sides_, head_.settings(), hides_edit)) {
      findings_.add(finding, {target.architecture});
      has_compiled_all_ = false;
      if (!finding.is_error()) {
        unchecked_.try_emplace(file, finding.message);
      }
    }
    if (compiled_variants(target.head) > 0) {
      pairs_.push_back({task_for(kernel, target.architecture, target.head), bases});
    }
  }
}

CompileTask* Check::task_for(const PlannedKernel& kernel, const Architecture& architecture,
                             const std::vector<Job>& jobs) {
  const python::Definition& definition = kernel.definition;
  const std::vector<const Launch*> own = sides_->head.launches_of(definition);
  // If no launch fits the base, the kernel counts as new.
  const auto does_not_fit = [](const Job& job) {
    const auto& failure = job.variants.value().front().failure;
    return failure && failure->kind == CompileFailure::Kind::outdated;
  };
  CompileResult result{.succeeded = std::ranges::all_of(jobs, does_not_fit) || compiled_variants(jobs) > 0};
  for (const Job& job : jobs) {
    const auto same = std::ranges::find(own, job.launch->arguments, &Launch::arguments);
    const std::string launch = same != own.end() ? concat("line ", (*same)->line)
                                                 : concat("line ", job.launch->line, " of the base");
    for (const Variant& variant : job.variants.value()) {
      const std::string name =
          concat(definition.name, variant.label.empty() ? "" : concat('<', variant.label, '>'), "(launch on ",
                 launch, ')');
      if (!variant.failure && result.object.code.try_emplace(name, variant.code).second) {
        result.resources.kernels.push_back({.name = {name},
                                            .usage = variant.usage,
                                            .symbol = name,
                                            .line = sides_->head.files().line_of(definition),
                                            .can_launch = exceeded_limit(variant, architecture).empty()});
      }
    }
  }
  return &tasks_.emplace_back(CompileTask{nullptr, Unit{definition.file}, architecture, std::move(result)});
}

Comparisons Check::compare() const {
  return match_kernels(
      transformed<std::vector<const CompilePair*>>(pairs_, [](const CompilePair& pair) { return &pair; }),
      !bases_.empty(), removed_);
}

std::string Check::summarize(Figures& figures) const {
  for (const auto& [file, reason] : unchecked_) {
    figures.unchecked.push_back({file, reason});
  }
  Figures own;
  std::set<python::Definition> kernels;
  std::set<Architecture> architectures;
  for (const PlannedKernel& kernel : planned_) {
    for (const Target& target : kernel.targets) {
      for (const Job& job : target.head) {
        if (job.variants) {
          (job.was_cached ? own.reused : own.compiled) += std::ssize(*job.variants);
          kernels.insert(kernel.definition);
          architectures.insert(target.architecture);
        }
      }
      for (const std::vector<Job>& base : target.bases) {
        std::ranges::for_each(base, [&own](const Job& job) {
          own.base_compiled += job.variants && !job.was_cached ? std::ssize(*job.variants) : 0;
        });
      }
    }
  }
  figures.compiled += own.compiled;
  figures.reused += own.reused;
  figures.base_compiled += own.base_compiled;
  if (kernels.empty() || !compiler_) {
    return "";
  }
  figures.triton = compiler_->version();
  return concat(pluralize(kernels.size(), "kernel"), " for ",
                join_names({architectures.begin(), architectures.end()}), " with Triton ", figures.triton,
                ": ", own.compiled, " compiled, ", own.reused, " reused",
                own.base_compiled > 0 ? concat("; ", own.base_compiled, " compiled for the base") : "");
}

}  // namespace gatehouse::kernels::triton
