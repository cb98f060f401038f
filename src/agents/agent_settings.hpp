#pragma once

// The coding agents that Gatehouse supports, and the hook's entry in their project settings.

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

/// The text of the settings file with an entry that runs `program`, a shell word, or without one if that is
/// empty. Returns nothing if the file need not change, and an empty text if it can be deleted. Throws
/// UsageError if rewriting the file would lose anything.
std::optional<std::string> updated_settings(const fs::path& root, const Agent& agent,
                                            const std::string& program);

}  // namespace gatehouse::agents
