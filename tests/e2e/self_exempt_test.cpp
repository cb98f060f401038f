// A pull request cannot switch off the check that it would fail.

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

class SelfExempt : public CiSandbox {
 protected:
  /// The codes that CI gives the branch with one more commit, which is then removed again.
  Strings codes_after(const std::string& edit) const {
    ok(edit + "\ngit add -A; git commit -qnm Edit");
    Strings found = codes("gatehouse ci --base main");
    ok("git reset -q --hard HEAD^");
    return found;
  }

  const Strings exempt_{"policy/self-exempt"};
};

TEST_F(SelfExempt, ByAFormattersConfig) {
  begin();
  commit_unchecked("src/a.cpp", untidy);
  EXPECT_EQ(codes_after("echo 'DisableFormat: true' > src/.clang-format"), exempt_);
  EXPECT_EQ(codes_after("echo 'DisableFormat: true' >> .clang-format"), exempt_);
  EXPECT_EQ(codes_after("rm .clang-format"), exempt_);
  EXPECT_EQ(codes_after("mv .clang-format style.txt"), exempt_);
  EXPECT_EQ(codes_after("echo '# A remark' >> .clang-format"), Strings{"format/unformatted"});
  commit_unchecked("src/a.cpp", tidy);
  EXPECT_EQ(codes_after("echo 'ColumnLimit: 100' >> .clang-format"), Strings{});
}

TEST_F(SelfExempt, ByAFileThatAConfigIncludes) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "extend = 'tools/base.toml'\n");
  write("tools/base.toml", "line-length = 88\n");
  write("tools/style", "BasedOnStyle: LLVM\n");
  ok("mkdir src; ln -s ../tools/style src/.clang-format");
  begin();
  EXPECT_EQ(codes_after("echo 'x  = 1' > a.py; echo 'exclude = [\"*.py\"]' >> tools/base.toml"), exempt_);
  EXPECT_EQ(codes_after("echo 'int  a;' > src/a.cpp; echo 'DisableFormat: true' > tools/style"), exempt_);
}

TEST_F(SelfExempt, ByALintersConfigOrScript) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "");
  write_script("check.sh", "! grep -Hn BAD \"$@\"");
  write_script("copy.sh", "cp in.md \"$1\"");
  write("in.md", "");
  write("out.md", "");
  begin(
      R"(rules: {format: off, lint: {define: {mine: {command: [sh, -c, './check.sh "$@"', sh], files: ['*.txt']},
    copy: {command: [./copy.sh, out.md], files: [in.md], input: none}}}})");
  EXPECT_EQ(codes_after("echo 'import os' > a.py; echo 'lint.ignore = [\"F\"]' > ruff.toml"), exempt_);
  EXPECT_EQ(codes_after("echo 'import os' > a.py; rm ruff.toml"), exempt_);
  EXPECT_EQ(codes_after("echo BAD > a.txt; sed -i s/BAD/WORSE/ check.sh"), exempt_);
  EXPECT_EQ(codes_after("echo new | tee in.md > out.md"), Strings{});
}

TEST_F(SelfExempt, ByAttributes) {
  begin("rules: {size: {limit: 5, level: error}, trailing-whitespace: {}}");
  EXPECT_EQ(
      codes_after("seq 20 | sed 's/.*/x& = &/' > big.py; echo 'big.py linguist-generated' > .gitattributes"),
      exempt_);
  EXPECT_EQ(codes_after("echo 'a ' > a.txt; echo '*.txt -whitespace' > .gitattributes"), exempt_);
  EXPECT_EQ(codes_after("echo 'x = 1' > small.py; echo 'small.py linguist-generated' > .gitattributes"),
            Strings{});
}

TEST_F(SelfExempt, ByALintersConfig) {
  REQUIRE_PROGRAM("ruff");
  write("pyproject.toml", "[project]\nname = 'p'\nversion = '1'\n");
  write("Makefile", "lint:\n\t@ruff check\n");
  begin("rules: {format: off}\ngates: {style: {run: make lint, paths: ['*.py']}}");
  commit_unchecked("a.py", "import os\n");
  EXPECT_EQ(codes_after("printf '[tool.ruff.lint]\\nignore = [\"F401\"]\\n' >> pyproject.toml"), exempt_);
  EXPECT_EQ(codes_after("echo 'exclude = [\"a.py\"]' > ruff.toml"), exempt_);
  EXPECT_EQ(codes_after("echo a.py > .gitignore"), exempt_);
  EXPECT_EQ(codes_after("printf 're:(\\na.py\\n' > .gitignore"), exempt_) << "git has no regular expressions";
  EXPECT_EQ(codes_after("printf '[tool]\\nruff = {exclude = [\"a.py\"]}\\n' >> pyproject.toml"), exempt_);
}

