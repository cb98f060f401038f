#include "checks/registry.hpp"
#include "kernels/rule.hpp"

namespace gatehouse {

std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> listed{
        {"pr-title", Rule::Reads::proposal, check_pr_title},
        {"pr-template", Rule::Reads::proposal, check_pr_template},
        {"changelog", Rule::Reads::pull_request, check_changelog},
        {"format", Rule::Reads::files, check_format},
        {"size", Rule::Reads::pull_request, check_size},
        {"stack", Rule::Reads::pull_request, check_stack},
        {"protected", Rule::Reads::files, check_protected},
        {"never-commit", Rule::Reads::files, check_never_commit},
        {"frozen", Rule::Reads::files, check_frozen},
        {"no-new-files", Rule::Reads::files, check_no_new_files},
        {"conflict-markers", Rule::Reads::files, check_text},
        {"private-keys", Rule::Reads::files, check_secrets},
        {"secrets", Rule::Reads::files, check_secrets},
        {"large-files", Rule::Reads::files, check_large_files},
        {"case-collisions", Rule::Reads::files, check_case_collisions},
        {"symlinks", Rule::Reads::files, check_symlinks},
        {"hidden-unicode", Rule::Reads::files, check_text},
        {"trailing-whitespace", Rule::Reads::files, check_text},
        {"final-newline", Rule::Reads::files, check_text},
        {"yaml-syntax", Rule::Reads::files, check_text},
        {"json-syntax", Rule::Reads::files, check_text},
        {"patterns", Rule::Reads::files, check_text},
        {"headers", Rule::Reads::files, check_text},
        {"budgets", Rule::Reads::files, check_text},
        {"doc-links", Rule::Reads::files, check_doc_links},
        {"claims", Rule::Reads::files, check_claims},
        {"generated", Rule::Reads::files, check_generated},
        {"kernels", Rule::Reads::builds, check_kernels},
        {"prove", Rule::Reads::builds, check_prove},
        {"workflows", Rule::Reads::records, check_workflows},
    };
    // A rule that reads files as well as messages is listed above.
    std::vector<Rule> all;
    std::ranges::copy_if(message_rules(), std::back_inserter(all), [&listed](const Rule& rule) {
      return std::ranges::find(listed, rule.id, &Rule::id) == listed.end();
    });
    all.insert(all.end(), listed.begin(), listed.end());
    return all;
  }();
  return rules;
}

}  // namespace gatehouse
