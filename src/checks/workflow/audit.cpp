#include "checks/workflow/audit.hpp"

#include "base/error.hpp"
#include "base/shell.hpp"
#include "engine/base.hpp"

namespace gatehouse::workflow {
namespace {

git::Oids starts_of(const Change& change) {
  const auto start = change.kind == Change::Kind::staged ? std::nullopt : base_for(change, BaseFor::tests);
  return start ? git::Oids{*start} : change.bases;
}

}  // namespace

Audit::Audit(const Change& change, const Policy& policy, std::string program)
    : change_(change),
      rule_(policy.rule_or_default("workflows")),
      program_(std::move(program)),
      workflows_(workflows_of(policy)),
      starts_(starts_of(change)),
      changed_(starts_ == change.bases ? change.files : Lazy<std::vector<git::ChangedFile>>([this] {
        return changed_files(*change_.repository, starts_, change_.head);
      })) {}

Strings Audit::touched_folders() const {
  std::set<std::string> folders;
  for (const auto* files : {&*changed_, &*change_.files}) {
    for (const git::ChangedFile& file : *files) {
      // An artifact that is moved away has been taken from its work.
      for (const git::Entry& origin : file.origins) {
        folders.insert(work_folder_of(origin.path, workflows_));
      }
      folders.insert(work_folder_of(file.path, workflows_));
    }
  }
  std::erase_if(folders, [this](const std::string& folder) {
    return folder.empty() || !rule_.filter.selects(concat(folder, '/', ledger_file_name));
  });
  return {folders.begin(), folders.end()};
}

Strings Audit::all_folders() const {
  std::set<std::string> folders;
  for (const git::Entry& entry : change_.tree->entries()) {
    folders.insert(work_folder_of(entry.path, workflows_));
  }
  folders.erase("");
  return {folders.begin(), folders.end()};
}

std::optional<Work> Audit::open(const std::string& folder) const {
  const std::string path = concat(folder, '/', ledger_file_name);
  if (const auto file = change_.tree->find_file(*change_.repository, path, git::Links::inside)) {
    return Work(folder, file->read(*change_.repository), workflows_);
  }
  for (const Workflow& workflow : workflows_) {
    for (const std::string& artifact : workflow.plan.artifacts_through(workflow.plan.stages.size() - 1)) {
      if (change_.tree->has(concat(folder, '/', artifact))) {
        throw Unusable(
            {"workflows/no-ledger", "the work has artifacts, but no ledger",
             concat("`git add` it, or begin one with `", program_, " stage start ",
                    shell_quote(file_name_of(folder)), "`; to give the work up, remove its whole folder"),
             path});
      }
    }
  }
  return std::nullopt;
}

Standing Audit::standing_of(const Work& work) const {
  return {work, work.move_on(*change_.repository, *change_.tree), program_};
}

bool Audit::is_old(const Work& work) const {
  return work.is_as_in(*change_.repository, starts_);
}

bool Audit::had_passed(const Work& work) const {
  return std::ranges::any_of(
      ledgers_in(*change_.repository, starts_, work.path_of(ledger_file_name)),
      [&](const CommittedLedger& old) {
        return Work(work.folder(), old.ledger.text(), workflows_).progress().has_passed_all();
      });
}

std::vector<Finding> Audit::faults(const Work& work, const Standing& standing) const {
  const std::string path = work.path_of(ledger_file_name);
  std::vector<Finding> findings = work.thawed(*change_.repository, standing.present());
  git::Oids earlier = starts_;
  add_missing(earlier, change_.bases);
  // A force-push must not take a rejection away.
  add_missing(earlier, base_for(change_, BaseFor::gate_inputs)
                           ? git::Oids{*base_for(change_, BaseFor::gate_inputs)}
                           : git::Oids{});
  std::ranges::transform(change_.commits, std::back_inserter(earlier),
                         [](const git::Commit& commit) { return *commit.oid; });
  if (auto loss = work.loss_since(*change_.repository, earlier)) {
    findings.push_back(std::move(*loss));
  }
  const auto old = ledgers_in(*change_.repository, starts_, path);
  const std::string lack =
      old.empty() && !starts_.empty() ? work.ledger().plan().shortfall(work.workflow().plan) : "";
  if (!lack.empty()) {
    findings.push_back({"workflows/other-workflow",
                        concat("the policy asks for ", lack, ", and the work was started without"),
                        "begin again under another name", path, 1});
  }
  return findings;
}

std::vector<Finding> Audit::unsigned_reviews(const Work& work) const {
  if (!rule_.yaml["signed-reviews"].flag() || !change_.head || starts_.empty()) {
    return {};
  }
  const std::string path = work.path_of(ledger_file_name);
  const auto old = ledgers_in(*change_.repository, starts_, path);
  const size_t old_moves = old.empty() ? 0 : old.front().ledger.moves().size();
  const std::vector<Move>& moves = work.ledger().moves();
  std::vector<Finding> findings;
  std::set<std::string> writers;
  for (const Move& move : std::span(moves).subspan(std::min(old_moves, moves.size()))) {
    if (move.kind == Move::Kind::submit) {
      writers.insert(signer_of(work, move));
    }
    if (move.kind != Move::Kind::review || !move.approves) {
      continue;
    }
    if (const std::string signer = signer_of(work, move); signer != identity_key(move.by) || signer.empty()) {
      findings.push_back(
          {"workflows/unsigned-review",
           concat("the commit that adds this review has no signature that git trusts to be by ", move.by),
           "have the reviewer commit it with `git commit -S`, and give git the reviewers' keys, as in "
           "gpg.ssh.allowedSignersFile",
           path, move.line});
    } else if (writers.contains(signer)) {
      findings.push_back({"workflows/self-review",
                          concat(move.by, " has signed both a submission and this review"),
                          "have the writer commit the ledger before someone else reviews", path, move.line});
    }
  }
  return findings;
}

std::string Audit::signer_of(const Work& work, const Move& move) const {
  const git::Repository& repository = *change_.repository;
  const auto commit = commit_adding(repository, change_.head->hex, move.hash, work.path_of(ledger_file_name));
  return commit ? identity_key(trusted_signer_of(repository, *commit)) : "";
}

Strings Audit::paths_needing_work() const {
  const Globs required(rule_.yaml["required-for"].texts());
  Strings paths;
  for (const git::ChangedFile& file : *changed_) {
    if (!file.is_deleted() && required.matches(file.path)) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

}  // namespace gatehouse::workflow
