// Times Gatehouse's hooks beside lefthook's on the same generated repository. Run it with ci/bench.

#include <chrono>
#include <cstdio>
#include <functional>

#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int tracked_files = 5000;
constexpr int staged_files = 5;

constexpr std::string_view lefthook_config = R"(commit-msg:
  commands:
    trailers:
      run: '! grep -qi "^co-authored-by:" {1}'
pre-commit:
  commands:
    format:
      glob: '*.cpp'
      run: clang-format --dry-run --Werror {staged_files}
)";

struct Contender {
  Strings command;
  std::function<void()> prepare = [] {};
  std::vector<double> milliseconds{};

  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

std::string source_file(int number) {
  std::string text;
  for (int i = 0; i < 20; ++i) {
    text += concat("int sum_", number, '_', i, "(const int *values, int count) {\n  int total = 0;\n",
                   "  for (int i = 0; i < count; ++i) {\n    total += values[i];\n  }\n  return total;\n}\n");
  }
  return text;
}

class Benchmark {
 public:
  Benchmark() {
    for (int i = 0; i < tracked_files; ++i) {
      shell_.write(path_of(i), source_file(i));
    }
    shell_.write(".clang-format", "BasedOnStyle: LLVM\n");
    shell_.write(".gatehouse.yaml", "version: 1\n");
    shell_.write("lefthook.yml", lefthook_config);
    shell_.ok(R"(git init -q; git add -A; git commit -qm Start
      lefthook install; mv .git/hooks ../lefthook-hooks; gatehouse install; cp -r .git/hooks ../gatehouse-hooks
      rm -r .git/hooks; cp -r ../lefthook-hooks .git/hooks)");
    // Without this, lefthook's script starts it twice: once just to see that it is there.
    shell_.environment().set("LEFTHOOK_BIN", shell_.ok("command -v lefthook"));
    // As git sets them for `git commit -m`.
    shell_.environment().set("GIT_EDITOR", ":").set("GIT_INDEX_FILE", ".git/index");
  }

  bool run_all() {
    std::printf("lefthook %s, %s, %s\n\n", shell_.ok("lefthook version").c_str(),
                shell_.ok("git version").c_str(), shell_.ok("clang-format --version").c_str());
    std::printf("| Work | Gatehouse | lefthook | Ratio | Goal |\n|---|---|---|---|---|\n");
    shell_.write("../message", "Fuse the two reductions\n\nThe second pass read the same data again.\n");
    require_both_refuse();
    bool met = compare("commit-msg", {"commit-msg", "../message"}, 200, 5);
    shell_.write("../message", "Fuse the two reductions\n\n- read the data once\n- drop the second pass\n");
    met &= compare("commit-msg, with a list (needs git's config)", {"commit-msg", "../message"}, 200, 5);
    stage_changes("int added;\n");
    met &= compare("pre-commit, 5 of 5,000 files, nothing cached", {"pre-commit"}, 40, 1,
                   [this] { fs::remove_all(shell_.top() / "home/.cache"); });
    met &= compare("pre-commit, the same again", {"pre-commit"}, 40, 1);
    return met;
  }

 private:
  static std::string path_of(int number) { return concat("src/part", number % 50, "/file", number, ".cpp"); }

  void stage_changes(std::string_view line) const {
    for (int i = 0; i < staged_files; ++i) {
      shell_.write(path_of(i), concat(source_file(i), line));
    }
    // Files as new as the index would make every git call read them again.
    shell_.ok("git add -A; sleep 1.1; git status");
  }

  /// A hook that checks nothing would win.
  void require_both_refuse() const {
    stage_changes("int  added;\n");
    shell_.write("../credited", "Add\n\nCo-authored-by: Claude <noreply@anthropic.com>\n");
    for (const char* hooks : {"../gatehouse-hooks/", "../lefthook-hooks/"}) {
      shell_.ok(concat("if ", hooks, "pre-commit || ", hooks, "commit-msg ../credited; then exit 1; fi"));
    }
  }

  void time_once(Contender& contender) {
    contender.prepare();
    const auto start = std::chrono::steady_clock::now();
    const Completed outcome =
        run({.arguments = contender.command, .environment = shell_.environment(), .folder = shell_.repo()});
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    if (!outcome.ok()) {
      throw std::runtime_error(concat(contender.command.front(), " failed: ", outcome.out, outcome.err));
    }
    contender.milliseconds.push_back(elapsed.count());
  }

  /// The two take turns, so that a busy moment hits both.
  bool compare(
      const char* work, Strings hook, int rounds, double goal, std::function<void()> prepare = [] {}) {
    const std::string name = hook.front();
    hook.front() = shell_.top() / "gatehouse-hooks" / name;
    Contender ours{hook, std::move(prepare)};
    hook.front() = shell_.top() / "lefthook-hooks" / name;
    Contender theirs{hook};
    for (int round = 0; round < rounds; ++round) {
      time_once(ours);
      time_once(theirs);
    }
    const double ratio = theirs.median() / ours.median();
    std::printf("| %s | %.1f ms | %.1f ms | %.1f | %.0f%s |\n", work, ours.median(), theirs.median(), ratio,
                goal, ratio >= goal ? "" : ", missed");
    return ratio >= goal;
  }

  Shell shell_;
};

}  // namespace
}  // namespace gatehouse::test

int main() try {
  return gatehouse::test::Benchmark().run_all() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
