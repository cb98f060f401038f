#include "checks/stack/checks.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"

namespace gatehouse::stack {

std::vector<Result> build_slices(const StackContext& context, Stack& stack, std::span<const Rule> rules,
                                 const Context& run_context) {
  Report latest;
  for (Slice& slice : stack.slices) {
    if (!slice.has_open_commits()) {
      continue;
    }
    if (latest.refuses()) {
      slice.build = "not run";
      continue;
    }
    Context slice_context = run_context;
    slice_context.progress = [&](std::string_view activity, std::string_view output) {
      run_context.progress(activity.empty() ? "" : concat(slice.branch, ": ", activity), output);
    };
    // The commits of the lower slices have already been built only if this slice follows its parent's tip.
    const Slice* below = slice.built_on ? &stack.slices[*slice.built_on] : nullptr;
    const git::Oid& base =
        below != nullptr && below->tip == slice.start && !below->build.empty() ? slice.start : slice.fork;
    latest = run_checks(change_of_range(context.repository, *slice.tip, {{}, {base}}), context.policy, rules,
                        slice_context);
    const bool is_cached = std::ranges::all_of(latest.results, [](const Result& result) {
      return result.cached || result.status == Status::skipped;
    });
    slice.build = latest.status() == Status::pass && is_cached ? "cached" : name_of(latest.status());

    const Result& worst = *std::ranges::max_element(latest.results, {}, &Result::status);
    const std::string hint = run_hint(*run_context.program, " check --base ", base.abbreviated(), " --head ",
                                      shell_quote(slice.revision), " --only ", shell_quote(worst.rule));
    if (worst.status == Status::blocked) {
      slice.report("build-blocked", concat("was not built, because ", worst.rule, " could not run"), hint)
          .blocks = true;
    } else if (worst.status == Status::fail) {
      slice.report("build-failed", "is the first slice that breaks " + worst.rule, hint);
    } else if (worst.status == Status::warn) {
      slice.report("build-failed", "gets a warning from " + worst.rule, hint, Level::warn);
    }
  }
  return std::move(latest.results);
}

}  // namespace gatehouse::stack
