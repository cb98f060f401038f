#include "checks/workflow/task.hpp"

#include "base/shell.hpp"
#include "git/history.hpp"

namespace gatehouse::workflow {
namespace {

// Ledgers come from working files and from blobs, which both arrive as raw bytes.
Ledger parse_ledger(std::string_view bytes, const std::string& path) try {
  return {without_bom(bytes), path};
} catch (const Blocked& error) {
  throw LedgerError({.code = "workflows/version", .message = error.what(), .path = path, .blocks = true});
}

/// Empty if there is nothing at `path`, or only white space.
std::string artifact_digest(const git::Repository& repository, const git::Tree& tree,
                            const std::string& path) {
  if (const auto file = tree.find_file(repository, path, git::Links::inside)) {
    // A byte order mark or other line endings do not count as an edit.
    const std::string text = replace_all(file->read_text(repository), "\r\n", "\n");
    return trim(text).empty() ? "" : Hasher().add(text).digest().hex;
  }
  Hasher hasher;
  for (const git::Entry& entry : tree.entries()) {
    if (entry.path.starts_with(path + '/')) {
      hasher.add(entry.path.substr(path.size())).add(entry.oid.hex);
    }
  }
  return tree.has(path) && tree.find(path) == nullptr ? hasher.digest().hex : "";
}

}  // namespace

std::string task_folder_of(const std::string& path, const std::vector<Workflow>& workflows) {
  for (const Workflow& workflow : workflows) {
    const size_t end = path.find('/', workflow.folder.size() + 1);
    if (path.starts_with(workflow.folder + '/') && end != std::string::npos) {
      return path.substr(0, end);
    }
  }
  return "";
}

std::vector<CommittedLedger> ledgers_in(const git::Repository& repository, const git::Oids& commits,
                                        const std::string& path) {
  Strings names;
  for (const git::Oid& commit : commits) {
    names.push_back(concat(commit.hex, ':', path));
  }
  std::vector<CommittedLedger> versions;
  repository.read_each(names, [&](size_t position, std::string_view bytes) {
    try {
      if (versions.empty() || versions.back().ledger.text() != bytes) {
        versions.push_back({commits[position], Ledger(without_bom(bytes), path)});
      }
    } catch (const LedgerError&) {
      return;
    }
  });
  return versions;
}

std::string restore_hint(const git::Oid& commit, const std::string& path) {
  return concat("restore it with `git restore --source ", shell_quote(commit.abbreviated()), " -SW -- ",
                shell_quote(":/" + path), '`');
}

Task::Task(Lazy<git::Repository> repository, std::vector<Workflow> workflows, std::string folder,
           std::string_view ledger_text)
    : repository_(std::move(repository)),
      workflows_(std::move(workflows)),
      folder_(std::move(folder)),
      ledger_(parse_ledger(ledger_text, ledger_path())),
      machine_(ledger_.plan()) {
  const std::string path = ledger_path();
  const std::string& wanted = ledger_.plan().workflow;
  const auto found = std::ranges::find_if(workflows_, [&](const Workflow& one) {
    return one.plan.workflow == wanted && folder_ == concat(one.folder, '/', name());
  });
  if (found == workflows_.end()) {
    throw LedgerError(
        {"workflows/other-workflow",
         concat("the task follows ", wanted, ", which the policy does not define for this folder"),
         "define that workflow, or remove the task's folder", path});
  }
  workflow_ = *found;
  if (const std::string& own_name = ledger_.events().front().text; own_name != name()) {
    throw LedgerError({"workflows/moved", "this is the ledger of " + own_name,
                       "give the folder that name again, or start a new task for it", path});
  }
  for (const Event& event : std::span(ledger_.events()).subspan(1)) {
    const auto problem = machine_.check(event);
    if (problem || (event.kind == Event::Kind::submit && !machine_.should_record(event))) {
      throw LedgerError(
          {"workflows/illegal-move",
           "this event is not allowed: " + (problem ? problem->message : "a gate has not passed"),
           repair_hint(path), path, event.line});
    }
    machine_.apply(event);
  }
}

void Task::record(const Event& event) {
  ledger_.append(event);
  machine_.apply(ledger_.events().back());
}

bool Task::is_code(const std::string& path) const {
  const std::string owner = task_folder_of(path, workflows_);
  // The scripts that the gates run are in the task's own folder, so `code` cannot leave that out.
  return owner.empty() ? workflow_.code.matches(path)
                       : owner == folder_ && path != ledger_path() && !lower(path).ends_with(".md");
}

Event Task::event_for(const git::Tree& tree) const {
  Event event{.stage = machine_.stage().name};
  Strings paths = machine_.artifacts();
  for (const auto& frozen : machine_.frozen()) {
    add_missing(paths, {frozen.first});
  }
  for (const std::string& path : paths) {
    std::string digest = artifact_digest(*repository_, tree, path_of(path));
    const bool is_template = workflow_.templates.contains(path) &&
                             digest == Hasher().add(workflow_.templates.at(path)).digest().hex;
    if (!digest.empty() && !is_template) {
      event.artifacts[path] = std::move(digest);
    }
  }
  if (machine_.plan().tracks_code_at(machine_.index())) {
    Hasher hasher;
    for (const git::Entry& entry : tree.entries()) {
      if (is_code(entry.path)) {
        hasher.add(entry.path).add(octal(entry.mode)).add(entry.oid.hex);
      }
    }
    event.code = hasher.digest().hex;
  }
  return event;
}

DeclaredShapes Task::shapes_in(const git::Tree& tree) const {
  const auto file = workflow_.shapes.empty()
                        ? std::nullopt
                        : tree.find_file(*repository_, path_of(workflow_.shapes), git::Links::inside);
  return file ? declared_shapes(file->read_text(*repository_)) : DeclaredShapes{};
}

Strings Task::new_shapes_in(const git::Tree& tree) const {
  return unmeasured_shapes(shapes_in(tree).shapes, recorded_shapes());
}

Strings Task::recorded_shapes() const {
  Strings shapes;
  std::ranges::for_each(ledger_.events(),
                        [&shapes](const Event& event) { add_missing(shapes, event.shapes); });
  return shapes;
}

std::optional<Finding> Task::check_shapes(const git::Tree& tree) const {
  if (!includes(machine_.artifacts(), workflow_.shapes)) {
    return std::nullopt;
  }
  const DeclaredShapes declared = shapes_in(tree);
  if (!declared.unclear.empty()) {
    return Finding{
        "workflows/no-shapes", "this line is not one shape of its own: " + declared.unclear,
        "give each shape a line, and write all that sets it apart as in `- M=512 N=512 dtype=fp16`",
        path_of(workflow_.shapes)};
  }
  return declared.shapes.empty() ? std::optional(no_shapes_finding()) : std::nullopt;
}

Finding Task::no_shapes_finding() const {
  return {"workflows/no-shapes", "the task declares no shapes",
          "list them under the heading `## Shapes`, as in `- M=512 N=512`, and commit that",
          path_of(workflow_.shapes)};
}

std::vector<Finding> Task::check_frozen(const Event& current) const {
  std::vector<Finding> findings;
  for (const auto& [path, freeze] : machine_.frozen()) {
    if (current.digest_of(path) != freeze.digest_of(path)) {
      findings.push_back(frozen_finding(path));
    }
  }
  return findings;
}

Finding Task::frozen_finding(const std::string& artifact) const {
  return {"workflows/frozen", "this artifact was frozen when its stage passed, but it has changed since",
          restore_hint(commit_of(machine_.frozen().at(artifact)), path_of(artifact)) +
              "; to try another design, start a new task",
          path_of(artifact)};
}

git::Oid Task::commit_of(const Event& event) const {
  const bool is_reachable = !repository_->head() || is_ancestor(*repository_, event.commit, "HEAD");
  return (is_reachable ? std::nullopt : commit_adding(*repository_, "HEAD", event.hash, ledger_path()))
      .value_or(git::Oid(event.commit));
}

std::optional<Finding> Task::check_append_only(const git::Oids& commits) const {
  std::vector<CommittedLedger> lost = ledgers_in(*repository_, commits, ledger_path());
  std::erase_if(lost, [this](const CommittedLedger& old) { return ledger_.starts_with(old.ledger); });
  if (lost.empty()) {
    return std::nullopt;
  }
  const git::Oid& longest =
      std::ranges::max_element(lost, {}, [](const auto& old) { return old.ledger.events().size(); })->commit;
  return Finding{"workflows/rewritten",
                 concat("the ledger has lost events that it had in commit ", longest.abbreviated()),
                 restore_hint(longest, ledger_path()) + ", or start again under another name", ledger_path()};
}

bool Task::is_unchanged_since(const git::Oids& commits) const {
  return std::ranges::any_of(ledgers_in(*repository_, commits, ledger_path()),
                             [this](const CommittedLedger& old) { return old.ledger.starts_with(ledger_); });
}

}  // namespace gatehouse::workflow
