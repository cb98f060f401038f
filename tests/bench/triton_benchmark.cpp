// Times kernels-check on generated Triton kernels, and counts its starts of Python. Run it with ci/bench.

#include <cstdio>

#include "support/median.hpp"
#include "support/shell.hpp"

namespace gatehouse::test {
namespace {

constexpr int kernel_count = 20;
constexpr int edit_rounds = 5;
constexpr int repeat_rounds = 21;

constexpr std::string_view matmul = R"(

@triton.autotune(configs=[triton.Config({"BLOCK": size}) for size in (32, 64)], key=["n"])
@triton.jit
def matmul_NUMBER(a, b, c, n, BLOCK: tl.constexpr):
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    total = tl.full((BLOCK, BLOCK), NUMBER, tl.float32)
    for k in range(0, n, BLOCK):
        inner = k + tl.arange(0, BLOCK)
        total += tl.dot(tl.load(a + rows * n + inner[None, :]), tl.load(b + inner[:, None] * n + columns))
    tl.store(c + rows * n + columns, total)
)";

class TritonBenchmark {
 public:
  TritonBenchmark() {
    std::string source = "import triton\nimport triton.language as tl\n";
    std::string launches = "{\"version\": 1}\n";
    for (int i = 0; i < kernel_count; ++i) {
      source += replace_all(matmul, "NUMBER", std::to_string(i));
      launches += concat(R"({"file": "ops.py", "kernel": "matmul_)", i,
                         R"(", "args": {"a": "*fp16", "b": "*fp16", "c": "*fp32", "n": 4096}})", '\n');
    }
    shell_.write("ops.py", source);
    shell_.write("triton-launches.jsonl", launches);
    shell_.write(".gatehouse.yaml", "rules: {kernels: {arch: [sm_80, sm_90], triton: ops.py}}\n");
    shell_.write_script("../env/bin/python3", R"(echo >> "$SANDBOX/starts"; exec ")" GATEHOUSE_SOURCE_DIR
                                              R"(/.cache/tools/triton/newest/bin/python3" "$@")");
    shell_.environment().set("VIRTUAL_ENV", (shell_.top() / "env").native());
    shell_.ok("git init -q; git add -A; git commit -qm Start; git checkout -qb work");
  }

  bool run_all() const {
    const double cold = seconds({"kernels-check", "--all"});
    std::vector<double> edits;
    take_starts();
    for (int round = 0; round < edit_rounds; ++round) {
      shell_.ok(concat("git reset -q --hard main; sed -i 's/), 0, tl.float32/), ", 100 + round,
                       ", tl.float32/' ops.py; git commit -qam Edit"));
      edits.push_back(seconds({"kernels-check"}));
    }
    const size_t edit_starts = take_starts();
    std::vector<double> repeats(repeat_rounds);
    std::ranges::generate(repeats, [this] { return seconds({"kernels-check"}); });
    const size_t repeat_starts = take_starts();
    const bool compiles_one_kernel = contains(shell_.ok("kernels-check"), "0 compiled, 4 reused");

    std::printf("%s\n\n", shell_.ok("kernels-check | grep -o 'Triton [0-9.]*'").c_str());
    std::printf("| Work | Time | Result | Goal |\n|---|---|---|---|\n");
    std::printf("| All %d kernels, cold | %.1f s | | |\n", kernel_count, cold);
    std::printf(
        "| One kernel edited | %.1f s | %.1f times as fast as cold, %.1f starts of Python | 1 start |\n",
        median(edits), cold / median(edits), static_cast<double>(edit_starts) / edit_rounds);
    std::printf("| The same again | %.0f ms | %zu starts of Python | 0 starts |\n", median(repeats) * 1000,
                repeat_starts);
    return compiles_one_kernel && edit_starts == edit_rounds && repeat_starts == 0;
  }

 private:
  double seconds(const Strings& command) const { return shell_.milliseconds_for(command) / 1000; }

  size_t take_starts() const {
    return parse_number(shell_.ok("touch ../starts; wc -l < ../starts; rm ../starts")).value();
  }

  Shell shell_;
};

}  // namespace
}  // namespace gatehouse::test

int main() try {
  return gatehouse::test::TritonBenchmark().run_all() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
