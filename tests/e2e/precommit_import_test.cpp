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
    return sh("git init -q; git add -A; git commit -qm Start; UV_OFFLINE=1 gatehouse init --force");
  }

  Outcome check_staged(const std::string& path, std::string_view content) const {
    write(path, content);
    return sh(
        "git add -A; trap 'git reset -q; git checkout -q .; git clean -qfde .gatehouse.yaml' EXIT; gatehouse "
        "check --staged");
  }
};

TEST_F(PrecommitImport, ACommitHashIsPinnedToTheVersionOfItsTag) {
  const std::string commit = ok(R"(git init -q ../astral-sh/ruff-pre-commit; cd ../astral-sh/ruff-pre-commit
    git commit -qm One --allow-empty; git tag -am Release v0.12.8; git rev-parse HEAD
    git commit -qm Two --allow-empty; git tag v0.13.0)");
  EXPECT_THAT(init_from(concat("repos: [{repo: ", top().native(), "/astral-sh/ruff-pre-commit, rev: '",
                               commit, "', hooks: [{id: ruff-check}]}]")),
              accepted());
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("ruff: 0.12.8"));
}

TEST_F(PrecommitImport, AScriptForTextGetsNoBinaryFile) {
  init_from(
      "repos: [{repo: local, hooks: [{id: a, name: a, entry: 'false', language: system, types: [text], "
      "files: ^a}]}]");
  EXPECT_THAT(check_staged("a.bin", std::string(3, '\0')), accepted());
  EXPECT_THAT(check_staged("a.txt", "a\n"), exits(1, {"lint/a/failed"}));
}

TEST_F(PrecommitImport, SaysThatCreditWillBeRefused) {
  ok("git init -q; git commit -q --allow-empty -m " + credited);
  EXPECT_THAT(init_from(""), exits(0, {"would have refused 1 of the last 2 commits"}));
}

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
              exits(0, {"Imported 3 hooks", "end-of-file-fixer is now the rule `final-newline`.",
                        "you can delete .pre-commit-config.yaml"}));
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
  - {repo: local, hooks: [{id: black, entry: black, types: [python], args: [--check, --line-length=20], exclude: ^tools/}]}
  - {repo: local, hooks: [{id: clang-format, entry: env clang-format -style=Google, types: [c++], args: [-i]}]}
)"),
              exits(0, {"black is now the formatter `black`. It is not pinned"}));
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
              exits(0, {"tidy is now the formatter `clang-format`"}));
  for (const char* taken : {"src/a.h", "src/deep/a.inl"}) {
    EXPECT_THAT(check_staged(taken, untidy), exits(1, {"format/unformatted"})) << taken;
  }
  for (const char* excluded : {"a.h", "docs/a.inl", "src/a.cpp", "src/a_pb2.h", "src/third_party/a.h"}) {
    EXPECT_THAT(check_staged(excluded, untidy), accepted()) << excluded;
  }
  EXPECT_THAT(sh("echo 'wip: a' | gatehouse message -"), accepted());
  EXPECT_THAT(sh("echo 'docs: a' | gatehouse message -"), exits(1));
}

TEST_F(PrecommitImport, ThePolicyDoesNotDependOnWhatThisMachineHas) {
  write("a.cu", "int a;\n");
  write("ruff.toml", "");
  EXPECT_THAT(init_from(R"(repos:
  - {repo: github.com/pre-commit/mirrors-clang-format, rev: v99.1.0, hooks: [{id: clang-format}]}
  - {repo: github.com/astral-sh/ruff-pre-commit, rev: v0.12.0, hooks: [{id: ruff-check}]}
)"),
              exits(0, {".gatehouse.lock is not complete", "gatehouse tools install"}));
  const std::string policy = read(".gatehouse.yaml");
  EXPECT_THAT(policy,
              testing::AllOf(HasSubstr("clang-format: 99.1.0"), HasSubstr("formatters: [clang-format]"),
                             HasSubstr("\n  kernels:"), testing::Not(HasSubstr("without"))));
  ok(only_on_path("git") + "gatehouse init --force");
  EXPECT_EQ(read(".gatehouse.yaml"), policy);
}

