// Times Gatehouse's installed hooks beside its peers' on the same generated repository. Run it with ci/bench.

#include <cstdio>
#include <map>
#include <random>

#include "base/parallel.hpp"
#include "base/shell.hpp"
#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int tracked_files = 5000;
constexpr std::string_view tools[] = {"gatehouse", "lefthook", "prek", "pre-commit", "gitlint"};

constexpr std::string_view gatehouse_config = R"(version: 1
gates:
  build: {run: c++ -fsyntax-only src/part0/file0.cpp}
)";

constexpr std::string_view lefthook_config = R"(commit-msg:
  commands:
    trailers: {run: 'grep -qivz co-authored-by: {1}'}
pre-commit:
  commands:
    format: {glob: '*.cpp', run: 'clang-format --dry-run --Werror {staged_files}'}
pre-push:
  commands:
    build: {run: c++ -fsyntax-only src/part0/file0.cpp}
)";

constexpr std::string_view pre_commit_config =
    R"(default_install_hook_types: [pre-commit, commit-msg, pre-push]
repos:
  - repo: local
    hooks:
      - {id: trailers, name: trailers, language: system, stages: [commit-msg], entry: 'grep -qivz co-authored-by:'}
      - {id: format, name: format, language: system, stages: [pre-commit], files: '\.cpp$',
         entry: clang-format --dry-run --Werror}
      - {id: build, name: build, language: system, stages: [pre-push], pass_filenames: false,
         entry: c++ -fsyntax-only src/part0/file0.cpp}
)";

constexpr std::string_view gitlint_config = "[body-match-regex]\nregex=(?is)\\A(?!.*co-authored-by:)\n";

std::string path_of(int number) {
  return concat("src/part", number % 50, "/file", number, ".cpp");
}

std::string source_file(int number) {
  std::string text;
  for (int i = 0; i < 20; ++i) {
    text += concat("int sum_", number, '_', i, "(const int *values, int count) {\n  int total = 0;\n",
                   "  for (int i = 0; i < count; ++i) {\n    total += values[i];\n  }\n  return total;\n}\n");
  }
  return text;
}

struct Race {
  /// The hook's name and its arguments.
  Strings hook;
  int rounds = 0;
  /// Commands that are timed in turn with the hooks, by name.
  std::map<std::string_view, Strings> others{};
  std::string input{};
  bool keeps_cache = true;
};

/// Medians in milliseconds, by the name of the tool or of the other command.
struct Standings {
  std::map<std::string_view, double> times;

  double ours() const { return times.at("gatehouse"); }
  double fastest_peer() const {
    double best = std::numeric_limits<double>::max();
    for (const auto& [name, time] : times) {
      best = name != "gatehouse" && includes(tools, name) ? std::min(best, time) : best;
    }
    return best;
  }
};

class HookBenchmark {
 public:
  HookBenchmark() {
    for (int i = 0; i < tracked_files; ++i) {
      shell_.write(path_of(i), source_file(i));
    }
    shell_.write(".clang-format", "BasedOnStyle: LLVM\n");
    shell_.write(".gatehouse.yaml", gatehouse_config);
    shell_.write("lefthook.yml", lefthook_config);
    shell_.write(".pre-commit-config.yaml", pre_commit_config);
    shell_.write(".gitlint", gitlint_config);
    shell_.ok(R"sh(git init -q; git add -A; git commit -qm Start; git gc -q
      git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin main
      for tool in gatehouse prek pre-commit gitlint lefthook; do
        rm -r .git/hooks; mkdir .git/hooks
        $tool "$([ $tool = gitlint ] && echo install-hook || echo install)"
        cp -r .git/hooks ../$tool
      done)sh");
    // Without this, lefthook's script starts it twice: once just to see that it is there.
    shell_.environment().set("LEFTHOOK_BIN", shell_.ok("command -v lefthook"));
    // As git sets them for `git commit -m`.
    shell_.environment().set("GIT_EDITOR", ":").set("GIT_INDEX_FILE", ".git/index");
  }

  bool run_all() {
    std::puts(
        shell_
            .ok("echo lefthook $(lefthook version); for tool in prek pre-commit gitlint git clang-format; "
                "do $tool --version; done")
            .c_str());
    require_all_refuse();
    std::printf(
        "\n| Work | Gatehouse | lefthook | prek | pre-commit | gitlint | Result | Goal |\n"
        "|---|---|---|---|---|---|---|---|\n");
    race_messages();
    race_commits();
    race_large_commit();
    race_pushes();
    return met_;
  }

 private:
  void race_messages() {
    for (const auto& [work, body] : {std::pair("commit-msg", "The second pass read the same data again.\n"),
                                     std::pair("commit-msg, with a list", "- read the data only once\n")}) {
      shell_.write("../message", concat("Fuse the two reductions\n\n", body));
      print_speedup(work, race({{"commit-msg", "../message"}, 61}), 10);
    }
    shell_.ok(
        R"(GIT_EDITOR='f() { { printf "Fuse the two reductions\n\nThe second pass read the same data again.\n"; cat "$1"; } > ../message; }; f' \
      git commit --no-verify --allow-empty || true)");
    shell_.environment().unset("GIT_EDITOR");
    print_speedup("commit-msg, from an editor", race({{"commit-msg", "../message"}, 61}), 10);
    shell_.environment().set("GIT_EDITOR", ":");
  }

