// Shows how the hooks' time and memory grow with ten times the files, commits or branches. Run it with
// ci/bench.

#include <cstdio>

#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int small_tree = 5000;
constexpr int short_push = 1000;
constexpr int growth = 10;
constexpr double memory_goal = 100;

std::string import_commit(int number, const std::string& branch = "main") {
  const std::string message = concat("Change number ", number, "\n\nIt was needed.\n");
  return concat("commit refs/heads/", branch, "\ncommitter A <a@example.com> ", 1700000000 + number,
                " +0000\ndata ", message.size(), '\n', message);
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
  /// Of all processes together.
  double cpu_milliseconds = 0;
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

  /// Each has one commit, which adds a script that no formatter takes. ../refs then lists them for a push.
  void add_branches(int count) const {
    std::string stream;
    for (int branch = 0; branch < count; ++branch) {
      const std::string text = concat("value = ", branch, '\n');
      stream += concat(import_commit(branch, concat("topic", branch)),
                       "from refs/heads/main^0\nM 100644 inline tool", branch, ".py\ndata ", text.size(),
                       '\n', text);
    }
    shell_.write("../history", stream);
    shell_.ok(
        concat("git fast-import --quiet < ../history; git pack-refs --all; git init -q --bare ../remote.git\n"
               "git push -q --no-verify origin main; git for-each-ref 'refs/heads/topic*' "
               "--format='%(refname) %(objectname) %(refname) ",
               std::string(40, '0'), "' > ../refs"));
  }

  /// Stages them, and makes ../refs the push of a new branch whose one commit adds them.
  void add_files(int count) const {
    std::string stream = import_commit(1, "topic") + "from refs/heads/main^0\n";
    for (int file = 0; file < count; ++file) {
      stream += import_source(small_tree + file, 0);
    }
    shell_.write("../history", stream);
    shell_.ok(
        concat("git fast-import --quiet < ../history; git repack -adfq; git read-tree topic\n"
               "echo topic $(git rev-parse topic) refs/heads/topic ",
               std::string(40, '0'), " > ../refs"));
  }

  Cost cost_of(const std::string& command) const {
    fs::remove_all(shell_.top() / "home/.cache");
    const double milliseconds =
        shell_.milliseconds_for({"sh", "-c", "time -f '%M %U %S' -o ../usage " + command});
    const std::string usage = shell_.read("../usage");
    const auto figure = [&usage](size_t index) { return parse_double(split_words(usage).at(index)).value(); };
    return {milliseconds, figure(0) / 1024, 1000 * (figure(1) + figure(2))};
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

constexpr const char* push = ".git/hooks/pre-push origin ../remote.git < ../refs";

bool report_branches() {
  constexpr int many = 1000;
  constexpr double calls_goal = 3;
  const Project small(small_tree, 0);
  const Project large(small_tree, 0);
  small.add_branches(many / growth);
  large.add_branches(many);
  std::vector<double> few_times;
  std::vector<double> many_times;
  std::vector<double> git_times;
  for (int round = 0; round < 5; ++round) {
    few_times.push_back(small.cost_of(push).cpu_milliseconds);
    many_times.push_back(large.cost_of(push).cpu_milliseconds);
    git_times.push_back(
        large.cost_of(concat("sh -c 'for n in $(seq ", many, "); do git rev-parse HEAD; done'"))
            .cpu_milliseconds);
  }
  const double ratio = median(many_times) / median(few_times);
  const double calls = median(many_times) / median(git_times);
  // The clock counts in steps of 10 ms, and each branch adds a line to the lists that git and the cache read.
  const bool is_met = ratio <= 1.1 * growth && calls < calls_goal;
  std::printf(
      "\npre-push of 1,000 new branches: %.0f ms of CPU, %.1f times that of 100, and %.2f calls of `git "
      "rev-parse` a branch%s\n",
      median(many_times), ratio, calls, is_met ? "" : ", missed");
  return is_met;
}

bool report_new_files() {
  const Project project(small_tree, 0);
  project.add_files(100'000);
  bool met = true;
  for (const auto& [hook, command] :
       {std::pair("pre-commit", ".git/hooks/pre-commit"), std::pair("pre-push", push)}) {
    const Cost cost = project.cost_of(command);
    std::printf("%s of 100,000 new files: %.1f s and %.0f MB%s\n", hook, cost.milliseconds / 1000,
                cost.megabytes, cost.megabytes < memory_goal ? "" : ", missed");
    met &= cost.megabytes < memory_goal;
  }
  return met;
}

bool compare_scales() {
  const Project small(small_tree, short_push);
  const Project wide(small_tree * growth, 0);
  const Project deep(small_tree, short_push * growth);
  std::printf(
      "| Work, with nothing cached | Time | At ten times the size | Growth | Memory |\n"
      "|---|---|---|---|---|\n");
  bool met = report_growth("pre-push of 1,000 commits", small, deep, push, 5);
  met &= report_growth("`check --all` on 5,000 files", small, wide, "gatehouse check --all", 5);
  small.stage_five_files();
  wide.stage_five_files();
  met &= report_growth("pre-commit, 5 of 5,000 files", small, wide, ".git/hooks/pre-commit", 11);
  met &= report_branches();
  met &= report_new_files();
  return met;
}

}  // namespace
}  // namespace gatehouse::test

int main() try { return gatehouse::test::compare_scales() ? 0 : 1; } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
