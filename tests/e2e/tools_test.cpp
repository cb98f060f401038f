#include "base/shell.hpp"
#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

using testing::AllOf;

constexpr std::string_view pinned_checker = R"(tools:
  checker: 1.0  # The team's linter.
rules:
  lint: {define: {check: {command: [checker], files: ['*.txt']}}}
)";

/// Real uv, with a package index in a folder.
template <typename Base>
class WithIndex : public Base {
 protected:
  WithIndex() {
    this->environment()
        .set("UV_DEFAULT_INDEX", "file://" + (this->top() / "index").native())
        .set("UV_PYTHON", "/usr/bin/python3")
        .set("UV_PYTHON_DOWNLOADS", "never");
  }

  void publish(const std::string& release) const {
    this->ok(concat("/usr/bin/python3 ", shell_quote(GATEHOUSE_SOURCE_DIR "/tests/support/index.py"),
                    " \"$SANDBOX/index\" ", release));
  }
};

class ToolsInCi : public WithIndex<CiSandbox> {};

TEST_F(ToolsInCi, APullRequestsOwnPinsAreNotInstalled) {
  publish("checker 1.0 2025-01-10");
  publish("checker 2.0 2025-02-10");
  begin(pinned_checker);
  ok("gatehouse cache clear; sed -i s/1.0/2.0/ .gatehouse.yaml; echo BAD > a.txt; git add -A; git commit "
     "-qnm Raise");
  propose(nlohmann::json::object(), "pull_request_target");
  EXPECT_THAT(sh("actions gatehouse ci"), AllOf(exits(0, {"lint: skipped"}), Not(exits(0, {"installing"}))));
  propose();
  EXPECT_THAT(sh("actions gatehouse ci"), exits(1, {"installing checker==1.0", "checker 1.0"}));
}

TEST_F(ToolsInCi, AChangeThatAddsThePolicyDoesNotChooseThem) {
  publish("ruff 2.0 2025-01-10");
  write("ruff.toml", "[format]\n");
  begin("");
  ok("git switch -q main; git rm -q .gatehouse.yaml; git add -A; git commit -qnm Old; "
     "echo 'tools: {ruff: 2.0}' > .gatehouse.yaml; echo 'a = 1' > a.py; git add -A; git commit -qnm Add; "
     "git push -q --no-verify");
  EXPECT_THAT(sh("gatehouse ci --base HEAD~").output,
              AllOf(HasSubstr("format"), Not(HasSubstr("installing"))));
}

TEST_F(ToolsInCi, TheActionKeepsThem) {
  publish("checker 1.0 2025-01-10");
  begin(pinned_checker);
  commit_unchecked("a.txt", "BAD\n");
  propose();
  EXPECT_THAT(sh(action()), exits(1, {"installing checker==1.0", "checker 1.0"}));
  EXPECT_THAT(sh("rm -r ../index; RUN=2 " + action()),
              AllOf(exits(1, {"checker 1.0"}), Not(refused("installing"))));
  EXPECT_EQ(ok("ls ../actions-cache | grep -c tools"), "1");
}

class Tools : public WithIndex<Sandbox> {
 protected:
  Outcome commit_bad(const std::string& prefix = "") const {
    return sh("echo BAD > a.txt; git add -A; " + prefix + "git commit -qm Change");
  }

  /// A command that sets when the tool was last used.
  static std::string last_used(std::string_view time) {
    return concat("touch -d '", time, "' $(find \"$SANDBOX\" -name ready -printf '%h')");
  }
};

TEST_F(Tools, OutliveTheCacheOfUv) {
  publish("checker 1.0 2025-01-10");
  environment().set("UV_LINK_MODE", "symlink");
  start(pinned_checker);
  ok("uv cache clean; rm -r ../index");
  EXPECT_THAT(commit_bad(), refused("checker 1.0"));
}

TEST_F(Tools, AreInstalledAgainWhenAFileIsLost) {
  publish("checker 1.0 2025-01-10");
  start(pinned_checker);
  const std::string lose_a_file = "find \"$SANDBOX\" -name checker.py -delete;";
  EXPECT_THAT(sh(lose_a_file + "gatehouse tools"), exits(0, {"not installed yet"}));
  EXPECT_THAT(sh("gatehouse tools install"), exits(0, {"installing checker==1.0"}));
  ok(lose_a_file + last_used("2 hours ago"));
  EXPECT_THAT(commit_bad(), exits(1, {"installing checker==1.0 again", "checker 1.0"}));
}

TEST_F(Tools, AreCompleteEvenIfTheCacheOfUvIsNot) {
  publish("checker 1.0 2025-01-10");
  start(pinned_checker);
  for (const char* name : {"checker.py", "RECORD"}) {
    ok(concat("gatehouse cache clear; find \"$(uv cache dir)\" -name ", name, " -print -delete | grep ."));
    EXPECT_THAT(commit_bad(), exits(1, {"installing checker==1.0", "checker 1.0"})) << name;
  }
}

