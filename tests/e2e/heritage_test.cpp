// What `gatehouse init` carries over from a .pre-commit-config.yaml.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Heritage : public Sandbox {
 protected:
  Outcome init_from(std::string_view config) const {
    write(".pre-commit-config.yaml", config);
    for (const char* path : {"src/a.py", "src/gen/b.py", "docs/a.md", "docs/it's [old].md", "tools/t.py"}) {
      write(path, "a = 1\n");
    }
    return sh("git init -q; git add -A; git commit -qm Start; gatehouse init --force");
  }

  Outcome verdict_on(const std::string& path, std::string_view content) const {
    write(path, content);
    return sh(
        "git add -A; trap 'git reset -q; git checkout -q .; git clean -qfde .gatehouse.yaml' EXIT; gatehouse "
        "check --staged");
  }
};

TEST_F(Heritage, RulesKeepTheirPathsAndArguments) {
  EXPECT_THAT(init_from(R"(exclude: ^src/gen/
repos:
  - repo: https://github.com/pre-commit/pre-commit-hooks
    rev: v5.0.0
    hooks:
      - id: trailing-whitespace
        args: [--markdown-linebreak-ext=md]
        exclude: |
          (?x)^(
            docs/it's\ \[old\]\.md |  # imported
            tools/.*\.py
          )$
      - {id: check-added-large-files, args: [--maxkb, '2']}
      - {id: end-of-file-fixer, files: ^src/, types: [python]}
)"),
              exits(0, {"Carried over from .pre-commit-config.yaml: trailing-whitespace, "
                        "check-added-large-files, end-of-file-fixer."}));
  EXPECT_THAT(verdict_on("docs/new.txt", "a \n"), exits(1, {"trailing-whitespace/"}));
  EXPECT_THAT(verdict_on("tools/new.sh", "a \n"), exits(1, {"trailing-whitespace/"}));
  EXPECT_THAT(verdict_on("src/new/c.py", "a = 1"), exits(1, {"final-newline/"}));
  EXPECT_THAT(verdict_on("data.bin", std::string(3000, '\0')), exits(1, {"over the limit of 2 KiB"}));
  for (const char* spared : {"src/gen/new/c.py", "tools/deep/new.py", "docs/it's [old].md"}) {
    EXPECT_THAT(verdict_on(spared, "a "), accepted()) << spared;
  }
  EXPECT_THAT(verdict_on("src/c.txt", "a"), accepted());
}

TEST_F(Heritage, FormattersKeepTheirArgumentsAndNeedNoConfigFile) {
  REQUIRE_PROGRAM("black");
  write("a.cpp", "int a;\n");
  EXPECT_THAT(init_from(R"(repos:
  - {repo: local, hooks: [{id: black, args: [--check, --line-length=20], exclude: ^tools/}]}
  - {repo: local, hooks: [{id: clang-format, entry: env clang-format -style=Google, args: [-i]}]}
)"),
              exits(0, {": black, clang-format."}));
  const std::string long_call = "print(1000, 2000, 3000)\n";
  EXPECT_THAT(verdict_on("src/a.py", long_call), exits(1, {"not formatted as black would"}));
  EXPECT_THAT(verdict_on("tools/t.py", long_call), accepted());
  EXPECT_THAT(verdict_on("a.cpp", "int a; // b\n"), exits(1, {"+int a;  // b"}));
}

TEST_F(Heritage, PatternsAlsoHoldForFilesThatAreYetToCome) {
  ASSERT_THAT(init_from(R"(files: ^src/
exclude: (_pb2\.h$|^src/third_party/)
repos:
  - repo: local
    hooks:
      - {id: tidy, entry: clang-format -i, files: '\.(h|inl)$'}
      - {id: conventional-pre-commit, args: [wip]}
)"),
              exits(0, {": tidy, conventional-pre-commit."}));
  for (const char* taken : {"src/a.h", "src/deep/a.inl"}) {
    EXPECT_THAT(verdict_on(taken, untidy), exits(1, {"format/unformatted"})) << taken;
  }
  for (const char* spared : {"a.h", "docs/a.inl", "src/a.cpp", "src/a_pb2.h", "src/third_party/a.h"}) {
    EXPECT_THAT(verdict_on(spared, untidy), accepted()) << spared;
  }
  EXPECT_THAT(sh("echo 'wip: a' | gatehouse message -"), accepted());
  EXPECT_THAT(sh("echo 'docs: a' | gatehouse message -"), exits(1));
}

