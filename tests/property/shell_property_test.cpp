// The reader of agents' commands, held to what bash really runs.

#include <random>

#include "agents/operation.hpp"
#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

using ShellProperty = Sandbox;

/// `@` stands for a script, and `%` for the same as one quoted word. Each runs it exactly once, or never.
constexpr std::string_view script_forms[] = {"( @\n)",
                                             "{ @\n}",
                                             "true && { @\n} || :",
                                             "if :; then @\nfi",
                                             "for x in a; do @\ndone",
                                             "case a in b) ;; (a|c) @\n;; esac",
                                             "f() { @\n}; f",
                                             "echo \"a $( @\n) b\"",
                                             "x=$( @\n)",
                                             "cat <( @\n)",
                                             "bash -c %",
                                             "env A=1 sh -ec %",
                                             "eval %",
                                             "echo % | bash",
                                             "bash <<< %",
                                             "timeout 9 nice -n1 bash -c %",
                                             "cd . ; @",
                                             "echo % >/dev/null",
                                             ": %",
                                             "x=%",
                                             "x=(% b)",
                                             "[[ % > a ]] || :",
                                             "cat <<< %",
                                             "grep -c % /dev/null || :",
                                             ": # git push\n@"};

bool reads_a_push(const std::string& script, const fs::path& folder) {
  const agents::Operations operations = agents::operations_of_script(script, folder);
  return std::ranges::find(operations, agents::Operation::Kind::push, &agents::Operation::kind) !=
         operations.end();
}

TEST_F(ShellProperty, APushIsSeenExactlyWhenBashRunsIt) {
  write_script("../bin/git", "[ \"$1\" != push ] || : > \"$SANDBOX/pushed-$CASE\"");
  std::mt19937 random(7);
  Strings scripts;
  std::string all;
  for (size_t i = 0; i < 200; ++i) {
    std::string script = std::array{"git push", "'git' pu\\sh", "git log push", "git push"}[random() % 4];
    for (size_t depth = 1 + random() % 4; depth > 0; --depth) {
      const std::string_view form = script_forms[random() % std::size(script_forms)];
      script =
          contains(form, "%") ? replace_all(form, "%", shell_quote(script)) : replace_all(form, "@", script);
    }
    all += concat("CASE=", i, " bash -c ", shell_quote(script), '\n');
    scripts.push_back(std::move(script));
  }
  write("../all.sh", all);
  ok("bash ../all.sh </dev/null");
  size_t pushes = 0;
  for (size_t i = 0; i < scripts.size(); ++i) {
    const bool has_pushed = fs::exists(top() / concat("pushed-", i));
    pushes += has_pushed ? 1U : 0U;
    EXPECT_EQ(reads_a_push(scripts[i], repo()), has_pushed) << scripts[i];
  }
  EXPECT_THAT(pushes, testing::AllOf(testing::Gt(40), testing::Lt(160)));
}

TEST_F(ShellProperty, NoTextAfterAPushHidesItOrHangsTheReader) {
  const Views pieces = split(
      "(|)|((|$(|$((|${|}|{|`|'|\"|$'|\\|\n|;|;;|&|<|>|<<|<<-|<(|#| | |a|=|$|case |in |esac |for |[[ |eval "
      "|env |xargs |find |-exec |bash -c |printf %|cd |,",
      '|');
  std::mt19937 random(11);
  for (int i = 0; i < 3000; ++i) {
    std::string script = "git push\n";
    for (size_t count = random() % 14; count > 0; --count) {
      script += pieces[random() % pieces.size()];
    }
    EXPECT_TRUE(reads_a_push(script, repo())) << script;
  }
}

}  // namespace
}  // namespace gatehouse::test
