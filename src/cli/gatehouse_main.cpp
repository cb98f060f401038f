#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  using namespace gatehouse::cli;
  const Actions actions{{"init", init_command},
                        {"install", install_command},
                        {"uninstall", uninstall_command},
                        {"doctor", doctor_command},
                        {"check", check_command},
                        {"message", message_command},
                        {"fix", fix_command},
                        {"run", run_command},
                        {"rules", rules_command},
                        {"cache", cache_command},
                        {"ci", ci_command},
                        {"review", review_command},
                        {"baseline", baseline_command},
                        {"bench", bench_command},
                        {"prove", prove_command},
                        {"stage start", stage_start_command},
                        {"stage status", stage_status_command},
                        {"stage submit", stage_submit_command},
                        {"stage review", stage_review_command},
                        {"stage variant", stage_variant_command},
                        {"stage verify", stage_verify_command}};
  return run_main(argc, argv,
                  [&actions](const auto& arguments) { return run_gatehouse(arguments, actions); });
}