TEST_F(Tools, InstallingThemCountsAsAUse) {
  publish("checker 1.0 2025-01-10");
  start(pinned_checker);
  ok(last_used("31 days ago") + "; gatehouse tools install; gatehouse cache trim");
  EXPECT_THAT(sh("gatehouse tools"), exits(0, {"(installed)"}));
}

TEST_F(Tools, ABranchFromBeforeThePolicyGetsThoseOfTrunk) {
  publish("ruff 1.0 2025-01-10");
  write("ruff.toml", "[format]\n");
  start("tools: {ruff: 1.0}");
  ok("git switch -qc old; git rm -q .gatehouse.yaml; git commit -qnm Old; gatehouse cache clear");
  EXPECT_THAT(sh("echo 'a = 1' > a.py; git add a.py; gatehouse check --staged").output,
              HasSubstr("installing ruff==1.0"));
  EXPECT_THAT(sh("gatehouse tools"), exits(0, {"ruff==1.0 (installed)"}));
  EXPECT_THAT(sh("gatehouse doctor").output, HasSubstr("formatters: passed\n  ruff 1.0"));
  ok("git reset -q --hard; git switch -q main; echo 'rulez: {}' >> .gatehouse.yaml; git commit -qanm Break; "
     "git push -q --no-verify");
  EXPECT_THAT(sh("git switch -q old; echo b > b.txt; git add b.txt; git commit -qm Add"), accepted());
}

TEST_F(Tools, AreInstalledOnceAndThenStartedDirectly) {
  publish("checker 1.0 2025-01-10");
  publish("checker 2.0 2025-02-10");
  write_script("../bin/checker", "echo the one on PATH");
  start(pinned_checker);
  ok("rm -r ../index");
  write_script("../bin/uv", "echo uv was started; exit 9");
  EXPECT_THAT(commit_bad(), AllOf(refused("checker 1.0"), Not(refused("installing"))));
  EXPECT_THAT(sh("gatehouse tools"), exits(0, {"checker: checker==1.0 (installed)"}));
  EXPECT_THAT(sh("gatehouse doctor"), exits(0, {"checker: checker==1.0", "check at "}));
}

TEST_F(Tools, ServeGatesAndFormattersWithoutHidingTheUsersPython) {
  publish("checker 1.0 2025-01-10");
  start(R"(tools: {checker: 1.0}
rules: {format: {define: {text: {command: [checker], files: ['*.txt']}}}}
gates: {unit: {run: 'checker; type -P python3; false', requires: [checker]}})");
  EXPECT_THAT(sh("gatehouse run unit"), exits(1, {"checker 1.0", ok("type -P python3")}));
  EXPECT_THAT(commit_bad(), refused("checker 1.0"));
}

TEST_F(Tools, DependenciesAreThoseOfThePinsOwnTime) {
  publish("helper 1.0 2025-01-01");
  publish("checker 1.0 2025-01-10 helper");
  publish("helper 2.0 2025-06-01");
  start();
  write(".gatehouse.yaml", pinned_checker);
  EXPECT_THAT(commit_bad(), AllOf(refused("gatehouse: installing checker==1.0"), refused("helper 1.0")));
  EXPECT_FALSE(fs::exists(repo() / ".gatehouse.lock"));
}

TEST_F(Tools, TheLockFileFixesDependenciesOnAnyIndex) {
  publish("helper 1.0 -");
  publish("checker 1.0 - helper");
  start(pinned_checker);
  EXPECT_THAT(sh("gatehouse tools install"), exits(0, {"Wrote .gatehouse.lock"}));
  publish("helper 2.0 -");
  ok("gatehouse cache clear; rm -r ~/.cache/uv");
  EXPECT_THAT(commit_bad(), refused("helper 1.0"));
  write(".gatehouse.lock", "version: 1\nenvironments: {checker==1.0: ['helper @ file:///elsewhere']}\n");
  EXPECT_THAT(sh("gatehouse tools"), exits(2, {".gatehouse.lock:2", "a package of the index"}));
  EXPECT_THAT(sh("gatehouse tools install"), exits(0, {"Wrote .gatehouse.lock"}));
}

TEST_F(Tools, ALookupDownloadsNoPython) {
  publish("helper 1.0 -");
  publish("checker 1.0 - helper");
  start();
  write(".gatehouse.yaml", pinned_checker);
  environment()
      .unset("UV_PYTHON")
      .unset("UV_PYTHON_DOWNLOADS")
      .set("UV_PYTHON_INSTALL_MIRROR", "file://" + (top() / "mirror").native())
      .set("UV_PYTHON_INSTALL_DIR", (top() / "pythons").native());
  EXPECT_THAT(sh("gatehouse tools install"), exits(0, {"Wrote .gatehouse.lock"}));
  EXPECT_FALSE(fs::exists(top() / "pythons"));
}

