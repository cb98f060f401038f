#include "checks/workflow/commands.hpp"

#include <ctime>

#include "base/shell.hpp"
#include "checks/workflow/new_task.hpp"
#include "checks/workflow/stage_gates.hpp"
#include "checks/workflow/status.hpp"

namespace gatehouse::workflow {
namespace {

constexpr size_t max_named_edits = 5;

std::string current_time() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, sizeof "2000-01-01T00:00:00Z"> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

/// The tasks in the working tree.
class TaskStore {
 public:
  explicit TaskStore(const Checkout& checkout)
      : checkout_(checkout), workflows_(workflows_of(checkout.policy)) {
    if (workflows_.empty()) {
      throw UsageError(
          "the policy defines no workflow; add `kernel-port` to its `extends`, or define one under "
          "`rules.workflows`");
    }
  }

  File lock() const {
    return lock_file(repository_.git_dir() / "gatehouse-stage.lock", checkout_.context.on_waiting());
  }

  const Workflow& workflow_named(const std::string& name) const {
    Strings names;
    for (const Workflow& workflow : workflows_) {
      if (name.empty() ? workflows_.size() == 1 : workflow.plan.workflow == name) {
        return workflow;
      }
      names.push_back(workflow.plan.workflow);
    }
    throw UsageError(name.empty() ? "the policy has several workflows; pass --workflow with one of: " +
                                        join(names, ", ")
                                  : concat("unknown workflow '", name, "'; ", suggest(name, names)));
  }

  Strings folders() const {
    std::set<std::string> found;
    for (const Workflow& workflow : workflows_) {
      for (const fs::path& task : list_folder(repository_.root() / workflow.folder)) {
        if (std::error_code unreadable; fs::exists(task / ledger_file_name, unreadable)) {
          found.insert(fs::path(workflow.folder) / task.filename());
        }
      }
    }
    return {found.begin(), found.end()};
  }

  /// Without a name, returns the only task that is unfinished.
  std::string folder_named(const std::string& name) const {
    const Strings all = folders();
    if (all.empty()) {
      throw UsageError(concat("no task has been started; run `", *checkout_.context.program, " stage start ",
                              name.empty() ? "NAME" : shell_quote(name), '`'));
    }
    Strings names;
    Strings matches;
    for (const std::string& folder : all) {
      names.emplace_back(file_name_of(folder));
      if (name.empty() ? all.size() == 1 || !is_finished(folder) : lower(names.back()) == lower(name)) {
        matches.push_back(folder);
      }
    }
    if (matches.size() != 1) {
      throw UsageError(name.empty() ? "there are several tasks; name one of: " + join(names, ", ")
                                    : concat("unknown task '", name, "'; ", suggest(name, names)));
    }
    return matches.front();
  }

  git::Oid branch_start() const {
    return base_for(checkout_.change, BaseFor::tests).value_or(*checkout_.change.head);
  }

  /// The start of the branch, followed by its commits that change the ledger.
  git::Oids history_of(const std::string& folder) const {
    git::Oids commits =
        commits_changing(repository_, branch_start(), *checkout_.change.head, ledger_path(folder));
    commits.insert(commits.begin(), branch_start());
    return commits;
  }

  /// Throws LedgerError, also if the ledger has lost events that the branch has committed.
  Task open(const std::string& folder) const {
    Task task(checkout_.change.repository, workflows_, folder,
              read_file(repository_.root() / ledger_path(folder), max_ledger_bytes).value_or(""));
    if (auto finding = task.check_append_only(history_of(folder))) {
      throw LedgerError(std::move(*finding));
    }
    return task;
  }

  void save(const std::string& folder, const Ledger& ledger) const {
    const fs::path path = repository_.root() / folder;
    if (!is_within(path, repository_.root())) {
      throw Blocked(folder + " leads out of the checkout; make it an ordinary folder");
    }
    if (ledger.text().size() > max_ledger_bytes) {
      throw Blocked("the ledger would grow past 16 MiB; continue in a new task");
    }
    fs::create_directories(path);
    AtomicFile(path / ledger_file_name, ledger.text()).commit();
  }

 private:
  bool is_finished(const std::string& folder) const try {
    return open(folder).machine().has_passed_all();
  } catch (const LedgerError&) {
    return false;
  }

