#include <nlohmann/json.hpp>

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

using Json = nlohmann::json;

class Commands : public Sandbox {
 protected:
  void expect_one_line(const std::string& script, int code, const std::string& text) const {
    const Outcome outcome = sh(script);
    EXPECT_THAT(outcome, exits(code, {text})) << script;
    EXPECT_EQ(split(outcome.output, '\n').size(), 1) << outcome;
  }
};

TEST_F(Commands, NonRepositoryIsOneLine) {
  for (const char* command :
       {"check", "check --all", "fix", "init", "install", "uninstall", "doctor", "run build"}) {
    expect_one_line(concat("gatehouse ", command), 2, "not a git repository");
  }
}

TEST_F(Commands, BadPolicyIsOneLineEverywhere) {
  start();
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules:\n  atribution: {}\n");
  const std::string line = ".gatehouse.yaml:3: unknown key 'atribution'; did you mean 'attribution'?";
  for (const char* command : {"gatehouse check", "gatehouse rules", "gatehouse doctor",
                              "echo A | gatehouse message -", ".git/hooks/pre-commit"}) {
    expect_one_line(command, 2, line);
  }
  EXPECT_THAT(sh("git push -q"), refused(line));
  expect_one_line("gatehouse check --policy absent.yaml", 2, "no policy file absent.yaml");
  expect_one_line("mv .gatehouse.yaml .gatehouse.yml; gatehouse check", 2, "rename it");
}

TEST_F(Commands, MissingBaseIsBlockedInOneLine) {
  start();
  expect_one_line("gatehouse check --base nowhere", 3, "git fetch");
  expect_one_line("gatehouse check --base=--output=x", 3, "git fetch");
  expect_one_line("git remote remove origin; git branch -m work; gatehouse check", 3, "set `trunk`");
  EXPECT_EQ(Json::parse(sh("gatehouse check --format json 2>/dev/null").output)["status"], "blocked");
  ok(R"(git branch old; for i in 1 2; do git commit -q --allow-empty -m $i; done
    git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow)");
  expect_one_line("cd ../shallow; gatehouse check --base origin/old", 3, "git fetch --unshallow");
}

TEST_F(Commands, BadUsageIsOneLine) {
  start("gates: {build: 'true'}");
  expect_one_line("gatehouse chek", 2, "did you mean 'check'?");
  expect_one_line("gatehouse check --staged --all", 2, "--help");
  expect_one_line("gatehouse check --format xml", 2, "xml");
  expect_one_line("gatehouse check --only fromat", 2, "did you mean 'format'?");
  expect_one_line("gatehouse message .clang-format --only format", 2, "does not run format");
  expect_one_line("gatehouse fix --only build", 2, "does not run gate:build");
  expect_one_line("gatehouse check --head nowhere", 2, "is not a commit");
  expect_one_line("gatehouse run biuld", 2, "did you mean 'build'?");
  expect_one_line("gatehouse rules signof", 2, "did you mean 'signoff'?");
  EXPECT_THAT(sh("gatehouse --help; gatehouse --version"), exits(0, {"doctor", "gatehouse 0."}));
}

TEST_F(Commands, JsonHasTheDocumentedShape) {
  start("gates: {build: 'true'}");
  commit_unchecked("caf\xE9.cpp", concat("int a;\n", untidy), credited);
  Json report = Json::parse(sh("gatehouse check --format json").output);
  const std::string head = ok("git rev-parse HEAD");
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["status"], "fail");
  EXPECT_EQ(report["base"], ok("git rev-parse HEAD^"));
  EXPECT_EQ(report["head"], head);
  EXPECT_EQ(report["policy"], Json::parse(R"({"source": ".gatehouse.yaml", "commit": null})"));
  EXPECT_EQ(report["results"][0]["findings"][0]["commit"], head);
  Json& finding = report["results"][1]["findings"][0];
  finding.erase("hint");
  finding.erase("detail");
  EXPECT_EQ(report["results"][1],
            Json::parse(R"({"rule": "format", "status": "fail", "cached": false, "summary": null,
    "data": {"files": 1, "reused": 0},
    "findings": [{"code": "format/unformatted", "level": "error", "message": "not formatted as clang-format would",
                  "path": "caf\ufffd.cpp", "line": 2, "commit": null, "part": null}]})"));
  EXPECT_EQ(report["results"].back()["rule"], "gate:build");
  EXPECT_EQ(Json::parse(ok("gatehouse check --only build --format json"))["results"][0]["cached"], true);
}

TEST_F(Commands, CheckChecksThisBranchSinceItLeftTrunk) {
  start();
  ok("git branch topic");
  commit_unchecked("trunk.cpp", untidy, credited);
  ok("git push -q --no-verify; git switch -q topic");
  commit_unchecked("sub/a.cpp", tidy);
  EXPECT_EQ(ok("cd sub; gatehouse check"),
            "attribution: passed\nformat: passed\nsize: passed\n  XS: 1 source line added since origin/main; "
            "the limit is 500\nnever-commit: passed\nconflict-markers: passed\nprivate-keys: "
            "passed\nsecrets: passed\ncase-collisions: passed");
  EXPECT_THAT(sh("gatehouse check --base topic --head main --only format"), exits(1, {"trunk.cpp:1"}));
  EXPECT_THAT(sh("cd ../remote.git; gatehouse check --base main^ --head main"),
              exits(1, {"trunk.cpp:1", "ai-trailer"}));
  write(".gatehouse.yaml", "trunk: topic\n");
  EXPECT_THAT(sh("gatehouse check --head main"), exits(1));
}

