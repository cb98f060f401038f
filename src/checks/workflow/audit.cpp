#include "checks/workflow/audit.hpp"

#include "base/error.hpp"

namespace gatehouse::workflow {
namespace {

git::Oids starts_of(const Change& change) {
  const auto start = change.kind == Change::Kind::staged ? std::nullopt : change.start();
  return start ? git::Oids{*start} : change.bases;
}

}  // namespace

Audit::Audit(const Change& change, const CheckPolicy& rule, std::string program)
    : change_(change),
      rule_(rule),
      program_(std::move(program)),
      workflows_(workflows_of(rule.settings)),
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
        throw Unusable({"workflows/no-ledger", "the work has artifacts, but no ledger",
                        concat("`git add` it, or begin one with `", program_, " stage start ",
                               shell_quote(git::file_name_of(folder)),
                               "`; to give the work up, remove its whole folder"),
                        path});
      }
    }
  }
  return std::nullopt;
}

Standing Audit::standing_of(const Work& work) const {
  return {work, work.move_on(*change_.repository, *change_.tree), program_};
}

std::vector<Ledger> Audit::versions_in(const git::Oids& commits, const std::string& path) const {
  Strings names;
  std::ranges::transform(commits, std::back_inserter(names),
                         [&path](const git::Oid& commit) { return concat(commit.hex, ':', path); });
  std::vector<Ledger> versions;
  change_.repository->read_each(names, [&versions](size_t, std::string_view text) {
    try {
      if (versions.empty() || versions.back().text() != text) {
        versions.emplace_back(text);
      }
    } catch (const BadLedger&) {
      // Mending a damaged ledger is no rewrite.
      return;
    }
  });
  return versions;
}

bool Audit::is_old(const Work& work) const {
  return std::ranges::any_of(versions_in(starts_, work.path_of(ledger_file_name)),
                             [&work](const Ledger& old) { return old.continues(work.ledger()); });
}

std::vector<Finding> Audit::faults(const Work& work, const Standing& standing) const {
  const std::string path = work.path_of(ledger_file_name);
  std::vector<Finding> findings = work.thawed(standing.present());
  git::Oids earlier = starts_;
  add_missing(earlier, change_.bases);
  // A force-push must not take a rejection away.
  add_missing(earlier, *change_.gate_base ? git::Oids{**change_.gate_base} : git::Oids{});
  std::ranges::transform(change_.commits, std::back_inserter(earlier),
                         [](const git::Commit& commit) { return *commit.oid; });
  if (!std::ranges::all_of(versions_in(earlier, path),
                           [&work](const Ledger& old) { return work.ledger().continues(old); })) {
    findings.push_back({"workflows/rewritten", "moves that an earlier commit has are gone from the ledger",
                        "a ledger only grows; take them back, or begin again under another name", path});
  }
  const std::vector<Ledger> old = versions_in(starts_, path);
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
  if (!rule_.settings["signed-reviews"].flag() || !change_.head || starts_.empty()) {
    return {};
  }
  const std::string path = work.path_of(ledger_file_name);
  const std::vector<Ledger> old = versions_in(starts_, path);
  const size_t old_moves = old.empty() ? 0 : old.front().moves().size();
  const std::vector<Move>& moves = work.ledger().moves();
  std::vector<Finding> findings;
  for (const Move& move : std::span(moves).subspan(std::min(old_moves, moves.size()))) {
    if (move.kind != Move::Kind::review || !move.approves) {
      continue;
    }
    const std::string adders = change_.repository->run(
        {"log", "--reverse", "--no-show-signature", "--no-patch", "--no-textconv", "--format=%G?%GS",
         "-S" + move.hash, change_.head->hex, "--", ":(top,literal)" + path});
    const std::string_view signature = first_line(adders);
    if (!signature.starts_with('G') || identity_key(signature.substr(1)) != identity_key(move.by)) {
      findings.push_back(
          {"workflows/unsigned-review",
           concat("the commit that adds this review has no signature that git trusts to be by ", move.by),
           "have the reviewer commit it with `git commit -S`, and give git the reviewers' keys, as in "
           "gpg.ssh.allowedSignersFile",
           path, move.line});
    }
  }
  return findings;
}

Strings Audit::paths_needing_work() const {
  const Globs required(rule_.settings["required-for"].texts());
  Strings paths;
  for (const git::ChangedFile& file : *changed_) {
    if (!file.is_deleted() && required.matches(file.path)) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

}  // namespace gatehouse::workflow
