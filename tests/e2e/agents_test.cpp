// The limits on coding agents: their own hooks, the git hooks, and the local policy.

#include <nlohmann/json.hpp>

#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

using nlohmann::json;

class Agents : public Sandbox {
 protected:
  /// Null if the hook prints nothing.
  json answer(const std::string& agent, const json& request, const std::string& variables = "") const {
    write("../request.json", request.dump());
    const std::string reply = ok(
        concat("cd /; ", variables, " gatehouse-agent-hook --agent ", agent, " < \"$SANDBOX/request.json\""));
    return reply.empty() ? json() : json::parse(reply);
  }
  json call(const std::string& tool, const json& input) const {
    return {{"hook_event_name", "PreToolUse"}, {"cwd", repo()}, {"tool_name", tool}, {"tool_input", input}};
  }
  json shell(const std::string& command) const { return call("Bash", {{"command", command}}); }
  /// "deny: reason", "ask: reason" or "allow".
  std::string decision(const json& request, const std::string& agent = "claude") const {
    const json reply = answer(agent, request);
    return reply.is_null()
               ? "allow"
               : concat(reply.at("hookSpecificOutput").at("permissionDecision").get<std::string>(), ": ",
                        reply["hookSpecificOutput"].at("permissionDecisionReason").get<std::string>());
  }

  const std::string agent_ = "export CLAUDE_CODE_CHILD_SESSION=1; ";
};

std::vector<std::pair<std::string, std::string>> command_table() {
  const std::string text = read_file(GATEHOUSE_SOURCE_DIR "/tests/data/shell_commands.txt").value();
  std::vector<std::pair<std::string, std::string>> rows;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("    ")) {
      rows.back().second += concat('\n', line.substr(4));
    } else if (!line.empty() && !line.starts_with('#')) {
      rows.emplace_back(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
    }
  }
  return rows;
}

TEST_F(Agents, EachCommandOfTheTableIsCheckedForTheRightReason) {
  for (const char* path : {"AGENTS.md", "docs/adr/1.md", "src/a.c", "old.nix"}) {
    write(path, "");
  }
  write(".envrc", "use flake\n");
  write(".gitignore", "node_modules/\n");
  write("rules/team.yaml", "rules: {protected: {paths: [AGENTS.md, docs/adr/]}}\n");
  ok("ln -s AGENTS.md CLAUDE.md; git init -q ../other");
  // Every refusal outranks these, and so shows even where the command also commits.
  start(
      "extends: [rules/team.yaml]\nagents: {stage: ask, commit: ask, push: ask, pull-request: ask, "
      "stage-new-nix: ask, pip-under-nix: ask}");
  ok("git config alias.up push; git config alias.save '!f() { git commit -m \"$1\"; }; f'");
  const std::map<std::string, std::string> reasons{
      {"none", "allow"},
      {"bypass", "deny: Gatehouse: agents may not switch the git hooks off"},
      {"hook-files", "because the hooks depend on it"},
      {"policy", "deny: Gatehouse: agents may not change the policy"},
      {"protected", "is protected"},
      {"discard", "ask: Gatehouse: agents need the user's consent to discard"}};
  const auto rows = command_table();
  EXPECT_GE(rows.size(), 250);
  for (const auto& [kind, command] : rows) {
    const std::string found = decision(shell(command));
    EXPECT_THAT(found,
                HasSubstr(reasons.contains(kind) ? reasons.at(kind) : concat("`agents.", kind, "` is ask")))
        << command;
    EXPECT_EQ(found == "allow", kind == "none") << command;
  }
}