TEST_F(Commands, InitWritesAPolicyThatPassesAndStillRefuses) {
  write(".clang-format", "BasedOnStyle: LLVM\n");
  write("old.cu", untidy);
  write("third_party/x/a.cpp", untidy);
  write("CMakeLists.txt", "project(a)\n");
  ok("git init -q; git add -A; git commit -qm Start; gatehouse init; gatehouse install");
  EXPECT_THAT(read(".gatehouse.yaml"),
              testing::AllOf(HasSubstr("exclude: [third_party/]"), HasSubstr("requires: [nvcc]")));
  EXPECT_THAT(
      sh("gatehouse check --all; gatehouse check; gatehouse doctor; git add -A; git commit -qm Policy"),
      accepted());
  EXPECT_THAT(sh("cp old.cu new.cu; git add -A; git commit -qm New"), refused("new.cu:1"));
  expect_one_line("gatehouse init", 2, "--force");
  EXPECT_THAT(sh("sed -i '/^# gates:/,$s/^# //' .gatehouse.yaml; gatehouse rules"),
              exits(0, {"gate:build", "gate:unit"}));
}

TEST_F(Commands, InitLeavesOutAFormatterThatIsNotFollowedButNotOneThatIsMissing) {
  write(".clang-format", "BasedOnStyle: LLVM\n");
  write("ruff.toml", "");
  write("a.py", "x=1\n");
  ok("for i in $(seq 25); do echo 'int  a;' > f$i.cpp; done; git init -q; git add -A");
  const std::string path = only_on_path("git clang-format");
  EXPECT_THAT(sh(path + "gatehouse init"), exits(0, {"ruff is not installed", "would change 25 of 25"}));
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("without: [clang-format]\n"));
  EXPECT_THAT(sh(path + "gatehouse check --all"), exits(3, {"format/missing-formatter"}));
}

TEST_F(Commands, DoctorNamesWhatIsMissingWithItsRemedy) {
  write("a.cpp", tidy);
  start(
      "gates: {build: {run: make, requires: [nvcc], paths: [scr/]}, unit: {run: make, requires: [gpu], "
      "if-missing: skip}}");
  ok("gatehouse uninstall");
  EXPECT_THAT(sh(only_on_path("git") + "gatehouse doctor"),
              exits(3, {"git: passed", "run `gatehouse install`", "apt install clang-format",
                        "gate:build: it needs nvcc", "NVIDIA driver", "reported as not run",
                        "its paths match no tracked file"}));
}

TEST_F(Commands, DoctorNamesAFormatterThatIsLeftOut) {
  write("a.cpp", tidy);
  start("rules: {format: {without: [clang-format]}}");
  EXPECT_THAT(sh("gatehouse doctor"),
              exits(0, {"formatters: skipped\n  the policy's `without` leaves out clang-format\ntoolchain"}));
}

TEST_F(Commands, RulesExplainThePolicyInForce) {
  start("rules: {subject: {max-length: 50, level: warn}}\ngates: {build: make}");
  EXPECT_THAT(ok("gatehouse rules"),
              testing::ContainsRegex("signoff +off .*subject +warn .*gate:build +error +Runs `make`"));
  EXPECT_THAT(sh("gatehouse rules subject; gatehouse rules build"),
              exits(0, {"max-length: 50\n", "timeout: 1800s"}));
  EXPECT_EQ(Json::parse(ok("gatehouse rules subject --format json"))["rules"][0]["level"], "warn");
}

TEST_F(Commands, CacheCanBeMovedShownAndCleared) {
  start(counting_gate);
  environment().set("GATEHOUSE_CACHE_DIR", (top() / "moved").native());
  write("../moved/not-ours", "keep\n");
  EXPECT_THAT(sh("gatehouse run build; gatehouse cache"),
              exits(0, {"/moved\n", "entries:   1 ", "snapshots: 1 "}));
  EXPECT_THAT(sh("gatehouse cache clear; gatehouse run build"), exits(0, {"entries:   0 ", "snapshots: 0 "}));
  EXPECT_EQ(gate_runs(), 2);
  EXPECT_EQ(Json::parse(ok("gatehouse cache --format json"))["cache"]["snapshots"], 1);
  EXPECT_EQ(ok("cat ../moved/not-ours; ls -A ~"), "keep\n.gitconfig");
}

TEST_F(Commands, Libgit2IsLoadedOnlyToCompareTextsAndItsLackBlocks) {
  start();
  const std::string version(*Pattern(R"(libgit2 (\d+\.\d+))").find(ok("gatehouse doctor")));
  write("../broken/libgit2.so." + version, "");
  environment().set("LD_LIBRARY_PATH", (top() / "broken").native());
  write("a.cpp", tidy);
  EXPECT_THAT(sh("git add -A; git commit -qm Add; git push -q"), accepted());
  write("a.cpp", untidy);
  EXPECT_THAT(sh("git add -A; gatehouse check --staged"), exits(3, {"install libgit2 " + version}));
  EXPECT_THAT(sh("gatehouse doctor"), exits(3, {"install libgit2 " + version}));
}

TEST_F(Commands, DemoGatesCppWhereThereIsNoCudaToolkit) {
  const std::string path = only_on_path("bash git c++ as ld clang-format mktemp rm tee grep cat dirname");
  EXPECT_THAT(sh(path + shell_quote(GATEHOUSE_SOURCE_DIR "/ci/demo")),
              exits(0, {"no CUDA Toolkit", "scale.cpp:1", "Every verdict was right"}));
}

}  // namespace
}  // namespace gatehouse::test
