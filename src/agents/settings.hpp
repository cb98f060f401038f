#pragma once

// The hook's entry in each tool's project settings.

#include "agents/tools.hpp"
#include "base/files.hpp"

namespace gatehouse::agents {

bool is_wired(const fs::path& root, const ToolFacts& facts);

/// The settings file with an entry that runs `program`, a shell word, or with none if that is empty. All else
/// stays. Nothing if the file need not change, and empty if it can go. Throws UsageError if it cannot be
/// rewritten whole.
std::optional<std::string> settings_with(const fs::path& root, const ToolFacts& facts,
                                         const std::string& program);

}  // namespace gatehouse::agents
