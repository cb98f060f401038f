#include "settings/protected.hpp"
#include "engine/text/file_versions.hpp"
#include "github/owners.hpp"
#include "policy/agent.hpp"

namespace gatehouse {
namespace {

/// An existing commit does not show whether an agent made it, so a reviewer is asked to look.
void flag_for_owners(const RuleInput& input, Result& result) {
  const git::Repository& repository = *input.change.repository;
  const auto owners =
      github::CodeOwners::in_tree(repository, git::Tree(repository, input.change.bases.front()));
  for (Finding& finding : result.findings) {
    const Strings names = owners.of(finding.path);
    finding.code = "protected/needs-review";
    finding.level = Level::warn;
    finding.hint = names.empty() ? "a maintainer should read this change; to require that, give the "
                                   "file an owner in CODEOWNERS"
                                 : concat("a code owner should read this change: ", join(names, ", "));
  }
}

Result check_protected(const RuleInput& input, const ProtectedSettings& settings) {
  const Change& change = input.change;
  const bool is_pending = change.kind == Change::Kind::staged;
  Result result;
  // A person who commits or pushes may edit these files.
  if ((input.context.agent.empty() && (is_pending || input.context.fail_fast)) || settings.paths.empty()) {
    return result;
  }
  if (!is_pending && change.bases.empty()) {
    return skipped_without_base(input);
  }
  for (const git::ChangedFile* file : input.files) {
    result.findings.push_back({.code = "protected/agent-change",
                               .message = concat("only people edit this file, and it is ",
                                                 file->is_deleted()             ? "deleted or renamed"
                                                 : file->existed_at_same_path() ? "changed"
                                                                                : "added",
                                                 is_pending ? " in a commit by " + input.context.agent : ""),
                               .hint = hint_for_agent(),
                               .path = file->path});
  }
  if (!is_pending && !result.findings.empty()) {
    flag_for_owners(input, result);
  }
  return result;
}

}  // namespace

Rule protected_rule() {
  return make_rule(Reads::files, check_protected);
}

}  // namespace gatehouse
