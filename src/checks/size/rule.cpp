#include "base/error.hpp"
#include "checks/registry.hpp"
#include "checks/size/breakdown.hpp"
#include "checks/size/verdict.hpp"

namespace gatehouse {

Result check_size(const RuleInput& input) {
  constexpr size_t files_shown = 5;
  const Change& change = input.change;
  try {
    if (!*change.fork) {
      return {.rule = "size", .status = Status::skipped};
    }
    const git::Fork& fork = **change.fork;
    const size::Measurement measurement =
        size::measure(*change.repository, fork.commit, *change.head, input.settings);
    const size::Plea plea =
        change.proposal ? size::Plea{change.proposal->labels, change.proposal->description.value_or("")}
                        : size::Plea{};
    Result result = size::judge(*change.repository, measurement, fork.from, input.settings, plea);
    result.lists["files"] = size::records_of(measurement);
    if (!result.findings.empty() && result.findings.front().level != Level::note) {
      result.tables = {table_of_largest_files(measurement, files_shown)};
    }
    return result;
  } catch (const Blocked& error) {
    // No measurement could have refused the push, so the lack of one must not.
    if (input.context.hurried && level_of(input.settings["level"]) == Level::warn) {
      return skipped("size", note("size/not-measured", error.what()));
    }
    throw;
  }
}

}  // namespace gatehouse
