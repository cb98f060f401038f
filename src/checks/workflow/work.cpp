#include "checks/workflow/work.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/shell.hpp"
#include "git/history.hpp"

namespace gatehouse::workflow {
namespace {

std::string way_to_whole_ledger(const std::string& path) {
  return concat(
      "only `gatehouse stage` may write it; take a whole version back with `git restore --source COMMIT -- ",
      shell_quote(path), '`');
}

Ledger read_ledger(const std::string& path, std::string_view text) try {
  return Ledger(text);
} catch (const BadLedger& error) {
  throw Unusable({"workflows/damaged", concat("the ledger is damaged: ", error.what()),
                  way_to_whole_ledger(path), path, error.line});
} catch (const Blocked& error) {
  throw Unusable({.code = "workflows/version", .message = error.what(), .path = path, .blocks = true});
}

/// Empty if there is nothing at `path`, or only white space.
std::string artifact_digest(const git::Repository& repository, const git::Tree& tree,
                            const std::string& path) {
  if (const auto file = tree.find_file(repository, path, git::Links::inside)) {
    const std::string text = file->read(repository);
    // An editor's line endings are no edit.
    return trim(without_bom(text)).empty()
               ? ""
               : Hasher().add(replace_all(without_bom(text), "\r\n", "\n")).digest().hex;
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

std::vector<CommittedLedger> ledgers_in(const git::Repository& repository, const git::Oids& commits,
                                        const std::string& path) {
  Strings names;
  std::ranges::transform(commits, std::back_inserter(names),
                         [&path](const git::Oid& commit) { return concat(commit.hex, ':', path); });
  std::vector<CommittedLedger> versions;
  repository.read_each(names, [&](size_t position, std::string_view text) {
    try {
      if (versions.empty() || versions.back().ledger.text() != text) {
        versions.push_back({commits[position], Ledger(text)});
      }
    } catch (const BadLedger&) {
      return;
    }
  });
  return versions;
}

std::string way_back_to(const git::Oid& commit, const std::string& path) {
  return concat("take it back with `git restore --source ", shell_quote(commit.abbreviated()), " -SW -- ",
                shell_quote(":/" + path), '`');
}

std::string work_folder_of(const std::string& path, const std::vector<Workflow>& workflows) {
  for (const Workflow& workflow : workflows) {
    const size_t end = path.find('/', workflow.folder.size() + 1);
    if (path.starts_with(workflow.folder + '/') && end != std::string::npos) {
      return path.substr(0, end);
    }
  }
  return "";
}

Work::Work(std::string folder, std::string_view ledger_text, const std::vector<Workflow>& workflows)
    : folder_(std::move(folder)),
      workflows_(&workflows),
      ledger_(read_ledger(path_of(ledger_file_name), ledger_text)),
      progress_(ledger_.plan()) {
  const std::string path = path_of(ledger_file_name);
  const std::string& wanted = ledger_.plan().workflow;
  const auto found = std::ranges::find_if(workflows, [&](const Workflow& one) {
    return one.plan.workflow == wanted && folder_ == concat(one.folder, '/', name());
  });
  if (found == workflows.end()) {
    throw Unusable({"workflows/other-workflow",
                    concat("the work follows ", wanted, ", which the policy does not define for this folder"),
                    "define it, or remove the work's folder", path});
  }
  workflow_ = &*found;
  if (const std::string& own_name = ledger_.moves().front().remark; own_name != name()) {
    throw Unusable({"workflows/moved", concat("this is the ledger of ", own_name),
                    "give the folder that name again, or start a work of its own", path});
  }
  for (const Move& move : std::span(ledger_.moves()).subspan(1)) {
    const auto refusal = progress_.refusal(move);
    if (refusal || (move.kind == Move::Kind::submit && !progress_.takes_results_of(move))) {
      throw Unusable(
          {"workflows/illegal-move",
           concat("the ledger has an illegal move: ", refusal ? refusal->message : "a gate has not passed"),
           way_to_whole_ledger(path), path, move.line});
    }
    progress_.apply(move);
  }
}

void Work::record(const Move& move) {
  ledger_.append(move);
  progress_.apply(ledger_.moves().back());
}

bool Work::is_code(const std::string& path) const {
  const std::string home = work_folder_of(path, *workflows_);
  if (home.empty()) {
    return workflow_->code.matches(path);
  }
  // What the gates run lies here, so a narrower `code` does not leave it out.
  return home == folder_ && path != path_of(ledger_file_name) && !lower(path).ends_with(".md");
}

Move Work::move_on(const git::Repository& repository, const git::Tree& tree) const {
  Move move{.stage = progress_.stage().name};
  Strings paths = progress_.plan().artifacts_through(progress_.position());
  for (const auto& frozen : progress_.frozen()) {
    add_missing(paths, {frozen.first});
  }
  for (const std::string& path : paths) {
    if (std::string digest = artifact_digest(repository, tree, path_of(path)); !digest.empty()) {
      move.artifacts[path] = std::move(digest);
    }
  }
  if (progress_.plan().judges_code_by(progress_.position())) {
    Hasher hasher;
    for (const git::Entry& entry : tree.entries()) {
      if (is_code(entry.path)) {
        hasher.add(entry.path).add(octal(entry.mode)).add(entry.oid.hex);
      }
    }
    move.code = hasher.digest().hex;
  }
  return move;
}

std::vector<Finding> Work::thawed(const git::Repository& repository, const Move& present) const {
  std::vector<Finding> findings;
  for (const auto& [file, freezing] : progress_.frozen()) {
    if (!present.artifacts.contains(file) || present.artifacts.at(file) != freezing.digest) {
      findings.push_back(frozen_finding(repository, file));
    }
  }
  return findings;
}

Finding Work::frozen_finding(const git::Repository& repository, const std::string& artifact) const {
  const Freezing& freezing = progress_.frozen().at(artifact);
  return {"workflows/frozen", "it was frozen when it was approved, and has been changed",
          way_back_to(commit_of(repository, freezing.move), path_of(artifact)) +
              "; another design is another work",
          path_of(artifact)};
}

git::Oid Work::commit_of(const git::Repository& repository, const std::string& move_hash) const {
  const std::string& judged = std::ranges::find(ledger_.moves(), move_hash, &Move::hash)->commit;
  if (is_ancestor(repository, judged, "HEAD") || !repository.head()) {
    return git::Oid(judged);
  }
  return commit_adding(repository, "HEAD", move_hash, path_of(ledger_file_name)).value_or(git::Oid(judged));
}

std::optional<Finding> Work::loss_since(const git::Repository& repository, const git::Oids& commits) const {
  const std::string path = path_of(ledger_file_name);
  std::vector<CommittedLedger> lost = ledgers_in(repository, commits, path);
  std::erase_if(lost, [this](const CommittedLedger& old) { return ledger_.continues(old.ledger); });
  if (lost.empty()) {
    return std::nullopt;
  }
  const auto longest = std::ranges::max_element(
      lost, {}, [](const CommittedLedger& old) { return old.ledger.moves().size(); });
  return Finding{
      "workflows/rewritten",
      concat("moves that commit ", longest->commit.abbreviated(), " has are gone, and a ledger only grows"),
      way_back_to(longest->commit, path) + ", or begin again under another name", path};
}

bool Work::is_as_in(const git::Repository& repository, const git::Oids& commits) const {
  return std::ranges::any_of(ledgers_in(repository, commits, path_of(ledger_file_name)),
                             [this](const CommittedLedger& old) { return old.ledger.continues(ledger_); });
}

}  // namespace gatehouse::workflow
