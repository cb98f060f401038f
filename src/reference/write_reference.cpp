// A build step: writes the man pages, the completions and the policy's JSON Schema into a share folder.

#include <cstdio>

#include "base/files.hpp"
#include "policy/schema.hpp"
#include "reference/writers.hpp"

int main(int argc, char** argv) try {
  using namespace gatehouse;
  const fs::path share = Strings(argv, argv + argc).at(1);
  for (const reference::Outline& program : reference::outline_programs()) {
    write_file(share / "man/man1" / (program.call + ".1"), reference::program_manual(program));
    write_file(share / "bash-completion/completions" / program.call, reference::bash_completion(program));
    write_file(share / "zsh/site-functions" / ('_' + program.call), reference::zsh_completion(program));
    write_file(share / "fish/vendor_completions.d" / (program.call + ".fish"),
               reference::fish_completion(program));
  }
  write_file(share / "man/man5/gatehouse.yaml.5", reference::policy_manual(policy_schema()));
  write_file(share / "gatehouse/policy.schema.json", reference::json_schema(policy_schema()));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
