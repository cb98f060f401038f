#include "agents/agent_settings.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/shell.hpp"

namespace gatehouse::agents {
namespace {

using JsonValue = nlohmann::ordered_json;

constexpr std::string_view github_tools =
    "(create_pull_request|merge_pull_request|push_files|create_or_update_file)";

/// The entry to add for each of the agent's events.
JsonValue entries_for(const Agent& agent, const std::string& program) {
  const std::string command = concat(program, " --agent ", agent.name);
  const auto group = [&command](const char* event, const std::string& matcher) {
    return JsonValue{
        {event,
         {{"matcher", matcher}, {"hooks", JsonValue::array({{{"type", "command"}, {"command", command}}})}}}};
  };
  switch (agent.kind) {
    case Agent::Kind::claude:
      return group("PreToolUse",
                   concat("Bash|PowerShell|Monitor|Edit|Write|MultiEdit|NotebookEdit|mcp__.*", github_tools));
    case Agent::Kind::codex:
      return group("PreToolUse", concat("Bash|apply_patch|mcp__.*", github_tools));
    case Agent::Kind::gemini:
      return group("BeforeTool", concat("run_shell_command|write_file|replace|.*", github_tools));
    case Agent::Kind::cursor:
      return {{"beforeShellExecution", {{"command", command}}},
              {"preToolUse",
               {{"command", command}, {"matcher", concat("Write|Edit|StrReplace|Delete|.*", github_tools)}}}};
    case Agent::Kind::copilot:
      break;
  }
  return {{"preToolUse", {{"type", "command"}, {"bash", command}}}};
}

/// The command of an entry that starts Gatehouse's hook; null for any other entry.
std::string* own_command(JsonValue& entry) {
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
/// user has added to one stays. Returns whether the list had such an entry.
bool update_own_entries(JsonValue& list, const std::string& program) {
  bool has_one = false;
  for (size_t i = list.size(); i-- > 0;) {
    bool is_removed = false;
    if (const auto inner = list[i].find("hooks");
        inner != list[i].end() && inner->is_array() && !inner->empty()) {
      has_one |= update_own_entries(*inner, program);
      is_removed = inner->empty();
    } else if (std::string* command = own_command(list[i])) {
      const Strings words = shell_words(*command);
      const bool is_plain = words.size() == 3 && fs::path(words[0]).filename() == agent_hook_program;
      if (!is_plain && program.empty()) {
        throw UsageError(
            concat("the hook is part of one of your own commands (", *command, "); remove it by hand"));
      }
      *command = is_plain ? concat(program, ' ', words[1], ' ', words[2]) : *command;
      is_removed = program.empty();
      has_one = true;
    }
    if (is_removed) {
      list.erase(i);
    }
  }
  return has_one;
}

/// Returns false if the file has something else where the entries belong.
bool merge_entries(JsonValue& settings, const JsonValue& entries, const std::string& program) {
  if (!settings.is_object() || (settings.contains("hooks") && !settings["hooks"].is_object())) {
    return false;
  }
  for (const auto& [event, entry] : entries.items()) {
    if (program.empty() && !(settings.contains("hooks") && settings["hooks"].contains(event))) {
      continue;
    }
    JsonValue& list = settings["hooks"][event];
    list = list.is_null() ? JsonValue::array() : list;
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
std::string in_style_of(std::string_view old, const JsonValue& settings) {
  const std::string_view rest = old.substr(std::min(old.find('\n'), old.size()));
  const std::string_view indent = rest.empty() ? "" : rest.substr(1, rest.find_first_not_of(" \t", 1) - 1);
  const std::string text = settings.dump(indent.empty() ? 2 : static_cast<int>(indent.size()),
                                         indent.empty() ? ' ' : indent.front()) +
                           '\n';
  return contains(old, "\r\n") ? replace_all(text, "\n", "\r\n") : text;
}

}  // namespace

const Agent& find_agent(std::string_view name) {
  Strings names;
  for (const Agent& agent : all_agents) {
    if (agent.name == lower(name)) {
      return agent;
    }
    names.emplace_back(agent.name);
  }
  throw UsageError(concat("unknown agent '", name, "'; ", suggest(name, names)));
}

bool has_agent_hook(const fs::path& root, const Agent& agent) {
  return contains(read_file(root / agent.settings).value_or(""), agent_hook_program);
}

std::optional<std::string> updated_settings(const fs::path& root, const Agent& agent,
                                            const std::string& program) {
  const std::string old = read_text_file(root / agent.settings).value_or("");
  const bool is_blank = trim(old).empty();
  const JsonValue before = is_blank ? JsonValue::object() : JsonValue::parse(old, nullptr, false, true);
  const JsonValue entries = entries_for(agent, program);
  JsonValue after = before;
  if (after.is_object() && !program.empty() && !after.contains("version") &&
      (agent.kind == Agent::Kind::cursor || agent.kind == Agent::Kind::copilot)) {
    after["version"] = 1;
  }
  if (!merge_entries(after, entries, program)) {
    throw UsageError(concat(
        agent.settings,
        before.is_discarded() ? " is not valid JSON" : " does not have the shape that the agent documents",
        "; correct it, then run this again"));
  }
  if (after == before) {
    return std::nullopt;
  }
  if (!is_blank && !JsonValue::accept(old)) {
    throw UsageError(concat(agent.settings, " has comments, which would be lost; take them out, or ",
                            program.empty() ? concat("remove ", agent_hook_program, " by hand")
                                            : "make its \"hooks\" " + after["hooks"].dump()));
  }
  return after.empty() || after == JsonValue{{"version", 1}} ? "" : in_style_of(old, after);
}

}  // namespace gatehouse::agents
