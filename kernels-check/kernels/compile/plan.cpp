#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {
namespace {

/// A pair that has yet to be confirmed.
struct Candidate {
  CompilePair pair;
  /// The weakest over all bases.
  Suspicion suspicion = Suspicion::certain;
  /// The bases that it differs from only if an input does.
  CompileTasks open;
};

Architectures full_list(const ProjectRevision& revision, const Unit& unit) {
  return unit.choose(parse_architectures(revision.settings()["arch"].texts()));
}

class Planner {
 public:
  Planner(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler, const Session& session)
      : head_(head), bases_(bases), scheduler_(scheduler), session_(session) {}

  Plan make() {
    for (const BaseRevision& baseline : bases_) {
      for (const auto& [unit, suspicion] : baseline.suspicions()) {
        suspicions_[unit][&baseline] = suspicion;
      }
    }
    for (const Unit& unit : head_.project().units) {
      consider(unit);
    }
    // Before anything that depends on this machine or its cache, so that all shards divide the same list.
    const Shard& shard = session_.context.shard;
    size_t position = 0;
    std::vector<Candidate> own;
    std::ranges::copy_if(candidates_, std::back_inserter(own),
                         [&](const Candidate&) { return position++ % shard.count == shard.index; });
    std::erase_if(own, [this](const Candidate& one) { return is_left_out_by_its_build(*one.pair.head); });
    std::ranges::stable_sort(own, std::greater<>(), &Candidate::suspicion);
    confirm(own);
    remark_on_omissions();
    return std::move(plan_);
  }

 private:
  void remark_on_omissions() {
    for (const auto& [own_list, files] : left_out_) {
      const std::string subject =
          files.size() > 1 ? concat("it and ", pluralize(files.size() - 1, "more source"), " are") : "it is";
      // What --arch leaves out, the user has asked to leave out.
      const bool is_meant = !session_.context.architectures.empty();
      plan_.remarks.push_back({.code = "kernels/not-built",
                               .message = concat("not checked, as ", subject, " built only for ", own_list),
                               .hint = is_meant ? "" : "add one of those to `arch`",
                               .path = *files.begin(),
                               .level = is_meant ? Level::note : Level::warn});
    }
    if (!lacking_.empty()) {
      plan_.remarks.push_back(
          note("kernels/not-built", concat("not built for ", join_names({lacking_.begin(), lacking_.end()}),
                                           ", which nvcc ", session_.toolkit->version(), " lacks")));
    }
  }

  Architectures wanted(const Unit& unit) const {
    const Context& context = session_.context;
    if (!context.architectures.empty()) {
      return unit.choose(parse_architectures(context.architectures));
    }
    Architectures all = full_list(head_, unit);
    const Strings abbreviated = context.fail_fast ? head_.settings()["push-arch"].texts() : Strings{};
    if (abbreviated.empty() || all.empty()) {
      return all;
    }
    // The short list adds nothing to the project's own, and a source that it misses is still built once.
    Unit listed_unit = unit;
    listed_unit.is_restricted |= !head_.settings()["arch"] && !unit.architectures.empty();
    const Architectures few = listed_unit.choose(parse_architectures(abbreviated));
    return few.empty() ? Architectures{all.front()} : few;
  }

  void consider(const Unit& unit) {
    std::map<const BaseRevision*, Suspicion>& suspicions = suspicions_[&unit];
    const Architectures architectures = wanted(unit);
    if (architectures.empty() &&
        std::ranges::all_of(suspicions, [](const auto& one) { return one.second >= Suspicion::included; })) {
      left_out_[join_names(unit.architectures)].insert(unit.file);
    }
    for (const Architecture& architecture : architectures) {
      Candidate candidate;
      for (BaseRevision& baseline : bases_) {
        compare(unit, architecture, baseline, suspicions[&baseline], candidate);
      }
      if (candidate.suspicion != Suspicion::none) {
        candidate.pair.head = &scheduler_.task(head_, unit, architecture);
        candidates_.push_back(std::move(candidate));
      }
    }
  }

