// Times kernels-check beside Ninja on the same generated sources. Run it with ci/bench.

#include <cstdio>

#include "base/parallel.hpp"
#include "base/shell.hpp"
#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int source_count = 20;
constexpr int cold_rounds = 5;
constexpr int compared_rounds = 3;
constexpr int repeat_rounds = 21;
constexpr int architectures[] = {80, 90};

class KernelsBenchmark {
 public:
  KernelsBenchmark() {
    const fs::path examples = fs::path(GATEHOUSE_SOURCE_DIR) / "kernels-check/examples";
    shell_.write("kernels.cuh", read_file(examples / "kernels.cuh").value());
    // As CMake would write it: one object for each source and architecture, with its dependencies.
    std::string manifest =
        "rule nvcc\n  command = nvcc -gencode arch=compute_$arch,code=sm_$arch -MD -MF $out.d -c $in -o "
        "$out\n"
        "  depfile = $out.d\n  deps = gcc\n";
    for (int i = 0; i < source_count; ++i) {
      const std::string source = concat('k', i, ".cu");
      shell_.write(source, concat(read_file(examples / (i % 2 == 0 ? "matmul.cu" : "reduction.cu")).value(),
                                  "int id", i, ";\n"));
      for (const int number : architectures) {
        manifest +=
            concat("build out/", source, '.', number, ".o: nvcc ", source, "\n  arch = ", number, '\n');
      }
    }
    shell_.write("build.ninja", manifest);
    shell_.write(".gatehouse.yaml", "rules: {kernels: {arch: [sm_80, sm_90]}}\n");
    shell_.environment().set("PATH", concat(shell_.environment().get("PATH").value(),
                                            ":" GATEHOUSE_SOURCE_DIR "/.cache/tools/torch/bin"));
    // Both tools call nvcc through this script, which counts its starts.
    shell_.write_script("../bin/nvcc", concat(R"(echo "$1" >> "$SANDBOX/calls"; exec )",
                                              shell_quote(shell_.ok("command -v nvcc")), R"( "$@")"));
    shell_.ok("git init -q; git add -A; git commit -qm Start; git checkout -qb work");
  }

  bool run_all() {
    const std::string jobs = std::to_string(core_count());
    std::printf("%s, Ninja %s, %s jobs\n\n", shell_.ok("nvcc --version | grep -o 'release.*'").c_str(),
                shell_.ok("ninja --version").c_str(), jobs.c_str());
    std::vector<double> ninja;
    std::vector<double> cold;
    // The two take turns, so that a busy moment hits both.
    for (int round = 0; round < cold_rounds; ++round) {
      shell_.ok("rm -rf out ~/.cache");
      ninja.push_back(seconds({"ninja", "-j", jobs}));
      cold.push_back(seconds({"kernels-check", "--all", "-j", jobs}));
    }
    take_calls();
    std::vector<double> repeats(repeat_rounds);
    std::ranges::generate(repeats, [this] { return seconds({"kernels-check", "--all"}); });
    const size_t repeat_calls = take_calls();
    shell_.ok("echo 'int edited;' >> k0.cu; git commit -qam Edit");
    const double edit = seconds({"kernels-check"});
    const size_t edit_calls = take_calls();

    const double compared = time_comparison(jobs);

    const double overhead = median(cold) / median(ninja);
    const double gain = median(cold) / median(repeats);
    std::printf("| Work | Time | Result | Goal |\n|---|---|---|---|\n");
    std::printf("| Ninja, cold | %.1f s | | |\n", median(ninja));
    std::printf("| kernels-check, cold | %.1f s | %.2f times Ninja's time | At most 1.1 |\n", median(cold),
                overhead);
    std::printf(
        "| The same again | %.0f ms | %.0f times as fast as cold, %zu starts of nvcc | At least 100, and 0 "
        "|\n",
        median(repeats) * 1000, gain, repeat_calls);
    std::printf("| One source edited | %.1f s | %zu starts of nvcc | %zu, one for each architecture |\n",
                edit, edit_calls, std::size(architectures));
    std::printf("| Every kernel changed and compared | | %.2f times Ninja's time | At most 1.1 |\n",
                compared);
    return overhead <= 1.1 && compared <= 1.1 && gain >= 100 && repeat_calls == 0 &&
           edit_calls == std::size(architectures);
  }

 private:
  /// Changes every kernel, so that each is compiled and disassembled. Both tools have built the base before.
  double time_comparison(const std::string& jobs) const {
    std::vector<double> ratios;
    for (int round = 0; round < compared_rounds; ++round) {
      shell_.ok(concat("git reset -q --hard main; sed -i 's/__syncthreads();/&__nanosleep(", round + 1,
                       ");/' k*.cu; git commit -qam Edit"));
      const double ninja = seconds({"ninja", "-j", jobs});
      ratios.push_back(seconds({"kernels-check", "-j", jobs}) / ninja);
    }
    if (!contains(shell_.ok("kernels-check"), "NANOSLEEP")) {
      throw std::runtime_error("the report has no instruction mix; put nvdisasm on PATH");
    }
    return median(ratios);
  }

  double seconds(const Strings& command) const { return shell_.milliseconds_for(command) / 1000; }

  size_t take_calls() const {
    return split(shell_.ok("touch ../calls; cat ../calls; rm ../calls"), '\n').size();
  }

  Shell shell_;
};

}  // namespace
}  // namespace gatehouse::test

int main() try {
  return gatehouse::test::KernelsBenchmark().run_all() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
