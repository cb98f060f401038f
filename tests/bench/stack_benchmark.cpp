// Times stack-check on a stack of 10 among 2,000 branches, beside a bare `git rev-parse`. Run it with
// ci/bench.

#include <cstdio>

#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int stack_height = 10;
constexpr int other_branches = 2000 - stack_height - 1;
constexpr double max_calls = 100;

std::string stack_commit(const std::string& branch, const std::string& from, int time, const Strings& paths) {
  std::string stream = concat(
      "commit refs/heads/", branch, "\nmark :", time, "\ncommitter A <a@example.com> ", 1'700'000'000 + time,
      " +0000\ndata <<END\nChange ", time, "\nEND\n", from.empty() ? "" : concat("from ", from, '\n'));
  for (const std::string& path : paths) {
    stream += concat("M 100644 inline ", path, "\ndata <<END\nimport os\n");
    for (int line = 0; line < 50; ++line) {
      stream += concat("value_", time, '_', line, " = compute(", line, ")\n");
    }
    stream += "END\n";
  }
  return stream;
}

/// Input for `git fast-import`. Trunk has 1,000 commits, and 20 since the stack left it. Each other branch
/// has a commit of its own, and each slice two, with three sources and a test.
std::string crowded_history() {
  std::string stream;
  int time = 0;
  while (++time <= 1000) {
    stream += stack_commit("main", "", time, {concat("src/part", time % 40, "/file", time, ".py")});
  }
  for (int i = 0; i < other_branches; ++i) {
    stream +=
        stack_commit(concat("topic/", i), concat(':', 1 + i / 2), ++time, {concat("src/topic", i, ".py")});
  }
  for (int i = 1; i <= stack_height; ++i) {
    const std::string branch = concat("slice", i);
    stream += stack_commit(branch, concat(':', i == 1 ? 980 : time), time + 1,
                           {concat("src/new/a", i, ".py"), concat("src/part", i, "/file", i, ".py")});
    stream +=
        stack_commit(branch, "", time += 2, {concat("src/new/b", i, ".py"), concat("tests/test_", i, ".py")});
  }
  return stream;
}

class StackBenchmark {
 public:
  bool run() {
    shell_.write("../history", crowded_history());
    shell_.ok("git init -q; git fast-import --quiet < ../history; git repack -adfq; git checkout -q slice5");
    Strings named{"stack-check"};
    for (int i = 1; i <= stack_height; ++i) {
      named.push_back(concat("slice", i));
    }
    std::printf("| Stack | git rev-parse | stack-check | Result | Goal |\n|---|---|---|---|---|\n");
    bool is_met = compare("Named, loose refs", named);
    is_met = compare("Found by ancestry, loose refs", {"stack-check"}) && is_met;
    shell_.ok("git pack-refs --all");
    is_met = compare("Named, packed refs", named) && is_met;
    return compare("Found by ancestry, packed refs", {"stack-check"}) && is_met;
  }

 private:
  /// The two take turns, so that a busy moment hits both.
  bool compare(const char* work, const Strings& command) {
    // A check that finds no stack would be quick.
    shell_.ok(concat(join(command, " "), " | grep '^  10 slices'"));
    std::vector<double> git;
    std::vector<double> check;
    for (int round = 0; round < 21; ++round) {
      for (int call = 0; call < 20; ++call) {
        git.push_back(shell_.milliseconds_for({"git", "rev-parse", "HEAD"}));
      }
      check.push_back(shell_.milliseconds_for(command));
    }
    const double calls = median(check) / median(git);
    std::printf("| %s | %.2f ms | %.0f ms | %.0f calls | At most %.0f |\n", work, median(git), median(check),
                calls, max_calls);
    return calls <= max_calls;
  }

  Shell shell_;
};

}  // namespace
}  // namespace gatehouse::test

int main() try {
  return gatehouse::test::StackBenchmark().run() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
