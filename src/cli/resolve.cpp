#include "cli/resolve.hpp"

#include "base/error.hpp"
#include "bench/results.hpp"
#include "cli/hook.hpp"
#include "engine/changes.hpp"
#include "git/branches.hpp"
#include "policy/schema.hpp"

namespace gatehouse::cli {
namespace {

[[noreturn]] void throw_no_trunk(const git::Repository& repository, const Policy& policy) {
  throw Blocked(
      concat("there is no trunk ", policy.trunk.empty() ? "(main or master)" : concat("'", policy.trunk, "'"),
             " to compare with; ",
             repository.is_shallow() ? concat("run `", unshallow_command(repository), '`') : "fetch it",
             ", pass --base, or set `trunk` in the policy"));
}

Change whole_tree(const git::Repository& repository, const CheckOptions& options) {
  const bool is_commit = options.head || !repository.has_work_tree() ||
                         (repository.head() && change_of_index(repository).files->empty());
  return change_of_whole_tree(repository,
                              is_commit ? std::optional(resolve_head(repository, options)) : std::nullopt);
}

}  // namespace

git::Oid resolve_head(const git::Repository& repository, const CheckOptions& options) {
  if (const auto head = options.head ? repository.find_commit(*options.head) : repository.head()) {
    return *head;
  }
  throw UsageError(
      options.head ? concat("the head '", *options.head, "' is not a commit; name a branch, tag or commit")
                   : "this branch has no commit yet; use --staged to check the index");
}

git::Oid resolve_base(const git::Repository& repository, const std::string& revision) {
  // A clone for CI has no local copy of the base.
  for (const auto& base : repository.find_commits({revision, "refs/remotes/origin/" + revision})) {
    if (base) {
      return *base;
    }
  }
  throw Blocked(concat("the base '", revision, "' is not in this repository; correct the name, or run `",
                       repository.is_shallow() ? unshallow_command(repository) : "git fetch", '`'));
}

git::ForkPoint default_fork(const git::Repository& repository, const Policy& policy,
                            const CheckOptions& options, const git::Oid& head) {
  // GitHub Actions names the pull request's base, which for a slice is its parent.
  if (const std::string base(env_value("GITHUB_BASE_REF")); !base.empty() && !options.head) {
    if (const auto tip = repository.find_commit("refs/remotes/origin/" + base)) {
      return {require_merge_base(repository, *tip, head), "origin/" + base};
    }
  }
  const git::Branches branches(repository, policy.trunk, policy.long_lived);
  if (auto fork = branches.fork_of(head, {branches.named_by(options.head.value_or("HEAD"))})) {
    return std::move(*fork);
  }
  throw_no_trunk(repository, policy);
}

Policy load_policy(const CommonOptions& options, const fs::path& root) {
  return options.policy ? policy_from_file(*options.policy) : working_policy(root);
}

std::optional<git::Repository> optional_repository() {
  try {
    return git::Repository::discover();
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

git::Repository working_repository() {
  git::Repository repository = git::Repository::discover();
  if (!repository.has_work_tree()) {
    throw UsageError("there is no working tree or index here; run this in a checkout");
  }
  return repository;
}

git::Repository resolve_repository(const CheckOptions& options) {
  return options.staged ? working_repository() : git::Repository::discover();
}

Policy resolve_policy(const git::Repository& repository, const CheckOptions& options,
                      const std::optional<git::Oid>& head) {
  if (options.policy || repository.has_work_tree()) {
    return load_policy(options, repository.root());
  }
  return committed_policy(repository, head ? *head : resolve_head(repository, options));
}

Change resolve_change(const git::Repository& repository, const Policy& policy, const CheckOptions& options) {
  if (options.staged) {
    return change_of_index(repository);
  }
  if (options.all) {
    return whole_tree(repository, options);
  }
  const git::Oid head = resolve_head(repository, options);
  if (options.base) {
    return change_since(repository, resolve_base(repository, *options.base), *options.base, head);
  }
  const git::Branches branches(repository, policy.trunk, {});
  const auto* trunk = branches.trunk_of(head);
  if (trunk == nullptr) {
    throw_no_trunk(repository, policy);
  }
  Change change = change_since(repository, trunk->tip, "trunk", head);
  change.fork =
      Lazy<std::optional<git::ForkPoint>>([=] { return default_fork(repository, policy, options, head); });
  return change;
}

Change resolve_commit(const git::Repository& repository, const Policy& policy, const CheckOptions& options) {
  const auto head = options.staged ? repository.head() : std::optional(resolve_head(repository, options));
  Change change = change_of_whole_tree(repository, options.staged ? std::nullopt : head);
  if (head && options.base) {
    const std::string& base = *options.base;
    change.fork = Lazy<std::optional<git::ForkPoint>>::of(
        git::ForkPoint{require_merge_base(repository, resolve_base(repository, base), *head), base});
  } else if (head) {
    change.fork =
        Lazy<std::optional<git::ForkPoint>>([=] { return default_fork(repository, policy, options, *head); });
  }
  return change;
}

Node resolve_settings(const SettingOptions& options, const Node& description) {
  Node settings = Node::map("", {});
  settings.source = command_line_source;
  for (const auto& [key, values] : options) {
    Node list = Node::map(key, {});
    list.kind = Node::Kind::list;
    for (const std::string& value : values) {
      list.children.emplace_back(Node::scalar(key, value)).source = command_line_source;
    }
    if (!values.empty()) {
      settings.children.push_back(description["keys"][key]["list"] ? list : list.children.back());
    }
  }
  validate(settings, description);
  return settings;
}

Context resolve_context(const CheckOptions& options, const Policy& policy) {
  Context context = user_context(options.called_as);
  context.trigger = options.staged ? Trigger::commit : Trigger::push;
  if (options.no_cache) {
    context.reuse_nothing();
  }
  context.only =
      resolve_ids(options.only, policy, [](const std::string& problem) { throw UsageError(problem); });
  return context;
}

Context resolve_context(const CheckOptions& options, const Policy& policy, std::span<const Rule> rules) {
  Context context = resolve_context(options, policy);
  for (const std::string& id : context.only) {
    if (std::ranges::find(rules, std::string_view(id).substr(0, id.find(':')), &Rule::id) == rules.end()) {
      throw UsageError(concat("this command does not run ", id, "; use `gatehouse check --only ", id, '`'));
    }
  }
  return context;
}

SizeSettings resolve_size_settings(const Policy& policy, const SizeLimitOptions& options) {
  auto settings = policy.settings_for<SizeSettings>();
  settings.level = options.strict ? Level::error : std::max(settings.level, Level::note);
  if (const auto limit = parse_number(options.limit.value_or(""))) {
    settings.limit = *limit;
  } else if (options.limit) {
    throw UsageError(
        concat("--limit '", *options.limit, "' is not valid; give a number of lines, such as 500"));
  }
  return settings;
}

Shard parse_shard(const std::optional<std::string>& option) {
  const std::string text = option.value_or("1/1");
  const size_t slash = text.find('/');
  const auto index = parse_number(text.substr(0, slash));
  const auto count = slash != std::string::npos ? parse_number(text.substr(slash + 1)) : std::nullopt;
  if (!index || !count || *index == 0 || *index > *count) {
    throw UsageError(concat("--shard '", text, "' is not valid; write I/N with I from 1 to N, as in 2/4"));
  }
  return {*index - 1, *count};
}

std::string read_argument_file(const std::string& name, size_t limit) {
  const auto text = name == "-"              ? read_standard_input(limit)
                    : fs::is_directory(name) ? std::nullopt
                                             : read_file(name, limit);
  if (!text) {
    throw UsageError(concat("there is no file ", name, "; name one, or - for standard input"));
  }
  return *text;
}

std::string read_argument_text(const std::string& name, size_t limit) {
  return std::string(without_bom(read_argument_file(name, limit)));
}

std::string read_pull_request_text(const std::string& name) {
  constexpr size_t max_bytes = size_t{1} << 20;
  std::string text = read_argument_text(name, max_bytes);
  if (text.size() > max_bytes) {
    throw UsageError(concat(name, " is larger than 1 MiB; give the pull request's own text"));
  }
  return text;
}

}  // namespace gatehouse::cli
