#include "cli/trial_choices.hpp"

#include "cli/choices.hpp"
#include "cli/hook.hpp"

namespace gatehouse::cli {
namespace {

/// A workflow may name a gate that the same pull request adds.
Strings ids_for_run(const Strings& typed, const ci::Run& run) {
  Strings ids;
  for (const std::string& word : typed) {
    add_missing(ids, resolve_ids({word}, run.policy(), [&](const std::string& problem) {
                  const std::string id = gate_id(trim(word));
                  if (!includes(run.future_gates(), id)) {
                    throw UsageError(problem);
                  }
                  ids.push_back(id);
                }));
  }
  return ids;
}

}  // namespace

ci::Overrides overrides_of(const Options& options) {
  return {options.bases.empty() ? std::nullopt : std::optional(options.bases.front()), options.head,
          options.trigger == "release"};
}

ci::Run prepare_run(const git::Repository& repository, const github::Event& event,
                    const ci::Overrides& overrides, const Options& options) {
  ci::Run run(resolve_target(repository, event, overrides),
              options.policy ? std::optional(policy_from_file(*options.policy)) : std::nullopt);
  if (auto& proposal = run.pull_request()) {
    proposal->title =
        options.title ? std::string(trim(read_pull_request_text(*options.title))) : proposal->title;
    proposal->description =
        options.description ? read_pull_request_text(*options.description) : proposal->description;
    proposal->author = options.author.value_or(proposal->author);
    add_missing(proposal->labels, options.labels);
  } else if (options.title || options.description) {
    throw UsageError("this run is for no pull request, so it has no title or description; pass --base");
  }
  return run;
}

Context context_for_run(const ci::Run& run, const Options& options) {
  Context context = user_context(options.called_as);
  // The hints are read on another machine.
  context.program = Lazy<std::string>::of("gatehouse");
  context.log_location = is_in_actions() && options.format == "text" ? "the job's output" : "";
  context.only = ids_for_run(options.only, run);
  context.skip = ids_for_run(options.skip, run);
  context.skipped_by = "--skip";
  context.shard = chosen_shard(options);
  context.reuse_results = !options.no_cache;
  context.starts_clean = true;
  return context;
}

}  // namespace gatehouse::cli
