#include "agents/verdict.hpp"

#include <map>

#include "agents/shell.hpp"
#include "agents/tools.hpp"
#include "base/error.hpp"
#include "base/lazy.hpp"
#include "base/pattern.hpp"
#include "engine/baseline.hpp"
#include "git/ignored.hpp"
#include "git/index.hpp"

namespace gatehouse::agents {
namespace {

Verdict denial(std::string_view reason) {
  return {Permission::deny, concat("Gatehouse: ", reason)};
}

/// With the links on its way followed, as far as it exists.
fs::path real_path(const fs::path& path) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(path, unreadable);
  return unreadable ? path : real.has_filename() ? real : real.parent_path();
}

/// Whether one is the other or, for a removal, a folder above it.
bool reaches(const std::string& path, std::string_view guarded, bool removes) {
  return path == guarded || (removes && (path == "." || guarded.starts_with(path + '/')));
}

/// A checkout and its limits.
class Checkout {
 public:
  explicit Checkout(const fs::path& root)
      : root_(root),
        repository_([root] { return open_checkout(root); }),
        policy_([repository = repository_] { return limits_in(*repository); }) {}

  Verdict judge(const Act& act) const {
    switch (act.kind) {
      case Act::Kind::stage:
        return adds_only_new_nix(act) ? by_key("stage-new-nix", "stage new .nix files", act)
                                      : by_key("stage", "stage changes", act);
      case Act::Kind::commit:
        return by_key("commit", "make commits", act);
      case Act::Kind::push:
        return by_key("push", "push", act);
      case Act::Kind::pull_request:
        return by_key("pull-request", "open or merge pull requests", act);
      case Act::Kind::install_python:
        return uses_nix(act.path) ? by_key("pip-under-nix", "run pip or uv where .envrc uses Nix", act)
                                  : Verdict{};
      case Act::Kind::bypass:
        return denial(concat("agents may not switch the git hooks off (", act.what,
                             "). Mend what the hooks report, or tell the user why you cannot."));
      case Act::Kind::create_repository:
        return {};
      case Act::Kind::discard:
        return judge_discard(act.path);
      case Act::Kind::write:
      case Act::Kind::remove:
        break;
    }
    return act.names.empty() ? judge_file(act.path, act.kind == Act::Kind::remove) : judge_search(act);
  }

 private:
  static git::Repository open_checkout(const fs::path& root) {
    auto repository = git::Repository::open(root);
    if (!repository) {
      throw Blocked(concat("git cannot open ", root.native(), "; run `git status` there for its advice"));
    }
    return std::move(*repository);
  }

  Verdict by_key(std::string_view key, std::string_view deed, const Act& act) const {
    const Permission permission = permission_for(*policy_, key);
    const std::string why = concat(deed, " in this repository (", act.what, "; `agents.", key, "` is ",
                                   permission == Permission::ask ? "ask" : "deny", ").");
    if (permission == Permission::deny) {
      return denial(concat("agents may not ", why,
                           act.kind == Act::Kind::install_python
                               ? " Add the package to the Nix environment instead."
                               : " Leave that to the user, and tell them what to run."));
    }
    return {permission,
            permission == Permission::ask ? "Gatehouse: agents need the user's consent to " + why : ""};
  }

  bool adds_only_new_nix(const Act& act) const {
    Strings paths;
    std::error_code absent;
    for (const fs::path& file : act.staged) {
      paths.push_back(real_path(file).lexically_relative(root_));
      if (file.extension() != ".nix" || fs::is_directory(file, absent) || !is_known(file.native()) ||
          paths.back().starts_with("..") || paths.back().find_first_of("*?[:") != std::string::npos) {
        return false;
      }
    }
    return !paths.empty() && policy_->yaml["agents"]["stage-new-nix"] &&
           tracked_paths(*repository_, paths).empty();
  }

  bool uses_nix(const fs::path& start) const {
    static const Pattern use(R"((?m)^[^#\n]*\buse[ _](?:nix|flake|devenv)\b)", Pattern::Encoding::bytes);
    std::error_code absent;
    // direnv loads the nearest.
    for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
      if (fs::is_regular_file(folder / ".envrc", absent)) {
        return use.occurs_in(read_file(folder / ".envrc").value_or(""));
      }
    }
    return false;
  }

  /// The edits may be the agent's slip or the user's work.
  Verdict judge_discard(const fs::path& file) const {
    if (judge_file(file, false).permission == Permission::allow) {
      return {};
    }
    return {Permission::ask, concat("Gatehouse: agents need the user's consent to discard edits to ",
                                    file.lexically_relative(root_).native(), '.')};
  }

  Verdict judge_search(const Act& act) const {
    if (act.names == "*") {
      return judge_file(act.path, true);
    }
    const Globs names({act.names});
    for (const std::string& path : tracked_paths(*repository_, {act.path.lexically_relative(root_)})) {
      if (Verdict verdict =
              names.matches(path) && is_guarded(path) ? judge_file(root_ / path, false) : Verdict{};
          verdict.permission != Permission::allow) {
        return verdict;
      }
    }
    return {};
  }

  bool is_guarded(const std::string& path) const {
    const CheckPolicy* rule = policy_->rule("protected");
    return includes(policy_->files, path) || (rule != nullptr && rule->filter.selects(path));
  }

