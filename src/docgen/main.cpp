// A build step: writes the man pages, the completions and the policy's JSON Schema into a share folder.

#include <cstdio>

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "docgen/writers.hpp"
#include "policy/schema.hpp"

int main(int argc, char** argv) try {
  using namespace gatehouse;
  const fs::path share = Strings(argv, argv + argc).at(1);
  for (const cli::Program declare :
       {cli::declare_gatehouse, cli::declare_kernels_check, cli::declare_prsize, cli::declare_stack_check}) {
    const auto program = cli::CommandInfo::of(declare);
    write_file(share / "man/man1" / (program.call + ".1"), docgen::program_manual(program));
    write_file(share / "bash-completion/completions" / program.call, docgen::bash_completion(program));
    write_file(share / "zsh/site-functions" / ('_' + program.call), docgen::zsh_completion(program));
    write_file(share / "fish/vendor_completions.d" / (program.call + ".fish"),
               docgen::fish_completion(program));
  }
  write_file(share / "man/man5/gatehouse.yaml.5", docgen::policy_manual(policy_schema()));
  write_file(share / "gatehouse/policy.schema.json", docgen::json_schema(policy_schema()));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
