#include "kernels/figures.hpp"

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

std::string_view change_of(const Comparison& comparison) {
  if (comparison.before) {
    return *comparison.before == comparison.kernel.figures ? "same" : "changed";
  }
  return comparison.is_gone ? "gone" : comparison.has_base ? "new" : "unknown";
}

std::string cell(const std::string& before, const std::string& now) {
  return before == now ? now : concat(before, " -> ", now);
}

/// Lower comes first.
int rank_of(const Comparison& comparison) {
  const uint32_t spill = comparison.kernel.figures.spill();
  if (comparison.is_gone) {
    return 3;
  }
  return spill > comparison.before.value_or(ResourceUsage{}).spill() ? 0 : comparison.before ? 1 : 2;
}

Strings row_of(const Comparison& comparison, const std::string& name, const Limits& limits) {
  const ResourceUsage& now = comparison.kernel.figures;
  const ResourceUsage before = comparison.before.value_or(now);
  const std::string_view change = change_of(comparison);
  Strings row{change == "new" || change == "gone" ? concat(name, " (", change, ')') : name,
              shown_path(comparison.task->unit.file), comparison.task->architecture.name()};
  for (const Column& column : columns) {
    row.push_back(cell(std::to_string(before.*column.member), std::to_string(now.*column.member)));
  }
  const auto percentage = [&](const ResourceUsage& figures) {
    const auto occupancy = limits.occupancy_of(comparison, figures);
    return occupancy ? concat(*occupancy, '%') : "?";
  };
  row.push_back(cell(percentage(before), percentage(now)));
  return row;
}

}  // namespace

std::vector<Record> kernel_records(const Comparisons& comparisons, const Limits& limits) {
  std::vector<Record> records;
  for (const Comparison& comparison : comparisons) {
    if (comparison.is_function || comparison.is_gone) {
      continue;
    }
    Record record{{"name", comparison.kernel.name.full},
                  {"file", shown_path(comparison.task->unit.file)},
                  {"arch", comparison.task->architecture.name()},
                  {"change", std::string(change_of(comparison))}};
    const auto add = [&](std::string_view prefix, const ResourceUsage& figures) {
      for (const Column& column : columns) {
        record[concat(prefix, column.key)] = int64_t{figures.*column.member};
      }
      record[concat(prefix, "block_size")] = int64_t{limits.block_size(comparison, figures)};
      if (const auto occupancy = limits.occupancy_of(comparison, figures)) {
        record[concat(prefix, "occupancy")] = int64_t{*occupancy};
      }
    };
    add("", comparison.kernel.figures);
    if (comparison.before) {
      add("base_", *comparison.before);
    }
    records.push_back(std::move(record));
  }
  return records;
}

Table table_of_changes(const Comparisons& comparisons, const Limits& limits) {
  std::vector<const Comparison*> shown;
  // Overloads are told apart by their parameters.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> overloads;
  for (const Comparison& comparison : comparisons) {
    overloads[{comparison.task->unit.file, comparison.kernel.name.abbreviated()}].insert(
        comparison.kernel.name.full);
    if (!comparison.is_function && change_of(comparison) != "same") {
      shown.push_back(&comparison);
    }
  }
  if (shown.empty()) {
    return {};
  }
  std::ranges::stable_sort(shown, {}, [](const Comparison* one) {
    return std::tuple(rank_of(*one), std::string_view(one->task->unit.file),
                      std::string_view(one->kernel.name.full));
  });
  Table table{.name_columns = 3, .rows = {{"Kernel", "File", "Arch"}}};
  for (const Column& column : columns) {
    table.rows[0].emplace_back(column.heading);
  }
  table.rows[0].emplace_back("Occupancy");
  for (const Comparison* comparison : shown) {
    const KernelName& name = comparison->kernel.name;
    const bool is_overloaded = overloads[{comparison->task->unit.file, name.abbreviated()}].size() > 1;
    table.rows.push_back(row_of(*comparison, is_overloaded ? name.full : name.abbreviated(), limits));
  }
  return table;
}

}  // namespace gatehouse::kernels
