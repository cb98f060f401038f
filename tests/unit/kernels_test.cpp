#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/shell.hpp"
#include "kernels/compile/ptxas.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {
namespace {

using testing::ElementsAre;

Unit unit_of(std::string_view arguments) {
  Unit unit{.file = "a.cu"};
  add_arguments(unit, shell_words(arguments),
                {[](const std::string& path) { return "moved/" + path; },
                 [](const std::string& path) {
                   return path == "loop" ? std::optional<std::string>("@loop") : std::nullopt;
                 }});
  return unit;
}

TEST(NvccArguments, OutputsAndArchitecturesAreTakenOut) {
  const Unit unit = unit_of(
      "-c -o a.o -MD -MT a.o -MF=a.d -t0 --threads 4 -dlto -Xfatbin -compress-all -dc -Xcompiler -c -O3 "
      "-gencode arch=compute_80,code=[sm_86,compute_80] --generate-code=arch=compute_90a,code=compute_90a "
      "-arch=native");
  EXPECT_THAT(unit.flags, ElementsAre("-rdc=true", "-Xcompiler", "-c", "-O3"));
  EXPECT_EQ(join_names(unit.architectures), "sm_86, sm_90a");
}

TEST(NvccArguments, PathsAreMovedInEverySpelling) {
  const Unit unit = unit_of(
      "-Ia -I b,c --include-path=d -isystem=e -isystem f --pre-include g.h -ccbin g++ -Xcompiler=-Wall,-Ih");
  EXPECT_THAT(unit.search_folders(),
              ElementsAre("moved/a", "moved/b", "moved/c", "moved/d", "moved/e", "moved/f", "h"));
  EXPECT_THAT(values_of(unit.flags, "-include"), ElementsAre("moved/g.h"));
  EXPECT_THAT(values_of(unit.flags, "-ccbin"), ElementsAre("g++"));
  EXPECT_THROW(unit_of("-optf absent"), Blocked);
  EXPECT_THROW(unit_of("@loop"), Blocked);
}

TEST(NvccArguments, RestrictedUnitGetsTheCodeThatWouldRun) {
  Unit unit = unit_of("-arch=sm_80 -gencode arch=compute_90a,code=sm_90a");
  const Architectures asked = parse_architectures({"75", "89", "90", "100"});
  EXPECT_EQ(join_names(unit.select_architectures(asked)), "sm_75, sm_89, sm_90a, sm_100");
  unit.is_restricted = true;
  EXPECT_EQ(join_names(unit.select_architectures(asked)), "sm_80, sm_90a");
}

TEST(KernelNames, HoldNoHashOfThePath) {
  for (const char* symbol : {"_ZN36_GLOBAL__N__fc5de4e3_4_a_cu_09d379b94anonILi2EEEvPf",
                             "__nv_static_25__0123abcd_4_b_cu_11d379b9__ZN36_GLOBAL__N__0123abcd_4_b_cu_"
                             "11d379b94anonILi2EEEvPf"}) {
    EXPECT_EQ(KernelName::demangle(symbol).full, "(anonymous namespace)::anon<2>(float*)");
  }
  EXPECT_EQ(
      KernelName::demangle("_Z2apIZN34_INTERNAL_fc5de4e3_4_a_cu_09d379b92goEPfEUlvE_EvT_").abbreviated(),
      "ap<go(float*)::{lambda()#1}>");
  EXPECT_EQ(KernelName::demangle("f").full, "f");
}

TEST(KernelNames, HaveShorterForms) {
  const KernelName name{
      "std::enable_if<(4)>(2), void>::type ops::mix<std::pair<int, float> >(void (*)(int))"};
  EXPECT_EQ(name.abbreviated(), "ops::mix<std::pair<int, float> >");
  EXPECT_EQ(name.qualified(), "ops::mix");
  EXPECT_EQ(name.identifier(), "mix");
}

constexpr std::string_view report = R"(ptxas info    : 0 bytes gmem
ptxas info    : Function properties for _Z6helperPf
    24 bytes stack frame, 20 bytes spill stores, 20 bytes spill loads
ptxas info    : Compiling entry function '_Z1kPf' for 'sm_80'
ptxas info    : Function properties for _Z1kPf
    8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads
ptxas info    : Used 40 registers, used 1 barriers, 32 bytes cumulative stack size, 4096 bytes smem, 360 bytes cmem[0]
)";

TEST(Ptxas, FiguresGoToTheirOwnFunction) {
  const Resources found = read_resources(report, {{"_Z1kPf", {.max_threads = 128}}});
  ASSERT_EQ(found.kernels.size(), 1);
  EXPECT_EQ(found.kernels[0].usage, (ResourceUsage{40, 4, 12, 32, 4096, 128}));
  EXPECT_EQ(found.functions.at(0).name.full, "helper(float*)");
}

TEST(Ptxas, AnyFigureThatCannotBeReadIsAnError) {
  for (const auto& [from, to] : {std::pair("Used 40", "Used forty"),
                                 {"Used 40", "Needs 40"},
                                 {"4096 bytes", "4 KiB"},
                                 {"12 bytes spill loads", ""},
                                 {"Compiling entry", "Building"},
                                 {"properties for _Z1kPf", "facts on _Z1kPf"}}) {
    EXPECT_THROW(read_resources(replace_all(report, from, to), {{"_Z1kPf", {}}}), Blocked) << from;
  }
}

}  // namespace
}  // namespace gatehouse::kernels
