#include "checks/stack/checks.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

/// The codes of the slice's errors and warnings.
Strings problems_of(const Slice& slice) {
  Strings codes;
  for (const Finding& finding : slice.findings) {
    if (finding.level > Level::note) {
      add_missing(codes, {finding.code});
    }
  }
  return codes;
}

/// Adds a slice to the findings, the table and the diagram. `parent_box` is its parent's index in the
/// diagram.
void add_slice(Result& result, const Slice& slice, const std::string& state, const std::string& margin,
               std::optional<size_t> parent_box) {
  const std::string size = slice.size ? pluralize(*slice.size, "line") : "";
  const std::string problems = replace_all(join(problems_of(slice), ", "), "stack/", "");
  Table& table = result.tables.front();
  table.rows.push_back(
      {slice.branch, slice.pull != nullptr ? slice.pull->display_name() : "", state, size, problems});
  table.margins.push_back(margin);
  Result own{.rule = "", .findings = {slice.findings.begin(), slice.findings.end()}};
  own.update_status(Level::error);
  result.diagram.push_back({concat(slice.display_name(), '\n', state, size.empty() ? "" : ", " + size,
                                   problems.empty() ? "" : '\n' + problems),
                            own.status == Status::pass && !slice.is_open() ? Status::skipped : own.status,
                            parent_box});
  append(result.findings, std::move(own.findings));
}

}  // namespace

Record SliceFigures::record() const {
  Record record{
      {"branch", branch}, {"parent", parent}, {"state", std::string(name_of(state))}, {"problems", problems}};
  for (const auto& [key, text] : {std::pair("commit", commit.value_or(git::Oid()).hex),
                                  {"title", title},
                                  {"landed_by", landed_by},
                                  {"build", build}}) {
    if (!text.empty()) {
      record[key] = text;
    }
  }
  if (number) {
    record["number"] = int64_t{*number};
  }
  if (size) {
    record["size"] = static_cast<int64_t>(*size);
  }
  return record;
}

Record Figures::record() const {
  Record record{{"slices", records_of(slices)}};
  if (!slices.empty()) {
    record.insert({{"trunk", trunk}, {"sources", sources}});
  }
  if (!reference.empty()) {
    record["reference"] = reference;
  }
  return record;
}

Result result_for(StackContext& context, const Stack& stack) {
  Result result{.rule = std::string(StackSettings::id), .findings = stack.findings};
  result.summary = concat(pluralize(stack.slices.size(), "slice"), " on ", stack.trunk.revision,
                          stack.sources.empty() ? "" : ", from " + join(stack.sources, " and "));
  result.diagram = {{.label = stack.trunk.branch}};
  Table& table = result.tables.emplace_back(Table{
      .rows = {{"Slice", "PR", "State", "Size", "Problems"}, {stack.trunk.revision, "", "trunk", "", ""}},
      .is_whole = true,
      .margins = {"", "┌─ "}});
  const auto pointer = [&stack](const Slice& slice) {
    return slice.branch == stack.checked_branch ? "▶ " : "─ ";
  };
  Figures figures{stack.trunk.branch, stack.sources};
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    const Slice& slice = stack.slices[i];
    const Slice* parent = stack.parent_of(i);
    figures.slices.push_back({slice.branch, stack.branch_or_trunk(parent), slice.state, problems_of(slice),
                              slice.tip,
                              slice.pull != nullptr ? std::optional(slice.pull->number) : std::nullopt,
                              slice.size, title_of(context, slice), slice.landed_by, slice.build});
    const std::string state =
        concat(slice.has_open_pull() && slice.pull->is_draft.value_or(false) ? "draft" : name_of(slice.state),
               slice.landed_by.empty() ? "" : " by " + slice.landed_by,
               slice.build.empty() ? "" : ", build: " + slice.build);
    add_slice(result, slice, state, concat(i + 1 < stack.slices.size() ? "├" : "└", pointer(slice)),
              parent != nullptr ? static_cast<size_t>(parent - stack.slices.data()) + 1 : 0);
  }
  if (stack.reference) {
    figures.reference = stack.reference->branch;
    add_slice(result, *stack.reference, "reference", concat(' ', pointer(*stack.reference)), std::nullopt);
  }
  // The column "PR" is left out if it is empty.
  if (std::all_of(table.rows.begin() + 1, table.rows.end(),
                  [](const Strings& row) { return row[1].empty(); })) {
    std::ranges::for_each(table.rows, [](Strings& row) { row.erase(row.begin() + 1); });
  }
  table.name_columns = table.rows.front().size();
  result.data = RuleData(std::move(figures));
  return result;
}

}  // namespace gatehouse::stack
