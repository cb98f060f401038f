#include "kernels/analysis/limits.hpp"

#include "kernels/analysis/code_changes.hpp"

namespace gatehouse::kernels {
namespace {

using Budget = KernelsSettings::Budget;

struct BudgetKey {
  std::optional<int64_t> Budget::*limit;
  std::string_view unit;
  uint32_t (*of)(const LaunchFigures&);
};

constexpr BudgetKey budget_keys[] = {
    {&Budget::registers, "registers", [](const LaunchFigures& usage) { return usage.registers; }},
    {&Budget::spills, "bytes of spills", [](const LaunchFigures& usage) { return usage.spill(); }},
    {&Budget::stack, "bytes of stack", [](const LaunchFigures& usage) { return usage.stack; }},
    {&Budget::shared, "bytes of shared memory", [](const LaunchFigures& usage) { return usage.shared; }},
    {&Budget::instructions, "instructions", [](const LaunchFigures& usage) { return usage.instructions; }}};

constexpr const char* budget_hint = "bring the kernel within its budget, or change its entry in `budgets`";

std::string display_name(const KernelName& name) {
  constexpr size_t max_length = 200;
  const std::string text = name.abbreviated();
  return text.size() <= max_length ? text : text.substr(0, max_length) + "...";
}

std::optional<Finding> check_occupancy(const KernelFigures& kernel, const Budget& budget, Level level) {
  const LaunchFigures& now = kernel.head;
  const LaunchFigures old = kernel.base.value_or(LaunchFigures{});
  const std::optional<uint32_t>& before = old.occupancy;
  const auto minimum = parse_number(replace_all(budget.occupancy, "%", ""));
  if (!now.occupancy || (!before && !minimum) || (before && *now.occupancy >= before.value_or(0)) ||
      (minimum && *now.occupancy >= *minimum)) {
    return std::nullopt;
  }
  const std::string cause = concat(" with ", now.registers, " registers, ", now.shared,
                                   " bytes of shared memory and ", now.block_size, " threads");
  if (minimum) {
    return Finding{"kernels/budget",
                   concat(display_name(kernel.name), " reaches an occupancy of ", *now.occupancy,
                          "%, under its budget of ", *minimum, "%,", cause),
                   budget_hint};
  }
  return Finding{.code = "kernels/occupancy",
                 .message = concat(display_name(kernel.name), " falls from ", before.value_or(0), "% to ",
                                   *now.occupancy, "% occupancy", cause),
                 .hint = "if that is intended, give the kernel a minimum `occupancy` in `budgets`",
                 .level = level};
}

}  // namespace

template <typename Entry>
Limits::Selector<Entry>::Selector(const Entry& of)
    : entry(of), name(of.kernel), paths(of.paths), architectures(parse_architectures(of.arch)) {}

template <typename Entry>
bool Limits::Selector<Entry>::matches(const Comparison& comparison) const {
  const CompileTask& task = *comparison.task;
  // sm_90 also selects sm_90a.
  return (paths.empty() || paths.matches(task.unit.file)) &&
         (architectures.empty() || includes(architectures, task.architecture) ||
          includes(architectures, Architecture{task.architecture.number})) &&
         name.matches(comparison.kernel.name);
}

Limits::Limits(const KernelsSettings& settings, Level level_without_base)
    : settings_(settings),
      level_without_base_(level_without_base),
      budgets_(settings.budgets.begin(), settings.budgets.end()),
      waivers_(settings.waivers.begin(), settings.waivers.end()) {}

Budget Limits::budget_for(const Comparison& comparison) const {
  Budget merged;
  for (const auto& selector : budgets_) {
    if (const Budget& budget = selector.entry; !comparison.is_function && selector.matches(comparison)) {
      for (const BudgetKey& key : budget_keys) {
        merged.*key.limit = budget.*key.limit ? budget.*key.limit : merged.*key.limit;
      }
      merged.occupancy = budget.occupancy.empty() ? merged.occupancy : budget.occupancy;
      merged.block_size = budget.block_size.empty() ? merged.block_size : budget.block_size;
    }
  }
  return merged;
}

KernelFigures Limits::figures_of(const Comparison& comparison) const {
  const CompileTask& task = *comparison.task;
  const auto budgeted_size = parse_number(budget_for(comparison).block_size);
  const auto launch = [&](const ResourceUsage& usage, const MachineCode* code) {
    const uint32_t block_size = budgeted_size.value_or(
        usage.max_threads > 0 ? usage.max_threads : parse_number(settings_.block_size).value());
    return LaunchFigures{usage, block_size,
                         occupancy(task.architecture, {usage.registers, usage.shared, block_size}),
                         code != nullptr ? code->instructions : 0};
  };
  const ResourceUsage& usage = comparison.kernel.usage;
  const KernelChange change = comparison.base == usage ? KernelChange::same
                              : comparison.base        ? KernelChange::changed
                              : comparison.is_removed  ? KernelChange::removed
                              : comparison.has_base    ? KernelChange::added
                                                       : KernelChange::unknown;
  return {comparison.kernel.name,
          task.unit.is_triton() ? "triton" : "cuda",
          display_path(task.unit.file),
          task.architecture.name(),
          change,
          launch(usage, comparison.code),
          comparison.base ? std::optional(launch(*comparison.base, comparison.base_code)) : std::nullopt,
          machine_code_change(comparison)};
}

std::optional<Finding> Limits::check_spill(const Comparison& comparison) const {
  const KernelName& name = comparison.kernel.name;
  const ResourceUsage& now = comparison.kernel.usage;
  const ResourceUsage before = comparison.base.value_or(ResourceUsage{});
  // Functions whose names start with two underscores belong to the toolkit.
  if ((now.spill_stores <= before.spill_stores && now.spill_loads <= before.spill_loads) ||
      (comparison.is_function && name.full.starts_with("__"))) {
    return std::nullopt;
  }
  // In a device function, the registers that are saved for a call also count as spills.
  const Level max_level = comparison.is_function ? Level::warn
                          : comparison.has_base  ? Level::error
                                                 : level_without_base_;
  return Finding{
      .code = comparison.is_function ? "kernels/function-spill" : "kernels/spill",
      .message = concat(
          comparison.is_function ? "the device function " : "", display_name(name),
          before.spill() > 0 ? " spills more: " : " spills registers: ", now.spill_stores,
          " bytes stored and ", now.spill_loads, " loaded",
          before.spill() > 0 ? concat(", from ", before.spill_stores, " and ", before.spill_loads) : ""),
      .hint = concat(comparison.task->unit.is_triton() ? "use smaller blocks or more warps"
                                                       : "use fewer registers or loosen __launch_bounds__",
                     "; to accept it, commit a budget or waiver"),
      .level = std::min(settings_.spills, max_level)};
}

std::vector<Finding> Limits::check_machine_code(const Comparison& comparison, const Budget& budget) const {
  if (settings_.machine_code == Level::off || !comparison.base ||
      machine_code_change(comparison) != KernelChange::changed) {
    return {};
  }
  std::vector<Finding> findings = find_regressions(comparison.base_code->kinds, comparison.code->kinds);
  // A spill is in local memory too, but has a finding of its own.
  if (const ResourceUsage& now = comparison.kernel.usage;
      !budget.stack && comparison.base->stack == 0 && now.stack > 0 && now.spill() == 0) {
    findings.push_back({"kernels/local-memory", concat("now uses ", now.stack, " bytes of local memory"),
                        "look for an array whose index is not known at compile time, or give the kernel a "
                        "`stack` in `budgets`"});
  }
  for (Finding& finding : findings) {
    finding.message = concat(display_name(comparison.kernel.name), ' ', finding.message);
    finding.level = settings_.machine_code;
  }
  return findings;
}

std::vector<Finding> Limits::check(const Comparison& comparison) const {
  if (comparison.is_removed || !comparison.kernel.can_launch) {
    return {};
  }
  const Budget budget = budget_for(comparison);
  const KernelFigures figures = figures_of(comparison);
  std::vector<Finding> findings = check_machine_code(comparison, budget);
  for (const BudgetKey& key : budget_keys) {
    const uint32_t now = key.of(figures.head);
    const auto limit = budget.*key.limit;
    if (limit && now > *limit && (!figures.base || now > key.of(*figures.base))) {
      findings.push_back({"kernels/budget",
                          concat(display_name(comparison.kernel.name), " has ", now, ' ', key.unit,
                                 ", over its budget of ", *limit),
                          budget_hint});
    }
  }
  for (const auto& finding :
       {budget.spills ? std::nullopt : check_spill(comparison),
        comparison.is_function ? std::nullopt : check_occupancy(figures, budget, settings_.occupancy)}) {
    if (finding && finding->level != Level::off) {
      findings.push_back(*finding);
    }
  }
  for (Finding& finding : findings) {
    const auto waiver =
        std::ranges::find_if(waivers_, [&](const auto& one) { return one.matches(comparison); });
    if (waiver != waivers_.end()) {
      finding = note("kernels/waived", concat(finding.message, "; waived: ", waiver->entry.reason));
    }
  }
  return findings;
}

std::vector<Finding> Limits::find_unused(const Comparisons& all) const {
  std::vector<Finding> findings;
  const auto add_unused = [&](std::string_view noun, const auto& selectors) {
    for (const auto& selector : selectors) {
      if (std::ranges::none_of(all, [&selector](const Comparison& one) { return selector.matches(one); })) {
        const Location& location = selector.entry.location.of("kernel");
        findings.push_back(
            {.code = "kernels/unused",
             .message = concat("the ", noun, " for '", selector.entry.kernel, "' fits no kernel"),
             .hint = "correct its `kernel`, `paths` or `arch`, or remove it",
             .path = location.source,
             .line = static_cast<size_t>(location.line),
             .level = Level::warn});
      }
    }
  };
  add_unused("budget", budgets_);
  add_unused("waiver", waivers_);
  return findings;
}

}  // namespace gatehouse::kernels
