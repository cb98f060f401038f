#include "kernels/analysis/limits.hpp"

namespace gatehouse::kernels {
namespace {

struct Budgeted {
  std::string_view key;
  std::string_view unit;
  uint32_t (*of)(const ResourceUsage&);
};

constexpr Budgeted budgeted[] = {
    {"registers", "registers", [](const ResourceUsage& figures) { return figures.registers; }},
    {"spills", "bytes of spills", [](const ResourceUsage& figures) { return figures.spill(); }},
    {"stack", "bytes of stack", [](const ResourceUsage& figures) { return figures.stack; }},
    {"shared", "bytes of shared memory", [](const ResourceUsage& figures) { return figures.shared; }}};

constexpr size_t longest_name = 200;

Pattern name_pattern(const std::string& glob) {
  // The demangler's spaces are not worth copying.
  return Pattern(replace_all(Pattern::literal(replace_all(glob, " ", "")), "\\*", ".*"));
}

std::string shown_name(const Comparison& comparison) {
  const std::string name = comparison.kernel.name.abbreviated();
  return name.size() <= longest_name ? name : name.substr(0, longest_name) + "...";
}

std::string spill_text(const ResourceUsage& figures) {
  return concat(figures.spill_stores, " bytes stored and ", figures.spill_loads, " loaded");
}

}  // namespace

bool Limits::Clause::covers(const Comparison& comparison) const {
  const CompileTask& task = *comparison.task;
  const auto is_meant = [&task](const Architecture& one) {
    return one == task.architecture || (one.suffix.empty() && one.number == task.architecture.number);
  };
  if ((!paths.empty() && !paths.matches(task.unit.file)) ||
      (!architectures.empty() && std::ranges::none_of(architectures, is_meant))) {
    return false;
  }
  const KernelName& kernel = comparison.kernel.name;
  return std::ranges::any_of(
      Strings{kernel.full, kernel.abbreviated(), kernel.instance(), kernel.qualified(), kernel.identifier()},
      [this](const std::string& form) { return name.matches_all_of(replace_all(form, " ", "")); });
}

Limits::Limits(const Node& settings, Level without_base) : settings_(settings), without_base_(without_base) {
  for (const auto& [key, clauses] : {std::pair("budgets", &budgets_), {"waivers", &waivers_}}) {
    for (const Node& item : settings[key].children) {
      clauses->push_back({item, name_pattern(item["kernel"].text), Globs(item["paths"].texts()),
                          parse_architectures(item["arch"].texts())});
    }
  }
}

std::optional<uint32_t> Limits::budget(const Comparison& comparison, std::string_view key) const {
  const auto found = std::find_if(budgets_.rbegin(), budgets_.rend(), [&](const Clause& clause) {
    return clause.settings[key] && !comparison.is_function && clause.covers(comparison);
  });
  return found != budgets_.rend() ? std::optional(static_cast<uint32_t>(found->settings[key].integer()))
                                  : std::nullopt;
}

uint32_t Limits::block_size(const Comparison& comparison, const ResourceUsage& figures) const {
  const auto usual = figures.max_threads > 0 ? figures.max_threads
                                             : static_cast<uint32_t>(settings_["block-size"].integer());
  return budget(comparison, "block-size").value_or(usual);
}

std::optional<uint32_t> Limits::occupancy_of(const Comparison& comparison,
                                             const ResourceUsage& figures) const {
  return occupancy(comparison.task->architecture,
                   {figures.registers, figures.shared, block_size(comparison, figures)});
}

std::optional<Finding> Limits::judge_spill(const Comparison& comparison) const {
  const ResourceUsage& now = comparison.kernel.figures;
  const ResourceUsage before = comparison.before.value_or(ResourceUsage{});
  // Those that start with two underscores are the toolkit's own.
  if ((now.spill_stores <= before.spill_stores && now.spill_loads <= before.spill_loads) ||
      budget(comparison, "spills") ||
      (comparison.is_function && comparison.kernel.name.full.starts_with("__"))) {
    return std::nullopt;
  }
  // A call also counts the registers that it must save as spills.
  const Level most = comparison.is_function ? Level::warn
                     : comparison.has_base  ? Level::error
                                            : without_base_;
  return Finding{
      .code = comparison.is_function ? "kernels/function-spill" : "kernels/spill",
      .message = concat(
          comparison.is_function ? "the device function " : "", shown_name(comparison),
          before.spill() > 0 ? " spills more: " : " spills registers: ", spill_text(now),
          before.spill() > 0 ? concat(", from ", before.spill_stores, " and ", before.spill_loads) : ""),
      .hint = "use fewer registers or loosen __launch_bounds__; to accept it, commit a budget or waiver",
      .level = std::min(level_of(settings_["spills"]), most)};
}

std::optional<Finding> Limits::judge_occupancy(const Comparison& comparison) const {
  const ResourceUsage& figures = comparison.kernel.figures;
  const auto now = comparison.is_function ? std::nullopt : occupancy_of(comparison, figures);
  std::optional<uint32_t> before;
  if (comparison.before) {
    before = occupancy_of(comparison, *comparison.before);
  }
  if (!now || (before && *now >= *before)) {
    return std::nullopt;
  }
  const std::string cause =
      concat(" with ", figures.registers, " registers, ", figures.shared, " bytes of shared memory and ",
             block_size(comparison, figures), " threads");
  if (const auto least = budget(comparison, "occupancy")) {
    return *now >= *least ? std::nullopt
                          : std::optional(Finding{
                                .code = "kernels/budget",
                                .message = concat(shown_name(comparison), " reaches an occupancy of ", *now,
                                                  "%, under its budget of ", *least, "%,", cause),
                                .hint = "bring it within its budget, or change that in `budgets`"});
  }
  if (!before) {
    return std::nullopt;
  }
  return Finding{
      .code = "kernels/occupancy",
      .message = concat(shown_name(comparison), " falls from ", *before, "% to ", *now, "% occupancy", cause),
      .hint = "if that is meant, give the kernel an `occupancy` in `budgets`",
      .level = level_of(settings_["occupancy"])};
}

std::vector<Finding> Limits::judge_budgets(const Comparison& comparison) const {
  std::vector<Finding> findings;
  for (const Budgeted& figure : budgeted) {
    const uint32_t now = figure.of(comparison.kernel.figures);
    const auto most = budget(comparison, figure.key);
    if (most && now > *most && (!comparison.before || now > figure.of(*comparison.before))) {
      findings.push_back({.code = "kernels/budget",
                          .message = concat(shown_name(comparison), " has ", now, ' ', figure.unit,
                                            ", over its budget of ", *most),
                          .hint = "bring it within its budget, or change that in `budgets`"});
    }
  }
  return findings;
}

std::vector<Finding> Limits::judge(const Comparison& comparison) const {
  if (comparison.is_gone) {
    return {};
  }
  std::vector<Finding> findings = judge_budgets(comparison);
  for (const auto& finding : {judge_spill(comparison), judge_occupancy(comparison)}) {
    if (finding && finding->level != Level::off) {
      findings.push_back(*finding);
    }
  }
  const auto waiver = std::ranges::find_if(
      waivers_, [&](const Clause& one) { return !findings.empty() && one.covers(comparison); });
  if (waiver != waivers_.end()) {
    for (Finding& finding : findings) {
      finding =
          note("kernels/waived", concat(finding.message, "; waived: ", waiver->settings["reason"].text));
    }
  }
  return findings;
}

std::vector<Finding> Limits::unused(const Comparisons& all) const {
  std::vector<Finding> findings;
  for (const auto& [noun, clauses] : {std::pair("budget", &budgets_), {"waiver", &waivers_}}) {
    for (const Clause& clause : *clauses) {
      if (std::ranges::none_of(all, [&clause](const Comparison& one) { return clause.covers(one); })) {
        const Node& name = clause.settings["kernel"];
        findings.push_back({.code = "kernels/unused",
                            .message = concat("the ", noun, " for '", name.text, "' fits no kernel"),
                            .hint = "correct it, or remove it",
                            .path = name.source,
                            .line = static_cast<size_t>(name.line),
                            .level = Level::warn});
      }
    }
  }
  return findings;
}

}  // namespace gatehouse::kernels