TEST_F(Tools, AScriptHasItsOwnPackages) {
  publish("helper 1.0 2025-01-01");
  publish("helper 2.0 2025-06-01");
  write("check.py", "import helper\nraise SystemExit('helper is ' + helper.VERSION)\n");
  start(
      "rules: {lint: {define: {mine: {command: [python, check.py], files: ['*.txt'], with: "
      "[helper==1.0]}}}}");
  EXPECT_THAT(commit_bad(), refused("helper is 1.0"));
}

TEST_F(Tools, UvRunUsesTheUsersEnvironmentWithTheStagedCode) {
  publish("helper 1.0 2025-01-01");
  write(".gitignore", ".venv\n");
  write("pyproject.toml", "[project]\nname = 'mine'\nversion = '1'\ndependencies = ['unpublished']\n");
  write("src/mine.py", "STATE = 'staged'\n");
  write("check.py", "import helper, mine\nraise SystemExit(mine.STATE + ' with ' + helper.VERSION)\n");
  start("rules: {lint: {define: {mine: {command: [uv, run, python, check.py], files: ['*.txt']}}}}");
  ok(R"(uv venv -q; uv pip install -qp .venv helper; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/mine.pth")");
  EXPECT_THAT(commit_bad("sed -i s/staged/working/ src/mine.py; "), refused("staged with 1.0"));
}

TEST_F(Tools, WhatCannotBeInstalledBlocksWithARemedy) {
  publish("checker 2.0 2025-01-10");
  publish("checker 3.0 sdist");
  start();
  const auto check = [this](const char* version, const std::string& command) {
    write(".gatehouse.yaml", replace_all(pinned_checker, "1.0", version));
    return sh("echo fine > a.txt; git add -A; " + command + " check --staged --only lint");
  };
  EXPECT_THAT(check("1.0", "gatehouse"), exits(3, {"cannot install checker==1.0", "correct the pin"}));
  EXPECT_THAT(check("3.0", "gatehouse"), exits(3, {"cannot install checker==3.0"}));
  EXPECT_FALSE(fs::exists(top() / "index/checker/ran"));
  EXPECT_THAT(check("2.0", "UV_OFFLINE=1 UV_DEFAULT_INDEX=http://127.0.0.1:9/simple gatehouse"),
              exits(3, {"connect to the package index"}));
  EXPECT_THAT(check("2.0", "cp \"$(type -P gatehouse)\" ..; " + only_on_path("git") + "../gatehouse"),
              exits(3, {"uv, which installs pinned tools, is not on PATH"}));
  EXPECT_THAT(check("latest", "gatehouse"), exits(2, {"a version such as"}));
  EXPECT_THAT(check("2.0", "gatehouse"), accepted());
}

TEST_F(Tools, NoHalfInstalledToolIsUsed) {
  publish("checker 1.0 2025-01-10");
  start();
  write(".gatehouse.yaml", pinned_checker);
  // This uv leaves a program that accepts everything, and is then killed.
  write_script("../bin/uv", concat(shell_quote(ok("type -P uv")), R"( "$@" || exit
    [ $2 = install ] || exit 0
    echo '#!/bin/sh' > $4/bin/checker; echo $$ > "$SANDBOX/pids"; exec sleep 60)"));
  signal_midway("gatehouse tools install", "KILL");
  EXPECT_EQ(survivors(), "");
  EXPECT_THAT(sh("rm ../bin/uv; gatehouse tools"), exits(0, {"not installed yet"}));
  const std::string both = ok(R"(echo BAD > a.txt; git add -A
    for i in 1 2; do { gatehouse check --staged --only lint || echo "exit $?"; } > ../out$i 2>&1 & done; wait
    cat ../out1 ../out2 | grep -e installing -e ^exit | sort)");
  EXPECT_EQ(both, "exit 1\nexit 1\ngatehouse: installing checker==1.0");
}

TEST_F(Tools, UpdateRaisesThePinsAndKeepsTheRest) {
  for (const char* release : {"helper 1.0 2025-01-01", "helper 1.5 2025-03-01", "checker 1.0 2025-01-10",
                              "checker 2.0 2025-02-10", "other 1.0 2025-01-10", "other 3.0 2025-01-10"}) {
    publish(release);
  }
  start();
  const auto policy = [](const char* checker, const char* other, const char* helper) {
    return concat("# Pins, as of 1.0.\r\ntools: {other: '", other, "', checker: {version: v", checker,
                  ", with: [Helper==", helper, "]}}  # was 1.0\r\n");
  };
  write(".gatehouse.yaml", policy("1.0", "1.0", "1.0"));
  EXPECT_THAT(sh("gatehouse tools update checker"), exits(0, {"Raised checker from 1.0 to 2.0."}));
  EXPECT_EQ(read(".gatehouse.yaml"), policy("2.0", "1.0", "1.5"));
  EXPECT_THAT(sh("gatehouse tools update"), exits(0, {"other==3.0 (installed)"}));
  EXPECT_EQ(read(".gatehouse.yaml"), policy("2.0", "3.0", "1.5"));
  EXPECT_THAT(sh("gatehouse tools update chekcer"), exits(2, {"did you mean 'checker'"}));
}

}  // namespace
}  // namespace gatehouse::test
