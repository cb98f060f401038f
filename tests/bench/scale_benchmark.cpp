// Shows how the hooks' time and memory grow with ten times the files or commits. Run it with ci/bench.

#include <cstdio>

#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int small_tree = 5000;
constexpr int short_push = 1000;
constexpr int growth = 10;
constexpr double memory_goal = 200;

std::string import_commit(int number) {
  const std::string message = concat("Change number ", number, "\n\nIt was needed.\n");
  return concat("commit refs/heads/main\ncommitter A <a@example.com> ", 1700000000 + number, " +0000\ndata ",
                message.size(), '\n', message);
}

std::string import_source(int file, int version) {
  const std::string text = concat("int value_", file, "() { return ", version, "; }\n");
  return concat("M 100644 inline src/part", file / 100, "/file", file, ".cpp\ndata ", text.size(), '\n',
                text);
}

struct Cost {
  double milliseconds = 0;
  /// Of the largest process, be it git or the formatter.
  double megabytes = 0;
};

/// A packed repository with its hooks. The remote has the first commit, and each later one edits a file.
class Project {
 public:
  Project(int files, int commits) {
    std::string stream = import_commit(0) + "M 100644 inline .clang-format\ndata 19\nBasedOnStyle: LLVM\n";
    for (int file = 0; file < files; ++file) {
      stream += import_source(file, 0);
    }
    for (int commit = 1; commit <= commits; ++commit) {
      stream += import_commit(commit) + import_source(commit % 500, commit);
    }
    shell_.write("../history", stream);
    shell_.ok(
        concat("git init -q; git fast-import --quiet < ../history; git repack -adfq; git reset -q --hard\n"
               "git remote add origin ../remote.git; git update-ref refs/remotes/origin/main main~",
               commits, "; gatehouse install"));
    shell_.ok("echo main $(git rev-parse main) refs/heads/main $(git rev-parse origin/main) > ../refs");
  }

  void stage_five_files() const {
    shell_.ok(
        "for n in 0 1 2 3 4; do echo 'int added;' >> src/part0/file$n.cpp; done; git add -u; sleep 1.1");
    shell_.ok("git status");
  }

  Cost cost_of(const std::string& command) const {
    fs::remove_all(shell_.top() / "home/.cache");
    const double milliseconds = shell_.milliseconds_for({"sh", "-c", "time -f %M -o ../peak " + command});
    return {milliseconds, std::stod(shell_.read("../peak")) / 1024};
  }

 private:
  Shell shell_;
};

/// The two take turns, so that a busy moment hits both.
bool report_growth(const char* work, const Project& small, const Project& large, const std::string& command,
                   int rounds) {
  std::vector<double> small_times;
  std::vector<double> large_times;
  double megabytes = 0;
  for (int round = 0; round < rounds; ++round) {
    small_times.push_back(small.cost_of(command).milliseconds);
    const Cost cost = large.cost_of(command);
    large_times.push_back(cost.milliseconds);
    megabytes = std::max(megabytes, cost.megabytes);
  }
  const double ratio = median(large_times) / median(small_times);
  const bool is_met = ratio <= growth && megabytes < memory_goal;
  std::printf("| %s | %.0f ms | %.0f ms | %.1f | %.0f MB%s |\n", work, median(small_times),
              median(large_times), ratio, megabytes, is_met ? "" : ", missed");
  return is_met;
}

bool compare_scales() {
  const Project small(small_tree, short_push);
  const Project wide(small_tree * growth, 0);
  const Project deep(small_tree, short_push * growth);
  std::printf(
      "| Work, with nothing cached | Time | At ten times the size | Growth | Memory |\n"
      "|---|---|---|---|---|\n");
  bool met = report_growth("pre-push of 1,000 commits", small, deep,
                           ".git/hooks/pre-push origin ../remote.git < ../refs", 5);
  met &= report_growth("`check --all` on 5,000 files", small, wide, "gatehouse check --all", 5);
  small.stage_five_files();
  wide.stage_five_files();
  met &= report_growth("pre-commit, 5 of 5,000 files", small, wide, ".git/hooks/pre-commit", 11);
  return met;
}

}  // namespace
}  // namespace gatehouse::test

int main() try { return gatehouse::test::compare_scales() ? 0 : 1; } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
