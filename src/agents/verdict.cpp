#include "agents/verdict.hpp"

#include "agents/agent.hpp"
#include "agents/shell.hpp"
#include "engine/baseline.hpp"
#include "git/ignored.hpp"
#include "git/index.hpp"
#include "settings/protected.hpp"

namespace gatehouse::agents {
namespace {

Verdict denial(std::string_view reason) {
  return {Permission::deny, concat("Gatehouse: ", reason)};
}

Verdict question(std::string_view action) {
  return {Permission::ask, concat("Gatehouse: agents need the user's consent to ", action)};
}

/// Resolves the symbolic links in the part of `path` that exists.
fs::path real_path(const fs::path& path) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(path, unreadable);
  return unreadable ? path : real.has_filename() ? real : real.parent_path();
}

/// Whether `path` is `file` or, for a removal, a folder above it.
bool affects(const std::string& path, std::string_view file, bool removes) {
  return path == file || (removes && (path == "." || file.starts_with(path + '/')));
}

Verdict check_permission(AgentAction action, std::string_view description, const Operation& operation,
                         const Checkout& checkout) {
  const Permission permission = permission_for(checkout.policy->agents, action);
  const std::string subject = concat(description, " in this repository (", operation.command, "; `agents.",
                                     name_of(action), "` is ", name_of(permission), ").");
  if (permission == Permission::deny) {
    return denial(concat("agents may not ", subject,
                         action == AgentAction::pip_under_nix
                             ? " Add the package to the Nix environment instead."
                             : " Leave that to the user, and tell them what to run."));
  }
  return permission == Permission::ask ? question(subject) : Verdict{};
}

bool stages_only_new_nix_files(const Operation& operation, const Checkout& checkout) {
  Strings paths;
  std::error_code absent;
  for (const fs::path& file : operation.staged) {
    paths.push_back(real_path(file).lexically_relative(checkout.root));
    if (file.extension() != ".nix" || fs::is_directory(file, absent) || !is_known(file.native()) ||
        paths.back().starts_with("..") || paths.back().find_first_of("*?[:") != std::string::npos) {
      return false;
    }
  }
  return !paths.empty() && checkout.policy->agents.stage_new_nix && checkout.tracked_paths(paths).empty();
}

bool uses_nix(const fs::path& start) {
  static const BytePattern use(R"((?m)^[^#\n]*\buse[ _](?:nix|flake|devenv)\b)");
  std::error_code absent;
  // direnv loads the nearest .envrc.
  for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::is_regular_file(folder / ".envrc", absent)) {
      return use.occurs_in(read_file(folder / ".envrc").value_or(""));
    }
  }
  return false;
}

bool hooks_depend_on(const fs::path& file, bool removes, const Checkout& checkout) {
  const std::string path = file.lexically_relative(checkout.root);
  for (const Agent& agent : all_agents) {
    for (const std::string_view settings : {agent.settings, agent.other_settings}) {
      if (path == settings || (affects(path, settings, removes) && is_present(checkout.root / settings))) {
        return true;
      }
    }
  }
  return std::ranges::any_of(*checkout.hook_paths, [&](const fs::path& hooks) {
    // With an empty core.hooksPath, the hooks folder contains the whole checkout.
    return (is_within(file, hooks) && !is_within(checkout.root, hooks)) ||
           (removes && is_within(hooks, file));
  });
}

Verdict check_file(const fs::path& file, bool removes, const Checkout& checkout) {
  const std::string path = file.lexically_relative(checkout.root);
  const std::string advice = " Tell the user what you would change.";
  if (hooks_depend_on(file, removes, checkout)) {
    return denial(concat("agents may not change ", path == "." ? "the whole checkout" : path,
                         ", because the hooks depend on it.", advice));
  }
  Views policy_files(checkout.policy->files.begin(), checkout.policy->files.end());
  add_missing(policy_files, {policy_file_name, local_policy_file_name, baseline_file_name});
  for (const std::string_view policy_file : policy_files) {
    if (policy_file != default_pack && affects(path, policy_file, removes)) {
      return denial(concat("agents may not change the policy (", policy_file, ").", advice));
    }
  }
  const CheckPolicy* rule = checkout.policy->rule(ProtectedSettings::id);
  if (rule == nullptr || rule->filter.paths.empty()) {
    return {};
  }
  std::error_code absent;
  const bool removes_folder = removes && fs::is_directory(fs::symlink_status(file, absent));
  for (const std::string& one : removes_folder ? checkout.tracked_paths({path}) : Strings{path}) {
    // A package in an ignored folder such as node_modules may have an AGENTS.md of its own.
    if (rule->filter.selects(one) && !(contains(one, "/") && checkout.is_ignored(folder_of(one)) &&
                                       checkout.tracked_paths({one}).empty())) {
      return {rule->level == Level::error ? Permission::deny : Permission::ask,
              concat("Gatehouse: ", one, " is protected, so only people may edit it.", advice)};
    }
  }
  return {};
}

/// For a command such as `find -name GLOB -delete`.
Verdict check_matching_files(const Operation& operation, const Checkout& checkout) {
  const Globs names({operation.glob});
  const CheckPolicy* rule = checkout.policy->rule(ProtectedSettings::id);
  for (const std::string& path : checkout.tracked_paths({operation.path.lexically_relative(checkout.root)})) {
    if (names.matches(path) &&
        (includes(checkout.policy->files, path) || (rule != nullptr && rule->filter.selects(path)))) {
      if (Verdict verdict = check_file(checkout.root / path, false, checkout); !verdict.reason.empty()) {
        return verdict;
      }
    }
  }
  return {};
}

