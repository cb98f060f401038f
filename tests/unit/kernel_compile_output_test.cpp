// Reading what nvcc, ptxas and the host compiler write.

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "kernels/compile/diagnostics.hpp"
#include "kernels/compile/ptxas.hpp"

namespace gatehouse::kernels {
namespace {

TEST(PtxasReport, GivesEachFigure) {
  const struct {
    const char* frame;
    const char* used;
    ResourceUsage expected;
  } cases[] = {
      {"0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads",
       "8 registers, 360 bytes cmem[0]",
       {8}},
      {"0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads", "1 register", {1}},
      {"264 bytes stack frame, 604 bytes spill stores, 512 bytes spill loads",
       "128 registers, used 1 barriers, 24576 bytes smem",
       {128, 604, 512, 264, 24576}},
      {"0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads",
       "10 registers, 1024+16 bytes smem",
       {10, 0, 0, 0, 1040}},
      {"8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads",
       "24 registers, 72 bytes cumulative stack size",
       {24, 0, 0, 72}},
  };
  for (const auto& [frame, used, expected] : cases) {
    const std::string report = concat("ptxas info    : Compiling entry function 'k' for 'sm_80'\n",
                                      "ptxas info    : Function properties for k\n    ", frame,
                                      "\nptxas info    : Used ", used, '\n');
    EXPECT_EQ(read_resources(report, {{"k", {}}}).kernels.at(0).usage, expected) << report;
  }
}

TEST(PtxasReport, MustListEveryKernelOfThePtx) {
  EXPECT_THROW(read_resources("", {}), Blocked);
  EXPECT_THROW(read_resources("ptxas info    : 0 bytes gmem\n", {{"k", {}}}), Blocked);
  EXPECT_TRUE(read_resources("ptxas info    : 0 bytes gmem\n", {}).kernels.empty());
}

std::string object_with(std::string_view ptx) {
  std::string object("\x50\xED\x55\xBA\x01\x00\x10\x00", 8);
  for (unsigned byte = 0; byte < 8; ++byte) {
    object += static_cast<char>(uint64_t{ptx.size()} >> (8 * byte));
  }
  return concat(object, ptx, "\n.visible .entry in_a_host_string()\n{\n}\n");
}

TEST(PtxEntries, GiveLaunchBoundsAndLinkedSharedMemory) {
  const struct {
    const char* ptx;
    uint32_t max_threads;
    uint32_t linked_shared;
  } cases[] = {
      {"\n.visible .entry k(\n.param .u64 p\n)\n{\nret;\n}\n", 0, 0},
      {"\n.visible .entry k()\n.maxntid 256, 1, 1\n.minnctapersm 2\n{\n}\n", 256, 0},
      {"\n.entry k()\n.reqntid 16, 8, 2\n{\n}\n", 256, 0},
      {"\n.weak .shared .align 4 .b8 tile[400];\n.visible .shared .f32 one;\n.weak .shared .b8 unused[9];\n"
       ".visible .entry k()\n{\nmov.u32 %r1, tile;\nmov.u32 %r2, tile;\nld.shared.f32 %f1, [one];\n}\n"
       ".func f()\n{\nmov.u32 %r1, unused;\n}\n",
       0, 404},
  };
  for (const auto& [ptx, max_threads, linked_shared] : cases) {
    const PtxEntries entries = read_ptx_entries(object_with(ptx));
    ASSERT_EQ(entries.size(), 1) << ptx;
    EXPECT_EQ(entries.at("k").max_threads, max_threads) << ptx;
    EXPECT_EQ(entries.at("k").linked_shared, linked_shared) << ptx;
  }
}

/// "path:line: message [missing header]" for each error. Only relative paths belong to the repository.
std::string describe_errors(std::string_view output) {
  Strings lines;
  for (const CompileError& error : read_errors(output, "a.cu", [](std::string_view path) {
         return std::string(path.starts_with('/') ? "" : path);
       })) {
    lines.push_back(concat(error.path, ':', error.line, ": ", error.message,
                           error.missing_header.empty() ? "" : concat(" [", error.missing_header, ']')));
  }
  return join(lines, "\n");
}

TEST(CompileErrors, AreLocatedInTheRepository) {
  for (const auto& [output, expected] : {
           std::pair("a.cu(3): error: identifier \"x\" is undefined\n  x = 1;\n\n1 error detected in the "
                     "compilation of \"a.cu\".\n",
                     "a.cu:3: identifier \"x\" is undefined"),
           {"a.cu(3): error #20011-D: calling a __host__ function\n", "a.cu:3: calling a __host__ function"},
           {"a.cu(1): warning #177-D: unused\nb.h(2): catastrophic error: no\n", "b.h:2: no"},
           {"a.cu:1:2: error: #error one\nb c.h:7:2: error: #error two\n",
            "a.cu:1: #error one\nb c.h:7: #error two"},
           {"a.cu:1:10: fatal error: x/y.h: No such file or directory\n",
            "a.cu:1: x/y.h: No such file or directory [x/y.h]"},
           {"a.cu:1:10: fatal error: 'y.h' file not found\n", "a.cu:1: 'y.h' file not found [y.h]"},
           {"/sdk/s.h(9): error: bad\n  detected during:\n    instantiation of \"f\" at line 5 of /sdk/t.h\n"
            "    instantiation of \"g\" at line 4 of b.h\n    instantiation of \"h\" at line 2 of a.cu\n",
            "b.h:4: bad"},
           {"In file included from b.h:6,\n                 from a.cu:1:\n/sdk/s.h:2:2: error: #error old\n",
            "a.cu:1: #error old"},
           {"/sdk/s.h(9): error: bad\n", ":0: bad"},
           {"ptxas error   : Entry function '_Z1kPf' uses too much shared data\n",
            "a.cu:0: Entry function 'k(float*)' uses too much shared data"},
           {"ptxas fatal   : Ptx assembly aborted due to errors\n", ""},
           {"nvcc fatal   : Unknown option '--bogus'\n", ":0: Unknown option '--bogus'"},
       }) {
    EXPECT_EQ(describe_errors(output), expected) << output;
  }
}

TEST(CompileErrors, OfTheMachineAreToldFromThoseOfTheCode) {
  for (const auto& [output, expected] : {
           std::pair("Killed\n", true),
           {"gcc: fatal error: Killed signal terminated program cc1plus\n", true},
           {"nvcc error   : 'cicc' died due to signal 9 (Kill signal)\n", true},
           {"cc1plus: out of memory allocating 65536 bytes\n", true},
           {"fatal error: error writing to /tmp/x.s: No space left on device\n", true},
           {"a.cu(1): error: static assertion failed with \"out of memory\"\n", false},
           {"a.cu(1): error: expected a \";\"\n  puts(\"No space left\")\n", false},
           {"", false},
       }) {
    EXPECT_EQ(is_machine_failure(output), expected) << output;
  }
}

TEST(CompileErrors, InThePtxGetTheInnermostLineOfTheCheckout) {
  const std::string_view ptx = R"(.loc 1 7 3
first;
.loc 2 40 1, function_name $L, inlined_at 1 7 3
inlined;
.loc 2 50 1
foreign;
.file 1 "/work/a.cu"
.file 2 "/sdk/s.h"
)";
  for (const auto& [line, expected] : {std::pair(2, "/work/a.cu(7): error: no\n"),
                                       {4, "/work/a.cu(7): error: no\n"},
                                       {6, "ptxas /tmp/a.ptx, line 6; error   : no\n"}}) {
    EXPECT_EQ(with_source_lines(concat("ptxas /tmp/a.ptx, line ", line, "; error   : no\n"), ptx, "/work"),
              expected);
  }
}

TEST(DependencyFile, HasOnePathOnEachLine) {
  EXPECT_THAT(read_dependencies("unit.o : a.cu \\\n    my\\ dir/b.h \\\n    /usr/c.h\n"),
              testing::ElementsAre("a.cu", "my dir/b.h", "/usr/c.h"));
  EXPECT_TRUE(read_dependencies("").empty());
}

}  // namespace
}  // namespace gatehouse::kernels
