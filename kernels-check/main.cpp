#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return gatehouse::cli::run_main(argc, argv, gatehouse::cli::run_kernels_check);
}
