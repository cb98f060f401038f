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
        {"kernels", Rule::Reads::builds, check_kernels},
    };
    listed.insert(listed.begin(), message_rules().begin(), message_rules().end());
    return listed;
  }();
  return rules;
}

}  // namespace gatehouse
