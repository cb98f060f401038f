#include "cli/pull_request.hpp"

#include "cli/hook.hpp"
#include "cli/resolve.hpp"

namespace gatehouse::cli {
namespace {

/// A workflow may name a gate that the same pull request adds.
Strings ids_for_run(const Strings& typed, const ci::Run& run) {
  Strings ids;
  for (const std::string& word : typed) {
    add_missing(ids, resolve_ids({word}, run.policy, [&](const std::string& problem) {
                  const std::string id = gate_id(trim(word));
                  if (!run.adds_gate(id)) {
                    throw UsageError(problem);
                  }
                  ids.push_back(id);
                }));
  }
  return ids;
}

}  // namespace

void add_pull_request_options(const Parser& parser, PullRequestOptions& options) {
  parser.option("--base", options.base, "REV",
                "The branch that the change targets, whose policy applies; the default is the event's base");
  parser.option("--head", options.head, "REV",
                "The last commit of the change; the default is the event's head, or HEAD");
  parser.option("--title-file", options.title, "FILE", "The file that holds the pull request's title");
  parser.option("--body-file,--description", options.description, "FILE",
                "The file that holds the pull request's description");
  parser.option("--label", options.labels, "NAME,...", "The pull request's labels").comma_separated();
  parser.option("--author", options.author, "LOGIN", "The account that opened the pull request");
  add_linter_reports_option(parser, options);
}

ci::Overrides overrides_of(const PullRequestOptions& options) {
  return {options.base, options.head, options.trigger == "release"};
}

ci::Run prepare_run(const git::Repository& repository, const github::Event& event,
                    const ci::Overrides& overrides, const PullRequestOptions& options) {
  ci::Run run(resolve_target(repository, event, overrides),
              options.policy ? std::optional(policy_from_file(*options.policy)) : std::nullopt);
  if (auto& info = run.target.change.pull_request) {
    info->title = options.title ? std::string(trim(read_pull_request_text(*options.title))) : info->title;
    info->description =
        options.description ? read_pull_request_text(*options.description) : info->description;
    info->author = options.author.value_or(info->author);
    add_missing(info->labels, options.labels);
  } else if (options.title || options.description) {
    throw UsageError("this run is not for a pull request, so it has no title or description; pass --base");
  }
  return run;
}

Context context_for_run(const ci::Run& run, const PullRequestOptions& options) {
  Context context = user_context(options.called_as);
  // The hints are read on another machine.
  context.program = Lazy<std::string>::of("gatehouse");
  context.log_location = is_in_actions() && options.format == "text" ? "the job's output" : "";
  context.only = ids_for_run(options.only, run);
  context.skip = ids_for_run(options.skip, run);
  context.skipped_by = "--skip";
  context.shard = parse_shard(options.shard);
  context.reuse_results = !options.no_cache;
  context.starts_clean = true;
  context.pins_of_trunk = {};
  return context;
}

}  // namespace gatehouse::cli
