
#include "settings/signature.hpp"
#include "engine/rule.hpp"
namespace gatehouse {
namespace {

Result check_signature(const RuleInput& input, const SignatureSettings& /*settings*/) {
  Result result;
  for (const git::Commit* commit : input.commits) {
    // GitHub drops the signatures when it merges a pull request by rebasing.
    if (!commit->is_signed && !input.is_exempt(*commit) && !input.is_by_github(*commit) &&
        !*input.change.is_from_pull_request) {
      result.findings.push_back(input.message_finding(
          *commit, "signature/missing", "the commit is not signed",
          "set user.signingKey and commit.gpgSign with `git config`, then commit it again"));
    }
  }
  return result;
}

}  // namespace

Rule signature_rule() {
  return make_rule(Reads::finished_commits, check_signature);
}

}  // namespace gatehouse
