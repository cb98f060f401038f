// Times the built-in content rules beside prek's on the same generated repository. Run it with ci/bench.

#include <cstdio>

#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int content_files = 5000;
constexpr double content_goal = 2;

struct Counterpart {
  std::string_view rule;
  std::string_view hook;
  /// A script that gives both something to find.
  std::string_view bad_change;
};

constexpr Counterpart counterparts[] = {
    {"conflict-markers", "check-merge-conflict, args: [--assume-in-merge]",
     R"(printf '<<<<<<< a\n=======\n>>>>>>> b\n' > x.c)"},
    {"large-files", "check-added-large-files, args: [--enforce-all, --maxkb=1024]",
     "head -c 2M /dev/zero > x.bin"},
    {"private-keys", "detect-private-key", "ssh-keygen -qN '' -t ed25519 -f x"},
    {"case-collisions", "check-case-conflict", "touch x X"},
    {"symlinks", "check-symlinks", "ln -s gone x"},
    {"trailing-whitespace", "trailing-whitespace", "echo 'a ' > x.c"},
    {"final-newline", "end-of-file-fixer", "printf a > x.c"},
    {"yaml-syntax", "check-yaml", "echo 'a: [' > x.yaml"},
    {"json-syntax", "check-json", "echo '{' > x.json"}};

/// About 3 KB. Of 20 files, one each is YAML, JSON and Markdown.
std::pair<std::string, std::string> generated_file(int number) {
  const std::string extension = std::array{"yaml", "json", "md", "py", "py", "cu", "cpp"}[static_cast<size_t>(
      std::min(number % 20, 3 + number % 4))];
  std::string text;
  for (int i = 0; i < 24; ++i) {
    const std::string name = concat("item_", number, '_', i);
    text +=
        extension == "yaml" ? concat(name, ":\n  enabled: true\n  shape: [128, 256, ", i,
                                     "]\n  help: Adds up the values of one row of the input\n")
        : extension == "json"
            ? concat(i == 0 ? '{' : ',', '"', name,
                     R"(": {"enabled": true, "shape": [128, 256], "help": "Adds up the values of one row"})",
                     '\n')
            : concat("int ", name,
                     "(const int *values, int count) {\n  int total = 0;\n  while (count--) total += "
                     "values[count];\n  return total;\n}\n");
  }
  return {concat("src/part", number % 50, "/file", number, '.', extension),
          extension == "json" ? text + "}\n" : text};
}

class ContentBenchmark {
 public:
  ContentBenchmark() {
    std::string policy = "extends: []\nrules:\n";
    std::string config = "repos:\n  - repo: builtin\n    hooks:\n";
    for (const Counterpart& pair : counterparts) {
      policy += concat("  ", pair.rule, ": {}\n");
      config += concat("      - {id: ", pair.hook, "}\n");
    }
    shell_.write(".gatehouse.yaml", policy);
    shell_.write(".pre-commit-config.yaml", config);
    shell_.ok("git init -q; git add -A; git commit -qm Start");
    // A check that finds nothing would win.
    for (const Counterpart& pair : counterparts) {
      shell_.ok(concat(pair.bad_change, "; git add -A; if gatehouse check --staged --only ", pair.rule,
                       " || prek run ", pair.hook.substr(0, pair.hook.find(',')),
                       "; then exit 1; fi; git reset -q --hard"));
    }
    for (int i = 0; i < content_files; ++i) {
      const auto [path, text] = generated_file(i);
      shell_.write(path, text);
    }
  }

  bool run_all() {
    std::printf("%s, %s\n\n| Work | Gatehouse | prek | Ratio | Goal |\n|---|---|---|---|---|\n",
                shell_.ok("prek --version").c_str(), shell_.ok("git version").c_str());
    // Files as new as the index would make every git call read them again.
    shell_.ok("sleep 1.1; git add -A");
    bool met = compare("5,000 files, all staged", {"gatehouse", "check", "--staged"}, {"prek", "run"});
    shell_.ok("git commit -qm Add; git gc -q");
    met &= compare("The whole tree, packed as in a clone", {"gatehouse", "check", "--all"},
                   {"prek", "run", "--all-files"});
    return met;
  }

 private:
  bool compare(const char* work, const Strings& ours, const Strings& theirs) {
    std::vector<double> our_times;
    std::vector<double> their_times;
    for (int round = 0; round < 21; ++round) {
      fs::remove_all(shell_.top() / "home/.cache/gatehouse");
      our_times.push_back(shell_.milliseconds_for(ours));
      their_times.push_back(shell_.milliseconds_for(theirs));
    }
    const double ratio = median(their_times) / median(our_times);
    std::printf("| %s | %.0f ms | %.0f ms | %.1f | %.0f%s |\n", work, median(our_times), median(their_times),
                ratio, content_goal, ratio >= content_goal ? "" : ", missed");
    return ratio >= content_goal;
  }

  Shell shell_;
};

}  // namespace
}  // namespace gatehouse::test

int main() try {
  return gatehouse::test::ContentBenchmark().run_all() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