TEST_F(Agents, EachAgentIsAnsweredInItsOwnProtocol) {
  start("agents: {commit: deny, push: ask}");
  const std::string no = decision(shell("git commit")).substr(std::string("deny: ").size());
  const std::string ask = decision(shell("git push")).substr(std::string("ask: ").size());
  EXPECT_THAT(no, HasSubstr("agents may not make commits"));
  const auto cursor = [this](const char* command) {
    return json{{"command", command}, {"cwd", ""}, {"workspace_roots", {repo()}}};
  };
  const auto gemini = [this](const char* command) {
    return call("run_shell_command", {{"command", command}});
  };
  const auto copilot = [this](const char* command) {
    return json{{"toolName", "bash"}, {"toolArgs", json{{"command", command}}.dump()}, {"cwd", repo()}};
  };
  const json nested{
      {"hookSpecificOutput",
       {{"hookEventName", "PreToolUse"}, {"permissionDecision", "deny"}, {"permissionDecisionReason", no}}}};
  EXPECT_EQ(answer("claude", shell("git commit")), nested);
  EXPECT_EQ(answer("codex", shell("git commit")), nested);
  EXPECT_EQ(answer("codex", call("shell", {{"command", {"bash", "-lc", "git commit"}}})), nested);
  EXPECT_EQ(answer("cursor", cursor("git commit")),
            json({{"permission", "deny"}, {"user_message", no}, {"agent_message", no}}));
  EXPECT_EQ(answer("gemini", gemini("git commit")),
            json({{"decision", "deny"}, {"reason", no}, {"systemMessage", no}}));
  EXPECT_EQ(answer("copilot", copilot("git commit")),
            json({{"permissionDecision", "deny"},
                  {"permissionDecisionReason", no},
                  {"hookSpecificOutput", nested["hookSpecificOutput"]}}));
  const json edits{{"replacements", {{{"filePath", "a.c"}}, {{"filePath", ".gatehouse.yaml"}}}}};
  EXPECT_EQ(answer("copilot", call("multi_replace_string_in_file", edits))
                .at("hookSpecificOutput")
                .at("permissionDecision"),
            "deny");

  EXPECT_EQ(answer("cursor", cursor("git push")).at("permission"), "ask");
  EXPECT_EQ(answer("gemini", gemini("git push")).at("decision"), "ask");
  EXPECT_EQ(answer("copilot", copilot("git push")).at("permissionDecision"), "ask");
  EXPECT_EQ(answer("copilot", copilot("git push"), "COPILOT_AGENT_PROMPT=x").at("permissionDecision"),
            "deny");
  EXPECT_THAT(decision(shell("git push"), "codex"),
              testing::StartsWith(concat("deny: ", ask, " This agent cannot ask")));

  EXPECT_EQ(answer("cursor", cursor("ls")), json({{"permission", "allow"}}));
  for (const auto& [agent, request] :
       {std::pair("codex", shell("ls")), {"gemini", gemini("ls")}, {"copilot", copilot("ls")}}) {
    EXPECT_EQ(answer(agent, request), json()) << agent;
  }
  write("../gemini", "#!/bin/sh\ngatehouse-agent-hook --agent gemini; :");
  write("../request.json", gemini("git push").dump());
  EXPECT_THAT(ok("(exec -a node sh ../gemini -p go) < ../request.json"), HasSubstr(R"("decision":"deny")"))
      << "without a terminal it would wait for ever";
  json borrowed = call("Shell", {{"command", "git push"}});
  borrowed["cursor_version"] = "2.4";
  EXPECT_EQ(answer("claude", borrowed).at("permission"), "deny") << "Cursor does not enforce ask here";
  ok("gatehouse install --agent cursor");
  EXPECT_EQ(answer("claude", borrowed).at("permission"), "allow") << "its own hook asks next";
}

TEST_F(Agents, EditingToolsAreKeptFromProtectedFilesAndThePolicy) {
  start("extends: [human-in-the-loop]");
  const std::string patch = "*** Begin Patch\n*** Update File: a.c\n*** Move to: AGENTS.md\n*** End Patch";
  for (const json& request :
       {call("Edit", {{"file_path", repo() / "AGENTS.md"}}),
        call("write_file", {{"file_path", "x/CLAUDE.md"}}), call("Delete", {{"path", "AGENTS.md"}}),
        call("apply_patch", {{"command", patch}}), call("apply_patch", patch)}) {
    EXPECT_THAT(decision(request), HasSubstr("is protected")) << request;
  }
  EXPECT_THAT(decision(call("Write", {{"file_path", repo() / ".gatehouse.yaml"}})),
              HasSubstr("may not change the policy"));
  EXPECT_THAT(decision(call("mcp__github__create_pull_request", json::object())),
              HasSubstr("`agents.pull-request` is deny"));
  for (const json& request :
       {call("Read", {{"file_path", "AGENTS.md"}}), call("Write", {{"file_path", "a.c"}, {"content", patch}}),
        call("Write", {{"file_path", top() / "AGENTS.md"}}),
        call("str_replace_editor", {{"command", "view"}, {"path", "AGENTS.md"}})}) {
    EXPECT_EQ(decision(request), "allow") << request;
  }
  ok("git config core.hooksPath ''");
  EXPECT_EQ(decision(shell("echo > a.c")), "allow");
  json elsewhere = shell("git push");
  elsewhere["cwd"] = top();
  EXPECT_FALSE(answer("claude", elsewhere, "CLAUDE_PROJECT_DIR=\"$SANDBOX/repo\"").is_null());
}

