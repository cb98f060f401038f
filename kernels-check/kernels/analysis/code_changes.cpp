#include "kernels/analysis/code_changes.hpp"

#include "git/text_diff.hpp"
#include "kernels/compile/disassembler.hpp"

namespace gatehouse::kernels {
namespace {

/// Disassembling is slow, and nobody reads more rows than these.
constexpr size_t max_mixes = 100;

/// Fewer wide accesses alone could also mean a loop that is unrolled less.
bool has_narrowed(const InstructionKinds::Accesses& before, const InstructionKinds::Accesses& now) {
  return now.wide < before.wide && now.narrow >= before.narrow + 2 * (before.wide - now.wide);
}

/// For each architecture, calls `describe` with the kernels, and with the base's and the head's code of each
/// in turn.
template <typename Describe>
void for_each_architecture(std::span<const ReportedKernel> kernels, const Describe& describe) {
  std::map<Architecture, std::pair<std::vector<KernelFigures*>, Disassembler::Codes>> groups;
  for (const auto& [comparison, figures] : kernels) {
    auto& [members, codes] = groups[comparison->task->architecture];
    members.push_back(figures);
    append(codes, {comparison->base_code, comparison->code});
  }
  for (const auto& [architecture, group] : groups) {
    describe(architecture, group.first, group.second);
  }
}

std::vector<OpcodeCount> moved_opcodes(InstructionMix before, InstructionMix now) {
  std::ranges::for_each(before, [&now](const auto& entry) { now.try_emplace(entry.first); });
  std::vector<OpcodeCount> moved;
  for (const auto& [opcode, count] : now) {
    if (count != before[opcode]) {
      moved.push_back({opcode, count, before[opcode]});
    }
  }
  std::ranges::stable_sort(moved, std::greater<>(),
                           [](auto& one) { return std::abs(one.count - one.base_count); });
  return moved;
}

void add_mixes(const std::vector<ReportedKernel>& kernels, const Context& context, const fs::path& nvdisasm) {
  for_each_architecture(std::span(kernels).first(std::min(kernels.size(), max_mixes)),
                        [&](const Architecture& architecture, const auto& figures, const auto& codes) {
                          const auto mixes = Disassembler(context, nvdisasm).mixes(codes, architecture);
                          for (size_t i = 0; i < figures.size(); ++i) {
                            figures[i]->mix = moved_opcodes(mixes[2 * i], mixes[2 * i + 1]);
                          }
                        });
}

void add_diffs(const std::vector<ReportedKernel>& kernels, const Context& context, const fs::path& nvdisasm) {
  for_each_architecture(
      kernels, [&](const Architecture& architecture, const auto& figures, const auto& codes) {
        const Strings listings = Disassembler(context, nvdisasm).listings(codes, architecture);
        for (size_t i = 0; i < figures.size(); ++i) {
          figures[i]->diff = git::unified_diff(listings[2 * i], listings[2 * i + 1]);
        }
      });
}

}  // namespace

KernelChange machine_code_change(const Comparison& comparison) {
  if (comparison.code != nullptr && comparison.base_code != nullptr) {
    return comparison.code->digest == comparison.base_code->digest ? KernelChange::same
                                                                   : KernelChange::changed;
  }
  return comparison.is_removed                     ? KernelChange::removed
         : comparison.has_base && !comparison.base ? KernelChange::added
                                                   : KernelChange::unknown;
}

std::vector<Finding> find_regressions(const InstructionKinds& before, const InstructionKinds& now) {
  std::vector<Finding> findings;
  if (before.double_precision == 0 && now.double_precision > 0) {
    findings.push_back(
        {"kernels/double-precision", "now computes in double precision, which it did not before",
         "look for a literal such as 0.1 in place of 0.1f, or a function that takes a double"});
  }
  for (const auto& [member, noun] :
       {std::pair(&InstructionKinds::loads, "loads"), {&InstructionKinds::stores, "stores"}}) {
    if (has_narrowed(before.*member, now.*member)) {
      findings.push_back({"kernels/narrow-access",
                          concat("has lost 128-bit ", noun, ": it had ", (before.*member).wide,
                                 " and now has ", (now.*member).wide),
                          "access the memory through a type that is aligned to 16 bytes, such as float4"});
    }
  }
  const std::string hint = "check the conditions that select that code for this architecture";
  if (before.tensor_core > 0 && now.tensor_core == 0) {
    findings.push_back({"kernels/tensor-core", "has lost its tensor-core instructions", hint});
  }
  if (before.asynchronous_copies > 0 && now.asynchronous_copies == 0) {
    findings.push_back({"kernels/async-copy", "has lost its asynchronous-copy instructions", hint});
  }
  return findings;
}

void describe_changes(const std::vector<ReportedKernel>& kernels, const Context& context,
                      const fs::path& nvdisasm, FindingCollector& findings) {
  const auto has_changed = [](const ReportedKernel& one) {
    return one.figures->machine_code == KernelChange::changed;
  };
  const std::string& wanted = context.diff_kernel;
  const KernelPattern pattern(wanted);
  const auto named = filtered<std::vector<ReportedKernel>>(kernels, [&](const ReportedKernel& one) {
    return !wanted.empty() && !one.comparison->is_removed && pattern.matches(one.figures->name);
  });
  // The listings only inform, so their absence blocks nothing unless they were asked for.
  const auto report = [&](Finding finding) {
    finding.blocks = !wanted.empty();
    finding.level = finding.blocks ? Level::error : Level::note;
    findings.add(finding);
  };
  try {
    add_diffs(filtered<std::vector<ReportedKernel>>(named, has_changed), context, nvdisasm);
    std::ranges::for_each(named, [](auto& one) { one.figures->diff = one.figures->diff.value_or(""); });
    add_mixes(filtered<std::vector<ReportedKernel>>(kernels, has_changed), context, nvdisasm);
  } catch (const MissingPrerequisite& missing) {
    report(missing.finding);
  } catch (const Blocked& error) {
    report(blocker("kernels/no-disassembler", error.what()));
  }
}

std::string summarize_machine_code(const Comparisons& comparisons, bool is_complete) {
  // A kernel counts once, however many architectures it is compiled for.
  std::map<std::pair<std::string_view, std::string_view>, bool> has_changed;
  std::set<std::string_view> changed_functions;
  for (const Comparison& comparison : comparisons) {
    const KernelChange change = machine_code_change(comparison);
    if (comparison.is_function) {
      if (change == KernelChange::changed) {
        changed_functions.insert(comparison.kernel.name.full);
      }
    } else if (change == KernelChange::same || change == KernelChange::changed) {
      has_changed[{comparison.task->unit.file, comparison.kernel.name.full}] |=
          change == KernelChange::changed;
    } else {
      is_complete = false;
    }
  }
  const size_t count = has_changed.size();
  const auto changed = std::ranges::count_if(has_changed, [](auto& entry) { return entry.second; });
  if (changed == 0 && !changed_functions.empty()) {
    return concat("The machine code of ", pluralize(changed_functions.size(), "device function"),
                  " has changed");
  }
  if (changed > 0) {
    return concat("The machine code has changed in ", changed, " of ", pluralize(count, "kernel"));
  }
  if (count == 0) {
    return "";
  }
  return !is_complete ? concat("The machine code is identical in the ", pluralize(count, "kernel"),
                               " that could be compared")
         : count == 1 ? "The kernel has identical machine code"
                      : concat("All ", count, " kernels have identical machine code");
}

}  // namespace gatehouse::kernels