  const Checkout& checkout_;
  const git::Repository& repository_ = *checkout_.change.repository;
  std::vector<Workflow> workflows_;
};

TaskStatus status_at_head(const Checkout& checkout, const Task& task) {
  return {task, task.event_for(*checkout.change.tree), *checkout.context.program};
}

/// Adds the next step unless the findings already give it, and a reminder to commit the ledger.
Result final_result(const Checkout& checkout, const TaskStatus& status, std::vector<Finding> findings,
                    bool has_next_step = false) {
  Result result = status.result(std::move(findings));
  if (!has_next_step && !status.next_command().empty()) {
    result.findings.push_back(note("workflows/next", "next: " + status.next_step()));
  }
  const git::Repository& repository = *checkout.change.repository;
  const Task& task = status.task();
  const auto committed = checkout.change.tree->find_file(repository, task.ledger_path());
  if (!committed || !contains(committed->read_text(repository), task.ledger().events().back().hash)) {
    result.findings.push_back(
        note("workflows/ledger", concat("commit ", task.ledger_path(), " with the task's other files")));
  }
  result.update_status(Level::error);
  return result;
}

/// Finds changed frozen artifacts, and uncommitted edits that could be mistaken for part of what is checked.
/// The latter are reported at `level`.
std::vector<Finding> check_files(const Checkout& checkout, const TaskStatus& status, Level level) {
  const Task& task = status.task();
  const StateMachine& machine = task.machine();
  std::vector<Finding> findings = task.check_frozen(status.current());
  const bool has_committed_edit = !findings.empty();
  if (has_committed_edit && level == Level::error) {
    return findings;
  }
  const Strings artifacts = machine.artifacts();
  Strings edits;
  for (const std::string& path : edited_paths(*checkout.change.repository, git::Since::head)) {
    const auto artifact = std::ranges::find_if(
        artifacts, [&](const auto& file) { return is_in_folder(path, task.path_of(file)); });
    if (artifact != artifacts.end() && machine.frozen().contains(*artifact) && !has_committed_edit) {
      findings.push_back(task.frozen_finding(*artifact));
    } else if (artifact != artifacts.end() || includes(checkout.policy.files, path) ||
               (machine.plan().tracks_code_at(machine.index()) && task.is_code(path))) {
      edits.push_back(path);
    }
  }
  if (!edits.empty()) {
    findings.push_back({.code = "workflows/uncommitted",
                        .message = "these edits are not committed: " + join_first(edits, max_named_edits),
                        .hint = "commit or revert them, because a stage checks only what is committed",
                        .level = level});
  }
  return findings;
}

Event complete_event(const Checkout& checkout, const TaskStatus& status, Event event) {
  const StateMachine& machine = status.task().machine();
  event.time = current_time();
  event.stage = event.stage.empty() ? machine.stage().name : event.stage;
  if (machine.plan().index_of(event.stage) == machine.plan().stages.size()) {
    auto names = transformed<Strings>(machine.plan().stages, &Stage::name);
    throw UsageError(concat("unknown stage '", event.stage, "'; ", suggest(event.stage, names)));
  }
  if (event.kind != Event::Kind::variant) {
    event.commit = checkout.change.head->hex;
    event.artifacts = status.current().artifacts;
    event.code = status.current().code;
    event.shapes =
        event.kind == Event::Kind::submit ? status.task().new_shapes_in(*checkout.change.tree) : Strings{};
  } else if (const Variant* parent = machine.default_parent(status.current().code);
             parent != nullptr && event.parent.empty()) {
    event.parent = parent->name;
  }
  return event;
}

/// For a new variant: says how to get the code of its parent, if HEAD has that of another variant.
std::vector<Finding> check_parent_code(const Checkout& checkout, const TaskStatus& status) {
  const git::Repository& repository = *checkout.change.repository;
  const Task& task = status.task();
  const std::vector<Variant>& variants = task.machine().variants();
  const Variant& parent = *task.machine().variant_named(variants.back().parent);
  const auto is_checked_out = [&status](const Variant& variant) {
    return variant.submission && variant.submission->code == status.current().code;
  };
  // Code that no variant has is assumed to be an edit of the previous variant.
  const bool is_at_parent = std::ranges::any_of(variants, is_checked_out)
                                ? is_checked_out(parent)
                                : &parent == &variants[variants.size() - 2];
  const auto commit =
      is_at_parent ? std::nullopt : repository.find_commit(task.commit_of(*parent.submission).hex);
  std::set<std::string> paths;
  for (const auto& [before, after] :
       commit ? file_pairs(repository, *commit, checkout.change.head) : std::vector<git::FilePair>()) {
    for (const std::string& path : {before.path, after.path}) {
      if (task.is_code(path)) {
        paths.insert(shell_quote(":/" + path));
      }
    }
  }
  if (paths.empty()) {
    return {};
  }
  return {note("workflows/other-parent", concat("HEAD has the code of another variant; get the code of ",
                                                parent.name, " with `git restore --source ",
                                                commit->abbreviated(), " -SW -- ", join(paths, " "), '`'))};
}

Result task_status(const Checkout& checkout, const TaskStore& store, const std::string& folder,
                   bool is_named) try {
  const TaskStatus status = status_at_head(checkout, store.open(folder));
  std::vector<Finding> findings = check_files(checkout, status, Level::note);
  const bool is_stale = status.state() == TaskState::stale;
  const bool is_held_up = is_stale || status.state() == TaskState::awaiting_review;
  if (is_held_up) {
    // A merged task is compared with the current code only if the user names it.
    const bool is_merged = is_stale && !is_named && status.task().is_unchanged_since({store.branch_start()});
    findings.push_back(is_merged ? status.merged_note() : status.incomplete_finding());
  }
  return final_result(checkout, status, std::move(findings), is_held_up);
} catch (const LedgerError& error) {
  return result_of(error);
}

}  // namespace

Report start_task(const Checkout& checkout, const std::string& name, const std::string& workflow,
                  const std::string& author) try {
  const git::Repository& repository = *checkout.change.repository;
  const TaskStore store(checkout);
  const Workflow& chosen = store.workflow_named(workflow);
  const Event start{.by = author, .time = current_time(), .text = name};
  const File lock = store.lock();
  for (const std::string& folder : store.folders()) {
    if (lower(file_name_of(folder)) == lower(name)) {
      const Task task = store.open(folder);
      return {.results = {final_result(checkout, status_at_head(checkout, task),
                                       {task.machine().check(start).value()})}};
    }
  }
  const std::string folder = concat(chosen.folder, '/', name);
  const std::string path = ledger_path(folder);
  if (const auto earlier = ledgers_in(repository, store.history_of(folder), path); !earlier.empty()) {
    throw LedgerError({"workflows/started", "the task has already been started, but its ledger was deleted",
                       "choose another name, or " + restore_hint(earlier.back().commit, path), path});
  }
  reject_if_ignored(repository, chosen, folder);
  store.save(folder, Ledger(chosen.plan, start));
  return {.results = {final_result(checkout, status_at_head(checkout, store.open(folder)),
                                   write_templates(repository, chosen, folder))}};
} catch (const LedgerError& error) {
  return {.results = {result_of(error)}};
}

Report record_event(const Checkout& checkout, const std::string& name, const Event& request) try {
  const TaskStore store(checkout);
  const std::string folder = store.folder_named(name);
  const File lock = store.lock();
  Task task = store.open(folder);
  TaskStatus status = status_at_head(checkout, task);
  Event event = complete_event(checkout, status, request);
  const bool is_submission = event.kind == Event::Kind::submit;
  std::vector<Finding> findings;
  if (event.kind != Event::Kind::variant && !task.machine().check_order(event)) {
    findings = check_files(checkout, status, Level::error);
  }
  if (auto problem = findings.empty() ? task.machine().check(event) : std::nullopt) {
    findings.push_back(std::move(*problem));
  }
  if (auto problem =
          findings.empty() && is_submission ? task.check_shapes(*checkout.change.tree) : std::nullopt) {
    findings.push_back(std::move(*problem));
  }
  Report report = findings.empty() && is_submission
                      ? run_stage_gates(task, checkout.change, checkout.policy, checkout.context, event)
                      : Report();
  const bool could_not_run = !event.gates_passed() && std::ranges::none_of(report.results, has_failed);
  const bool is_recorded =
      findings.empty() && !could_not_run && (!is_submission || task.machine().should_record(event));
  if (!event.gates_passed()) {
    findings.push_back(
        {.code = "workflows/gate",
         .message =
             concat(event.stage, " has not passed, because a gate ", could_not_run ? "did not run" : "failed",
                    is_recorded ? "; the results are recorded" : ""),
         .hint =
             could_not_run
                 ? "a stage passes only on a machine where its gates run, whatever their `if-missing` says"
                 : "",
         .blocks = could_not_run});
  }
  if (is_recorded) {
    // The user may have switched branches while the gates were running.
    if (store.open(folder).ledger().text() != task.ledger().text()) {
      throw Blocked("the ledger changed while this command was running; run it again");
    }
    task.record(event);
    store.save(folder, task.ledger());
    status = status_at_head(checkout, task);
    if (!event.shapes.empty()) {
      findings.push_back(
          note("workflows/shapes", "the benchmark will have to measure: " + join(event.shapes, "; ")));
    }
  }
  const bool awaits_review =
      is_recorded && task.machine().under_review() != nullptr && task.machine().stage().name == event.stage;
  if (awaits_review) {
    findings.push_back(status.incomplete_finding());
  } else if (is_recorded && event.kind == Event::Kind::variant) {
    findings = check_parent_code(checkout, status);
  }
  report.head = checkout.change.head;
  report.results.push_back(final_result(checkout, status, std::move(findings), awaits_review));
  return report;
} catch (const LedgerError& error) {
  return {.results = {result_of(error)}};
}

Report show_status(const Checkout& checkout, const std::string& name) {
  const TaskStore store(checkout);
  const Strings all = store.folders();
  Report report;
  for (const std::string& folder : name.empty() && !all.empty() ? all : Strings{store.folder_named(name)}) {
    report.results.push_back(task_status(checkout, store, folder, !name.empty()));
  }
  return report;
}

}  // namespace gatehouse::workflow
