#pragma once

#include "policy/policy.hpp"

namespace gatehouse {

/// The keys under `agents`.
enum class AgentAction { stage_new_nix, stage, commit, push, pull_request, pip_under_nix };

constexpr auto names_of(AgentAction /*type*/) {
  return std::to_array<std::string_view>(
      {"stage-new-nix", "stage", "commit", "push", "pull-request", "pip-under-nix"});
}

Permission permission_for(const AgentSettings& settings, AgentAction action);

/// Whether the policy restricts an action or protects files.
bool limits_agents(const Policy& policy);

/// A variable that a coding agent sets for its commands, and that a person's terminal does not have.
struct AgentMarker {
  const char* variable;
  /// Empty where the variable's value is the name.
  std::string_view agent;
  /// Empty for any.
  std::string_view value{};
};

// CLAUDECODE and CURSOR_TRACE_ID are left out, because an IDE's terminal has those too.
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

/// The agent that started this process and the variable that shows it, as in "Codex (CODEX_CI is set)". Empty
/// for a person.
std::string running_agent();

bool is_in_ci();

/// The hint for a file that the agent may not commit.
std::string hint_for_agent();

/// Makes `policy` at least as strict as HEAD's, so that an agent gains nothing by editing the working file.
void keep_committed_limits(Policy& policy, const git::Repository& repository);

/// The working policy with those limits, or HEAD's policy if the working one is invalid.
Policy policy_for_agent(const git::Repository& repository);

}  // namespace gatehouse
