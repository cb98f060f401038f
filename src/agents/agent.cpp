#include "agents/agent.hpp"

#include <nlohmann/json.hpp>

#include "agents/arguments.hpp"
#include "agents/verdict.hpp"
#include "base/ancestors.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::agents {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view shell_tools =
    "bash shell powershell run_shell_command run_terminal_cmd run_in_terminal exec_command shell_command";
constexpr std::string_view editing_tools =
    "write edit multiedit notebookedit strreplace editnotebook create write_file replace str_replace "
    "str_replace_editor "
    "apply_patch create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file "
    "edit_notebook_file";

/// The first of the space-separated `names` that `object` has, or a null value.
const Json& member(const Json& object, std::string_view names) {
  static const Json none;
  for (const std::string_view name : split(names, ' ')) {
    if (const auto found = object.find(name); found != object.end() && !found->is_null()) {
      return *found;
    }
  }
  return none;
}

std::string text_in(const Json& object, std::string_view names) {
  const Json& value = member(object, names);
  return value.is_string() ? value.get<std::string>() : "";
}

/// Cursor and Copilot also run the hooks that are set for Claude Code.
Agent::Kind calling_agent(const Json& request, Agent::Kind named) {
  return named != Agent::Kind::claude         ? named
         : request.contains("cursor_version") ? Agent::Kind::cursor
         : request.contains("toolName")       ? Agent::Kind::copilot
                                              : named;
}

fs::path first_absolute_path(const Strings& candidates) {
  const auto found =
      std::ranges::find_if(candidates, [](const std::string& path) { return path.starts_with('/'); });
  return found != candidates.end() ? fs::path(*found) : fs::current_path();
}

std::string script_of(const Json& command) {
  if (command.is_string()) {
    return command;
  }
  if (!command.is_array() || !std::ranges::all_of(command, &Json::is_string)) {
    throw UsageError("the shell request has no command; check that --agent names the right agent");
  }
  return shell_line(command.get<Strings>());
}

Operations operations_of_request(const Json& request, const fs::path& start) {
  const std::string tool = lower(text_in(request, "tool_name toolName"));
  if (tool.empty()) {
    return operations_of_script(script_of(member(request, "command")), start);
  }
  const Json& given = member(request, "tool_input toolArgs");
  // Copilot may send the arguments as JSON within a string, and a patch as it is.
  const Json decoded = given.is_string() ? Json::parse(given.get<std::string>(), nullptr, false) : Json();
  const Json& input = decoded.is_object() ? decoded : given;
  const fs::path folder =
      (start / text_in(input, "dir_path directory workdir working_directory cwd")).lexically_normal();
  if (is_one_of(tool, shell_tools)) {
    return operations_of_script(script_of(input.is_string() ? input : member(input, "command cmd")), folder);
  }
  if (is_one_of(tool, "monitor write_bash")) {
    return operations_of_script(text_in(input, "command input"), folder);
  }
  if (tool.ends_with("create_pull_request") || tool.ends_with("merge_pull_request") ||
      (contains(tool, "enable_") && tool.ends_with("auto_merge"))) {
    return {{Operation::Kind::pull_request, start, tool}};
  }
  if (tool.ends_with("push_files") || tool.ends_with("create_or_update_file")) {
    return {{Operation::Kind::push, start, tool}};
  }
  if (tool != "delete" && (!is_one_of(tool, editing_tools) || text_in(input, "command") == "view")) {
    return {};
  }
  Operations edits;
  const auto add_edit = [&](const Json& edit) {
    if (const std::string path =
            text_in(edit, "file_path path filePath notebook_path target_file target_notebook");
        !path.empty()) {
      edits.push_back({tool == "delete" ? Operation::Kind::remove : Operation::Kind::write,
                       (folder / path).lexically_normal(), tool});
    }
  };
  add_edit(input);
  std::ranges::for_each(member(input, "replacements"), add_edit);
  if (!edits.empty()) {
    return edits;
  }
  return operations_of_patch(
      input.is_string() ? input.get<std::string>() : text_in(input, "command input patch"), folder);
}

