#include "checks/stack/build.hpp"

#include "base/shell.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"

namespace gatehouse::stack {
namespace {

std::string outcome_of(const Report& report) {
  const bool is_cached = std::ranges::all_of(
      report.results, [](const Result& result) { return result.cached || result.status == Status::skipped; });
  return std::string(report.status() == Status::pass && is_cached ? "cached" : name_of(report.status()));
}

}  // namespace

std::vector<Result> build_slices(const Survey& survey, Stack& stack, std::span<const Rule> rules,
                                 const Context& context) {
  Report latest;
  for (Slice& slice : stack.slices) {
    if (!slice.is_open() || slice.commits.empty()) {
      continue;
    }
    if (latest.refuses()) {
      slice.build = "not run";
      continue;
    }
    Context named = context;
    named.progress = [&](std::string_view activity, std::string_view output) {
      context.progress(activity.empty() ? "" : concat(slice.branch, ": ", activity), output);
    };
    // What it has of another slice has been built only if that is its parent as it stands.
    const Slice* below = slice.sits_on ? &stack.slices[*slice.sits_on] : nullptr;
    const git::Oid& base =
        below != nullptr && below->tip == slice.start && !below->build.empty() ? slice.start : slice.fork;
    latest =
        run_checks(change_of_range(survey.repository, *slice.tip, {{}, {base}}), survey.policy, rules, named);
    slice.build = outcome_of(latest);
    const Result& worst = *std::ranges::max_element(latest.results, {}, &Result::status);
    const std::string again =
        run_hint(concat(*context.program, " check --base ", base.abbreviated(), " --head ",
                        shell_quote(slice.revision), " --only ", shell_quote(worst.rule)));
    if (worst.status == Status::blocked) {
      slice.block("build-blocked", concat("was not built, as ", worst.rule, " could not run"), again);
    } else if (worst.status >= Status::warn) {
      slice.report("build-failed",
                   worst.status == Status::fail ? concat("is the first slice that breaks ", worst.rule)
                                                : concat("gets a warning from ", worst.rule),
                   again, worst.status == Status::fail ? Level::error : Level::warn);
    }
  }
  return std::move(latest.results);
}

}  // namespace gatehouse::stack
