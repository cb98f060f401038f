// Architectures, matching kernels with their base, and the policy's limits, as docs/kernels.md describes
// them.

#include <gmock/gmock.h>

#include <list>

#include "kernels/analysis/limits.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels {
namespace {

TEST(GpuArchitectures, HaveSeveralSpellings) {
  for (const auto& [text, expected] : {std::pair("sm_80", "sm_80"),
                                       {"SM90A", "sm_90a"},
                                       {"compute_100f", "sm_100f"},
                                       {"8.6", "sm_86"},
                                       {"12.0+PTX", "sm_120"},
                                       {"75-real", "sm_75"},
                                       {"90a-virtual", "sm_90a"},
                                       {"8", ""},
                                       {"native", ""},
                                       {"sm_80b", ""},
                                       {"", ""}}) {
    const auto parsed = Architecture::parse(text);
    EXPECT_EQ(parsed ? parsed->name() : "", expected) << text;
  }
  EXPECT_EQ(join_names(parse_architectures({"100", "9.0a", "sm_90", "90"})), "sm_90, sm_90a, sm_100");
}

TEST(GpuArchitectures, CodeRunsOnLaterGpusOfItsMajorVersion) {
  for (const auto& [code, gpu, expected] : {std::tuple("80", "80", true),
                                            {"80", "89", true},
                                            {"86", "80", false},
                                            {"80", "90", false},
                                            {"90a", "90", true},
                                            {"100a", "103", false},
                                            {"100f", "103", true}}) {
    EXPECT_EQ(Architecture::parse(code)->runs_on(*Architecture::parse(gpu)), expected)
        << code << " on " << gpu;
  }
}

TEST(GpuArchitectures, OccupancyFollowsTheScarcestResource) {
  const struct {
    uint32_t number;
    Launch launch;
    std::optional<uint32_t> expected;
  } cases[] = {
      {80, {32, 0, 256}, 100},          {80, {64, 0, 256}, 50},     {80, {70, 8192, 256}, 38},
      {80, {128, 24576, 256}, 25},      {80, {16, 40000, 256}, 50}, {80, {16, 0, 32}, 50},
      {80, {128, 0, 1024}, 0},          {86, {32, 0, 1024}, 67},    {75, {64, 0, 256}, 100},
      {35, {32, 0, 256}, std::nullopt},
  };
  for (const auto& [number, launch, expected] : cases) {
    EXPECT_EQ(occupancy({number}, launch), expected) << number << ": " << launch.registers << " registers";
  }
}

TEST(ToolkitVersions, AreComparedByNumber) {
  for (const auto& [version, minimum, expected] : {std::tuple("12.10", "12.9", true),
                                                   {"12.9.41", "12.9", true},
                                                   {"12.8.93", "12.9", false},
                                                   {"13.0", "", true},
                                                   {"", "2.12", false}}) {
    EXPECT_EQ(is_version_at_least(version, minimum), expected) << version << " against " << minimum;
  }
}

Kernel kernel_with(const char* name, uint32_t spill = 0, uint32_t registers = 32) {
  return {{name}, {.registers = registers, .spill_stores = spill, .spill_loads = spill}};
}

struct SourceVersions {
  const char* file;
  Kernels head;
  std::vector<Kernels> bases;
};

/// "name<-spill at the base" for a matched kernel, "+name" for a new one and "-name" for a removed one.
std::string describe_matches(const std::vector<SourceVersions>& sources) {
  std::list<CompileTask> tasks;
  const auto compiled = [&tasks](const char* file, const Kernels& kernels) {
    const CompileResult result{.succeeded = true, .resources = {kernels, {}}};
    return &tasks.emplace_back(CompileTask{nullptr, {.file = file}, {80}, result});
  };
  std::list<CompilePair> pairs;
  std::vector<const CompilePair*> pointers;
  for (const SourceVersions& source : sources) {
    CompilePair& pair = pairs.emplace_back(CompilePair{compiled(source.file, source.head)});
    std::ranges::for_each(source.bases,
                          [&](auto& base) { pair.bases.push_back(compiled(source.file, base)); });
    pointers.push_back(&pair);
  }
  Strings words;
  for (const Comparison& one : match_kernels(pointers, true)) {
    const std::string& name = one.kernel.name.full;
    words.push_back(one.base ? concat(name, "<-", one.base->spill())
                             : concat(one.is_removed ? '-' : '+', name));
  }
  return join(words, " ");
}

TEST(KernelMatching, FollowsAKernelThroughAChange) {
  const auto k = [](const char* name, uint32_t spill = 0, uint32_t registers = 32) {
    return kernel_with(name, spill, registers);
  };
  const struct {
    const char* what;
    std::vector<SourceVersions> sources;
    const char* expected;
  } cases[] = {
      {"same name", {{"a", {k("f()", 9)}, {{k("f()", 4)}}}}, "f()<-4"},
      {"new parameter", {{"a", {k("f(int)", 9)}, {{k("f()", 4)}}}}, "f(int)<-4"},
      {"new overload", {{"a", {k("f()", 4), k("f(int)", 4)}, {{k("f()", 4)}}}}, "f()<-4 +f(int)"},
      {"moved", {{"a", {}, {{k("f()", 4)}}}, {"b", {k("ops::f()", 9)}, {}}}, "ops::f()<-4"},
      {"copied", {{"a", {k("f()", 4)}, {{k("f()", 4)}}}, {"b", {k("f()", 4)}, {}}}, "f()<-4 +f()"},
      {"renamed with the same figures", {{"a", {k("g()", 4), k("h()", 9)}, {{k("f()", 4)}}}}, "g()<-4 +h()"},
      {"renamed as the only loss", {{"a", {k("g()", 2)}, {{k("f()", 4)}}}}, "g()<-4"},
      {"unrelated", {{"a", {k("g()", 0, 40)}, {{k("f()")}}}}, "-f() +g()"},
      {"nearest instance",
       {{"a", {k("f<120>()", 1), k("f<20>()", 1)}, {{k("f<128>()", 8), k("f<16>()", 2)}}}},
       "f<120>()<-8 f<20>()<-2"},
      {"one instance for one",
       {{"a", {k("f<65>()", 8), k("f<99>()", 8)}, {{k("f<64>()", 8)}}}},
       "f<65>()<-8 +f<99>()"},
      {"new template argument",
       {{"a", {k("f<4, false>()", 8), k("f<4, true>()", 8)}, {{k("f<4>()", 8)}}}},
       "f<4, false>()<-8 f<4, true>()<-8"},
      {"merge takes the larger spill", {{"a", {k("f()", 6)}, {{k("f()", 2)}, {k("f()", 6)}}}}, "f()<-6"},
      {"merge removes only what both had", {{"a", {}, {{k("f()"), k("g()")}, {k("f()")}}}}, "-f()"},
  };
  for (const auto& [what, sources, expected] : cases) {
    EXPECT_EQ(describe_matches(sources), expected) << what;
  }
}

KernelsSettings kernels_settings(std::string_view yaml) {
  return parse_policy(concat("rules: {kernels: {", yaml, "}}"), "policy", {}).settings_for<KernelsSettings>();
}

/// "code:level" for each finding, without the rule's name.
std::string describe_findings(const std::vector<Finding>& findings) {
  Strings words;
  for (const Finding& finding : findings) {
    words.push_back(concat(file_name_of(finding.code), ':', name_of(finding.level)));
  }
  return join(words, " ");
}

const CompileTask hopper_task{nullptr, {.file = "k/a.cu"}, {90, "a"}};

TEST(KernelLimits, CompareWithTheBaseAndTheBudgets) {
  constexpr ResourceUsage lean{.registers = 32};
  constexpr ResourceUsage wide{.registers = 64};
  constexpr ResourceUsage spilling{.registers = 32, .spill_stores = 16, .spill_loads = 8};
  const struct {
    const char* settings;
    std::optional<ResourceUsage> base;
    ResourceUsage head;
    const char* expected;
  } cases[] = {
      {"", lean, spilling, "spill:error"},
      {"", std::nullopt, spilling, "spill:error"},
      {"", spilling, spilling, ""},
      {"", spilling, {32, 8, 12}, "spill:error"},
      {"", lean, {32, 0, 0, 512, 1024}, ""},
      {"spills: warn", lean, spilling, "spill:warn"},
      {"spills: off", lean, spilling, ""},
      {"", lean, wide, "occupancy:warn"},
      {"", std::nullopt, wide, ""},
      {"occupancy: error", lean, wide, "occupancy:error"},
      {"occupancy: off", lean, wide, ""},
      {"block-size: 32", lean, wide, ""},
      {"budgets: {kernel: mix, block-size: 32}", lean, wide, ""},
      {"budgets: {kernel: mix, occupancy: 50%}", lean, wide, ""},
      {"budgets: {kernel: mix, occupancy: 51}", lean, wide, "budget:error"},
      {"budgets: {kernel: mix, occupancy: 51}", wide, wide, ""},
      {"budgets: {kernel: mix, spills: 16}", lean, spilling, ""},
      {"budgets: {kernel: mix, spills: 15}", lean, spilling, "budget:error"},
      {"budgets: {kernel: mix, spills: 0}", spilling, spilling, ""},
      {"budgets: {kernel: mix, registers: 31}", std::nullopt, lean, "budget:error"},
      {"budgets: {kernel: mix, stack: 8, shared: 8}", lean, {32, 0, 0, 9, 9}, "budget:error budget:error"},
      {"budgets: [{kernel: '*', spills: 0}, {kernel: mix, spills: 16}]", lean, spilling, ""},
      {"budgets: [{kernel: '*', spills: 0}, {kernel: mix, stack: 16}]", lean, spilling, "budget:error"},
      {"waivers: {kernel: mix, reason: x}", lean, {64, 4, 4}, "waived:note waived:note"},
  };
  for (const auto& [yaml, base, head, expected] : cases) {
    const KernelsSettings settings = kernels_settings(yaml);
    const Comparison comparison{&hopper_task, {{"mix(float*)"}, head}, base};
    EXPECT_EQ(describe_findings(Limits(settings, Level::warn).check(comparison)), expected) << yaml;
  }
}

TEST(KernelLimits, SpillOnlyWarnsWithoutABaseOrInADeviceFunction) {
  const KernelsSettings settings = kernels_settings("");
  const struct {
    Comparison comparison;
    const char* expected;
  } cases[] = {
      {{.task = &hopper_task, .kernel = kernel_with("f()", 4), .has_base = false}, "spill:warn"},
      {{.task = &hopper_task, .kernel = kernel_with("f()", 4), .is_function = true}, "function-spill:warn"},
      {{.task = &hopper_task, .kernel = kernel_with("__internal_trig", 4), .is_function = true}, ""},
      {{.task = &hopper_task, .kernel = kernel_with("f()", 4), .is_removed = true}, ""},
  };
  for (const auto& [comparison, expected] : cases) {
    EXPECT_EQ(describe_findings(Limits(settings, Level::warn).check(comparison)), expected);
  }
}

TEST(KernelLimits, SelectKernelsByNamePathAndArchitecture) {
  const Comparison comparison{&hopper_task,
                              kernel_with("(anonymous namespace)::ops::gemm<128, float>(float*)")};
  for (const auto& [selector, matches] : {std::pair("kernel: gemm", true),
                                          {"kernel: 'ops::gemm'", true},
                                          {"kernel: 'gemm<128,float>'", true},
                                          {"kernel: 'ops::gemm<128, *>'", true},
                                          {"kernel: 'ge*'", true},
                                          {"kernel: gem", false},
                                          {"kernel: 'g.mm'", false},
                                          {"kernel: 'gemm<64, *>'", false},
                                          {"kernel: gemm, paths: k/", true},
                                          {"kernel: gemm, paths: other/", false},
                                          {"kernel: gemm, arch: sm_90", true},
                                          {"kernel: gemm, arch: sm_90a", true},
                                          {"kernel: gemm, arch: sm_80", false}}) {
    const KernelsSettings settings = kernels_settings(concat("budgets: {", selector, "}"));
    EXPECT_EQ(Limits(settings, Level::warn).find_unused({comparison}).empty(), matches) << selector;
  }
}

}  // namespace
}  // namespace gatehouse::kernels
