#include "checks/lint/problems.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::lint {
namespace {

Linter builtin(std::string_view name) {
  return {*find_builtin_linter(name), "lint", true};
}

LintRun run_of(std::string_view linter, const std::string& text, std::string_view output) {
  LintRun run{.exit_code = 1, .texts = {{"a.py", text}}};
  add_reported(run, parse_findings(builtin(linter), output));
  return run;
}

TEST(LintOutput, IsReadInTheFormsOfOlderReleasesToo) {
  const std::vector<std::array<std::string_view, 3>> cases{
      {"ruff", "a.py:1:7: SyntaxError: Expected a name\nFound 1 error.",
       "a.py:1 SyntaxError Expected a name"},
      {"ruff", "a.py:1:8: unused-import: [*] `os` unused", "a.py:1 unused-import `os` unused"},
      {"ruff", "n.ipynb:cell 2:1:8: F401 [*] `os` unused", "n.ipynb:0 F401 cell 2: `os` unused"},
      {"mypy", "a.py:3:1:3:9: error: Bad  [arg-type]\na.py:3: note: See", "a.py:3 arg-type Bad"},
      {"mypy", "b/a.py: error: Duplicate module", "b/a.py:0 finding Duplicate module"},
      {"typos", "a.py:3:10: `teh` -> `the`", "a.py:3 finding `teh` -> `the`"},
      {"markdownlint-cli2", "a.md:2 MD022/blanks-around-headings Headings", "a.md:2 MD022 Headings"},
      {"clang-tidy", "a.c:1:2: error: Use it [a-b,-warnings-as-errors]", "a.c:1 a-b Use it"},
      {"bandit", "Files skipped (1):\n\t./a.py (syntax error in it)\n",
       "./a.py:0 syntax syntax error in it"}};
  for (const auto& [linter, output, expected] : cases) {
    Strings found;
    for (const Finding& one : parse_findings(builtin(linter), output)) {
      found.push_back(
          concat(one.path, ':', one.line, ' ', one.code.substr(one.code.rfind('/') + 1), ' ', one.message));
    }
    EXPECT_EQ(join(found, "\n"), expected);
  }
}

TEST(LintOutput, WarningsRefuseOnlyIfTheyMadeTheLinterFail) {
  const std::string warning = "a.py:1:1: [warning] long (line-length)\n";
  EXPECT_EQ(run_of("yamllint", "", warning).problems.front().finding.level, Level::error);
  EXPECT_EQ(run_of("yamllint", "", warning + "a.py:2:1: [error] x (colons)").problems.front().finding.level,
            Level::warn);
}

TEST(LintOutput, DigitsInANameTellProblemsApart) {
  EXPECT_NE(without_numbers("undefined `conv1`"), without_numbers("undefined `conv2`"));
  EXPECT_EQ(without_numbers("too long (90 > 88) in 0.3s"), without_numbers("too long (101 > 88) in 1.25s"));
}

TEST(LintOutput, OldProblemsAreSubtracted) {
  const LintRun before =
      run_of("flake8", "a\nb\nbad\nc\nd\ne\n", "a.py:1:1: D100 No docstring\na.py:3:1: E501 long (90)");
  const std::vector<std::array<std::string, 3>> cases{
      // Moved, and reported at whatever is now the first line.
      {"z\na\nb\n  bad\nc\nd\ne\n", "a.py:1:1: D100 No docstring\na.py:4:1: E501 long (92)", ""},
      // Its own line is edited.
      {"a\nb\nworse\nc\nd\ne\n", "a.py:3:1: E501 long (95)", ""},
      // A second copy, also right beside it.
      {"a\nb\nbad\nbad\nc\nd\ne\n", "a.py:3:1: E501 long (90)\na.py:4:1: E501 long (90)", "4"},
      {"a\nb\nnew\nbad\nc\nd\ne\n", "a.py:3:1: E501 long (90)\na.py:4:1: E501 long (90)", "3"},
      // Fixing one does not pay for another elsewhere, or for one of another kind.
      {"a\nb\nfine\nc\nd\ne\nnew\n", "a.py:7:1: E501 long (90)", "7"},
      {"a\nb\nbad\nc\nd\ne\n", "a.py:3:1: F821 undefined", "3"}};
  for (const auto& [text, output, expected] : cases) {
    const LintRun now = run_of("flake8", text, output);
    const auto lines =
        transformed<Strings>(new_problems(now.problems, now, before),
                             [](const Problem& problem) { return concat(problem.finding.line); });
    EXPECT_EQ(join(lines, " "), expected) << text;
  }
}

}  // namespace
}  // namespace gatehouse::lint