  /// A package in node_modules may bring an AGENTS.md of its own.
  bool lies_in_ignored_folder(const std::string& path) const {
    return contains(path, "/") && is_ignored(*repository_, folder_of(path)) &&
           tracked_paths(*repository_, {path}).empty();
  }

  Verdict judge_file(const fs::path& file, bool removes) const {
    const std::string path = file.lexically_relative(root_);
    const std::string tell = " Tell the user what you would change.";
    if (is_wiring(file, removes)) {
      return denial(concat("agents may not change ", path == "." ? "all of the checkout" : path,
                           ", as the hooks depend on it.", tell));
    }
    Strings policy_files = policy_->files;
    policy_files.insert(policy_files.end(),
                        {std::string(policy_file_name), std::string(local_policy_file_name),
                         std::string(baseline_file_name)});
    for (const std::string& guarded : policy_files) {
      if (guarded != default_pack && reaches(path, guarded, removes)) {
        return denial(concat("agents may not change the policy (", guarded, ").", tell));
      }
    }
    const CheckPolicy* rule = policy_->rule("protected");
    if (rule == nullptr || rule->filter.paths.empty()) {
      return {};
    }
    std::error_code absent;
    for (const std::string& one : removes&& fs::is_directory(fs::symlink_status(file, absent))
                                      ? tracked_paths(*repository_, {path})
                                      : Strings{path}) {
      if (rule->filter.selects(one) && !lies_in_ignored_folder(one)) {
        Verdict verdict = denial(concat(one, " is protected: only people edit it.", tell));
        verdict.permission = rule->level == Level::error ? Permission::deny : Permission::ask;
        return verdict;
      }
    }
    return {};
  }

  bool is_wiring(const fs::path& file, bool removes) const {
    const std::string path = file.lexically_relative(root_);
    for (const ToolFacts& facts : all_tools) {
      for (const std::string_view settings : {facts.settings, facts.other_settings}) {
        if (path == settings || (reaches(path, settings, removes) && is_present(root_ / settings))) {
          return true;
        }
      }
    }
    return std::ranges::any_of(*wiring_, [&](const fs::path& wiring) {
      // An empty core.hooksPath stands for a folder that holds the whole checkout.
      return (is_within(file, wiring) && !is_within(root_, wiring)) || (removes && is_within(wiring, file));
    });
  }

  fs::path root_;
  Lazy<git::Repository> repository_;
  Lazy<Policy> policy_;
  Lazy<std::vector<fs::path>> wiring_{[repository = repository_] {
    const fs::path& common = repository->common_dir();
    return std::vector{common / "config", repository->git_dir() / "config.worktree", common / "hooks",
                       common / "hooks.kept", repository->git_path("hooks")};
  }};
};

/// The file that is named and, as writing goes through a link, the one that it leads to.
std::vector<fs::path> places_of(const Act& act) {
  const fs::path path = act.path.has_filename() ? act.path : act.path.parent_path();
  if (!act.is_on_file()) {
    return {real_path(path)};
  }
  std::vector places{real_path(path.parent_path()) / path.filename()};
  add_missing(places, {act.kind == Act::Kind::write ? real_path(path) : places.front()});
  return places;
}

/// Whether `checkout` is a linked worktree of `project`.
bool is_worktree_of(const fs::path& checkout, const fs::path& project) {
  return fs::is_regular_file(checkout / ".git") &&
         contains(read_file(checkout / ".git").value_or(""), (project / ".git/worktrees/").native());
}

/// Whose limits count. Another repository has its own, unless it has no policy at all; but nothing leaves the
/// machine against the project's. `made` are the repositories that the script has created by now.
std::vector<fs::path> roots_for(const Act& act, const fs::path& project, const std::vector<fs::path>& made) {
  const fs::path own = checkout_around(act.path);
  const bool is_new =
      std::ranges::any_of(made, [&](const fs::path& folder) { return is_within(act.path, folder); });
  std::vector<fs::path> roots;
  // An agent may throw away a clone of its own.
  if (!own.empty() &&
      (own == project || (is_present(own / policy_file_name) && !(act.is_on_file() && act.path == own)))) {
    roots.push_back(own);
  }
  const bool leaves = act.kind == Act::Kind::push || act.kind == Act::Kind::pull_request;
  if (!project.empty() && own != project &&
      (leaves || is_within(act.path, project) ||
       (!act.is_on_file() && (own.empty() ? !is_new : is_worktree_of(own, project))))) {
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

Verdict judge_acts(const Acts& acts, const fs::path& project) {
  const fs::path home = project_around(project);
  std::vector<fs::path> made;
  std::map<fs::path, Checkout> checkouts;
  Verdict strictest;
  for (Act act : acts) {
    for (const fs::path& place : places_of(act)) {
      act.path = place;
      if (act.kind == Act::Kind::create_repository) {
        made.push_back(place);
      }
      for (const fs::path& root : roots_for(act, home, made)) {
        Verdict verdict = checkouts.try_emplace(root, root).first->second.judge(act);
        strictest = verdict.permission > strictest.permission ? std::move(verdict) : strictest;
      }
    }
  }
  return strictest;
}

}  // namespace gatehouse::agents
