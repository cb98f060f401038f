#include "setup/agent_hooks.hpp"

#include <nlohmann/json.hpp>

#include "agents/agent.hpp"
#include "base/shell.hpp"
#include "policy/agent.hpp"
#include "setup/program_copy.hpp"

namespace gatehouse::setup {
namespace {

using agents::Agent;
using agents::agent_hook_program;
using JsonValue = nlohmann::ordered_json;

constexpr std::string_view github_tools =
    "(create_pull_request|merge_pull_request|auto_merge|push_files|create_or_update_file)";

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

/// The text of the settings file with an entry that runs `program`, a shell word, or without one if that is
/// empty. Returns nothing if the file need not change, and an empty text if it can be deleted. Throws
/// UsageError if rewriting the file would lose anything.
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

bool is_hook_on_path() {
  return Environment::current().find_program(agent_hook_program).has_value();
}

/// The settings are meant to be committed, so they name the program by its path only if they must.
std::string hook_command(const git::Repository& repository, const fs::path& programs) {
  const fs::path program = programs / agent_hook_program;
  // uvx and `uv run` put their environment on PATH for this one command.
  if (is_hook_on_path() && !(is_in_environment(programs) && !env_value("UV").empty())) {
    return std::string(agent_hook_program);
  }
  if (!is_executable(program)) {
    throw Blocked(concat(program.native(), " is missing; keep all of Gatehouse's programs in one folder"));
  }
  return shell_quote(
      (is_in_environment(programs) ? program_copy_folder(repository) / agent_hook_program : program)
          .native());
}

/// Nothing if the settings leave it to PATH, or if the path has a character that JSON or the shell escapes.
std::optional<fs::path> hook_path_in(const fs::path& settings) {
  const std::string text = read_file(settings).value_or("");
  const auto found = BytePattern(concat(R"(: *"'?(/[^'"\\]*/)", agent_hook_program, ')')).all_groups(text);
  return found.empty() ? std::nullopt : std::optional<fs::path>(found[0][0]);
}

void store_settings(const fs::path& file, const std::string& text) {
  // The file may be a link to settings that several projects share.
  const fs::path real = fs::weakly_canonical(file);
  if (text.empty() && !fs::is_symlink(file)) {
    fs::remove(file);
    return;
  }
  fs::create_directories(real.parent_path());
  AtomicFile(real, text.empty() ? "{}\n" : text,
             fs::exists(real) ? fs::status(real).permissions() : plain_file_permissions)
      .commit();
}

}  // namespace

Strings update_agent_hooks(const git::Repository& repository, const Strings& names,
                           const std::optional<fs::path>& programs) {
  if (names.empty()) {
    return {};
  }
  if (!repository.has_work_tree()) {
    throw UsageError("there is no working tree here for an agent's settings; run this in a checkout");
  }
  const std::string word = programs ? hook_command(repository, *programs) : "";
  // Every file is checked before the first is written.
  std::map<const Agent*, std::optional<std::string>> texts;
  for (const std::string& name : names) {
    const Agent& agent = agents::find_agent(name);
    texts[&agent] = updated_settings(repository.root(), agent, word);
  }
  Strings messages;
  for (const auto& [agent, text] : texts) {
    if (!text) {
      messages.push_back(
          concat(agent->settings, programs ? " already has" : " does not have", " the agent hook."));
      continue;
    }
    store_settings(repository.root() / agent->settings, *text);
    messages.push_back(
        concat(programs ? "Added the agent hook to " : "Removed the agent hook from ", agent->settings, '.'));
    if (programs && agent->kind == Agent::Kind::codex) {
      messages.emplace_back("Codex runs it once you have trusted it in /hooks.");
    } else if (programs && agent->kind == Agent::Kind::gemini) {
      messages.emplace_back(
          "Gemini CLI switches git's hooks off for its commands, so only CI checks what it commits.");
    }
  }
  if (contains(word, "/")) {
    messages.push_back(
        concat("The settings name ", word,
               ", because it is not on PATH. Put it on PATH and run this again before you commit them."));
  }
  return messages;
}

Strings agents_with_hook(const fs::path& root) {
  Strings names;
  for (const Agent& agent : agents::all_agents) {
    if (has_agent_hook(root, agent)) {
      names.emplace_back(agent.name);
    }
  }
  return names;
}

bool agents_call(const fs::path& root, const fs::path& programs) {
  return std::ranges::any_of(agents_with_hook(root), [&](const std::string& name) {
    return hook_path_in(root / agents::find_agent(name).settings) == programs / agent_hook_program;
  });
}

std::vector<Finding> check_agents(const fs::path& root, const Policy& policy) {
  std::vector<Finding> findings;
  const Strings installed = agents_with_hook(root);
  for (const std::string& name : installed) {
    const std::string_view settings = agents::find_agent(name).settings;
    if (const auto program = hook_path_in(root / settings); program && !is_executable(*program)) {
      findings.push_back(blocker("agents/missing-program",
                                 concat(settings, " calls ", program->native(), ", which is missing"),
                                 concat("run `gatehouse install --agent ", name, '`')));
      continue;
    }
    const bool needs_path =
        !contains(read_file(root / settings).value_or(""), concat('/', agent_hook_program));
    findings.push_back(
        needs_path && !is_hook_on_path()
            ? blocker("agents/missing-program",
                      concat(settings, " calls ", agent_hook_program, ", which is not on PATH"),
                      "put Gatehouse's programs on PATH")
            : note("agents/installed", concat("the hook is in ", settings)));
  }
  const Agent& claude = agents::find_agent("claude");
  for (const std::string_view settings :
       includes(installed, claude.name) ? Views{claude.settings, claude.other_settings} : Views{}) {
    if (Pattern(R"("disableAllHooks"\s*:\s*true)").occurs_in(read_file(root / settings).value_or(""))) {
      findings.push_back(blocker("agents/disabled", concat(settings, " switches all hooks off"),
                                 "remove disableAllHooks from that file"));
    }
  }
  if (installed.empty() && limits_agents(policy)) {
    findings.push_back(
        {.code = "agents/not-installed",
         .message = "no agent has the hook, so only the git hooks enforce the limits on agents",
         .hint = "run `gatehouse install --agent NAME`",
         .level = Level::warn});
  }
  for (const std::string& key : policy.overruled) {
    findings.push_back({.code = "agents/overruled",
                        .message = concat(local_policy_file_name, " cannot loosen ", key),
                        .hint = "remove that setting, which has no effect",
                        .level = Level::warn});
  }
  return findings;
}

}  // namespace gatehouse::setup
