#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return gatehouse::cli::run_program(argc, argv, gatehouse::cli::declare_kernels_check);
}