TEST_F(Agents, WhatCannotBeCheckedIsNotAllowed) {
  start("agents: {push: deny}");
  for (const char* input : {"", "[1]", "{\"tool_name\":"}) {
    EXPECT_THAT(sh(concat("printf %s ", shell_quote(input), " | gatehouse-agent-hook --agent=codex")),
                exits(2, {"no JSON object"}));
  }
  EXPECT_THAT(sh("gatehouse-agent-hook --agent clade </dev/null"), exits(2, {"did you mean 'claude'"}));
  EXPECT_THAT(decision(call("Bash", json::object())), HasSubstr("deny: Gatehouse cannot check"));
  EXPECT_THAT(decision(shell(replace_all(std::string(100, 'x'), "x", "( "))),
              HasSubstr("nested more than 64 deep"));
  ok("git config alias.loop loop");
  EXPECT_THAT(decision(shell("git loop")), HasSubstr("nested more than 64 deep"));
  write(".gatehouse.yaml", "agents: [");
  EXPECT_THAT(decision(shell("git push")), HasSubstr("`agents.push` is deny"))
      << "HEAD's policy is used instead";
  EXPECT_EQ(decision(shell("git add .")), "allow");
  ok("git commit -qnam Break");
  EXPECT_THAT(decision(shell("git add .")), HasSubstr("not valid YAML"));
  EXPECT_EQ(decision(shell("git status")), "allow");
}

TEST_F(Agents, InstallMergesIntoEachAgentsSettingsAndUninstallTakesOnlyItsOwn) {
  const std::string own =
      "{\r\n\t\"z\": 1.5,\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{\r\n\t\t\t\t\"hooks\": "
      "[\r\n\t\t\t\t\t{\r\n"
      "\t\t\t\t\t\t\"command\": "
      "\"./é.sh\"\r\n\t\t\t\t\t}\r\n\t\t\t\t]\r\n\t\t\t}\r\n\t\t]\r\n\t},\r\n\t\"a\": {}\r\n}\r\n";
  write(".claude/settings.json", own);
  start("agents: {push: deny}");
  EXPECT_THAT(sh("gatehouse doctor"), exits(0, {"agents/not-installed"}));
  const std::string all = " --agent claude,cursor,codex,Gemini,copilot";
  ok("gatehouse install" + all);
  for (const auto& [file, pointer] :
       {std::pair(".claude/settings.json", "/hooks/PreToolUse/1/hooks/0/command"),
        {".codex/hooks.json", "/hooks/PreToolUse/0/hooks/0/command"},
        {".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command"},
        {".cursor/hooks.json", "/hooks/beforeShellExecution/0/command"},
        {".github/hooks/gatehouse.json", "/hooks/preToolUse/0/bash"}}) {
    const std::string command = json::parse(read(file)).at(json::json_pointer(pointer));
    EXPECT_THAT(ok(concat("echo ", shell_quote(shell("git push").dump()), " | ", command)),
                HasSubstr("\"deny\""))
        << file;
  }
  EXPECT_EQ(json::parse(read(".cursor/hooks.json")).at("version"), 1);
  EXPECT_EQ(ok("git add -A; gatehouse install" + all + " >/dev/null; git diff"), "");
  EXPECT_EQ(
      ok(R"(sed -i 's/"command":/"failClosed": true, &/' .cursor/hooks.json; git add -A; gatehouse install --agent cursor >/dev/null; git diff)"),
      "");
  EXPECT_THAT(sh("gatehouse doctor"), exits(0, {"the hook is in .codex/hooks.json"}));
  ok("gatehouse uninstall" + all);
  EXPECT_EQ(read(".claude/settings.json"), own);
  EXPECT_EQ(ok("git add -A; git status --porcelain"), "");

  for (const auto& [text, reason] : {std::pair("{\"a\": 1,,}", "is not valid JSON"),
                                     {"{\"hooks\": []}", "shape"},
                                     {"// mine\n{}", "comments, which would be lost"}}) {
    write(".gemini/settings.json", text);
    EXPECT_THAT(sh("gatehouse install" + all), exits(2, {reason}));
    EXPECT_EQ(read(".gemini/settings.json"), text);
    EXPECT_EQ(read(".claude/settings.json"), own);
  }
}

