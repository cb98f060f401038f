#include "cli/commands.hpp"

namespace gatehouse::cli {

void declare_gatehouse(const Parser& parser) {
  parser.describe_program("gatehouse", "Enforces a repository's contribution rules.");
  for (const auto declare :
       {declare_init, declare_install, declare_uninstall, declare_doctor, declare_check, declare_message,
        declare_fix, declare_run, declare_bench, declare_prove, declare_stage, declare_ci, declare_review,
        declare_baseline, declare_rules, declare_tools, declare_cache}) {
    declare(parser);
  }
}

}  // namespace gatehouse::cli
