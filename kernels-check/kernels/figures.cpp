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

}  // namespace

Record KernelFigures::record() const {
  Record all{
      {"name", name.full}, {"file", file}, {"arch", architecture}, {"change", std::string(name_of(change))}};
  const auto add = [&all](std::string_view prefix, const LaunchFigures& figures) {
    for (const Column& column : columns) {
      all[concat(prefix, column.key)] = int64_t{figures.*column.member};
    }
    all[concat(prefix, "block_size")] = int64_t{figures.block_size};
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
  if (!toolkit.empty()) {
    all["toolkit"] = toolkit;
  }
  return all;
}

Table table_of_changes(std::vector<KernelFigures> kernels) {
  // Overloads are shown with their parameters.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> overloads;
  for (const KernelFigures& kernel : kernels) {
    overloads[{kernel.file, kernel.name.abbreviated()}].insert(kernel.name.full);
  }
  std::erase_if(kernels, [](const KernelFigures& kernel) { return kernel.change == KernelChange::same; });
  std::ranges::stable_sort(kernels, {}, [](const KernelFigures& one) {
    return std::tuple(row_order(one), std::string_view(one.file), std::string_view(one.name.full));
  });
  Table table{.name_columns = 3, .rows = {{"Kernel", "File", "Arch"}}};
  std::ranges::for_each(columns,
                        [&table](const Column& column) { table.rows[0].emplace_back(column.heading); });
  table.rows[0].emplace_back("Occupancy");
  for (const KernelFigures& kernel : kernels) {
    const std::string name = kernel.name.abbreviated();
    table.rows.push_back(
        table_row(kernel, overloads[{kernel.file, name}].size() > 1 ? kernel.name.full : name));
  }
  return kernels.empty() ? Table{} : table;
}

}  // namespace gatehouse::kernels
