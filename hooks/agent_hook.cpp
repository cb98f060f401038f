#include <cstdlib>

#include "agents/agent.hpp"
#include "base/error.hpp"
#include "hooks/hooks.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {

ExitCode agent_hook(const Strings& arguments) {
  constexpr std::string_view usage = "usage: gatehouse-agent-hook --agent claude|cursor|codex|gemini|copilot";
  const std::string line = replace_all(join(std::span(arguments).subspan(1), " "), "=", " ");
  if (line == "--help" || line == "-h") {
    print(stdout,
          concat(usage,
                 "\nAnswers a coding agent's pre-tool hook. `gatehouse install --agent NAME` sets it up.\n"));
    return ExitCode::passed;
  }
  const Views words = split(line, ' ');
  if (words.size() != 2 || words[0] != "--agent") {
    throw UsageError(std::string(usage));
  }
  const agents::Agent::Kind agent = agents::find_agent(words[1]).kind;
  // Agents set a variable for their commands, but not all of them set it for their hooks.
  ::setenv("AI_AGENT", "hook", 1);
  print(stdout, agents::answer_hook(agent, read_standard_input(agents::max_request_bytes)));
  return ExitCode::passed;
}

}  // namespace gatehouse::cli
