#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {
namespace {

/// A pair that the change may affect.
struct Candidate {
  CompilePair pair;
  /// The lowest over all bases.
  Impact impact = Impact::certain;
  /// The bases from which it differs only if one of its inputs does.
  CompileTasks undecided;
  bool has_failed_before = false;
  bool includes_change_directly = false;

  /// Higher means more likely to fail.
  auto risk() const { return std::tuple(impact, has_failed_before, includes_change_directly); }
};

/// All architectures that a revision's policy builds the unit for.
Architectures all_architectures(const ProjectRevision& revision, const Unit& unit) {
  return unit.select_architectures(parse_architectures(revision.settings().arch));
}

/// Those that this run builds it for.
Architectures wanted_architectures(const ProjectRevision& head, Unit unit) {
  const Context& context = head.session().context;
  const KernelsSettings& settings = head.settings();
  if (!context.architectures.empty()) {
    return unit.select_architectures(parse_architectures(context.architectures));
  }
  Architectures all = all_architectures(head, unit);
  if (!context.fail_fast || settings.push_arch.empty() || all.empty()) {
    return all;
  }
  // `push-arch` adds nothing to the project's own list, and a source that it misses is still built once.
  unit.is_restricted |= !settings.arch.is_set && !unit.architectures.empty();
  const Architectures few = unit.select_architectures(parse_architectures(settings.push_arch));
  return few.empty() ? Architectures{all.front()} : few;
}

class Planner {
 public:
  Planner(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler)
      : head_(head), bases_(bases), scheduler_(scheduler) {
    for (const BaseRevision& base : bases) {
      impacts_[&base] = base.impacts();
    }
  }

  std::vector<CompilePair> plan() {
    // Shards are assigned before anything that depends on this machine, so that all divide the same list.
    const Shard& shard = context_.shard;
    size_t position = 0;
    std::vector<Candidate> candidates;
    for (const Unit& unit : head_.project().units) {
      const Architectures wanted = wanted_architectures(head_, unit);
      const auto is_affected = [&unit](const auto& base) {
        return base.second.at(&unit) >= Impact::included;
      };
      if (wanted.empty() && !unit.wrapper && std::ranges::all_of(impacts_, is_affected)) {
        left_out_[join_names(unit.architectures)].insert(unit.file);
      }
      for (const Architecture& architecture : wanted) {
        Candidate candidate = compare_with_bases(unit, architecture);
        if (candidate.impact != Impact::none && position++ % shard.count == shard.index &&
            !is_dropped_by_its_build(unit, architecture, wanted)) {
          candidate.pair.head = scheduler_.task(head_, unit, architecture);
          add_risk(candidate);
          candidates.push_back(std::move(candidate));
        }
      }
    }
    std::ranges::stable_sort(candidates, std::greater<>(), &Candidate::risk);
    return confirm(candidates);
  }

  void report_omissions(FindingCollector& findings) const {
    // With --arch, the user has asked to leave them out.
    const bool is_intended = !context_.architectures.empty();
    for (const auto& [own_list, files] : left_out_) {
      const std::string subject =
          files.size() > 1 ? concat("it and ", pluralize(files.size() - 1, "more source"), " are") : "it is";
      findings.add({Finding{.code = "kernels/not-built",
                            .message = concat("not checked, as ", subject, " built only for ", own_list),
                            .hint = is_intended ? "" : "add one of those architectures to `arch`",
                            .path = *files.begin(),
                            .level = is_intended ? Level::note : Level::warn},
                    KernelFinding::Kind::not_built});
    }
    if (!unsupported_.empty()) {
      const std::string message =
          concat("not built for ", join_names({unsupported_.begin(), unsupported_.end()}), ", which nvcc ",
                 toolkit_->version(), " lacks");
      findings.add({note("kernels/not-built", message), KernelFinding::Kind::not_built});
    }
  }

 private:
  void add_risk(Candidate& candidate) const {
    if (bases_.empty()) {
      return;
    }
    const CompileTask& task = *candidate.pair.head;
    candidate.has_failed_before = scheduler_.cache().get_history(task).value_or(CompileHistory{}).has_failed;
    const auto lines = head_.graph().lines().find(task.unit.file);
    const auto is_changed = [this](std::string_view path) {
      return bases_.front().changed().contains(std::string(path));
    };
    candidate.includes_change_directly =
        lines != head_.graph().lines().end() &&
        std::ranges::any_of(lines->second, [&](const IncludeGraph::Line& line) {
          return std::ranges::any_of(head_.tree().named(file_name_of(line.header)), is_changed);
        });
  }

  Candidate compare_with_bases(const Unit& unit, const Architecture& architecture) {
    Candidate candidate;
    for (BaseRevision& base : bases_) {
      const Unit* old = base.counterpart(unit);
      const bool is_added = old == nullptr || (includes(all_architectures(head_, unit), architecture) &&
                                               !includes(all_architectures(base, *old), architecture));
      const Impact impact = is_added ? Impact::certain : impacts_[&base][&unit];
      candidate.impact = std::min(candidate.impact, impact);
      // A header that loses its last #include is no new code, but new templates for it are.
      candidate.pair.is_new &= is_added && (unit.wrapper != "" || base.old_path(unit.file).empty());
      if (const std::string path = base.old_path(unit.file); !path.empty() && impact != Impact::none) {
        // An old source that is new to the build is compiled at the base too, so that its spills are old.
        Unit old_unit = old != nullptr ? *old : unit;
        old_unit.file = path;
        old_unit.wrapper = old == nullptr && unit.wrapper ? "" : old_unit.wrapper;
        candidate.pair.bases.push_back(scheduler_.task(base, old_unit, architecture));
        if (impact != Impact::certain) {
          candidate.undecided.push_back(candidate.pair.bases.back());
        }
      }
    }
    return candidate;
  }