TEST_F(Agents, GitHooksRefuseAgentsAndNeverPeople) {
  start("extends: [human-in-the-loop]");
  ok("git switch -qc side; git commit -q --allow-empty -m Side; git switch -q main");
  for (const char* marker :
       {"CLAUDE_CODE_CHILD_SESSION=1", "CURSOR_AGENT=1", "CURSOR_EXTENSION_HOST_ROLE=agent-exec",
        "CODEX_THREAD_ID=a", "GEMINI_CLI=1", "COPILOT_CLI=1", "AI_AGENT=any", "AGENT=amp"}) {
    EXPECT_THAT(sh(concat(marker, " git commit --allow-empty -m Try")), refused("agents/commit")) << marker;
  }
  EXPECT_THAT(sh(agent_ + "git push origin side"),
              refused("agents may not push in this repository, and this is Claude Code"));
  EXPECT_THAT(sh(agent_ + "git merge --no-ff side"), refused("agents/commit"));
  ok("git merge --abort; echo > AGENTS.md; git add AGENTS.md");
  EXPECT_EQ(ok("export CLAUDECODE=1 CURSOR_TRACE_ID=1 REPL_ID=1 AGENT=ssh CURSOR_EXTENSION_HOST_ROLE=user "
               "AI_AGENT=; git commit -qm Mine; git push -q"),
            "");
  write(".gatehouse.yaml", "version: 1\n");
  EXPECT_THAT(sh(agent_ + "git commit -am Loosen"), refused("agents/commit")) << "HEAD's limits hold";
  write(".gatehouse.yaml", "agents: {stage: deny, commit: ask, push: ask}\n");
  ok("git commit -qam Loosen; echo more >> AGENTS.md");
  EXPECT_THAT(sh(agent_ + "git commit -am Edit"), refused("agents/stage"));
  EXPECT_THAT(sh("git add -u; " + agent_ + "git commit -m Edit; git push"), accepted());
}

TEST_F(Agents, AnAgentsCommitLeavesProtectedFilesAndThePolicyAlone) {
  write("AGENTS.md", "Rules\n");
  start("rules: {protected: {paths: [AGENTS.md]}}");
  for (const auto& [edit, code] :
       {std::pair("echo x >> AGENTS.md", "protected/agent-change"),
        {"git mv AGENTS.md OLD.md", "deleted or renamed"},
        {"git rm -q AGENTS.md", "deleted or renamed"},
        {"echo x >> AGENTS.md; export GATEHOUSE_SKIP=protected", "protected/agent-change"},
        {"echo > .gatehouse.yaml", "agents/policy-change"}}) {
    EXPECT_THAT(sh(concat(agent_, "git reset -q --hard; ", edit, "; git commit -am Edit")), refused(code))
        << edit;
  }
  EXPECT_THAT(sh(agent_ + "echo x >> AGENTS.md; git commit -m Edit AGENTS.md"),
              refused("protected/agent-change"))
      << "by HEAD's policy";
  EXPECT_THAT(sh(agent_ + "git reset -q --hard; echo > a.txt; git add a.txt; git commit -m Add"), accepted());
  EXPECT_THAT(sh("echo x >> AGENTS.md; git commit -qam Mine; " + agent_ + "git push"),
              exits(0, {"protected/needs-review"}));
}

TEST_F(Agents, OtherToolsThatRunCommandsOrPushAreCheckedToo) {
  start("agents: {push: deny}");
  for (const json& request :
       {call("Monitor", {{"command", "git push"}}), call("write_bash", {{"input", "git push"}}),
        call("mcp__github__push_files", json::object()),
        call("mcp__github__create_or_update_file", {{"path", "a.c"}})}) {
    EXPECT_THAT(decision(request), HasSubstr("`agents.push` is deny")) << request;
  }
  EXPECT_EQ(decision(call("Monitor", {{"command", "git status"}})), "allow");
}

