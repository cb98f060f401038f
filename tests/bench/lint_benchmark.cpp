// Times typical commits under a full set of linters, beside prek running the same tools. Run it with
// ci/bench.

#include <cstdio>

#include "base/shell.hpp"
#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr size_t timed_commits = 9;
constexpr int generated_modules = 400;

/// The tools and versions of NVIDIA/Model-Optimizer, as local hooks that need only the package index.
constexpr std::string_view generated_config = R"(repos:
- repo: builtin
  hooks: [{id: check-added-large-files}, {id: check-json}, {id: check-merge-conflict}, {id: check-symlinks},
          {id: check-toml}, {id: mixed-line-ending, args: [--fix=lf]}]
- repo: local
  hooks:
  - {id: ruff-check, name: ruff, entry: ruff check --force-exclude, args: [--fix], language: python, types: [python],
     additional_dependencies: [ruff==0.15.20], require_serial: true}
  - {id: ruff-format, name: format, entry: ruff format --force-exclude, language: python, types: [python],
     additional_dependencies: [ruff==0.15.20], require_serial: true}
  - {id: mypy, name: mypy, entry: mypy, language: python, types: [python], additional_dependencies: [mypy==2.1.0],
     require_serial: true}
  - {id: clang-format, name: clang-format, entry: clang-format -i, language: python, types_or: [c++, cuda],
     additional_dependencies: [clang-format==21.1.0]}
  - {id: bandit, name: bandit, entry: bandit -q, language: python, types: [python],
     additional_dependencies: [bandit==1.7.9]}
  - {id: markdownlint-cli2, name: markdownlint, entry: markdownlint-cli2, language: system, types: [markdown]}
)";

std::string generated_module(int number) {
  std::string text = number > 0 ? concat("from project import part", number / 2, "\n") : "import math\n";
  for (int i = 0; i < 40; ++i) {
    text += concat(
        "\n\ndef scale", i,
        "(values: list[float], by: float) -> float:\n    total = sum(values)\n    return ",
        number > 0 ? concat("part", number / 2, ".scale", i, "([total], by)") : "math.sqrt(total) * by",
        '\n');
  }
  return text;
}

struct Row {
  const char* work;
  double goal;
  std::vector<double> ours{};
  std::vector<double> theirs{};
};

