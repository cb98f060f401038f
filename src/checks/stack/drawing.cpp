#include "checks/stack/drawing.hpp"

#include <array>

#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

std::string state_name(const Slice& slice) {
  constexpr std::array names{"open", "landed", "in-parent", "stranded", "closed", "missing"};
  return names.at(static_cast<size_t>(slice.state));
}

std::string state_for_people(const Slice& slice) {
  return concat(slice.has_open_pull() && slice.pull->is_draft.value_or(false) ? "draft" : state_name(slice),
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

Record record_of(Survey& survey, const Slice& slice) {
  Record record{{"branch", slice.branch}, {"problems", problems_of(slice)}};
  for (const auto& [key, text] : {std::pair("commit", slice.tip.value_or(git::Oid()).hex),
                                  {"title", title_of(survey, slice)},
                                  {"landed_by", slice.landed_by},
                                  {"build", slice.build}}) {
    if (!text.empty()) {
      record[key] = text;
    }
  }
  if (slice.pull != nullptr) {
    record["number"] = int64_t{slice.pull->number};
  }
  if (slice.size) {
    record["size"] = static_cast<int64_t>(*slice.size);
  }
  return record;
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

Result result_for(Survey& survey, const Stack& stack) {
  Result result{.rule = "stack", .findings = stack.findings};
  result.summary = concat(pluralize(stack.slices.size(), "slice"), " on ", stack.trunk.revision,
                          stack.sources.empty() ? "" : ", from " + join(stack.sources, " and "));
  result.untyped = {{"trunk", stack.trunk.branch}, {"sources", stack.sources}};
  std::vector<Record>& records = result.untyped_lists["slices"];
  Drawing drawing(stack, result);
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    const Slice& slice = stack.slices[i];
    const Slice* parent = stack.parent_of(i);
    Record& record = records.emplace_back(record_of(survey, slice));
    record["parent"] = parent != nullptr ? parent->branch : stack.trunk.branch;
    record["state"] = state_name(slice);
    drawing.add(slice, i + 1 < stack.slices.size() ? "├" : "└", state_for_people(slice),
                parent != nullptr ? static_cast<size_t>(parent - stack.slices.data()) + 1 : 0);
  }
  if (stack.reference) {
    result.untyped["reference"] = stack.reference->branch;
    drawing.add(*stack.reference, " ", "reference", std::nullopt);
  }
  drawing.finish();
  return result;
}

}  // namespace gatehouse::stack
