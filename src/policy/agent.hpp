#pragma once

#include "policy/policy.hpp"

namespace gatehouse {

/// By a key under `agents`.
Permission permission_for(const Policy& policy, std::string_view action);

/// A variable that a coding agent sets for its commands, and that no terminal of a person has.
struct AgentMarker {
  const char* variable;
  /// Empty where the variable's value is the name.
  std::string_view agent;
  /// Empty for any.
  std::string_view value{};
};

// CLAUDECODE and CURSOR_TRACE_ID are not among them, as an IDE's terminal has those too.
inline constexpr AgentMarker agent_markers[] = {{"AGENT", "Amp", "amp"},
                                                {"CLAUDE_CODE_CHILD_SESSION", "Claude Code"},
                                                {"CURSOR_AGENT", "Cursor"},
                                                {"CURSOR_EXTENSION_HOST_ROLE", "Cursor", "agent-exec"},
                                                {"CODEX_THREAD_ID", "Codex"},
                                                {"CODEX_SANDBOX", "Codex"},
                                                {"CODEX_CI", "Codex"},
                                                {"GEMINI_CLI", "Gemini CLI"},
                                                {"COPILOT_CLI", "Copilot"},
                                                {"COPILOT_AGENT_PROMPT", "Copilot"},
                                                {"AI_AGENT", ""}};

/// The agent that started this process and what shows it, as in "Codex (CODEX_CI is set)". Empty for a
/// person.
std::string running_agent();

bool is_in_ci();

/// For a file that the agent may not commit.
std::string hint_for_agent();

/// Holds `policy` to the limits of HEAD's, so that an agent gains nothing by editing the working file.
void keep_committed_limits(Policy& policy, const git::Repository& repository);

/// The working policy, held to those limits. If the shared file cannot be read, HEAD's.
Policy limits_in(const git::Repository& repository);

}  // namespace gatehouse