class LintBenchmark {
 public:
  explicit LintBenchmark(const char* repository) {
    // Both tools install from the network, so they need the caller's settings for it.
    const Environment callers = Environment::current();
    for (const std::string_view entry : callers.entries()) {
      const std::string name(entry.substr(0, entry.find('=')));
      if (name.starts_with("UV_") || name.starts_with("SSL_") || lower(name).ends_with("_proxy")) {
        shell_.environment().set(name, entry.substr(name.size() + 1));
      }
    }
    shell_.ok(concat("HOME=", shell_quote(env_value("HOME")), R"( git config --global --get-regexp '^url\.' |
      while read -r key value; do git config --global --add "$key" "$value"; done)"));
    repository != nullptr
        ? void(shell_.ok("git clone -q --shared " + shell_quote(fs::absolute(repository).native()) + " ."))
        : generate();
    shell_.ok(
        R"(git init -q --bare ../remote.git; echo "$PWD/.git/objects" > ../remote.git/objects/info/alternates
      git remote remove origin 2>/dev/null || true; git remote add origin ../remote.git
      cp .pre-commit-config.yaml ..; printf '/.gatehouse.*\n.*_cache\n' >> .git/info/exclude
      gatehouse init --force; gatehouse tools install)");
  }

  bool run_all() {
    const std::string commits = shell_.ok("git rev-list --no-merges --min-parents=1 -100 HEAD");
    bool is_warm = false;
    size_t tried = 0;
    for (const std::string_view commit : split(commits, '\n')) {
      if (tried < timed_commits && stage_if_typical(std::string(commit))) {
        // The first commit lets each tool install its hooks.
        is_warm ? time_commit() : void(shell_.sh("gatehouse-pre-commit; prek run"));
        tried += is_warm ? 1 : 0;
        is_warm = true;
      }
    }
    if (rows_.front().ours.empty()) {
      throw std::runtime_error("no typical commit passes both tools");
    }
    std::printf("%s, %zu commits\n\n| Work | Gatehouse | prek | Ratio | Goal |\n|---|---|---|---|---|\n",
                shell_.ok("prek --version").c_str(), rows_.front().ours.size());
    bool met = true;
    for (const Row& row : rows_) {
      std::vector<double> ratios(row.ours.size());
      std::ranges::transform(row.theirs, row.ours, ratios.begin(), std::divides());
      const double ratio = median(ratios);
      std::printf("| %s | %.0f ms | %.0f ms | %.2f | %.0f%s |\n", row.work, median(row.ours),
                  median(row.theirs), ratio, row.goal, ratio >= row.goal ? "" : ", missed");
      met &= ratio >= row.goal;
    }
    return met;
  }

 private:
  void generate() const {
    shell_.write(".pre-commit-config.yaml", generated_config);
    shell_.write("pyproject.toml", "[tool.ruff.lint]\nselect = ['E', 'F']\n\n[tool.mypy]\nstrict = true\n");
    shell_.write("README.md", "# Project\n");
    shell_.write("project/__init__.py", "");
    for (int i = 0; i < generated_modules; ++i) {
      shell_.write(concat("project/part", i, ".py"), generated_module(i));
    }
    shell_.ok(R"(git init -q; git add -A; git commit -qm Start
      for round in $(seq 12); do
        for part in 1 2 3 4; do
          printf '\n\ndef added%s() -> int:\n    return 1\n' $round >> project/part$((round * 7 * part + part)).py
        done
        printf '\nChange %s.\n' $round >> README.md; echo "int added$round;" >> kernel.cu
        git add -A; git commit -qm Change
      done)");
  }

  /// A typical commit changes 3 to 10 files, Python among them. It is staged on its parent, under today's
  /// config.
  bool stage_if_typical(const std::string& commit) const {
    return shell_
               .sh(concat("commit=", commit, R"(
      files=$(git diff --name-only $commit~ $commit); count=$(wc -l <<<"$files")
      ((count >= 3 && count <= 10)); grep -q '\.py$' <<<"$files"
      git checkout -qf --detach $commit~; cp ../.pre-commit-config.yaml .; git commit -qam Config --allow-empty
      git push -qf origin HEAD:refs/heads/main
      git read-tree -u --reset $commit; git checkout -q HEAD .pre-commit-config.yaml; sleep 1.1; git status)"))
               .code == 0;
  }

  void time_commit() try {
    std::array<std::pair<double, double>, 4> times;
    const auto time_both = [this] {
      const double ours = shell_.milliseconds_for({"gatehouse-pre-commit"});
      return std::pair(ours, shell_.milliseconds_for({"prek", "run"}));
    };
    shell_.ok("rm -rf ~/.cache/gatehouse/entries-v1");
    times[1] = time_both();
    shell_.ok(
        "rm -rf ~/.cache/gatehouse/{entries-v1,snapshots-v1/*/caches} .mypy_cache .ruff_cache; sleep 1.1");
    times[0] = time_both();
    times[2] = time_both();
    const std::string base = shell_.ok("git rev-parse HEAD");
    const std::string head = shell_.ok("git commit -qm Change; git rev-parse HEAD");
    times[3].first = shell_.milliseconds_for({"gatehouse-pre-push", "origin", "../remote.git"},
                                             concat("HEAD ", head, " refs/heads/main ", base, '\n'));
    times[3].second = shell_.milliseconds_for({"prek", "run", "--from-ref", base, "--to-ref", head});
    for (size_t i = 0; i < rows_.size(); ++i) {
      rows_.at(i).ours.push_back(times.at(i).first);
      rows_.at(i).theirs.push_back(times.at(i).second);
    }
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "A commit is left out, because %s\n", error.what());
  }

  Shell shell_;
  std::array<Row, 4> rows_{{{"A commit, with nothing cached", 1},
                            {"A commit, with only the linters' own caches", 1},
                            {"The same commit again", 10},
                            {"The push that follows", 10}}};
};

}  // namespace
}  // namespace gatehouse::test

int main(int argc, char** argv) try {
  return gatehouse::test::LintBenchmark(argc > 1 ? argv[1] : nullptr).run_all() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
