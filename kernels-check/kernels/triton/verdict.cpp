// Decides whether a failed compile comes from the change, from older code, from a launch or from the machine.

#include "kernels/triton/verdict.hpp"

namespace gatehouse::kernels::triton {
namespace {

using Kind = CompileFailure::Kind;

constexpr uint32_t max_tensor_memory = 512;

bool fits(const Variant& variant, const Architecture& architecture) {
  return !variant.failure && exceeded_limit(variant, architecture).empty();
}

/// The variants that would make the launch fail. The autotuner needs only one config that fits.
std::vector<const Variant*> problems_of(const Job& job) {
  std::vector<const Variant*> problems;
  const Variants& variants = job.variants.value();
  for (const Variant& variant : variants) {
    if (variant.failure && variant.failure->kind != Kind::rejected) {
      problems.push_back(&variant);
    }
  }
  if (problems.empty() &&
      std::ranges::none_of(variants, [&job](const Variant& one) { return fits(one, job.architecture); })) {
    problems.push_back(&*std::ranges::min_element(variants, {}, [](const Variant& one) {
      return std::pair(one.failure.has_value(), one.dynamic_shared);
    }));
  }
  return problems;
}

/// Whether the base has the problem too: with this launch or, if it lacks that, with any.
bool is_old(const Job& job, const Variant& problem, const Target& target) {
  return std::ranges::any_of(target.bases, [&](const std::vector<Job>& base) {
    const auto is_same_launch = [&job](const Job& old) {
      return old.launch->arguments == job.launch->arguments;
    };
    const bool has_launch = std::ranges::any_of(base, is_same_launch);
    return std::ranges::any_of(base, [&](const Job& old) {
      return (!has_launch || is_same_launch(old)) &&
             std::ranges::any_of(problems_of(old), [&problem](const Variant* before) {
               return problem.failure
                          ? before->failure && before->failure->message == problem.failure->message
                          : !before->failure && before->dynamic_shared >= problem.dynamic_shared;
             });
    });
  });
}

/// Whether the job's launch compiles for another architecture.
bool compiles_elsewhere(const PlannedKernel& kernel, const Job& job) {
  return std::ranges::any_of(kernel.targets, [&job](const Target& target) {
    const Job* other = find_by(target.head, job.launch, &Job::launch);
    return other != nullptr && other->variants && problems_of(*other).empty();
  });
}

Finding describe(const Job& job, const Variant& problem, const Side& head, const KernelsSettings& settings) {
  const python::Definition& kernel = job.launch->kernel;
  Finding finding{
      .code = "kernels/compile", .message = "", .path = kernel.file, .line = head.files().line_of(kernel)};
  if (!problem.failure) {
    finding.code = "kernels/shared-memory";
    finding.message = concat(kernel.name, '<', problem.label,
                             "> cannot be launched: ", exceeded_limit(problem, job.architecture),
                             job.variants->size() > 1 ? ", and no other autotune config fits either" : "");
    finding.hint = "use smaller blocks or fewer stages";
    return finding;
  }
  const auto& [kind, message, position, line_offset] = *problem.failure;
  finding.message = first_line(message);
  finding.detail = trim(message.substr(finding.message.size()));
  if (position) {
    const auto& [file, line] = job.excerpt->lines().at(*position);
    finding.path = file;
    finding.line = std::min(line->first + line_offset, line->last);
  }
  finding.blocks = kind >= Kind::outdated;
  if (kind == Kind::outdated) {
    finding.code = "kernels/outdated-launch";
    finding.message = concat("a launch of ", kernel.name, ' ', message);
    finding.hint = concat("record it again with ", record_command, ", and commit ", launch_file(settings));
  } else if (kind == Kind::missing_module) {
    finding.code = "kernels/missing-module";
    finding.hint = "correct the import, or install that package beside Triton";
  } else if (kind == Kind::timeout) {
    finding = blocker("kernels/timeout", concat("compiling ", kernel.name, " timed out"),
                      "raise the rule's `timeout`");
  } else if (kind == Kind::machine) {
    finding.code = "kernels/compiler";
    finding.hint = "check the Python environment, the free memory and the disk space";
  }
  return finding;
}

}  // namespace

std::string exceeded_limit(const Variant& variant, const Architecture& architecture) {
  if (const auto limit = max_shared_bytes(architecture); limit && variant.dynamic_shared > *limit) {
    return concat("it needs ", variant.dynamic_shared, " bytes of shared memory, over the limit of ", *limit);
  }
  if (variant.tensor_memory > max_tensor_memory) {
    return concat("it needs ", variant.tensor_memory, " columns of tensor memory, over the limit of ",
                  max_tensor_memory);
  }
  return "";
}

KernelFindings explain_failures(const PlannedKernel& kernel, const Target& target, const Sides& sides,
                                const KernelsSettings& settings, bool hides_edit) {
  const auto kind_of = [](const Finding& finding) {
    const bool is_missing =
        is_one_of(finding.code, "kernels/outdated-launch kernels/missing-module kernels/already-broken");
    return is_missing && finding.blocks ? KernelFinding::Kind::missing_prerequisite
                                        : KernelFinding::Kind::other;
  };
  KernelFindings findings;
  const Side& head = sides.head;
  const std::vector<const Launch*> own = head.launches_of(kernel.definition);
  for (const Job& job : target.head) {
    for (const Variant* problem : problems_of(job)) {
      Finding finding = describe(job, *problem, head, settings);
      if (finding.code == "kernels/outdated-launch" && !includes(own, job.launch)) {
        continue;
      }
      if (finding.is_error() && !kernel.is_changed && job.launch->caller.empty() &&
          is_old(job, *problem, target)) {
        finding.message =
            concat("this launch of ", kernel.definition.name, " does not compile: ", finding.message);
        finding.hint = "correct the launch, or limit it to some architectures with `arch`";
        finding.path = launch_file(settings);
        finding.line = job.launch->line;
      } else if (finding.is_error() && is_old(job, *problem, target)) {
        finding.code = "kernels/already-broken";
        finding.message = concat("a launch of ", kernel.definition.name,
                                 " is not checked, as it fails at the base too: ", finding.message);
        finding.hint = "fix the kernel, correct the launch or limit its `arch`, or add the file to `exclude`";
        finding.level = hides_edit ? Level::error : Level::warn;
        finding.blocks = hides_edit;
      }
      if (finding.is_error() && finding.hint.empty() && compiles_elsewhere(kernel, job)) {
        finding.hint = concat("if this launch is only for other GPUs, give it an `arch` on line ",
                              job.launch->line, " of ", launch_file(settings));
      }
      findings.emplace_back(finding, kind_of(finding));
    }
  }
  // The verdict needs the base's figures.
  for (const std::vector<Job>& base : target.bases) {
    for (const Job& job : base) {
      for (const Variant* problem : problems_of(job)) {
        if (problem->failure && problem->failure->kind >= Kind::timeout) {
          Finding finding = describe(job, *problem, head, settings);
          finding.message = "at the base, " + finding.message;
          findings.emplace_back(finding);
        }
      }
    }
  }
  return findings;
}

}  // namespace gatehouse::kernels::triton
