// The commands that judge: check, message, fix and run.

#include "base/error.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/hook.hpp"
#include "engine/fix.hpp"
#include "engine/gates.hpp"
#include "git/message.hpp"

namespace gatehouse::cli {
namespace {

git::Oid resolve_head(const git::Repository& repository, const Options& options) {
  if (const auto head = options.head ? repository.find_commit(*options.head) : repository.head()) {
    return *head;
  }
  throw UsageError(options.head
                       ? concat("--head '", *options.head, "' is no commit; name a branch, tag or commit")
                       : "this branch has no commit yet; use --staged to judge the index");
}

git::Oid resolve_base(const git::Repository& repository, const std::string& revision) {
  if (const auto base = repository.find_commit(revision)) {
    return *base;
  }
  const bool shallow = fs::exists(repository.common_dir() / "shallow");
  throw Blocked(concat("the base '", revision,
                       "' is not in this repository; correct the name, or run `git fetch",
                       shallow ? " --unshallow`" : "`"));
}

git::Oid resolve_trunk(const git::Repository& repository, const Policy& policy) {
  if (const auto trunk = git::trunk(repository, policy.trunk)) {
    return *trunk;
  }
  throw Blocked(concat("there is no trunk ",
                       policy.trunk.empty() ? "(main or master)" : concat("'", policy.trunk, "'"),
                       " to compare with; fetch it, pass --base, or set `trunk` in the policy"));
}

Change whole_tree(const git::Repository& repository, const Options& options) {
  const bool is_commit = options.head || !repository.has_work_tree() ||
                         (repository.head() && Change::of_index(repository).files->empty());
  return Change::of_whole_tree(repository,
                               is_commit ? std::optional(resolve_head(repository, options)) : std::nullopt);
}

/// For a command that runs only `rules`: asking it for anything else must not end in a pass.
Context context_for_rules(const Options& options, const Policy& policy, std::span<const Rule> rules) {
  Context context = chosen_context(options, policy);
  for (const std::string& id : context.only) {
    if (std::ranges::find(rules, std::string_view(id), &Rule::id) == rules.end()) {
      throw UsageError(concat("this command does not run ", id, "; use `gatehouse check --only ", id, '`'));
    }
  }
  return context;
}

git::Repository working_repository() {
  git::Repository repository = git::Repository::discover();
  if (!repository.has_work_tree()) {
    throw UsageError("there is no working tree or index here; run this in a checkout");
  }
  return repository;
}

}  // namespace

git::Repository chosen_repository(const Options& options) {
  return options.staged ? working_repository() : git::Repository::discover();
}

Policy judging_policy(const git::Repository& repository, const Options& options) {
  if (options.policy || repository.has_work_tree()) {
    return chosen_policy(options, repository.root());
  }
  const git::Oid head = resolve_head(repository, options);
  return committed_policy(repository, head, git::Tree(repository, head));
}

Change chosen_change(const git::Repository& repository, const Policy& policy, const Options& options) {
  if (options.staged) {
    return Change::of_index(repository);
  }
  if (options.all) {
    return whole_tree(repository, options);
  }
  const git::Oid head = resolve_head(repository, options);
  return change_since(repository,
                      options.bases.empty() ? resolve_trunk(repository, policy)
                                            : resolve_base(repository, options.bases.front()),
                      head);
}

Context chosen_context(const Options& options, const Policy& policy) {
  Context context = user_context(options.called_as);
  context.occasion = options.staged ? "commit" : "push";
  context.reuse_passes = !options.no_cache;
  context.only =
      resolve_ids(options.only, policy, [](const std::string& problem) { throw UsageError(problem); });
  return context;
}

ExitCode check_command(const Options& options) {
  const auto repository = chosen_repository(options);
  const Policy policy = judging_policy(repository, options);
  const Context context = chosen_context(options, policy);
  return deliver(judge(chosen_change(repository, policy, options), policy, all_rules(), context), options);
}

ExitCode message_command(const Options& options) {
  const auto repository = optional_repository();
  const Policy policy = chosen_policy(options, repository ? repository->root() : fs::current_path());
  const auto file = options.subject == "-"              ? read_standard_input(most_message_file_bytes)
                    : fs::is_directory(options.subject) ? std::nullopt
                                                        : read_file(options.subject, most_message_file_bytes);
  if (!file) {
    throw UsageError(concat("there is no file ", options.subject, "; name one, or - for standard input"));
  }
  // Another hook manager may be calling this from commit-msg.
  const auto invocation =
      options.cleanup || variable("GIT_INDEX_FILE").empty() ? std::nullopt : git::Invocation::of_ancestor();
  const auto cleanup = invocation ? git::Cleanup::in_hook(*file, invocation)
                                  : git::Cleanup::outside_hook(*file, options.cleanup);
  std::string message = cleanup.apply(*file);
  require_sane_size(message);
  const Report report = run_rules(Change::of_message(std::move(message), repository.has_value()), policy,
                                  message_rules(), context_for_rules(options, policy, message_rules()));
  return deliver(report, options);
}

ExitCode fix_command(const Options& options) {
  const git::Repository repository = working_repository();
  const Policy policy = chosen_policy(options, repository.root());
  std::optional<git::Oids> bases;
  if (options.all || !options.bases.empty()) {
    bases.emplace();
    for (const std::string& revision : options.bases) {
      const git::Oid base = resolve_base(repository, revision);
      bases->push_back(repository.head() ? merge_base(repository, base, *repository.head()).value_or(base)
                                         : base);
    }
  }
  const Change change = Change::of_index(repository, bases);
  Report report = run_rules(change, policy, all_rules(), context_for_rules(options, policy, all_rules()));
  apply_fixes(change, report);
  if (change.files->empty()) {
    report.results = {skipped("fix", note("fix/nothing-staged", "nothing is staged",
                                          "stage files with `git add`, or pass --base REV or --all"))};
  }
  return deliver(report, options);
}

ExitCode run_command(const Options& options) {
  const auto repository = chosen_repository(options);
  const Policy policy = judging_policy(repository, options);
  const std::string name = options.subject.substr(options.subject.starts_with("gate:") ? 5 : 0);
  Strings names;
  std::ranges::transform(policy.gates, std::back_inserter(names), &Gate::name);
  if (!includes(names, name)) {
    throw UsageError(concat("unknown gate '", name, "'; ", suggest(name, names)));
  }
  Context context = chosen_context(options, policy);
  context.only = {"gate:" + name};
  const auto head = options.staged ? std::nullopt : std::optional(resolve_head(repository, options));
  return deliver(judge(Change::of_whole_tree(repository, head), policy, {}, context), options);
}

}  // namespace gatehouse::cli
