// Kills the hooks and `fix` with SIGKILL at seeded moments, 200 in all.

#include <chrono>
#include <random>

#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

constexpr int moments = 50;

/// Like make, it trusts an output that is newer than its input, though a kill may have left it half made.
constexpr std::string_view trusting_gate = R"(gates:
  build:
    run: '[ out -nt a.txt ] || { touch -d tomorrow out; sleep 0.01; ! grep BROKEN a.txt || { rm out; exit 1; }; }'
)";

class Killed : public Sandbox {
 protected:
  void SetUp() override {
    write(".gitignore", "out\n");
    write("notes.txt", "first\n");
    start(trusting_gate);
    write("notes.txt", "first\nnot staged\n");
    write("untracked.txt", "only here\n");
  }

  /// `prepare` makes new input for `command`, and `verify` looks at what the kill has left.
  void kill_often(const std::string& command, const std::function<void(int)>& prepare,
                  const std::function<void(int)>& verify) {
    prepare(moments);
    const auto start = std::chrono::steady_clock::now();
    sh(command);
    const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
    std::uniform_real_distribution<double> delay(0.001, whole.count());
    int killed = 0;
    for (int moment = 0; moment < moments && !HasFailure(); ++moment) {
      SCOPED_TRACE(concat("moment ", moment));
      prepare(moment);
      // Every second time only the first process dies, and the pipe is there to wait for its children.
      const std::string code = ok(concat(
          "{ timeout ", moment % 2 == 0 ? "" : "--foreground ", "-s KILL ", std::to_string(delay(random_)),
          ' ', command, " 3>&1 >/dev/null 2>&1 || echo $?; } 2>/dev/null | cat; rm -f .git/index.lock"));
      killed += code == "137" ? 1 : 0;
      verify(moment);
    }
    EXPECT_GT(killed, 0);
  }

  /// Neither a kill nor the run after it may change anything of the user's, or let the problem through.
  void expect_refusal_survives(const std::string& command, const std::string& code,
                               const std::function<void(int)>& add_problem) {
    const std::string describe =
        R"(find . -name .git -prune -o -type f -printf '%p %T@ %m ' -exec cksum {} ';'
      git ls-files --stage; git for-each-ref; git -C ../remote.git for-each-ref)";
    std::string before;
    kill_often(
        command,
        [&](int moment) {
          add_problem(moment);
          before = ok(describe);
        },
        [&](int /*moment*/) {
          EXPECT_THAT(sh(command), refused(code));
          EXPECT_EQ(ok(describe), before);
        });
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(Killed, PreCommitLosesNothingAndStillRefuses) {
  expect_refusal_survives("git commit -qm Add", "format/unformatted", [this](int moment) {
    write("good.cpp", concat("int good = ", moment, ";\n"));
    write("bad.cpp", concat("int  bad = ", moment, ";\n"));
    ok("git add good.cpp bad.cpp; echo 'int fixed;' > bad.cpp");
  });
}

TEST_F(Killed, CommitMsgLosesNothingAndStillRefuses) {
  expect_refusal_survives("git commit -q -m " + credited, "attribution/ai-trailer",
                          [this](int moment) { ok(concat("echo ", moment, " > b.txt; git add b.txt")); });
}

TEST_F(Killed, PrePushLosesNothingAndStillRefuses) {
  expect_refusal_survives("git push -q", "gate/failed",
                          [this](int moment) { commit_unchecked("a.txt", concat("BROKEN ", moment, '\n')); });
}

TEST_F(Killed, FixLeavesEachFileOldOrNewWithItsUnstagedEdit) {
  const Strings files{"a.cpp", "b.cpp", "deep/c.cpp"};
  const auto text = [](std::string_view gap, int moment) {
    return concat("int", gap, "a = ", moment, ";\nint b;\nint c;\nint d;\n");
  };
  const std::string unstaged = "int not_staged;\n";
  kill_often(
      "gatehouse fix",
      [&](int moment) {
        for (const std::string& file : files) {
          write(file, text("  ", moment));
        }
        ok(concat("git add ", join(files, " "), "; printf ", shell_quote(unstaged), " | tee -a ",
                  join(files, " ")));
      },
      [&](int moment) {
        for (const std::string& file : files) {
          EXPECT_THAT(read(file),
                      testing::AnyOf(text("  ", moment) + unstaged, text(" ", moment) + unstaged));
          EXPECT_THAT(sh("git show :" + file).output, testing::AnyOf(text("  ", moment), text(" ", moment)));
        }
        EXPECT_EQ(ok("cat notes.txt untracked.txt; git ls-files --others -x '.gatehouse-draft.*'"),
                  "first\nnot staged\nonly here\nuntracked.txt");
        EXPECT_EQ(ok("gatehouse fix >/dev/null; git show :deep/c.cpp") + '\n', text(" ", moment));
      });
}

TEST_F(Killed, ADraftThatIsLeftBehindCannotBeCommitted) {
  write("src/.gatehouse-draft.a1B2c3", "int a;\n");
  EXPECT_THAT(sh("git add -A; git commit -qm Add"), refused("never-commit/found"));
}

}  // namespace
}  // namespace gatehouse::test
