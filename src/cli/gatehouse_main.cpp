#include "cli/commands.hpp"
#include "hooks/hooks.hpp"

/// `gatehouse --as PROGRAM ...` is how the launchers and the hook scripts start another program's code.
int main(int argc, char** argv) {
  using namespace gatehouse::cli;
  const bool is_other = argc > 2 && std::string_view(argv[1]) == "--as";
  argc -= is_other ? 2 : 0;
  argv += is_other ? 2 : 0;
  const std::string_view name = is_other ? gatehouse::file_name_of(argv[0]) : "";
  if (name == "gatehouse-agent-hook") {
    // 2 is the one exit code that every agent treats as a refusal.
    return run_main(argc, argv, agent_hook) == 0 ? 0 : 2;
  }
  if (name == "gatehouse-pre-commit" || name == "gatehouse-pre-push") {
    return run_hook(argc, argv, name == "gatehouse-pre-commit" ? pre_commit_hook : pre_push_hook);
  }
  return run_program(argc, argv,
                     name == "prsize"          ? declare_prsize
                     : name == "stack-check"   ? declare_stack_check
                     : name == "kernels-check" ? declare_kernels_check
                                               : declare_gatehouse);
}
