#include "setup/agent_hooks.hpp"

#include "agents/agent_settings.hpp"
#include "base/shell.hpp"
#include "policy/agent.hpp"

namespace gatehouse::setup {
namespace {

bool is_hook_on_path() {
  return Environment::current().find_program(agents::agent_hook_program).has_value();
}

/// The settings are meant to be committed, so they name the program by its path only if they must.
std::string hook_command(const fs::path& programs) {
  const fs::path program = programs / agents::agent_hook_program;
  if (is_hook_on_path()) {
    return std::string(agents::agent_hook_program);
  }
  if (!is_executable(program)) {
    throw Blocked(concat(program.native(), " is missing; keep all of Gatehouse's programs in one folder"));
  }
  return shell_quote(program.native());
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
  const std::string word = programs ? hook_command(*programs) : "";
  std::map<const agents::Agent*, std::optional<std::string>> texts;
  for (const std::string& name : names) {
    const agents::Agent& agent = agents::find_agent(name);
    texts[&agent] = updated_settings(repository.root(), agent, word);
  }
  Strings messages;
  for (const auto& [agent, text] : texts) {
    if (text) {
      store_settings(repository.root() / agent->settings, *text);
    }
    messages.push_back(!text      ? concat(agent->settings, programs ? " has the agent hook already."
                                                                     : " does not have the agent hook.")
                       : programs ? concat("Added the agent hook to ", agent->settings, '.')
                                  : concat("Removed the agent hook from ", agent->settings, '.'));
    if (text && programs && agent->kind == agents::Agent::Kind::codex) {
      messages.emplace_back("Codex runs it once you have trusted it in /hooks.");
    } else if (text && programs && agent->kind == agents::Agent::Kind::gemini) {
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
  for (const agents::Agent& agent : agents::all_agents) {
    if (has_agent_hook(root, agent)) {
      names.emplace_back(agent.name);
    }
  }
  return names;
}

std::vector<Finding> check_agents(const fs::path& root, const Policy& policy) {
  std::vector<Finding> findings;
  const Strings installed = agents_with_hook(root);
  for (const std::string& name : installed) {
    const std::string_view settings = agents::find_agent(name).settings;
    const bool needs_path =
        !contains(read_file(root / settings).value_or(""), concat('/', agents::agent_hook_program));
    findings.push_back(
        needs_path && !is_hook_on_path()
            ? blocker("agents/missing-program",
                      concat(settings, " calls ", agents::agent_hook_program, ", which is not on PATH"),
                      "put Gatehouse's programs on PATH")
            : note("agents/installed", concat("the hook is in ", settings)));
  }
  const agents::Agent& claude = agents::find_agent("claude");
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
