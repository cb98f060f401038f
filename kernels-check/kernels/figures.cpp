#include "kernels/figures.hpp"

#include <set>

namespace gatehouse::kernels {
namespace {

struct Column {
  std::string_view key;
  std::string_view heading;
  uint32_t ResourceUsage::*member;
};

constexpr Column columns[] = {{"registers", "Registers", &ResourceUsage::registers},
                              {"spill_stores", "Spill stores", &ResourceUsage::spill_stores},
                              {"spill_loads", "Spill loads", &ResourceUsage::spill_loads},
                              {"stack", "Stack", &ResourceUsage::stack},
                              {"shared", "Shared", &ResourceUsage::shared}};

/// Lower comes first.
int row_order(const KernelFigures& kernel) {
  const bool spills_more = kernel.head.spill() > (kernel.base ? kernel.base->spill() : 0);
  return kernel.change == KernelChange::removed ? 3 : spills_more ? 0 : kernel.base ? 1 : 2;
}

Strings table_row(const KernelFigures& kernel, const std::string& name) {
  const bool is_marked = kernel.change == KernelChange::added || kernel.change == KernelChange::removed;
  Strings row{is_marked ? concat(name, " (", name_of(kernel.change), ')') : name, kernel.file,
              kernel.architecture};
  const auto add_cell = [&](const auto& text_of) {
    const std::string now = text_of(kernel.head);
    const std::string before = text_of(kernel.base.value_or(kernel.head));
    row.push_back(before == now ? now : concat(before, " -> ", now));
  };
  for (const Column& column : columns) {
    add_cell([&column](const LaunchFigures& figures) { return std::to_string(figures.*column.member); });
  }
  add_cell(
      [](const LaunchFigures& figures) { return figures.occupancy ? concat(*figures.occupancy, '%') : "?"; });
  return row;
}

Strings machine_code_row(const KernelFigures& kernel, const std::string& name) {
  constexpr size_t max_opcodes = 5;
  const auto moves = transformed<Strings>(kernel.mix, [](const OpcodeCount& one) {
    return concat(one.count > one.base_count ? "+" : "", one.count - one.base_count, ' ', one.opcode);
  });
  const uint32_t before = kernel.base.value_or(kernel.head).instructions;
  const uint32_t now = kernel.head.instructions;
  return {name, kernel.file, kernel.architecture, before == now ? concat(now) : concat(before, " -> ", now),
          join_first(moves, max_opcodes)};
}

}  // namespace

Record KernelFigures::record() const {
  Record all{
      {"name", name.full}, {"file", file}, {"arch", architecture}, {"change", std::string(name_of(change))}};
  all["language"] = language;
  all["machine_code"] = std::string(name_of(machine_code));
  if (!mix.empty()) {
    all["mix"] = records_of(mix);
  }
  if (diff) {
    all["diff"] = *diff;
  }
  const auto add = [&all](std::string_view prefix, const LaunchFigures& figures) {
    for (const Column& column : columns) {
      all[concat(prefix, column.key)] = int64_t{figures.*column.member};
    }
    all[concat(prefix, "block_size")] = int64_t{figures.block_size};
    all[concat(prefix, "instructions")] = int64_t{figures.instructions};
    if (figures.occupancy) {
      all[concat(prefix, "occupancy")] = int64_t{*figures.occupancy};
    }
  };
  add("", head);
  if (base) {
    add("base_", *base);
  }
  return all;
}

Record Figures::record() const {
  Record all{
      {"compiled", compiled}, {"reused", reused}, {"base_compiled", base_compiled}, {"scanned", scanned}};
  all["kernels"] = records_of(kernels);
  all["unchecked"] = records_of(unchecked);
  if (!toolkit.empty()) {
    all["toolkit"] = toolkit;
  }
  if (!triton.empty()) {
    all["triton"] = triton;
  }
  return all;
}

std::vector<Table> tables_of(const Figures& figures) {
  std::vector<KernelFigures> kernels = figures.kernels;
  // Overloads are shown with their parameters.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> overloads;
  for (const KernelFigures& kernel : kernels) {
    overloads[{kernel.file, kernel.name.abbreviated()}].insert(kernel.name.full);
  }
  std::ranges::stable_sort(kernels, {}, [](const KernelFigures& one) {
    return std::tuple(row_order(one), std::string_view(one.file), std::string_view(one.name.full));
  });
  Table usage{.name_columns = 3, .rows = {{"Kernel", "File", "Arch"}}};
  std::ranges::for_each(columns,
                        [&usage](const Column& column) { usage.rows[0].emplace_back(column.heading); });
  usage.rows[0].emplace_back("Occupancy");
  Table code{.name_columns = 3, .rows = {{"Changed machine code", "File", "Arch", "Instructions", "Mix"}}};
  for (const KernelFigures& kernel : kernels) {
    const std::string short_name = kernel.name.abbreviated();
    const std::string& name = overloads[{kernel.file, short_name}].size() > 1 ? kernel.name.full : short_name;
    if (kernel.change != KernelChange::same) {
      usage.rows.push_back(table_row(kernel, name));
    }
    if (kernel.machine_code == KernelChange::changed) {
      code.rows.push_back(machine_code_row(kernel, name));
    }
  }
  Table unchecked{
      .name_columns = 2, .rows = {{"Not compiled", "Reason"}}, .is_whole = figures.unchecked.size() <= 20};
  for (const auto& [file, reason] : figures.unchecked) {
    unchecked.rows.push_back({file, reason});
  }
  return filtered<std::vector<Table>>(std::array{usage, code, unchecked},
                                      [](const Table& table) { return table.rows.size() > 1; });
}

Strings lines_of_diffs(const std::vector<KernelFigures>& kernels) {
  Strings lines;
  for (const KernelFigures& kernel : kernels) {
    if (!kernel.diff) {
      continue;
    }
    const std::string subject = concat(kernel.name.full, " in ", kernel.file, " (", kernel.architecture, ')');
    if (!kernel.diff->empty()) {
      append(lines, {"--- base: " + subject, "+++ head: " + subject});
      std::ranges::for_each(split(*kernel.diff, '\n'), [&lines](auto line) { lines.emplace_back(line); });
    } else {
      lines.push_back(
          subject +
          (kernel.machine_code == KernelChange::same ? " has identical machine code."
           : kernel.machine_code == KernelChange::changed
               ? " differs only in its constants, addresses, scheduling or the functions that it calls."
               : " has no version at the base to compare with."));
    }
  }
  return lines;
}

}  // namespace gatehouse::kernels
