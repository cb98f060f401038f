// The `kernels` rule: has the CUDA and Triton kernels compiled, and applies the policy to them.

#include "kernels/rule.hpp"

#include "base/parallel.hpp"
#include "kernels/analysis/code_changes.hpp"
#include "kernels/analysis/definitions.hpp"
#include "kernels/cuda_check.hpp"
#include "kernels/triton/check.hpp"

namespace gatehouse {
namespace kernels {
namespace {

using Clock = std::chrono::steady_clock;

class KernelCheck {
 public:
  KernelCheck(const RuleInput& input, const KernelsSettings& settings, FindingCollector& findings)
      : input_(input),
        findings_(findings),
        limits_(settings, is_whole_tree_ ? settings.whole_tree : Level::warn),
        head_(session_, 0, Revision::head_of(input.change), settings) {
    for (const git::Oid& base : bases_for(input.change, BaseFor::builds)) {
      bases_.emplace_back(bases_.size() + 1, Revision::at(session_.repository, base), head_);
    }
  }

  void run(Result& result) {
    const Clock::time_point start = Clock::now();
    const size_t wanted_jobs = context_.jobs.value_or(static_cast<size_t>(head_.settings().jobs));
    const size_t jobs = wanted_jobs > 0 ? wanted_jobs : core_count();
    auto time_budget = context_.fail_fast ? std::optional(head_.settings().push_time) : std::nullopt;
    CudaCheck cuda(head_, bases_, limits_, {jobs, time_budget, !is_whole_tree_}, findings_);
    Comparisons comparisons = cuda.run();
    if (time_budget) {
      // Triton's compiles are short, so they always get some of the time.
      time_budget =
          std::max(*time_budget - std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start),
                   *time_budget / 4);
    }
    triton::Check triton(head_, bases_, findings_);
    if (!cuda.has_stopped()) {
      triton.run(input_.policy, jobs, time_budget);
    }
    append(comparisons, triton.compare());

    Figures figures;
    Strings parts{cuda.summarize(figures), triton.summarize(figures)};
    const bool is_complete =
        figures.unchecked.empty() && cuda.has_compiled_all() && triton.has_compiled_all();
    figures.kernels = check_resources(comparisons, triton.disassembler());
    if (is_whole_tree_ && context_.architectures.empty() && context_.shard.count == 1 &&
        cuda.has_compiled_all()) {
      std::ranges::for_each(limits_.find_unused(comparisons),
                            [this](auto& unused) { findings_.add(unused); });
    }
    parts.push_back(summarize_machine_code(comparisons, is_complete));
    std::erase(parts, "");
    result.summary = join(parts, ". ");
    result.cached =
        figures.reused > 0 && figures.compiled + figures.base_compiled == 0 && cuda.has_built_all();
    result.tables = tables_of(figures);
    std::erase_if(figures.kernels, [](auto& kernel) { return kernel.change == KernelChange::removed; });
    result.data = RuleData(std::move(figures));
  }

 private:
  std::vector<KernelFigures> check_resources(const Comparisons& comparisons,
                                             const fs::path& nvdisasm_of_triton) {
    std::vector<KernelFigures> kernels;
    kernels.reserve(comparisons.size());
    std::vector<ReportedKernel> listed;
    for (const Comparison& comparison : comparisons) {
      for (Finding& finding : limits_.check(comparison)) {
        std::tie(finding.path, finding.line) = find_definition(comparison);
        findings_.add(finding, {comparison.task->architecture});
      }
      if (!comparison.is_function) {
        listed.push_back({&comparison, &kernels.emplace_back(limits_.figures_of(comparison))});
      }
    }
    const bool uses_nvcc = nvdisasm_of_triton.empty() && session_.toolkit.is_computed();
    describe_changes(listed, context_,
                     uses_nvcc ? fs::canonical(session_.toolkit->nvcc().path()).replace_filename("nvdisasm")
                               : nvdisasm_of_triton,
                     findings_);
    return kernels;
  }

  const RuleInput& input_;
  const Context& context_ = input_.context;
  FindingCollector& findings_;
  bool is_whole_tree_ = input_.change.kind == Change::Kind::whole_tree;
  Limits limits_;
  Session session_{*input_.change.repository, context_};
  ProjectRevision head_;
  BaseRevisions bases_;
};

Result check_kernels(const RuleInput& input, const KernelsSettings& settings) {
  const Clock::time_point start = Clock::now();
  Result result{.rule = {}, .data = RuleData(Figures{})};
  FindingCollector findings(settings.if_missing == IfMissing::skip);
  try {
    KernelCheck(input, settings, findings).run(result);
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    findings.add(blocker_for_error("kernels/blocked", error));
  }
  input.context.progress("", "");
  const Shard& shard = input.context.shard;
  const bool has_built_any = !result.summary.empty();
  findings.write_to(result, has_built_any);
  if (has_built_any) {
    result.record_time(start);
  } else if (result.findings.empty()) {
    result.summary = shard.count > 1 ? "this shard has nothing to build"
                                     : "the change affects no CUDA source or Triton kernel";
  }
  if (shard.count > 1 && !result.summary.empty()) {
    result.summary += concat(" (shard ", shard.index + 1, '/', shard.count, ')');
  }
  return result;
}

}  // namespace
}  // namespace kernels

Rule kernels_rule() {
  return make_rule(Reads::builds, kernels::check_kernels);
}

}  // namespace gatehouse