  /// Some builds skip the architectures that the toolkit does not support, provided that one is left.
  bool is_dropped_by_its_build(const Unit& unit, const Architecture& architecture,
                               const Architectures& wanted) {
    const bool is_requested = !context_.architectures.empty() || head_.settings().arch.is_set;
    const auto is_supported = [this](const Architecture& one) { return toolkit_->supports(one); };
    if (!unit.adapts_to_toolkit || is_requested || is_supported(architecture) ||
        std::ranges::none_of(wanted, is_supported)) {
      return false;
    }
    if (unit.is_restricted) {
      unsupported_.insert(architecture);
    }
    return true;
  }

  /// Drops the candidates whose inputs are the same at one of the bases.
  std::vector<CompilePair> confirm(std::vector<Candidate>& candidates) {
    // The inputs of either side will do: if they are the same on the other side, it reads just those too.
    std::map<std::pair<const CompileTask*, const CompileTask*>, std::optional<Inputs>> cached;
    CompileTasks unknown;
    for (const Candidate& candidate : candidates) {
      CompileTask* head = candidate.pair.head;
      for (const CompileTask* base : candidate.undecided) {
        auto& inputs = cached[{head, base}] = scheduler_.cache().get_inputs(*head);
        inputs = inputs ? inputs : scheduler_.cache().get_inputs(*base);
        add_missing(unknown, inputs ? CompileTasks{} : CompileTasks{head});
      }
    }
    const Scheduler::Scans scanned = scheduler_.scan(unknown);
    std::set<const CompileTask*> seen;
    std::vector<CompilePair> pairs;
    for (Candidate& candidate : candidates) {
      const CompileTask* head = candidate.pair.head;
      const auto is_same = [&](const CompileTask* base) {
        const auto& inputs = scanned.contains(head) ? scanned.at(head) : cached[{head, base}];
        candidate.pair.is_unconfirmed |= !inputs && candidate.impact == Impact::indirect;
        candidate.pair.is_left_to_ci = candidate.pair.is_unconfirmed && !scanned.contains(head);
        return inputs && head_.can_identify(*inputs) &&
               head_.fingerprint(head->unit, *inputs) == base->revision->fingerprint(base->unit, *inputs);
      };
      if (std::ranges::none_of(candidate.undecided, is_same) && seen.insert(head).second) {
        pairs.push_back(std::move(candidate.pair));
      }
    }
    return pairs;
  }

  ProjectRevision& head_;
  BaseRevisions& bases_;
  Scheduler& scheduler_;
  const Context& context_ = head_.session().context;
  const Lazy<Toolkit>& toolkit_ = head_.session().toolkit;
  std::map<const BaseRevision*, std::map<const Unit*, Impact>> impacts_;
  /// The sources that are built for none of the wanted architectures, by the list that they are built for.
  std::map<std::string, Paths> left_out_;
  std::set<Architecture> unsupported_;
};

}  // namespace

std::vector<CompilePair> plan_compiles(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler,
                                       FindingCollector& findings) {
  Planner planner(head, bases, scheduler);
  std::vector<CompilePair> pairs = planner.plan();
  planner.report_omissions(findings);
  return pairs;
}

Architecture any_architecture(const ProjectRevision& head, const Unit& unit) {
  const Architectures wanted = wanted_architectures(head, unit);
  return !wanted.empty() ? wanted.front() : unit.select_architectures({}).back();
}

CompileTasks plan_removed(const ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler) {
  const PathFilter filter = filter_of(head.settings());
  const Project& project = head.project();
  CompileTasks tasks;
  if (head.session().context.shard.index > 0 || project.units.empty() ||
      (!project.errors.empty() && project.error_scope != Project::ErrorScope::none)) {
    return tasks;
  }
  for (BaseRevision& base : bases) {
    Paths kept;
    std::ranges::for_each(project.units, [&](const Unit& unit) { kept.insert(base.old_path(unit.file)); });
    for (const Unit& unit : base.project().units) {
      // After a merge, a source that one side lacks was not removed by the merge itself.
      const auto had_it = [&unit](const BaseRevision& one) { return one.tree().has(unit.file); };
      if (!unit.wrapper && filter.selects(unit.file) && std::ranges::all_of(bases, had_it) &&
          kept.insert(unit.file).second) {
        for (const Architecture& architecture : wanted_architectures(head, unit)) {
          tasks.push_back(scheduler.task(base, unit, architecture));
        }
      }
    }
  }
  return tasks;
}

std::vector<Inputs> inputs_of_includers(ProjectRevision& head, const Paths& headers, Scheduler& scheduler) {
  CompileTasks tasks;
  for (const Unit* unit : head.units_including(headers)) {
    for (const Architecture& architecture : wanted_architectures(head, *unit)) {
      add_missing(tasks, {scheduler.task(head, *unit, architecture)});
    }
  }
  std::vector<Inputs> all;
  for (const auto& [task, inputs] : scheduler.scan(tasks)) {
    // The shard that has a source which cannot be read reports that.
    all.push_back(inputs.value_or(Inputs{{headers.begin(), headers.end()}}));
  }
  return all;
}

}  // namespace gatehouse::kernels
