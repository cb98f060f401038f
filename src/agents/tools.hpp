#pragma once

#include <array>

#include "base/text.hpp"

namespace gatehouse::agents {

enum class Tool { claude, cursor, codex, gemini, copilot };

struct ToolFacts {
  Tool tool;
  /// For --agent.
  std::string_view name;
  /// The project's file that holds the hook.
  std::string_view settings;
  /// Another that can switch hooks off.
  std::string_view other_settings{};
};

inline constexpr std::array<ToolFacts, 5> all_tools{
    {{Tool::claude, "claude", ".claude/settings.json", ".claude/settings.local.json"},
     {Tool::cursor, "cursor", ".cursor/hooks.json"},
     {Tool::codex, "codex", ".codex/hooks.json", ".codex/config.toml"},
     {Tool::gemini, "gemini", ".gemini/settings.json"},
     {Tool::copilot, "copilot", ".github/hooks/gatehouse.json"}}};

constexpr std::string_view agent_hook_program = "gatehouse-agent-hook";

/// Throws UsageError for a name that is not known.
const ToolFacts& tool_named(std::string_view name);

}  // namespace gatehouse::agents
