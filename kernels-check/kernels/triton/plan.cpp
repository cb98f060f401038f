#include "kernels/triton/plan.hpp"

#include "kernels/triton/callers.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels::triton {
namespace {

using LaunchList = std::vector<const Launch*>;

/// Those of `launches` that `others` lack.
LaunchList without(const LaunchList& launches, const LaunchList& others) {
  std::set<std::string_view> known;
  std::ranges::for_each(others, [&known](const Launch* other) { known.insert(other->arguments); });
  return filtered<LaunchList>(launches,
                              [&known](const Launch* launch) { return !known.contains(launch->arguments); });
}

std::vector<Job> jobs_for(const python::Excerpt& excerpt, const LaunchList& launches,
                          const Architecture& architecture) {
  std::vector<Job> jobs;
  std::set<std::string_view> seen;
  for (const Launch* launch : launches) {
    const Architectures& own = launch->architectures;
    if ((own.empty() || find_by(own, architecture.number, &Architecture::number) != nullptr) &&
        seen.insert(launch->arguments).second) {
      jobs.push_back({&excerpt, launch, architecture});
    }
  }
  return jobs;
}

std::vector<python::Definition> with_functions(const python::Definition& kernel, const LaunchList& launches) {
  std::vector<python::Definition> definitions{kernel};
  std::ranges::for_each(
      launches, [&definitions](const Launch* launch) { add_missing(definitions, launch->functions); });
  return definitions;
}

class Planner {
 public:
  Planner(const Sides& sides, const ProjectRevision& head, FindingCollector& findings)
      : sides_(sides),
        settings_(head.settings()),
        findings_(findings),
        architectures_(wanted_architectures(head.session().context, settings_)) {}

  std::vector<PlannedKernel> plan() const {
    std::set<python::Definition> kernels;
    const auto add = [&kernels](const Side& side) {
      std::ranges::for_each(side.launches(), [&kernels](const Launch& one) { kernels.insert(one.kernel); });
    };
    add(sides_.head);
    std::ranges::for_each(sides_.bases, add);
    const PathFilter filter = python_filter(settings_);
    std::vector<PlannedKernel> planned;
    for (const python::Definition& kernel : kernels) {
      if (!sides_.head.defines(kernel)) {
        report_missing(kernel);
      } else if (auto one = filter.selects(kernel.file) ? plan_kernel(kernel) : std::nullopt) {
        planned.push_back(std::move(*one));
      }
    }
    if (std::ranges::any_of(planned, [](const PlannedKernel& one) { return one.base_excerpts.empty(); })) {
      std::ranges::for_each(sides_.bases, [&](const Side& base) { add_removed(base, planned); });
    }
    return planned;
  }

 private:
  void report_missing(const python::Definition& kernel) const {
    const auto is_old = [&kernel](const Side& base) {
      return !base.defines(kernel) && !base.launches_of(kernel).empty();
    };
    if (!sides_.head.launches_of(kernel).empty() && std::ranges::none_of(sides_.bases, is_old)) {
      findings_.add(Finding{
          .code = "kernels/unused",
          .message = concat("this launch fits no kernel, as ", kernel.file, " does not define ", kernel.name),
          .hint = "correct it, remove it, or record the launches again",
          .path = launch_file(settings_),
          .line = sides_.head.launches_of(kernel).front()->line,
          .level = Level::warn});
    }
  }

  std::optional<PlannedKernel> plan_kernel(const python::Definition& kernel) const {
    const bool has_edited_caller =
        !sides_.bases.empty() && check_call_sites(sides_, kernel, settings_, findings_);
    LaunchList launches = sides_.head.launches_of(kernel);
    LaunchList all = launches;
    std::ranges::for_each(sides_.bases, [&](const Side& base) { append(all, base.launches_of(kernel)); });
    const std::vector<python::Definition> definitions = with_functions(kernel, all);
    PlannedKernel planned{kernel, &sides_.head.excerpt_of(definitions)};
    std::vector<const Side*> bases;
    for (const Side& base : sides_.bases) {
      if (base.defines(kernel)) {
        bases.push_back(&base);
        planned.base_excerpts.push_back(&base.excerpt_of(definitions));
        planned.is_changed &= planned.base_excerpts.back()->digest() != planned.excerpt->digest();
      }
    }
    for (const Side* base : bases) {
      const LaunchList old = base->launches_of(kernel);
      if (!planned.is_changed) {
        launches = without(launches, old);
      } else if (!has_edited_caller) {
        // A change cannot hide a problem by removing the launch that shows it.
        append(launches, without(old, launches));
      }
    }
    if (launches.empty()) {
      return std::nullopt;
    }
    for (const Architecture& architecture : architectures_) {
      Target& target = planned.targets.emplace_back(
          Target{architecture, jobs_for(*planned.excerpt, launches, architecture)});
      for (size_t i = 0; i < bases.size(); ++i) {
        target.bases.push_back(
            jobs_for(*planned.base_excerpts[i], launches_at(*bases[i], planned, launches), architecture));
        // The head's launch may give a parameter that the change adds.
        const bool has_fewer = parameters_of(bases[i]->files(), kernel).size() <
                               parameters_of(sides_.head.files(), kernel).size();
        std::ranges::for_each(target.bases.back(), [&](Job& job) {
          job.may_have_more = has_fewer && includes(launches, job.launch);
        });
      }
    }
    return planned;
  }

  /// `launches` are those that the head compiles.
  LaunchList launches_at(const Side& base, const PlannedKernel& kernel, const LaunchList& launches) const {
    const LaunchList own = base.launches_of(kernel.definition);
    // Recording what the project has always done brings in no spill.
    if (own.empty() || !edits_code_) {
      return launches;
    }
    return kernel.is_changed ? own : without(own, sides_.head.launches_of(kernel.definition));
  }

  void add_removed(const Side& base, std::vector<PlannedKernel>& planned) const {
    std::set<python::Definition> removed;
    for (const Launch& launch : base.launches()) {
      if (base.defines(launch.kernel) && !sides_.head.defines(launch.kernel) &&
          removed.insert(launch.kernel).second) {
        const LaunchList launches = base.launches_of(launch.kernel);
        const python::Excerpt& excerpt = base.excerpt_of(with_functions(launch.kernel, launches));
        PlannedKernel& kernel = planned.emplace_back(PlannedKernel{launch.kernel, nullptr, {&excerpt}});
        for (const Architecture& architecture : architectures_) {
          kernel.targets.push_back({architecture, {}, {jobs_for(excerpt, launches, architecture)}});
        }
      }
    }
  }

  const Sides& sides_;
  const KernelsSettings& settings_;
  FindingCollector& findings_;
  Architectures architectures_;
  bool edits_code_ = std::ranges::any_of(sides_.changed, [this](const std::string& path) {
    return path.ends_with(".py") || (is_one_of(extension_of(path), "json yaml yml toml") &&
                                     path != launch_file(settings_) && path != policy_file_name);
  });
};

}  // namespace

std::vector<PlannedKernel> plan_kernels(const Sides& sides, const ProjectRevision& head,
                                        FindingCollector& findings) {
  return Planner(sides, head, findings).plan();
}

Architectures wanted_architectures(const Context& context, const KernelsSettings& settings) {
  const Strings& names = !context.architectures.empty()                     ? context.architectures
                         : context.fail_fast && !settings.push_arch.empty() ? settings.push_arch
                                                                            : settings.arch;
  return Unit{}.select_architectures(parse_architectures(names));
}

}  // namespace gatehouse::kernels::triton
