#include "agents/settings.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/shell.hpp"

namespace gatehouse::agents {
namespace {

using Settings = nlohmann::ordered_json;

constexpr std::string_view forge_tools =
    "(create_pull_request|merge_pull_request|push_files|create_or_update_file)";

/// By event.
Settings entries_for(const ToolFacts& facts, const std::string& program) {
  const std::string command = concat(program, " --agent ", facts.name);
  const auto group = [&command](const char* event, const std::string& matcher) {
    return Settings{
        {event,
         {{"matcher", matcher}, {"hooks", Settings::array({{{"type", "command"}, {"command", command}}})}}}};
  };
  switch (facts.tool) {
    case Tool::claude:
      return group("PreToolUse",
                   concat("Bash|PowerShell|Monitor|Edit|Write|MultiEdit|NotebookEdit|mcp__.*", forge_tools));
    case Tool::codex:
      return group("PreToolUse", concat("Bash|apply_patch|mcp__.*", forge_tools));
    case Tool::gemini:
      return group("BeforeTool", concat("run_shell_command|write_file|replace|.*", forge_tools));
    case Tool::cursor:
      return {{"beforeShellExecution", {{"command", command}}},
              {"preToolUse",
               {{"command", command}, {"matcher", concat("Write|Edit|StrReplace|Delete|.*", forge_tools)}}}};
    case Tool::copilot:
      break;
  }
  return {{"preToolUse", {{"type", "command"}, {"bash", command}}}};
}

/// The command of an entry that starts Gatehouse's hook; null for any other entry.
std::string* own_command(Settings& entry) {
  for (const char* key : {"command", "bash"}) {
    const auto found = entry.find(key);
    std::string* command = found != entry.end() ? found->get_ptr<std::string*>() : nullptr;
    if (command != nullptr && contains(*command, agent_hook_program)) {
      return command;
    }
  }
  return nullptr;
}

/// Points Gatehouse's entries in an event's list at `program`, or removes them if that is empty. What the
/// user has added to one stays. Returns whether there is any.
bool update_own_entries(Settings& list, const std::string& program) {
  bool has_one = false;
  for (size_t i = list.size(); i-- > 0;) {
    bool goes = false;
    if (const auto inner = list[i].find("hooks");
        inner != list[i].end() && inner->is_array() && !inner->empty()) {
      has_one |= update_own_entries(*inner, program);
      goes = inner->empty();
    } else if (std::string* command = own_command(list[i])) {
      const Strings words = shell_words(*command);
      const bool is_plain = words.size() == 3 && fs::path(words[0]).filename() == agent_hook_program;
      if (!is_plain && program.empty()) {
        throw UsageError(
            concat("the hook is part of a command of yours (", *command, "); remove it by hand"));
      }
      *command = is_plain ? concat(program, ' ', words[1], ' ', words[2]) : *command;
      goes = program.empty();
      has_one = true;
    }
    if (goes) {
      list.erase(i);
    }
  }
  return has_one;
}

/// Returns false if the file has something else where the entries belong.
bool merge_entries(Settings& settings, const Settings& entries, const std::string& program) {
  if (!settings.is_object() || (settings.contains("hooks") && !settings["hooks"].is_object())) {
    return false;
  }
  for (const auto& [event, entry] : entries.items()) {
    if (program.empty() && !(settings.contains("hooks") && settings["hooks"].contains(event))) {
      continue;
    }
    Settings& list = settings["hooks"][event];
    list = list.is_null() ? Settings::array() : list;
    if (!list.is_array()) {
      return false;
    }
    const bool had_one = update_own_entries(list, program);
    if (!had_one && !program.empty()) {
      list.push_back(entry);
    } else if (had_one && list.empty() && settings["hooks"].erase(event) > 0 && settings["hooks"].empty()) {
      settings.erase("hooks");
    }
  }
  return true;
}

/// With the indentation and line endings of `old`.
std::string in_style_of(std::string_view old, const Settings& settings) {
  const std::string_view rest = old.substr(std::min(old.find('\n'), old.size()));
  const std::string_view indent = rest.empty() ? "" : rest.substr(1, rest.find_first_not_of(" \t", 1) - 1);
  const std::string text = settings.dump(indent.empty() ? 2 : static_cast<int>(indent.size()),
                                         indent.empty() ? ' ' : indent.front()) +
                           '\n';
  return contains(old, "\r\n") ? replace_all(text, "\n", "\r\n") : text;
}

}  // namespace

bool is_wired(const fs::path& root, const ToolFacts& facts) {
  return contains(read_file(root / facts.settings).value_or(""), agent_hook_program);
}

std::optional<std::string> settings_with(const fs::path& root, const ToolFacts& facts,
                                         const std::string& program) {
  const std::string old = read_file(root / facts.settings).value_or("");
  const bool is_blank = trim(without_bom(old)).empty();
  const Settings before = is_blank ? Settings::object() : Settings::parse(old, nullptr, false, true);
  const Settings entries = entries_for(facts, program);
  Settings after = before;
  if (after.is_object() && !program.empty() && !after.contains("version") &&
      (facts.tool == Tool::cursor || facts.tool == Tool::copilot)) {
    after["version"] = 1;
  }
  if (!merge_entries(after, entries, program)) {
    throw UsageError(concat(
        facts.settings,
        before.is_discarded() ? " is not valid JSON" : " does not have the shape that its tool documents",
        "; mend it, then run this again"));
  }
  if (after == before) {
    return std::nullopt;
  }
  if (!is_blank && !Settings::accept(old)) {
    throw UsageError(concat(facts.settings, " has comments, which would be lost; take them out, or ",
                            program.empty() ? concat("remove ", agent_hook_program, " by hand")
                                            : "make its \"hooks\" " + after["hooks"].dump()));
  }
  return after.empty() || after == Settings{{"version", 1}} ? "" : in_style_of(old, after);
}

}  // namespace gatehouse::agents