  void compare(const Unit& unit, const Architecture& architecture, BaseRevision& baseline,
               Suspicion suspicion, Candidate& candidate) {
    ProjectRevision& base = baseline.revision();
    const Unit* earlier = baseline.counterpart(unit);
    const bool is_added = earlier == nullptr || (includes(full_list(head_, unit), architecture) &&
                                                 !includes(full_list(base, *earlier), architecture));
    suspicion = is_added ? Suspicion::certain : suspicion;
    candidate.suspicion = std::min(candidate.suspicion, suspicion);
    candidate.pair.is_new &= is_added;
    const auto path = baseline.earlier_path(unit.file);
    if (!path || suspicion == Suspicion::none) {
      return;
    }
    // An old source that is new to the build brings its old spills along.
    Unit old = earlier != nullptr ? *earlier : unit;
    old.file = *path;
    candidate.pair.bases.push_back(&scheduler_.task(base, old, architecture));
    if (suspicion != Suspicion::certain) {
      candidate.open.push_back(candidate.pair.bases.back());
    }
  }

  bool is_left_out_by_its_build(const CompileTask& task) {
    const Unit& unit = task.unit;
    const Toolkit& toolkit = *session_.toolkit;
    const bool is_asked_for = !session_.context.architectures.empty() || head_.settings()["arch"];
    const auto is_supported = [&toolkit](const Architecture& one) { return toolkit.supports(one); };
    if (!unit.adapts_to_toolkit || is_asked_for || is_supported(task.architecture) ||
        std::ranges::none_of(wanted(unit), is_supported)) {
      return false;
    }
    if (unit.is_restricted) {
      lacking_.insert(task.architecture);
    }
    return true;
  }

  /// What either side reads is enough: if all of it is the same on the other, the other reads just that too.
  std::optional<Inputs> known_inputs(const CompileTask& head, const CompileTask& base) const {
    const auto inputs = scheduler_.known_inputs(head);
    return inputs ? inputs : scheduler_.known_inputs(base);
  }

  void confirm(std::vector<Candidate>& candidates) {
    CompileTasks unknown;
    std::map<std::pair<const CompileTask*, const CompileTask*>, std::optional<Inputs>> known;
    for (const Candidate& candidate : candidates) {
      for (const CompileTask* base : candidate.open) {
        if (!(known[{candidate.pair.head, base}] = known_inputs(*candidate.pair.head, *base)) &&
            (unknown.empty() || unknown.back() != candidate.pair.head)) {
          unknown.push_back(candidate.pair.head);
        }
      }
    }
    const std::map<const CompileTask*, Inputs> scanned = scheduler_.scan(unknown);
    std::set<const CompileTask*> taken;
    for (Candidate& candidate : candidates) {
      const CompileTask& head = *candidate.pair.head;
      const auto is_same = [&](const CompileTask* base) {
        const auto& inputs = scanned.contains(&head) ? scanned.at(&head) : known[{&head, base}];
        candidate.pair.is_doubtful |= !inputs && candidate.suspicion == Suspicion::remote;
        return inputs && head_.can_identify(*inputs) &&
               head_.fingerprint(head.unit, *inputs) == base->revision.fingerprint(base->unit, *inputs);
      };
      if (std::ranges::none_of(candidate.open, is_same) && taken.insert(&head).second) {
        plan_.pairs.push_back(std::move(candidate.pair));
      }
    }
  }

  ProjectRevision& head_;
  BaseRevisions& bases_;
  Scheduler& scheduler_;
  const Session& session_;
  std::map<const Unit*, std::map<const BaseRevision*, Suspicion>> suspicions_;
  std::vector<Candidate> candidates_;
  /// The sources that are built for none of what is asked, by what they are built for.
  std::map<std::string, Paths> left_out_;
  std::set<Architecture> lacking_;
  Plan plan_;
};

}  // namespace

Plan make_plan(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler, const Session& session) {
  return Planner(head, bases, scheduler, session).make();
}

}  // namespace gatehouse::kernels