Checkout open_checkout(const fs::path& root) {
  const Lazy<git::Repository> repository([root] {
    auto opened = git::Repository::open(root);
    if (!opened) {
      throw Blocked(concat("git cannot open ", root.native(), "; run `git status` there to see why"));
    }
    return std::move(*opened);
  });
  const Lazy<std::vector<fs::path>> hook_paths([repository] {
    const fs::path& common = repository->common_dir();
    return std::vector{common / "config", repository->git_dir() / "config.worktree", common / "hooks",
                       common / "hooks.kept", repository->git_path("hooks")};
  });
  return {root, Lazy<Policy>([repository] { return policy_for_agent(*repository); }), hook_paths,
          [repository](const Strings& paths) { return tracked_paths(*repository, paths); },
          [repository](std::string_view path) { return is_ignored(*repository, path); }};
}

/// The named path and, because a write follows symbolic links, its target.
std::vector<fs::path> affected_paths(const Operation& operation) {
  const fs::path path = operation.path.has_filename() ? operation.path : operation.path.parent_path();
  if (!operation.is_on_file()) {
    return {real_path(path)};
  }
  std::vector paths{real_path(path.parent_path()) / path.filename()};
  add_missing(paths, {operation.kind == Operation::Kind::write ? real_path(path) : paths.front()});
  return paths;
}

/// Whether `checkout` is a linked worktree of `project`.
bool is_worktree_of(const fs::path& checkout, const fs::path& project) {
  return fs::is_regular_file(checkout / ".git") &&
         contains(read_file(checkout / ".git").value_or(""), (project / ".git/worktrees/").native());
}

/// The checkouts whose policies apply. Another repository has only its own policy, or none, except that the
/// project's also applies to pushes and pull requests. `created` are the repositories that the script has
/// made.
std::vector<fs::path> roots_for(const Operation& operation, const fs::path& project,
                                const std::vector<fs::path>& created) {
  const fs::path own = checkout_around(operation.path);
  const bool is_new =
      std::ranges::any_of(created, [&](const fs::path& folder) { return is_within(operation.path, folder); });
  std::vector<fs::path> roots;
  // An agent may throw away a clone of its own.
  if (!own.empty() && (own == project || (is_present(own / policy_file_name) &&
                                          !(operation.is_on_file() && operation.path == own)))) {
    roots.push_back(own);
  }
  const bool publishes =
      operation.kind == Operation::Kind::push || operation.kind == Operation::Kind::pull_request;
  if (!project.empty() && own != project &&
      (publishes || is_within(operation.path, project) ||
       (!operation.is_on_file() && (own.empty() ? !is_new : is_worktree_of(own, project))))) {
    roots.push_back(project);
  }
  return roots;
}

/// A submodule without a policy belongs to the project around it.
fs::path project_around(const fs::path& folder) {
  fs::path nearest = checkout_around(real_path(folder));
  for (fs::path root = nearest; !root.empty(); root = checkout_around(root.parent_path())) {
    if (is_present(root / policy_file_name) || !fs::is_regular_file(root / ".git")) {
      return root;
    }
  }
  return nearest;
}

}  // namespace

fs::path checkout_around(const fs::path& path) {
  std::error_code unreadable;
  for (fs::path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", unreadable)) {
      return folder.has_filename() ? folder : folder.parent_path();
    }
  }
  return {};
}

Verdict check_operation(const Operation& operation, const Checkout& checkout) {
  switch (operation.kind) {
    case Operation::Kind::stage:
      return stages_only_new_nix_files(operation, checkout)
                 ? check_permission(AgentAction::stage_new_nix, "stage new .nix files", operation, checkout)
                 : check_permission(AgentAction::stage, "stage changes", operation, checkout);
    case Operation::Kind::commit:
      return check_permission(AgentAction::commit, "make commits", operation, checkout);
    case Operation::Kind::push:
      return check_permission(AgentAction::push, "push", operation, checkout);
    case Operation::Kind::pull_request:
      return check_permission(AgentAction::pull_request, "open or merge pull requests", operation, checkout);
    case Operation::Kind::install_python:
      return uses_nix(operation.path)
                 ? check_permission(AgentAction::pip_under_nix, "run pip or uv where .envrc uses Nix",
                                    operation, checkout)
                 : Verdict{};
    case Operation::Kind::bypass:
      return denial(concat("agents may not switch the git hooks off (", operation.command,
                           "). Fix what the hooks report, or tell the user why you cannot."));
    case Operation::Kind::create_repository:
      return {};
    case Operation::Kind::discard:
      // The edits may be the agent's mistake or the user's work, so the user decides.
      return check_file(operation.path, false, checkout).permission == Permission::allow
                 ? Verdict{}
                 : question(concat("discard edits to ",
                                   operation.path.lexically_relative(checkout.root).native(), '.'));
    case Operation::Kind::write:
    case Operation::Kind::remove:
      break;
  }
  return operation.glob.empty() || operation.glob == "*"
             ? check_file(operation.path, operation.kind == Operation::Kind::remove, checkout)
             : check_matching_files(operation, checkout);
}

Verdict check_operations(const Operations& operations, const fs::path& project) {
  const fs::path home = project_around(project);
  std::vector<fs::path> created;
  std::map<fs::path, Checkout> checkouts;
  Verdict strictest;
  for (Operation operation : operations) {
    for (const fs::path& place : affected_paths(operation)) {
      operation.path = place;
      if (operation.kind == Operation::Kind::create_repository) {
        created.push_back(place);
      }
      for (const fs::path& root : roots_for(operation, home, created)) {
        Verdict verdict =
            check_operation(operation, checkouts.try_emplace(root, open_checkout(root)).first->second);
        strictest = verdict.permission > strictest.permission ? std::move(verdict) : strictest;
      }
    }
  }
  return strictest;
}

}  // namespace gatehouse::agents
