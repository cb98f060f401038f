// Times prsize beside `git diff -U0 BASE...HEAD | wc -l`, on generated pull requests or on the history of the
// repository that is named. Run it with ci/bench.

#include <array>
#include <cstdio>
#include <random>

#include "base/shell.hpp"
#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr size_t small_files = 15;
constexpr size_t large_files = 500;
constexpr size_t huge_files = 10 * large_files;
constexpr double max_megabytes = 200;

/// Files of about 500 lines in Python and CUDA, a quarter of them tests.
class Generator {
 public:
  /// Input for `git fast-import`: main, and a branch for each size that edits two files in three and adds the
  /// rest.
  std::string history() {
    std::vector<Strings> functions(huge_files);
    std::string stream = commit("main");
    for (size_t file = 0; file < huge_files; ++file) {
      std::generate_n(std::back_inserter(functions[file]), 40, [&] { return function(file); });
      stream += is_new(file) ? "" : entry(file, functions[file]);
    }
    for (const size_t count : {small_files, large_files, huge_files}) {
      stream += commit(concat("pr", count)) + "from refs/heads/main\n";
      for (size_t file = 0; file < count; ++file) {
        Strings edited(functions[file].begin(), functions[file].begin() + (is_new(file) ? 12 : 40));
        edited[random_() % edited.size()] = function(file);
        edited.insert(edited.begin() + static_cast<ptrdiff_t>(random_() % edited.size()), function(file));
        stream += entry(file, edited);
      }
    }
    return stream;
  }

 private:
  static bool is_new(size_t file) { return file % 3 == 2; }
  static bool is_python(size_t file) { return file % 2 == 0; }

  static std::string commit(const std::string& branch) {
    return concat("commit refs/heads/", branch,
                  "\ncommitter A <a@example.com> 1700000000 +0000\ndata 7\nChange\n");
  }

  static std::string entry(size_t file, const Strings& functions) {
    const std::string text = join(functions, "\n");
    return concat("M 100644 inline ", file % 4 == 3 ? "tests" : "src", "/part", file / 250, "/module",
                  file / 10 % 25, "/file", file, is_python(file) ? ".py" : ".cu", "\ndata ", text.size(),
                  '\n', text, '\n');
  }

  std::string name() {
    constexpr std::array words{"tile", "scale", "block", "stride", "weight", "offset", "layer", "count"};
    return concat(words[random_() % words.size()], '_', words[random_() % words.size()], random_() % 100);
  }

  std::string function(size_t file) {
    const bool python = is_python(file);
    std::string text =
        python ? concat("def ", name(), '(', name(), "):\n    \"\"\"Scales ", name(),
                        ".\n\n    More.\n    \"\"\"\n")
               : concat("/* Scales ", name(), ".\n   More. */\nvoid ", name(), "(float* ", name(), ") {\n");
    for (int line = 0; line < 7; ++line) {
      text += line == 3 ? concat(python ? "    # " : "    // ", "Why ", name(), " comes first.\n")
                        : concat("    ", name(), " = ", name(), '(', name(), ", \"", name(), "\")",
                                 python ? "\n" : ";\n");
    }
    return text + (python ? "" : "}\n");
  }

  std::mt19937 random_{1};
};

struct Times {
  double git = 0;
  double prsize = 0;

  double ratio() const { return prsize / git; }
};

class SizeBenchmark {
 public:
  bool run_generated() {
    shell_.write("../history", Generator().history());
    shell_.ok("git init -q; git fast-import --quiet < ../history; git repack -adfq; git checkout -q main");
    const Times small = compare("main", concat("pr", small_files), 201);
    const Times large = compare("main", concat("pr", large_files), 31);
    const Times huge = compare("main", concat("pr", huge_files), 7);
    const double megabytes = std::stod(shell_.ok(concat("command time -f %M prsize main pr", huge_files,
                                                        " --format json 2>&1 > /dev/null"))) /
                             1024;
    const double growth = huge.prsize / large.prsize;
    print_heading();
    print_row(concat(small_files, " files"), small, "At most 1.5");
    print_row(concat(large_files, " files"), large, "At most 1");
    std::printf(
        "| %zu files | %.0f ms | %.0f ms | %.1f times the time for %zu, in %.0f MB | At most 10, in %.0f MB "
        "|\n",
        huge_files, huge.git, huge.prsize, growth, large_files, megabytes, max_megabytes);
    return small.ratio() <= 1.5 && large.ratio() <= 1 && growth <= 10 && megabytes < max_megabytes;
  }

  bool run_on(const fs::path& repository) {
    folder_ = fs::absolute(repository);
    const auto files_between = [this](const std::string& base, const std::string& head) {
      return std::stoul(shell_.ok(concat("git -C ", shell_quote(folder_.native()), " diff --name-only ", base,
                                         ' ', head, " | wc -l")));
    };
    std::vector<Times> small;
    std::optional<Times> large;
    for (int back = 0; back < 400; ++back) {
      const std::string base = concat("HEAD~", back + 1);
      const std::string head = concat("HEAD~", back);
      if (const size_t files = files_between(base, head);
          files + 1 >= small_files && files <= small_files + 1) {
        small.push_back(compare(resolved(base), resolved(head), 41));
      }
      if (!large && files_between(base, "HEAD") >= large_files) {
        large = compare(resolved(base), resolved("HEAD"), 31);
      }
    }
    if (small.empty() || !large) {
      throw std::runtime_error("the last 400 commits lack changes of those sizes; name a busier repository");
    }
    std::ranges::sort(small, {}, &Times::ratio);
    print_heading();
    print_row(concat("14 to 16 files, the best of ", small.size()), small.front(), "");
    print_row("The median of those", small[small.size() / 2], "At most 1.5");
    print_row("The worst of those", small.back(), "");
    print_row(concat(large_files, " files"), *large, "At most 1");
    return small[small.size() / 2].ratio() <= 1.5 && large->ratio() <= 1;
  }

 private:
  static void print_heading() {
    std::printf("| Pull request | git diff | prsize | Result | Goal |\n|---|---|---|---|---|\n");
  }

  static void print_row(const std::string& work, const Times& times, const char* goal) {
    std::printf("| %s | %.1f ms | %.1f ms | %.2f times git's time | %s |\n", work.c_str(), times.git,
                times.prsize, times.ratio(), goal);
  }

  std::string resolved(const std::string& revision) const {
    return shell_.ok(concat("git -C ", shell_quote(folder_.native()), " rev-parse ", revision));
  }

  /// The two take turns, so that a busy moment hits both. Each is started by a shell, as a person would.
  Times compare(const std::string& base, const std::string& head, int rounds) {
    std::vector<double> git;
    std::vector<double> prsize;
    for (int round = 0; round < rounds; ++round) {
      git.push_back(milliseconds(concat("git diff -U0 ", base, "...", head, " | wc -l")));
      prsize.push_back(milliseconds(concat("prsize ", base, ' ', head)));
    }
    return {median(git), median(prsize)};
  }

  double milliseconds(const std::string& script) const {
    return shell_.milliseconds_for({"sh", "-c", script}, {}, folder_);
  }

  Shell shell_;
  fs::path folder_ = shell_.repo();
};

}  // namespace
}  // namespace gatehouse::test

int main(int argc, char** argv) try {
  gatehouse::test::SizeBenchmark benchmark;
  return (argc > 1 ? benchmark.run_on(argv[1]) : benchmark.run_generated()) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
