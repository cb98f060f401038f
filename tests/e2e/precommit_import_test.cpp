// What `gatehouse init` imports from a .pre-commit-config.yaml.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class PrecommitImport : public Sandbox {
 protected:
  Outcome init_from(std::string_view config) const {
    write(".pre-commit-config.yaml", config);
    for (const char* path : {"src/a.py", "src/gen/b.py", "docs/a.md", "docs/it's [old].md", "tools/t.py"}) {
      write(path, "a = 1\n");
    }
    return sh("git init -q; git add -A; git commit -qm Start; gatehouse init --force");
  }

  Outcome check_staged(const std::string& path, std::string_view content) const {
    write(path, content);
    return sh(
        "git add -A; trap 'git reset -q; git checkout -q .; git clean -qfde .gatehouse.yaml' EXIT; gatehouse "
        "check --staged");
  }
};

TEST_F(PrecommitImport, RulesKeepTheirPathsAndArguments) {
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
              exits(0, {"Imported from .pre-commit-config.yaml: trailing-whitespace, "
                        "check-added-large-files, end-of-file-fixer."}));
  EXPECT_THAT(check_staged("docs/new.txt", "a \n"), exits(1, {"trailing-whitespace/"}));
  EXPECT_THAT(check_staged("tools/new.sh", "a \n"), exits(1, {"trailing-whitespace/"}));
  EXPECT_THAT(check_staged("src/new/c.py", "a = 1"), exits(1, {"final-newline/"}));
  EXPECT_THAT(check_staged("data.bin", std::string(3000, '\0')), exits(1, {"over the limit of 2 KiB"}));
  for (const char* excluded : {"src/gen/new/c.py", "tools/deep/new.py", "docs/it's [old].md"}) {
    EXPECT_THAT(check_staged(excluded, "a "), accepted()) << excluded;
  }
  EXPECT_THAT(check_staged("src/c.txt", "a"), accepted());
}

TEST_F(PrecommitImport, FormattersKeepTheirArgumentsAndNeedNoConfigFile) {
  REQUIRE_PROGRAM("black");
  write("a.cpp", "int a;\n");
  EXPECT_THAT(init_from(R"(repos:
  - {repo: local, hooks: [{id: black, args: [--check, --line-length=20], exclude: ^tools/}]}
  - {repo: local, hooks: [{id: clang-format, entry: env clang-format -style=Google, args: [-i]}]}
)"),
              exits(0, {": black, clang-format."}));
  const std::string long_call = "print(1000, 2000, 3000)\n";
  EXPECT_THAT(check_staged("src/a.py", long_call), exits(1, {"not formatted as black would"}));
  EXPECT_THAT(check_staged("tools/t.py", long_call), accepted());
  EXPECT_THAT(check_staged("a.cpp", "int a; // b\n"), exits(1, {"+int a;  // b"}));
}

TEST_F(PrecommitImport, PatternsAlsoHoldForFilesThatAreYetToCome) {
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
    EXPECT_THAT(check_staged(taken, untidy), exits(1, {"format/unformatted"})) << taken;
  }
  for (const char* excluded : {"a.h", "docs/a.inl", "src/a.cpp", "src/a_pb2.h", "src/third_party/a.h"}) {
    EXPECT_THAT(check_staged(excluded, untidy), accepted()) << excluded;
  }
  EXPECT_THAT(sh("echo 'wip: a' | gatehouse message -"), accepted());
  EXPECT_THAT(sh("echo 'docs: a' | gatehouse message -"), exits(1));
}

TEST_F(PrecommitImport, APinnedClangFormatThatIsNotHereIsLeftOut) {
  write("a.cpp", "int a;\n");
  EXPECT_THAT(init_from("repos: [{repo: github.com/pre-commit/mirrors-clang-format, rev: v99.1.0, hooks: "
                        "[{id: clang-format}]}]"),
              exits(0, {"clang-format is left out: the policy pins clang-format 99"}));
  EXPECT_THAT(sh("gatehouse check --all"), accepted());
}

TEST_F(PrecommitImport, PatternsBecomeBansAndTheRestIsNamed) {
  EXPECT_THAT(init_from("\xEF\xBB\xBF" + replace_all(R"(repos:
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
                        "unit (a comment in the policy suggests it as a gate",
                        "mypy, codespell (Gatehouse has no", "check-yaml (it runs only at the stage manual)",
                        "check-json (Gatehouse has no setting for --new)"}));
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("#   unit-hook: {run: 'make ''a b'''}\n"));
  EXPECT_THAT(check_staged("new.py", "EVAL(a)\n"), exits(1, {"don't eval"}));
  EXPECT_THAT(check_staged("new.js", "eval(a)\n"), accepted());
}

TEST_F(PrecommitImport, NoHookIsImportedToMeanSomethingElse) {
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
              exits(0, {": black, gap.", "wip (it runs only at the stage commit-msg)",
                        "gofmt (its settings are not valid", "clang-format has a config file but no hook"}));
  EXPECT_THAT(check_staged("src/a.py", "print(1000, 2000, 3000)\n"),
              exits(1, {"not formatted as black would"}));
  EXPECT_THAT(check_staged("a.txt", "WIP <one\ntwo>\n"), accepted());
  EXPECT_THAT(check_staged("a.txt", "one\ttwo\n"), exits(1, {"patterns/gap"}));
}

TEST_F(PrecommitImport, ABrokenConfigIsNamedAndInitGoesOn) {
  EXPECT_THAT(init_from("repos: [\n"),
              exits(0, {"Nothing was imported: .pre-commit-config.yaml:2", "Wrote"}));
  EXPECT_THAT(sh("echo 'repos: 3' > .pre-commit-config.yaml; gatehouse init --force; gatehouse check --all"),
              accepted());
}

TEST_F(PrecommitImport, AnExpressionIsCopiedAsItIs) {
  init_from(R"(repos: [{repo: x, hooks: [{id: trailing-whitespace, exclude: '^docs/.*\.md'}]}])");
  EXPECT_THAT(sh("grep trailing-whitespace .gatehouse.yaml"),
              exits(0, {R"({exclude: ['re:^docs/.*\.md']})"}));
}

}  // namespace
}  // namespace gatehouse::test
