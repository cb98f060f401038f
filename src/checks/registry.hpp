#pragma once

#include <span>

#include "engine/rule.hpp"

namespace gatehouse {

/// The rules that read commit messages. They are listed apart so that the commit-msg hook links no others.
std::span<const Rule> message_rules();
std::span<const Rule> all_rules();

Result check_attribution(const RuleInput& input);
Result check_banned_terms(const RuleInput& input);
Result check_case_collisions(const RuleInput& input);
Result check_changelog(const RuleInput& input);
Result check_claims(const RuleInput& input);
Result check_doc_links(const RuleInput& input);
Result check_format(const RuleInput& input);
Result check_frozen(const RuleInput& input);
Result check_generated(const RuleInput& input);
Result check_large_files(const RuleInput& input);
Result check_never_commit(const RuleInput& input);
Result check_no_new_files(const RuleInput& input);
Result check_pr_template(const RuleInput& input);
Result check_pr_title(const RuleInput& input);
Result check_protected(const RuleInput& input);
Result check_prove(const RuleInput& input);
Result check_secrets(const RuleInput& input);
Result check_secrets_in_messages(const RuleInput& input);
Result check_signature(const RuleInput& input);
Result check_signoff(const RuleInput& input);
Result check_size(const RuleInput& input);
Result check_stack(const RuleInput& input);
Result check_subject(const RuleInput& input);
Result check_symlinks(const RuleInput& input);
Result check_workflows(const RuleInput& input);
/// For each rule that is a content::Inspector.
Result check_text(const RuleInput& input);

}  // namespace gatehouse