Json reply_for(Agent::Kind agent, const Verdict& verdict) {
  const char* word = verdict.permission == Permission::ask ? "ask" : "deny";
  // Answering "allow" would skip the agent's own prompt, or count as a failed hook. Only Cursor needs an
  // answer.
  if (verdict.permission == Permission::allow) {
    return agent == Agent::Kind::cursor ? Json{{"permission", "allow"}} : Json();
  }
  const Json decision{{"hookEventName", "PreToolUse"},
                      {"permissionDecision", word},
                      {"permissionDecisionReason", verdict.reason}};
  switch (agent) {
    case Agent::Kind::cursor:
      return {{"permission", word}, {"user_message", verdict.reason}, {"agent_message", verdict.reason}};
    case Agent::Kind::gemini:
      return {{"decision", word}, {"reason", verdict.reason}, {"systemMessage", verdict.reason}};
    case Agent::Kind::copilot:
      // Copilot's command line reads the first two keys, and VS Code reads only the third.
      return {{"permissionDecision", word},
              {"permissionDecisionReason", verdict.reason},
              {"hookSpecificOutput", decision}};
    case Agent::Kind::claude:
    case Agent::Kind::codex:
      break;
  }
  return {{"hookSpecificOutput", decision}};
}

/// With no terminal, or under --prompt, Gemini CLI would wait for an answer for ever.
bool is_gemini_headless() {
  const auto gemini = find_ancestor([](const Strings& arguments) {
    return fs::path(arguments.front()).filename() == "node" &&
           std::ranges::any_of(arguments,
                               [](const std::string& word) { return fs::path(word).stem() == "gemini"; });
  });
  return gemini && (Arguments(gemini->arguments, {}).has("-p --prompt") || !gemini->reads_terminal());
}

bool can_ask(Agent::Kind agent, const Json& request) {
  switch (agent) {
    case Agent::Kind::claude:
      return true;
    case Agent::Kind::cursor:
      return !request.contains("tool_name");
    case Agent::Kind::gemini:
      return !is_gemini_headless();
    case Agent::Kind::copilot:
      return env_value("COPILOT_AGENT_PROMPT").empty();
    case Agent::Kind::codex:
      break;
  }
  return false;
}

Json parse_request(std::string_view text) {
  if (text.size() > max_request_bytes) {
    throw UsageError("the request is larger than 64 MiB; make the edit in smaller steps");
  }
  Json request = Json::parse(text, nullptr, false);
  if (request.is_discarded()) {
    // JavaScript writes half a surrogate pair where it has cut a string.
    request = Json::parse(BytePattern(R"(\\u[dD]([89a-fA-F]))").replace_all(std::string(text), R"(\\ue\1)"),
                          nullptr, false);
  }
  if (!request.is_object()) {
    throw UsageError(
        "standard input has no JSON object; a coding agent calls this hook after `gatehouse install --agent "
        "NAME`");
  }
  return request;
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

std::string answer_hook(Agent::Kind agent, std::string_view request_text) {
  const Json request = parse_request(request_text);
  const Agent::Kind caller = calling_agent(request, agent);
  const Json& roots = member(request, "workspace_roots");
  const std::string workspace =
      roots.is_array() && !roots.empty() && roots[0].is_string() ? roots[0].get<std::string>() : "";
  const fs::path start = first_absolute_path({text_in(request, "cwd"), workspace});
  const fs::path project =
      first_absolute_path({std::string(env_value(caller == Agent::Kind::gemini   ? "GEMINI_PROJECT_DIR"
                                                 : caller == Agent::Kind::claude ? "CLAUDE_PROJECT_DIR"
                                                                                 : "")),
                           workspace, start});
  Verdict verdict;
  try {
    verdict = check_operations(operations_of_request(request, start), project);
  } catch (const std::runtime_error& error) {
    verdict = {Permission::deny,
               concat("Gatehouse cannot check this call: ", error.what(), ". Tell the user.")};
  }
  if (verdict.permission == Permission::ask && !can_ask(caller, request)) {
    // Cursor's own hook for shell commands runs next, and that one can ask.
    const bool is_asked_later = caller == Agent::Kind::cursor &&
                                is_one_of(lower(text_in(request, "tool_name")), shell_tools) &&
                                has_agent_hook(checkout_around(project), find_agent("cursor"));
    verdict =
        is_asked_later
            ? Verdict{}
            : Verdict{Permission::deny,
                      verdict.reason + " This agent cannot ask from a hook, so tell the user what to run."};
  }
  const Json reply = reply_for(caller, verdict);
  return reply.is_null() ? "" : reply.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace gatehouse::agents
