#include "setup/agent_hooks.hpp"

#include "agents/settings.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::setup {
namespace {

/// The settings are meant to be committed, so they name the program by its path only if they must.
std::string hook_word(const fs::path& programs) {
  const fs::path program = programs / agents::agent_hook_program;
  if (Environment::current().find_program(agents::agent_hook_program)) {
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

Strings wire_agents(const git::Repository& repository, const Strings& names,
                    const std::optional<fs::path>& programs) {
  if (names.empty()) {
    return {};
  }
  if (!repository.has_work_tree()) {
    throw UsageError("there is no working tree here for an agent's settings; run this in a checkout");
  }
  const std::string word = programs ? hook_word(*programs) : "";
  std::map<const agents::ToolFacts*, std::optional<std::string>> texts;
  for (const std::string& name : names) {
    const agents::ToolFacts& facts = agents::tool_named(name);
    texts[&facts] = settings_with(repository.root(), facts, word);
  }
  Strings done;
  for (const auto& [facts, text] : texts) {
    if (text) {
      store_settings(repository.root() / facts->settings, *text);
    }
    done.push_back(!text      ? concat(facts->settings, programs ? " has the agent hook already."
                                                                 : " does not have the agent hook.")
                   : programs ? concat("Added the agent hook to ", facts->settings, '.')
                              : concat("Removed the agent hook from ", facts->settings, '.'));
    if (text && programs && facts->tool == agents::Tool::codex) {
      done.emplace_back("Codex runs it once you have trusted it in /hooks.");
    } else if (text && programs && facts->tool == agents::Tool::gemini) {
      done.emplace_back(
          "Gemini CLI switches git's hooks off for its commands, so only CI judges what it commits.");
    }
  }
  if (contains(word, "/")) {
    done.push_back(
        concat("The settings name ", word,
               ", as it is not on PATH. Before you commit them, put it there and run this again."));
  }
  return done;
}

Strings wired_agents(const fs::path& root) {
  Strings names;
  for (const agents::ToolFacts& facts : agents::all_tools) {
    if (is_wired(root, facts)) {
      names.emplace_back(facts.name);
    }
  }
  return names;
}

std::vector<Finding> examine_agents(const fs::path& root, const Policy& policy) {
  std::vector<Finding> findings;
  const Strings wired = wired_agents(root);
  for (const std::string& name : wired) {
    const std::string_view settings = agents::tool_named(name).settings;
    const bool needs_path =
        !contains(read_file(root / settings).value_or(""), concat('/', agents::agent_hook_program));
    findings.push_back(
        needs_path && !Environment::current().find_program(agents::agent_hook_program)
            ? blocker("agents/missing-program",
                      concat(settings, " calls ", agents::agent_hook_program, ", which is not on PATH"),
                      "put Gatehouse's programs on PATH")
            : note("agents/installed", concat("the hook is in ", settings)));
  }
  const agents::ToolFacts& claude = agents::tool_named("claude");
  for (const std::string_view settings :
       includes(wired, claude.name) ? Views{claude.settings, claude.other_settings} : Views{}) {
    if (Pattern(R"("disableAllHooks"\s*:\s*true)").occurs_in(read_file(root / settings).value_or(""))) {
      findings.push_back(blocker("agents/disabled", concat(settings, " switches all hooks off"),
                                 "take disableAllHooks out"));
    }
  }
  if (wired.empty() && (policy.yaml["agents"] || policy.rule("protected") != nullptr)) {
    findings.push_back({.code = "agents/not-installed",
                        .message = "no agent has the hook, so only the git hooks hold them to the policy",
                        .hint = "run `gatehouse install --agent NAME`",
                        .level = Level::warn});
  }
  for (const std::string& key : policy.overruled) {
    findings.push_back({.code = "agents/overruled",
                        .message = concat(local_policy_file_name, " cannot loosen ", key),
                        .hint = "take that out",
                        .level = Level::warn});
  }
  return findings;
}

}  // namespace gatehouse::setup
