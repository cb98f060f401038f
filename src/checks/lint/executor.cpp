#include "checks/lint/executor.hpp"

#include "base/parallel.hpp"
#include "checks/lint/project_copy.hpp"
#include "git/binary.hpp"

namespace gatehouse::lint {
namespace {

template <typename Run>
LintRun blocked_on_error(const Invocation& invocation, const Run& run) try {
  return run();
} catch (const git::ObjectTooLarge&) {
  throw;
} catch (const std::runtime_error& error) {
  return {.blocked = blocker_for_error(invocation.linter->rule_code("blocked"), error)};
}

}  // namespace

LintRun Executor::run_in_workspace(const Invocation& invocation) const {
  const Linter& linter = *invocation.linter;
  const git::Repository& repository = *change_.repository;
  Invocation on_texts = invocation;
  on_texts.files.clear();
  std::vector<WorkspaceFile> sources;
  Strings unread;
  const git::Oids objects = transformed<git::Oids>(invocation.files, &git::Entry::oid);
  repository.read_files(
      objects,
      [&](size_t i, std::string_view content) {
        if (git::binary_reason_of(content).empty()) {
          const git::Entry& file = on_texts.files.emplace_back(invocation.files[i]);
          sources.push_back({file.path, std::string(content), file.mode == git::Mode::executable});
        } else if (includes(content, '\0') && !includes(linter.files, "*")) {
          unread.push_back(invocation.files[i].path);
        }
      },
      [&objects](size_t i) { throw git::ObjectTooLarge(objects[i].hex); });
  if (sources.empty()) {
    return {.unread = unread};
  }
  Workspace workspace;
  for (const WorkspaceFile& source : sources) {
    if (linter.imports != Imports::none) {
      workspace.write(imported_files_->of(linter.imports, source));
    }
  }
  workspace.write(load_files(repository, invocation.more_configs));
  workspace.write(load_files(repository, invocation.config->files));
  workspace.write(sources);
  // Many linters take the folder that has .git for the project's root.
  fs::create_directory(workspace.folder() / ".git");
  for (const std::string& path : linked_paths(linter, *invocation.config, repository.root())) {
    workspace.link(repository.root(), path);
  }
  const fs::path folder = fs::canonical(workspace.folder());
  Site site{folder, *change_.tree, Environment::for_tools(), {{"{cache}", folder / ".git/cache"}}, timeout_};
  if (invocation.tool->is_pinned()) {
    // A personal config file would give this machine a verdict of its own.
    site.environment.set("HOME", (folder / ".git").native()).unset("XDG_CONFIG_HOME");
  }
  LintRun run = invoke(on_texts, site);
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto content = workspace.read(sources[i].path);
    // It may have renamed the file, and only a snapshot would show to what.
    if (!content) {
      run.blocked = linter_failed(linter, run);
    } else if (*content != sources[i].content) {
      run.rewrites.push_back({{on_texts.files[i], *content}, sources[i].content});
    }
  }
  run.unread = std::move(unread);
  finish(run, on_texts);
  return run;
}

git::Oid Executor::commit_for(std::span<const Invocation> invocations,
                              const std::optional<git::Oid>& base) const {
  if (!base) {
    return *head_;
  }
  const git::Tree old_tree(*change_.repository, base);
  std::vector<git::Entry> configs;
  for (const Invocation& invocation : invocations) {
    const Linter& linter = *invocation.linter;
    for (const git::FoundFile& file :
         linter.needs_project() ? invocation.config->files : std::vector<git::FoundFile>()) {
      const git::Entry* old = old_tree.find(file.path);
      // The files that a script's command names may be what it checks. Only a script that is new is added.
      const bool is_needed = linter.is_script()
                                 ? old == nullptr && file.path == invocation.config->files.front().path
                                 : old == nullptr || old->oid != file.oid;
      if (is_needed && !file.external_content) {
        configs.push_back(file);
      }
    }
  }
  if (configs.empty()) {
    return *base;
  }
  const git::ScratchIndex index(*change_.repository);
  index.read_tree(*base);
  index.put(configs);
  return index.commit({*base});
}

bool Executor::accepts_empty_file(Invocation invocation) {
  git::Entry& file = invocation.files.front();
  invocation.files.resize(1);
  // Not /dev/null, because a script may replace or delete the file that it gets.
  const TemporaryFolder outside;
  if (invocation.linter->needs_project()) {
    file.path = outside.path() / "empty";
    write_file(file.path, "");
  } else {
    file.oid = store_blob(*change_.repository, "");
  }
  return run({&invocation, 1}).front().exit_code == 0;
}

std::vector<LintRun> Executor::run(std::span<const Invocation> invocations,
                                   const std::optional<git::Oid>& base) {
  std::vector<size_t> in_project;
  std::vector<size_t> order;
  for (size_t i = 0; i < invocations.size(); ++i) {
    (invocations[i].linter->needs_project() ? in_project : order).push_back(i);
    if (invocations[i].linter->imports != Imports::none) {
      imported_files_.compute();
    }
  }
  // Those that read the whole project take longest, so they start first.
  order.insert(order.begin(), in_project.begin(), in_project.end());

  std::vector<LintRun> runs(invocations.size());
  std::optional<ProjectCopy> project;
  const git::Oid commit = in_project.empty() ? git::Oid() : commit_for(invocations, base);
  const auto open_project = [&] {
    project.reset();
    project.emplace(change_, context_, commit, base.has_value(), timeout_);
  };
  const auto prepare = [&](size_t i) {
    runs[i] = blocked_on_error(invocations[i], [&] {
      project->prepare(invocations[i]);
      return LintRun();
    });
  };
  const auto run_one = [&](size_t i) {
    if (runs[i].blocked) {
      return;
    }
    runs[i] = blocked_on_error(invocations[i], [&] {
      return invocations[i].linter->needs_project() ? project->run(invocations[i])
                                                    : run_in_workspace(invocations[i]);
    });
  };
  if (!in_project.empty()) {
    open_project();
    std::ranges::for_each(in_project, prepare);
  }
  parallel_for(order.size(), [&](size_t position) { run_one(order[position]); });

  // Few runs write anything. If one has, the others may have read that, so each is repeated alone.
  bool is_touched = project && project->is_touched();
  const bool must_repeat = is_touched && in_project.size() > 1;
  for (const size_t i : in_project) {
    if (must_repeat) {
      if (is_touched) {
        open_project();
      }
      prepare(i);
      run_one(i);
      is_touched = project->is_touched();
    }
    if (is_touched) {
      runs[i].rewrites = project->rewrites();
    }
    finish(runs[i], invocations[i]);
  }
  return runs;
}

}  // namespace gatehouse::lint
