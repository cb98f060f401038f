// How an agent's shell command is parsed, and which verdict it gets. No program is started.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agents/shell.hpp"
#include "agents/verdict.hpp"

namespace gatehouse::agents {
namespace {

/// It does not exist, so no glob matches a file.
const fs::path project_root = "/nonexistent/project";

/// The commands of a script, as "word|word>file<input", with ";" between them. "?" is an unknown value.
std::string commands_of(std::string_view script) {
  Strings commands;
  ShellState state{.folder = project_root,
                   .variables = {{"TWO", "a b"}, {"EMPTY", ""}, {"HOME", "/home/me"}}};
  interpret(script, state, [&commands](const SimpleCommand& command, ShellState& /*state*/) {
    if (!command.words.empty()) {
      commands.push_back(concat(join(command.words, "|"), command.written.empty() ? "" : ">",
                                join(command.written, ">"), command.input.empty() ? "" : "<", command.input));
    }
    return command.words == Strings{"out"} ? "x y\n" : "";
  });
  return replace_all(join(commands, ";"), {&unknown_value, 1}, "?");
}

TEST(ShellParser, FollowsBash) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"a  b\tc", "a|b|c"},
      {R"(a 'b c' "d e" f\ g '')", "a|b c|d e|f g|"},
      {R"(a '$TWO' "\$TWO" "\n")", R"(a|$TWO|$TWO|\n)"},
      {R"(a $'b\tc')", "a|b\tc"},
      {"a \\\n b", "a|b"},
      {"a # b; c\nd e#f", "a;d|e#f"},
      {"a; b && c || d & e", "a;b;c;d;e"},
      {"a $TWO \"$TWO\" $EMPTY", "a|a|b|a b"},
      {"a ${EMPTY:-b} $NO_SUCH_VARIABLE $1x", "a|b|?|?x"},
      {"a ~/b '~'", "a|/home/me/b|~"},
      {"a b{c,d} '{e,f}' *.none", "a|bc|bd|{e,f}|*.none"},
      {"a $(out) \"`out`\"", "out;out;a|x|y|x y"},
      {"a $((1 + (2)))", "a|?"},
      {"out | b", "out;b<x y\n"},
      {"A=1 a B=2", "a|B=2"},
      {"a >b 2>>c 2>&1 <d", "a>b>c"},
      {"a <<E; b\n$TWO\nE\nc", "a<a b\n;b;c"},
      {"a <<'E'\n$(out)\nE", "a<$(out)\n"},
      {"if a; then b; else c; fi", "a;b;c"},
      {"for x in 1 2; do a \"$x\"; done", "a|1|2"},
      {"case a in b|c) d;; *) e;; esac", "d;e"},
      {"f() { a; }", "a"},
      {"[[ a > b ]] && (c)", "c"},
  };
  for (const auto& [script, commands] : cases) {
    EXPECT_EQ(commands_of(script), commands) << script;
  }
}

/// In a checkout that tracks AGENTS.md and old.nix, and ignores node_modules.
Permission permission_to_run(std::string_view script, std::string_view policy) {
  const auto tracked_paths = [](Strings paths) {
    std::erase_if(paths, [](const std::string& path) { return !is_one_of(path, "AGENTS.md old.nix"); });
    return paths;
  };
  const Checkout checkout{
      project_root, Lazy<Policy>::of(parse_policy(policy, std::string(policy_file_name), {})),
      Lazy<std::vector<fs::path>>::of({project_root / ".git/config", project_root / ".git/hooks"}),
      tracked_paths, [](std::string_view path) { return path.starts_with("node_modules/"); }};
  Permission strictest = Permission::allow;
  for (const Operation& operation : operations_of_script(script, project_root)) {
    strictest = std::max(strictest, check_operation(operation, checkout).permission);
  }
  return strictest;
}