TEST_F(Heritage, APinnedClangFormatThatIsNotHereIsLeftOut) {
  write("a.cpp", "int a;\n");
  EXPECT_THAT(init_from("repos: [{repo: github.com/pre-commit/mirrors-clang-format, rev: v99.1.0, hooks: "
                        "[{id: clang-format}]}]"),
              exits(0, {"clang-format is left out: the policy pins clang-format 99"}));
  EXPECT_THAT(sh("gatehouse check --all"), accepted());
}

TEST_F(Heritage, PatternsBecomeBansAndTheRestIsNamed) {
  EXPECT_THAT(
      init_from("\xEF\xBB\xBF" + replace_all(R"(repos:
  - repo: local
    hooks:
      - {id: no eval, name: "don't eval", language: pygrep, entry: '\beval\(', args: [-i], types: [python]}
      - {id: lookahead, language: pygrep, entry: 'a(?!b)'}
      - {id: unit, language: system, entry: make, args: ['a b'], pass_filenames: false}
      - {id: prettier, entry: ./tidy.sh}
      - {id: mypy}
      - {id: codespell}
      - {id: check-yaml, stages: [manual]}
      - {id: check-json, args: [--new]}

)",
                                             "\n", "\r\n")),
      exits(0, {": no eval.", "lookahead (RE2 cannot", "prettier (its entry is not prettier itself)",
                "unit (proposed as a gate", "mypy, codespell (Gatehouse has no",
                "check-yaml (run only at the stage manual)", "check-json (nothing stands for --new)"}));
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("#   unit-hook: {run: 'make ''a b'''}\n"));
  EXPECT_THAT(verdict_on("new.py", "EVAL(a)\n"), exits(1, {"don't eval"}));
  EXPECT_THAT(verdict_on("new.js", "eval(a)\n"), accepted());
}

TEST_F(Heritage, NoHookIsCarriedOverToMeanSomethingElse) {
  REQUIRE_PROGRAM("black");
  write(".clang-format", "BasedOnStyle: LLVM\n");
  write("a.cpp", tidy);
  write("cfg/black.toml", "[tool.black]\nline-length = 20\n");
  EXPECT_THAT(init_from(R"(repos:
  - repo: local
    hooks:
      - {id: black, args: [--config, cfg/black.toml]}
      - {id: gap, language: pygrep, entry: 'one\s+two|<[^>]*>'}
      - {id: wip, language: pygrep, entry: WIP, stages: [commit-msg]}
      - {id: '', language: pygrep, entry: a}
      - {id: gofmt, args: ['']}
)"),
              exits(0, {": black, gap.", "wip (run only at the stage commit-msg)",
                        "gofmt (its settings do not fit", "clang-format has a config file but no hook"}));
  EXPECT_THAT(verdict_on("src/a.py", "print(1000, 2000, 3000)\n"),
              exits(1, {"not formatted as black would"}));
  EXPECT_THAT(verdict_on("a.txt", "WIP <one\ntwo>\n"), accepted());
  EXPECT_THAT(verdict_on("a.txt", "one\ttwo\n"), exits(1, {"patterns/gap"}));
}

TEST_F(Heritage, ABrokenConfigIsNamedAndInitGoesOn) {
  EXPECT_THAT(init_from("repos: [\n"),
              exits(0, {"Nothing is carried over: .pre-commit-config.yaml:2", "Wrote"}));
  EXPECT_THAT(sh("echo 'repos: 3' > .pre-commit-config.yaml; gatehouse init --force; gatehouse check --all"),
              accepted());
}

TEST_F(Heritage, AnEndingIsNotTakenForAFolder) {
  init_from(R"(repos: [{repo: x, hooks: [{id: trailing-whitespace, exclude: '^docs/.*\.md'}]}])");
  EXPECT_THAT(sh("grep trailing-whitespace .gatehouse.yaml"), exits(0, {"{exclude: ['/docs/**/*.md']}"}));
}

}  // namespace
}  // namespace gatehouse::test
