#pragma once

// The coding agents that Gatehouse supports, and the hook that they call.

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse::agents {

constexpr std::string_view agent_hook_program = "gatehouse-agent-hook";

struct Agent {
  enum class Kind { claude, cursor, codex, gemini, copilot };

  Kind kind;
  /// For --agent.
  std::string_view name;
  /// The project's file that holds the hook.
  std::string_view settings;
  /// Another file that can switch hooks off.
  std::string_view other_settings{};
};

inline constexpr Agent all_agents[] = {
    {Agent::Kind::claude, "claude", ".claude/settings.json", ".claude/settings.local.json"},
    {Agent::Kind::cursor, "cursor", ".cursor/hooks.json"},
    {Agent::Kind::codex, "codex", ".codex/hooks.json", ".codex/config.toml"},
    {Agent::Kind::gemini, "gemini", ".gemini/settings.json"},
    {Agent::Kind::copilot, "copilot", ".github/hooks/gatehouse.json"}};

/// Throws UsageError for an unknown name.
const Agent& find_agent(std::string_view name);

bool has_agent_hook(const fs::path& root, const Agent& agent);

constexpr size_t max_request_bytes = size_t{64} << 20;

/// The standard output for one call of an agent's pre-tool hook. Throws UsageError for a request that cannot
/// be read.
std::string answer_hook(Agent::Kind agent, std::string_view request_text);

}  // namespace gatehouse::agents