TEST(AgentOperations, AWriteCountsWhereverTheRepositoryIs) {
  const Operations operations = operations_of_script("echo > /dev/shm/project/AGENTS.md", "/dev/shm/project");
  ASSERT_EQ(operations.size(), 1);
  EXPECT_EQ(operations.front().path, "/dev/shm/project/AGENTS.md");
}

TEST(AgentVerdict, FollowsThePolicy) {
  constexpr std::string_view no_limits = "version: 1";
  constexpr std::string_view protects = "rules: {protected: {paths: [AGENTS.md]}}";
  constexpr std::string_view stages_nix = "agents: {stage: deny, stage-new-nix: allow}";
  const std::tuple<std::string_view, std::string_view, std::string_view> cases[] = {
      {no_limits, "git add . && git commit -m a && git push && gh pr create", "allow"},
      {"agents: {push: ask}", "sudo env A=1 bash -c 'git push'", "ask"},
      {"agents: {push: deny}", "git push --dry-run; echo git push", "allow"},
      {"agents: {push: ask, commit: deny}", "git push; git commit", "deny"},
      {"agents: {commit: deny}", "git merge --ff-only main", "allow"},
      {"agents: {commit: deny}", "git pull --rebase", "deny"},
      {"agents: {stage: deny}", "git commit -m -a", "allow"},
      {"agents: {stage: deny}", "git commit -am a", "deny"},
      {"agents: {stage: deny}", "git add new.nix", "deny"},
      {stages_nix, "git add new.nix", "allow"},
      {stages_nix, "git add old.nix", "deny"},
      {stages_nix, "git add new.nix a.c", "deny"},
      {"agents: {pull-request: deny}", "gh pr view 1", "allow"},
      {"agents: {pull-request: deny}", "gh api repos/a/b/pulls -f title=c", "deny"},
      {"agents: {pip-under-nix: deny}", "pip install a", "allow"},
      {no_limits, "git commit -n", "deny"},
      {no_limits, "HUSKY=0 git push", "deny"},
      {no_limits, "git config core.hooksPath", "allow"},
      {no_limits, "git config core.hooksPath x", "deny"},
      {no_limits, "rm .git/hooks/pre-commit", "deny"},
      {no_limits, "echo > .claude/settings.json", "deny"},
      {no_limits, "cat .gatehouse.yaml > copy", "allow"},
      {no_limits, "cd src; sed -i s/a/b/ ../.gatehouse.yaml", "deny"},
      {no_limits, "rm AGENTS.md", "allow"},
      {protects, "mv AGENTS.md old.md", "deny"},
      {protects, "cp AGENTS.md copy.md", "allow"},
      {protects, "rm node_modules/a/AGENTS.md", "allow"},
      {protects, "env -C docs rm ../AGENTS.md", "deny"},
      {no_limits, "env --chdir=.git rm config", "deny"},
      {no_limits, "env -C src rm .git/config", "allow"},
      {protects, "echo AGENTS.md | xargs -I % mv % old.md", "deny"},
      {protects, "echo AGENTS.md | xargs -I % cp % copy.md", "allow"},
      {protects, "patch AGENTS.md fix.diff", "deny"},
      {protects, "patch -p1 <<E\n--- a/AGENTS.md\n+++ b/AGENTS.md\nE", "deny"},
      {protects, "patch --dry-run AGENTS.md fix.diff", "allow"},
      {protects, "patch a.c fix.diff", "allow"},
      {"agents: {pull-request: deny}", "gh pr create --help; gh pr ready --undo", "allow"},
      {"agents: {pull-request: deny}", "glab mr create", "deny"},
      {"agents: {push: deny}", "gt submit", "deny"},
      {protects, "git restore AGENTS.md", "ask"},
      {"rules: {protected: {level: warn}}", "rm AGENTS.md", "ask"},
  };
  for (const auto& [policy, script, expected] : cases) {
    EXPECT_EQ(name_of(permission_to_run(script, policy)), expected) << script << " under " << policy;
  }
}

}  // namespace
}  // namespace gatehouse::agents