  void race_commits() {
    shell_.write_script("../minimal", "exec " + shell_quote(GATEHOUSE_PROGRAMS_DIR "/../tests/minimal-hook"));
    const Standings cold =
        race({{"pre-commit"},
              101,
              {{"formatter", stage_changes(5, "int added;\n")}, {"minimal", {shell_.top() / "minimal"}}},
              "",
              false});
    const double formatter = cold.times.at("formatter");
    const double theirs = cold.fastest_peer() - formatter;
    print_times("pre-commit, 5 of 5,000 files, nothing cached", cold);
    std::printf("%.2f times the overhead above clang-format's %.1f ms, and %.2f for the minimal hook | 0.33",
                (cold.ours() - formatter) / theirs, formatter,
                (cold.times.at("minimal") - formatter) / theirs);
    print_verdict(cold.ours() - formatter <= theirs / 3);
    print_speedup("The same again", race({{"pre-commit"}, 101}), 10);
  }

  void race_large_commit() {
    const Strings command = stage_changes(500, "int added;\n");
    const size_t share = (500 + core_count() - 1) / core_count();
    const Strings on_all_cores{
        "sh", "-c",
        concat(R"(printf '%s\n' "$@" | xargs -P 0 -n )", share, " clang-format --dry-run --Werror"), "sh"};
    const Standings many = race({{"pre-commit"},
                                 21,
                                 {{"formatter", on_all_cores + Strings(command.begin() + 3, command.end())}},
                                 "",
                                 false});
    const double formatter = many.times.at("formatter");
    print_times("pre-commit, 500 files, nothing cached", many);
    std::printf(
        "%.2f times as fast, and %.3f times clang-format's %.0f ms on all cores | 1, and at most 1.05",
        many.fastest_peer() / many.ours(), many.ours() / formatter, formatter);
    print_verdict(many.ours() <= std::min(many.fastest_peer(), 1.05 * formatter));
  }

  void race_pushes() {
    shell_.ok("git reset -q --hard; git switch -qc topic");
    stage_changes(5, "int pushed;\n");
    const std::string head = shell_.ok("git commit -q --no-verify -m 'Add a variable'; git rev-parse HEAD");
    const Standings passed =
        race({{"pre-push", "origin", "../remote.git"},
              101,
              {{"git", {"git", "rev-parse", "HEAD"}}},
              concat("refs/heads/topic ", head, " refs/heads/topic ", std::string(head.size(), '0'), '\n')});
    const double call = passed.times.at("git");
    print_times("pre-push of a tree that has passed", passed);
    std::printf("%.1f calls of `git rev-parse`, at %.2f ms | At most 8", passed.ours() / call, call);
    print_verdict(passed.ours() <= 8 * call);
  }

  /// Returns the command that checks the files without a hook.
  Strings stage_changes(int count, std::string_view line) const {
    Strings formatter{"clang-format", "--dry-run", "--Werror"};
    for (int i = 0; i < count; ++i) {
      shell_.write(formatter.emplace_back(path_of(i)), concat(source_file(i), line));
    }
    // Files as new as the index would make every git call read them again. `git commit` writes the
    // trees before it calls the hook.
    shell_.ok("git add -A; sleep 1.1; git status; git write-tree");
    return formatter;
  }

  /// A hook that checks nothing would win.
  void require_all_refuse() const {
    stage_changes(5, "int  added;\n");
    shell_.write("../credited", "Add a thing\n\nCo-authored-by: Claude <noreply@anthropic.com>\n");
    for (const std::string_view tool : tools) {
      shell_.ok(
          concat("if ../", tool, "/pre-commit || ../", tool, "/commit-msg ../credited; then exit 1; fi"));
    }
  }

  /// The commands take turns, so that a busy moment hits them all. They do so in a changing order, so that
  /// none always finds the caches as one other has left them. The first round only warms up.
  Standings race(const Race& race) const {
    std::vector<std::pair<std::string_view, Strings>> turns(race.others.begin(), race.others.end());
    for (const std::string_view tool : tools) {
      if (const fs::path hook = shell_.top() / tool / race.hook.front(); fs::exists(hook)) {
        turns.emplace_back(tool, race.hook).second.front() = hook;
      }
    }
    std::map<std::string_view, std::vector<double>> times;
    std::mt19937 random(1);
    for (int round = 0; round <= race.rounds; ++round) {
      if (!race.keeps_cache) {
        fs::remove_all(shell_.top() / "home/.cache/gatehouse");
      }
      std::ranges::shuffle(turns, random);
      for (const auto& [name, command] : turns) {
        if (const double time = shell_.milliseconds_for(command, race.input); round > 0) {
          times[name].push_back(time);
        }
      }
    }
    Standings standings;
    for (const auto& [name, taken] : times) {
      standings.times[name] = median(taken);
    }
    return standings;
  }

  static void print_times(const char* work, const Standings& standings) {
    std::printf("| %s | ", work);
    for (const std::string_view tool : tools) {
      if (const auto found = standings.times.find(tool); found != standings.times.end()) {
        std::printf("%.*f ms ", found->second < 100 ? 1 : 0, found->second);
      }
      std::printf("| ");
    }
  }

  void print_speedup(const char* work, const Standings& standings, double goal) {
    const double ratio = standings.fastest_peer() / standings.ours();
    print_times(work, standings);
    std::printf("%.2f times as fast | %.0f", ratio, goal);
    print_verdict(ratio >= goal);
  }

  void print_verdict(bool is_met) {
    std::printf("%s |\n", is_met ? "" : ", missed");
    std::fflush(stdout);
    met_ = met_ && is_met;
  }

  Shell shell_;
  bool met_ = true;
};

}  // namespace
}  // namespace gatehouse::test

int main() try {
  return gatehouse::test::HookBenchmark().run_all() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
