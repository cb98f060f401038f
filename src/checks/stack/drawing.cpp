#include "checks/stack/drawing.hpp"

#include <array>

#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

std::string state_for_people(const Slice& slice) {
  return concat(
      slice.has_open_pull() && slice.pull->is_draft.value_or(false) ? "draft" : name_of(slice.state),
      slice.landed_by.empty() ? "" : concat(" by ", slice.landed_by),
      slice.build.empty() ? "" : concat(", build: ", slice.build));
}

Strings problems_of(const Slice& slice) {
  Strings codes;
  for (const Finding& finding : slice.findings) {
    add_missing(codes, finding.level > Level::note ? Strings{finding.code} : Strings{});
  }
  return codes;
}

class Drawing {
 public:
  Drawing(const Stack& stack, Result& result) : stack_(stack), result_(result) {
    table_.rows = {{"Slice", "PR", "State", "Size", "Problems"}, {stack.trunk.revision, "", "trunk", "", ""}};
    table_.margins = {"", "┌─ "};
    result.diagram.push_back({.label = stack.trunk.branch});
  }

  void add(const Slice& slice, std::string_view line, const std::string& state,
           std::optional<size_t> parent) {
    const std::string size = slice.size ? pluralize(*slice.size, "line") : "";
    const std::string problems = replace_all(join(problems_of(slice), ", "), "stack/", "");
    table_.rows.push_back(
        {slice.branch, slice.pull != nullptr ? slice.pull->shown() : "", state, size, problems});
    table_.margins.push_back(concat(line, slice.branch == stack_.focus ? "▶ " : "─ "));
    Result own{.rule = "", .findings = slice.findings};
    own.update_status(Level::error);
    result_.diagram.push_back({concat(slice.shown(), '\n', state, size.empty() ? "" : ", " + size,
                                      problems.empty() ? "" : '\n' + problems),
                               own.status == Status::pass && !slice.is_open() ? Status::skipped : own.status,
                               parent});
    std::ranges::copy(slice.findings, std::back_inserter(result_.findings));
  }

  void finish() {
    if (std::all_of(table_.rows.begin() + 1, table_.rows.end(),
                    [](const Strings& row) { return row[1].empty(); })) {
      for (Strings& row : table_.rows) {
        row.erase(row.begin() + 1);
      }
    }
    table_.name_columns = table_.rows.front().size();
    result_.tables = {std::move(table_)};
  }

 private:
  const Stack& stack_;
  Result& result_;
  Table table_{.is_whole = true};
};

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

Result result_for(Survey& survey, const Stack& stack) {
  Result result{.rule = "stack", .findings = stack.findings};
  result.summary = concat(pluralize(stack.slices.size(), "slice"), " on ", stack.trunk.revision,
                          stack.sources.empty() ? "" : ", from " + join(stack.sources, " and "));
  Figures figures{stack.trunk.branch, stack.sources};
  Drawing drawing(stack, result);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    const Slice& slice = stack.slices[i];
    const Slice* parent = stack.parent_of(i);
    figures.slices.push_back({slice.branch, parent != nullptr ? parent->branch : stack.trunk.branch,
                              slice.state, problems_of(slice), slice.tip,
                              slice.pull != nullptr ? std::optional(slice.pull->number) : std::nullopt,
                              slice.size, title_of(survey, slice), slice.landed_by, slice.build});
    drawing.add(slice, i + 1 < stack.slices.size() ? "├" : "└", state_for_people(slice),
                parent != nullptr ? static_cast<size_t>(parent - stack.slices.data()) + 1 : 0);
  }
  if (stack.reference) {
    figures.reference = stack.reference->branch;
    drawing.add(*stack.reference, " ", "reference", std::nullopt);
  }
  drawing.finish();
  result.data = RuleData(std::move(figures));
  return result;
}

}  // namespace gatehouse::stack