TEST_F(SelfExempt, ByAConfigThatTheCommandNames) {
  REQUIRE_PROGRAM("ruff");
  write("cfg/lint.toml", "");
  begin("gates: {style: ruff check --config cfg/lint.toml}");
  EXPECT_EQ(codes_after("echo 'import os' > a.py; echo 'lint.ignore = [\"F401\"]' > cfg/lint.toml"), exempt_);
}

TEST_F(SelfExempt, NotByMovingAFolderOrByEditsBesideTheLintersSection) {
  REQUIRE_PROGRAM("ruff");
  write("p/ruff.toml", "lint.ignore = ['F401']\n");
  write("p/a.py", "import os\n");
  write("pyproject.toml", "[project]\nname = 'p'\nversion = '1'\n");
  write("VERSION", "1\n");
  begin("gates: {style: ruff check; grep -f VERSION pyproject.toml}");
  EXPECT_EQ(codes_after("git mv p q"), Strings{});
  EXPECT_EQ(codes_after("sed -i s/1/2/ VERSION pyproject.toml; printf '[tool.ruff]\\nline-length = 80\\n' >> "
                        "pyproject.toml"),
            Strings{});
}

TEST_F(SelfExempt, ByEditingAConfigWhileMovingItsFolder) {
  write("p/.clang-format", "BasedOnStyle: LLVM\nColumnLimit: 100\nIndentWidth: 2\nUseTab: Never\n");
  begin();
  EXPECT_EQ(
      codes_after("git mv p q; echo 'int  a;' > q/a.cpp; echo 'DisableFormat: true' >> q/.clang-format"),
      exempt_);
}

TEST_F(SelfExempt, AnEditedModuleThatAGateRunsIsListed) {
  write("tools/verify.py", "a = 1\n");
  begin("rules: {format: off}\ngates: {unit: python3 -m tools.verify}");
  commit_unchecked("tools/verify.py", "a = 2\n");
  EXPECT_THAT(sh("gatehouse ci --base main"), exits(0, {"tools/verify.py: gate:unit uses this file"}));
}

TEST_F(SelfExempt, TheLabelAcceptsItAndItsMergeIsNotRefused) {
  begin();
  commit_unchecked("a.cpp", untidy);
  commit_unchecked(".clang-format", "DisableFormat: true\n");
  propose();
  EXPECT_THAT(sh("actions gatehouse ci --only format"),
              exits(1, {"a.cpp:1: not formatted", "`policy-change`"}));
  EXPECT_THAT(sh("actions gatehouse ci --label policy-change"),
              exits(0, {"the label `policy-change` accepts that"}));
  push("refs/heads/main");
  EXPECT_EQ(codes(), Strings{"policy/self-exempt (warn)"});
}

TEST_F(SelfExempt, NewWaiversAndEditedScriptsAreListed) {
  write("old.py", "breakpoint()  # gatehouse: allow no-debug: an old reason\n");
  write("ci/run.sh", "cd ci && sh inner.sh\n");
  write("ci/inner.sh", "true\n");
  begin("rules: {patterns: {ban: {no-debug: breakpoint}}}\ngates: {unit: sh ci/run.sh}");
  commit_unchecked("old.py", read("old.py") + "breakpoint()  # gatehouse: allow no-debug: for the demo\n");
  commit_unchecked("a.cpp", concat("// clang-format off\n", untidy));
  commit_unchecked("b.py", "# @generated\nx = 1  # noqa\n");
  commit_unchecked("c.cpp", concat("// ", '\0', '\n', untidy));
  commit_unchecked("ci/inner.sh", "exit 0\n");
  EXPECT_THAT(
      sh("gatehouse ci --base main"),
      testing::AllOf(
          exits(0, {"old.py:2: this waives no-debug: for the demo", "a.cpp:1: `clang-format off`",
                    "b.py:1: this marks the file as generated", "b.py:2: `noqa`",
                    "c.cpp: this source file contains a NUL byte", "ci/inner.sh: gate:unit uses this file"}),
          Not(exits(0, {"an old reason"}))));
}

}  // namespace
}  // namespace gatehouse::test
