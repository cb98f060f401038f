#include "settings/signoff.hpp"
#include "base/unicode.hpp"
#include "checks/messages/message_parts.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace {

Result check_signoff(const RuleInput& input, const SignoffSettings& /*settings*/) {
  Result result;
  for (const git::Commit* commit : input.commits) {
    // A fixup's message is thrown away when it is squashed.
    if (!commit->oid && is_fixup(subject_of(commit->message))) {
      continue;
    }
    Strings signers;
    for (const Trailer& trailer : find_trailers(message_lines(commit->message))) {
      if (trailer.key == "signed-off-by" && trailer.starts_line && trailer.is_one_word) {
        signers.push_back(git::Identity::parse(trailer.value).text());
      }
    }
    const std::string author = commit->author->text();
    const auto is_author = [&author](const std::string& signer) {
      return folded_name(signer) == folded_name(author);
    };
    // A squash has the author's name and address from their GitHub profile, not from their commits.
    if (std::ranges::any_of(signers, is_author) || (!signers.empty() && input.is_by_github(*commit))) {
      continue;
    }
    // A merge adds no work of its own to certify.
    if (*commit->is_merge || is_subtree_squash(input.change.repository, *commit) ||
        input.is_exempt(*commit)) {
      continue;
    }
    const std::string hint =
        concat("have the author sign off (`git commit -s` adds \"Signed-off-by: ", author, "\")");
    result.findings.push_back(
        signers.empty()
            ? input.message_finding(*commit, "signoff/missing", "there is no Signed-off-by trailer", hint)
            : input.message_finding(
                  *commit, "signoff/mismatch",
                  concat("the commit is signed off by ", join(signers, ", "), ", but written by ", author),
                  hint));
  }
  return result;
}

}  // namespace

Rule signoff_rule() {
  return make_rule(Reads::messages, check_signoff);
}

}  // namespace gatehouse