TEST_F(PrecommitImport, EveryHookStillRefusesItsFault) {
  write_script("check.sh", "! grep -H FIXME \"$@\"");
  EXPECT_THAT(init_from("\xEF\xBB\xBF" + replace_all(R"(repos:
  - repo: local
    hooks:
      - {id: no eval, name: "don't eval", language: pygrep, entry: '\beval\(', args: [-i], types: [python]}
      - {id: gap, language: pygrep, entry: 'one\s+two', files: txt$}
      - {id: prettier, language: script, entry: check.sh, types: [markdown]}
      - {id: rejects, language: fail, entry: Remove it, files: \.rej$}
      - {id: backups, language: fail, entry: No backups, files: \.orig$}
      - {id: unit, language: system, entry: 'false', pass_filenames: false, stages: [push]}
)",
                                                     "\n", "\r\n")),
              exits(0, {"prettier is now the linter `prettier-2`", "unit is now the gate `unit`"}));
  EXPECT_THAT(check_staged("new.py", "EVAL(a)\n"), exits(1, {"don't eval"}));
  EXPECT_THAT(check_staged("new.txt", "eval(a) FIXME one\ntwo\n"), accepted());
  EXPECT_THAT(check_staged("a.txt", "one\ttwo\n"), exits(1, {"patterns/gap"}));
  EXPECT_THAT(check_staged("a.md", "FIXME\n"), exits(1, {"lint/prettier-2"}));
  EXPECT_THAT(check_staged("a.rej", "a\n"), exits(1, {"Remove it"}));
  EXPECT_THAT(check_staged("a.orig", "a\n"), exits(1, {"No backups"}));
  EXPECT_THAT(sh("gatehouse run unit"), exits(1, {"gate/failed"}));
}

TEST_F(PrecommitImport, JsonHasEachUseInOrder) {
  init_from(R"(repos:
  - {repo: example.com/a/b, rev: v1, hooks: [{id: mypy}]}
  - {repo: builtin, hooks: [{id: check-json}, {id: check-json}]}
)");
  EXPECT_EQ(
      ok("UV_OFFLINE=1 gatehouse init --force --format json | python3 -c 'import json, sys\n"
         "for hook in json.load(sys.stdin)[\"data\"][\"hooks\"]: print(hook[\"id\"], hook[\"becomes\"])'"),
      "mypy pre-commit\ncheck-json rule\ncheck-json rule");
}

TEST_F(PrecommitImport, RuffFormatsOnlyWhereItDidBefore) {
  write("ruff.toml", "");
  init_from("repos: [{repo: github.com/astral-sh/ruff-pre-commit, rev: v0.12.0, hooks: [{id: ruff}]}]");
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("format: {formatters: []}"));
  write("requirements-dev.txt", "black>=24\nruff==0.12.1\n");
  EXPECT_THAT(init_from(""), exits(0, {"ruff is left out: the project formats with black."}));
  EXPECT_THAT(read(".gatehouse.yaml"), testing::AllOf(HasSubstr("ruff: 0.12.1"), HasSubstr("  lint:")));
}

TEST_F(PrecommitImport, ABrokenConfigIsNamedAndInitGoesOn) {
  EXPECT_THAT(init_from("repos: [\n"),
              exits(0, {"Nothing was imported: .pre-commit-config.yaml:2", "Wrote"}));
  EXPECT_THAT(sh("echo 'repos: 3' > .pre-commit-config.yaml; gatehouse init --force; gatehouse check --all"),
              accepted());
}

TEST_F(PrecommitImport, AnExpressionIsCopiedAsItIs) {
  init_from(R"(repos: [{repo: builtin, hooks: [{id: trailing-whitespace, exclude: '^docs/.*\.md'}]}])");
  EXPECT_THAT(sh("grep trailing-whitespace .gatehouse.yaml"),
              exits(0, {R"({exclude: ['re:^docs/.*\.md']})"}));
}

}  // namespace
}  // namespace gatehouse::test
