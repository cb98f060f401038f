#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  using namespace gatehouse::cli;
  return run_main(argc, argv,
                  [](const auto& arguments) { return run_stack_check(arguments, stack_command); });
}