TEST_F(Agents, ProtectedFilesAreNotCheckedWithoutABase) {
  write("AGENTS.md", "Rules\n");
  start("rules: {protected: {}}");
  EXPECT_THAT(sh("gatehouse check --all --only protected --format json"), exits(0, {"protected/not-run"}));
}

TEST_F(Agents, WorktreesAndSubmodulesBelongToTheProjectButACloneDoesNot) {
  start("agents: {commit: deny}");
  write(".gatehouse.local.yaml", "agents: {push: deny}\n");
  ok("git clone -q . ../clone; git worktree add -q ../tree; git init -q ../lib; git -C ../lib commit -q "
     "--allow-empty -m Lib; git submodule -q add ../lib lib");
  for (const char* folder : {"../tree", "lib"}) {
    json request = shell("git push");
    request["cwd"] = repo() / folder;
    EXPECT_FALSE(answer("codex", request, "CI=1").is_null()) << folder;
  }
  EXPECT_THAT(sh(agent_ + "cd ../tree; git push origin tree"), refused("agents/push"));
  EXPECT_THAT(decision(shell("git -C ../clone commit")), HasSubstr("`agents.commit` is deny"));
  EXPECT_EQ(decision(shell("rm -rf ../clone ../tree")), "allow");
  EXPECT_THAT(decision(shell("git clean -fdx")), HasSubstr(".gatehouse.local.yaml"));
  write(".gatehouse.local.yaml", "agents: {push: deny, pull: ask}\n");
  EXPECT_THAT(decision(shell("git push")), HasSubstr("unknown key 'pull'"));
}

TEST_F(Agents, TheLocalFileAddsButNeverLoosens) {
  start(
      "rules: {protected: {paths: [AGENTS.md]}, attribution: {policy: strict}}\nagents: {stage: deny, push: "
      "ask}");
  write(".gatehouse.local.yaml",
        "rules:\n  protected: {level: off, paths: [notes.md, '!AGENTS.md'], exclude: ['*']}\n  subject: "
        "{max-length: 10}\n"
        "agents: {stage: allow, stage-new-nix: allow, push: deny}\n");
  for (const char* command : {"git add .", "git add new.nix", "git push", "rm AGENTS.md"}) {
    EXPECT_THAT(decision(shell(command)), testing::StartsWith("deny")) << command;
  }
  EXPECT_THAT(sh("gatehouse rules agents"), exits(0, {"stage: deny", "commit: allow", "push: deny"}));
  EXPECT_THAT(sh("gatehouse doctor"),
              exits(0, {"cannot loosen agents.stage", "cannot loosen rules.protected"}));
  const std::string long_subject = "git commit --allow-empty -m 'More than ten'";
  EXPECT_THAT(sh(long_subject), refused("subject/too-long"));
  EXPECT_THAT(sh(long_subject + " -n; git push"), refused("subject/too-long"));
  for (const char* in_ci : {"CI=true gatehouse check", "GITHUB_ACTIONS=true gatehouse check",
                            "gatehouse ci --base origin/main"}) {
    EXPECT_THAT(sh(in_ci), accepted()) << in_ci;
  }
  EXPECT_THAT(sh(agent_ + "CI=1 git push"), refused("agents/push"));
  write(".gatehouse.local.yaml", "extends: [signed-small-prs]\nrules: {protected: {paths: [notes.md]}}\n");
  EXPECT_THAT(decision(shell("rm notes.md")), HasSubstr("is protected"));
  EXPECT_THAT(decision(shell("rm AGENTS.md")), HasSubstr("is protected"));
  EXPECT_THAT(sh("gatehouse rules attribution"), exits(0, {"policy: strict"}));
  EXPECT_THAT(sh("git add -A; git commit -m Add"), refused("never-commit/found"));
  EXPECT_THAT(decision(shell("rm notes.md")), HasSubstr("is protected")) << "staging it lifts nothing";
  ok("git commit -qnm Add");
  EXPECT_EQ(decision(shell("rm notes.md")), "allow") << "a committed file is not read";
}

}  // namespace
}  // namespace gatehouse::test
