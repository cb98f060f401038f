#include "cli/trial_choices.hpp"

#include "cli/choices.hpp"
#include "cli/hook.hpp"

namespace gatehouse::cli {
namespace {

/// A workflow may name a gate that the same pull request adds.
Strings ids_for_trial(const Strings& typed, const ci::Trial& trial) {
  Strings ids;
  for (const std::string& word : typed) {
    add_missing(ids, resolve_ids({word}, trial.policy(), [&](const std::string& problem) {
                  const std::string id = gate_id(trim(word));
                  if (!includes(trial.future_gates(), id)) {
                    throw UsageError(problem);
                  }
                  ids.push_back(id);
                }));
  }
  return ids;
}

}  // namespace

ci::Wishes wishes_of(const Options& options) {
  return {options.bases.empty() ? std::nullopt : std::optional(options.bases.front()), options.head,
          options.trigger == "release"};
}

ci::Trial open_trial(const git::Repository& repository, const github::Event& event, const ci::Wishes& wishes,
                     const Options& options) {
  ci::Trial trial(open_docket(repository, event, wishes),
                  options.policy ? std::optional(policy_from_file(*options.policy)) : std::nullopt);
  if (auto& proposal = trial.pull_request()) {
    proposal->title =
        options.title ? std::string(trim(read_pull_request_text(*options.title))) : proposal->title;
    proposal->description =
        options.description ? read_pull_request_text(*options.description) : proposal->description;
    proposal->author = options.author.value_or(proposal->author);
    add_missing(proposal->labels, options.labels);
  } else if (options.title || options.description) {
    throw UsageError("this run is for no pull request, so it has no title or description; pass --base");
  }
  return trial;
}

Context context_for_trial(const ci::Trial& trial, const Options& options) {
  Context context = user_context(options.called_as);
  // The hints are read on another machine.
  context.program = Lazy<std::string>::of("gatehouse");
  context.log_location = is_in_actions() && options.format == "text" ? "the job's output" : "";
  context.only = ids_for_trial(options.only, trial);
  context.skip = ids_for_trial(options.skip, trial);
  context.skipped_by = "--skip";
  context.shard = chosen_shard(options);
  context.reuse_results = !options.no_cache;
  context.starts_clean = true;
  return context;
}

}  // namespace gatehouse::cli
