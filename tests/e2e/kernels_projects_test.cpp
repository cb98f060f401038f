// Finding the kernels in CMake projects, compilation databases and build.toml files.

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {
namespace {

class KernelProjects : public KernelSandbox {
 protected:
  /// CMake's two checks of nvcc take most of the time of configuring. One is skipped, and the other runs once
  /// and is then replayed.
  void skip_compiler_checks() {
    write("../toolchain.cmake", "set(CMAKE_CUDA_COMPILER_FORCED ON)\n");
    environment().set("CMAKE_TOOLCHAIN_FILE", (top() / "toolchain.cmake").native());
    before_nvcc(R"(case "$*" in *CMakeCUDACompilerId.cu*)
      [ -d "$SANDBOX/trial" ] || { "$REAL_NVCC" "$@" > log 2>&1 && cp -r . "$SANDBOX/trial"; }
      cp -r "$SANDBOX/trial/." . && exec cat log
    esac)");
  }

  void write_cmake_project(std::string_view more = "") const {
    write(".gitignore", "/build/\n");
    write("CMakeLists.txt", concat(R"(cmake_minimum_required(VERSION 3.20)
project(Demo LANGUAGES CUDA)
set(CMAKE_CUDA_ARCHITECTURES 80)
configure_file(config.h.in generated/config.h)
add_library(demo OBJECT src/a.cu)
target_include_directories(demo PRIVATE "my include" ${CMAKE_BINARY_DIR}/generated)
target_compile_definitions(demo PRIVATE WIDTH=4 NAME="a b")
)",
                                   more));
    write("config.h.in", "#define TILE 8\n");
    write("my include/a.h", "");
    write("src/a.cu",
          "#include <a.h>\n#include <config.h>\nstatic_assert(WIDTH * TILE == 32 && sizeof(NAME) == 4);\n");
  }
};

TEST_F(KernelProjects, CmakeGivesFlagsAndGeneratedHeaders) {
  write_cmake_project();
  start_with("cmake: .");
  write("my include/a.h", "int more;\n");
  EXPECT_THAT(check(), exits(0, {"1 source for sm_80"}));
  compiled();
  write("my include/a.h", "#error edited\n");
  EXPECT_THAT(check(), exits(1, {"my include/a.h:1: #error edited"}));
  EXPECT_THAT(read("../calls"), Not(HasSubstr("CompilerId"))) << "an edit does not configure again";
  for (const char* edit : {"sed -i s/8/9/ config.h.in", "sed -i s/WIDTH=4/WIDTH=5/ CMakeLists.txt"}) {
    ok(concat("git reset -q --hard main; ", edit));
    EXPECT_THAT(check(), exits(1, {"src/a.cu:3: static assertion failed"})) << edit;
  }
  ok("git reset -q --hard main; echo Words > README.md");
  commit_all();
  EXPECT_THAT(sh(only_on_path("git") + "kernels-check"), exits(0, {"affects no CUDA source"}));
}

TEST_F(KernelProjects, CmakeErrorIsTheChangesOnlyIfItIsNew) {
  skip_compiler_checks();
  write_cmake_project("add_library(linked SHARED src/b.cu)\ntarget_link_libraries(linked Absent::here)\n");
  write("src/b.cu", "");
  start_with("cmake: .");
  write("src/b.cu", plain_kernel);
  write("src/stray.cu", "#error in no target\n");
  EXPECT_THAT(check(),
              exits(0, {"scale (new)", "src/stray.cu: not checked, as the project does not build it"}));
  ok("git rm -q src/a.cu");
  EXPECT_THAT(check(),
              AllOf(exits(1, {"Cannot find source file: src/a.cu"}), Not(exits(1, {"Absent::here"}))));
  ok("git checkout -q main -- src/a.cu; echo 'no_such_command()' >> CMakeLists.txt");
  EXPECT_THAT(check(), exits(1, {"CMakeLists.txt:10: CMake: Unknown CMake command \"no_such_command\""}));
  write("src/b.cu", "");
  EXPECT_THAT(check("--base HEAD~"), exits(3, {"[kernels/configure]"}));
}

TEST_F(KernelProjects, CmakeCopiesAndGeneratorsAreWatched) {
  skip_compiler_checks();
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(Demo LANGUAGES CUDA)
file(COPY public DESTINATION .)
add_custom_target(tables COMMAND sh ${CMAKE_SOURCE_DIR}/tables.sh)
add_library(demo OBJECT a.cu)
target_include_directories(demo PRIVATE ${CMAKE_BINARY_DIR})
)");
  write("public/copied.h", "");
  write("tables.sh", "touch tables.h\n");
  write("a.cu", "#include <public/copied.h>\n#ifdef TABLES\n#include <tables.h>\n#endif\n");
  start_with("cmake: ., arch: sm_80");
  ok("kernels-check --all");
  write("public/copied.h", "#error copied\n");
  EXPECT_THAT(check(), exits(1, {"#error copied"}));
  ok("git reset -q --hard main");
  write(".gatehouse.yaml",
        "rules: {kernels: {cmake: {generate: tables, options: -DCMAKE_CUDA_FLAGS=-DTABLES}}}");
  write("tables.sh", "echo '#error generated' > tables.h\n");
  EXPECT_THAT(check(), exits(1, {"#error generated"}));
}

TEST_F(KernelProjects, FilesThatCmakeReadsThroughVariablesAreWatched) {
  skip_compiler_checks();
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(Demo LANGUAGES CUDA)
set(NAME config)
set(TILES tiles.txt)
configure_file(${NAME}.tmpl config.h)
file(STRINGS ${TILES} TILE)
add_library(demo OBJECT a.cu)
target_compile_options(demo PRIVATE --options-file=${CMAKE_SOURCE_DIR}/nvcc.rsp -DTILE=${TILE} -I${CMAKE_BINARY_DIR})
)");
  write("config.tmpl", "#define DEPTH 1\n");
  write("tiles.txt", "1\n");
  write("nvcc.rsp", "-DWIDTH=1\n");
  write("a.cu", "#include <config.h>\nstatic_assert(DEPTH * TILE * WIDTH == 1);\n");
  start_with("cmake: ., arch: sm_80");
  ok("kernels-check --all");
  for (const char* input : {"config.tmpl", "tiles.txt", "nvcc.rsp"}) {
    ok(concat("git reset -q --hard main; sed -i s/1/2/ ", input));
    EXPECT_THAT(check(), exits(1, {"static assertion failed"})) << input;
  }
}

TEST_F(KernelProjects, WhatConfiguringWritesIsWatchedWhereverItGoes) {
  skip_compiler_checks();
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(Demo LANGUAGES CUDA)
include(FetchContent)
FetchContent_Declare(dep URL ${CMAKE_SOURCE_DIR}/vendor)
FetchContent_MakeAvailable(dep)
file(WRITE ${CMAKE_SOURCE_DIR}/rewritten.h "#define A 1\n")
set(VERSION_FILE ${CMAKE_SOURCE_DIR}/version.h)
file(STRINGS ${VERSION_FILE} VERSION)
add_library(demo OBJECT a.cu)
target_compile_options(demo PRIVATE -DD=${VERSION} -I${CMAKE_BINARY_DIR} -I${dep_SOURCE_DIR} -I${CMAKE_SOURCE_DIR}/inc)
)");
  write("rewritten.h", "#define A 1\n");
  write("vendor/dep.h", "#define B 1\n");
  write("inc/config.h", "#define C 1\n");
  write("version.h", "1\n");
  write("a.cu",
        "#include \"rewritten.h\"\n#include <dep.h>\n#include <config.h>\nstatic_assert(A * B * C * D == "
        "1);\n");
  start_with("cmake: ., arch: sm_80");
  ok("kernels-check --all");
  for (const char* edit :
       {"sed -i 's/A 1/A 2/' CMakeLists.txt", "sed -i s/1/2/ vendor/dep.h", "echo 2 > version.h",
        R"(echo 'file(WRITE ${CMAKE_BINARY_DIR}/config.h "#define C 2")' >> CMakeLists.txt)"}) {
    ok(concat("git reset -q --hard main; ", edit));
    EXPECT_THAT(check(), exits(1, {"static assertion failed"})) << edit;
  }
}

TEST_F(KernelProjects, TrackedResponseFileIsTheCommits) {
  write(".gitignore", "/compile_commands.json\n");
  write("compile_commands.json",
        R"([{"directory": ".", "file": "a.cu", "command": "nvcc -optf nvcc.rsp -c a.cu"}])");
  write("nvcc.rsp", "-DWIDTH=1\n");
  write("a.cu", "static_assert(WIDTH == 1);\n");
  start_with("compile-commands: compile_commands.json");
  commit_unchecked("nvcc.rsp", "-DWIDTH=2\n");
  write("nvcc.rsp", "-DWIDTH=1\n");
  EXPECT_THAT(sh("kernels-check"), exits(1, {"static assertion failed"}));
}

TEST_F(KernelProjects, PathInAMacroOfTheDatabaseIsTheCommits) {
  write(".gitignore", "/compile_commands.json\n");
  write("compile_commands.json",
        concat(R"([{"directory": ".", "file": "a.cu", "arguments": ["nvcc", "-DCONFIG=\")", repo().native(),
               R"(/config.h\"", "-c", "a.cu"]}])"));
  write("config.h", "#error committed\n");
  write("a.cu", "#include CONFIG\n");
  start_with("compile-commands: compile_commands.json");
  write("config.h", "");
  EXPECT_THAT(sh("kernels-check --all --head HEAD"), exits(1, {"config.h:1: #error committed"}));
}

TEST_F(KernelProjects, DatabaseIsMappedOntoTheCommit) {
  write_cmake_project();
  start_with("compile-commands: build/compile_commands.json");
  commit_unchecked("my include/a.h", "#error committed\n");
  EXPECT_THAT(sh("kernels-check"), exits(3, {"there is no build/compile_commands.json"}));
  write("my include/a.h", "");
  ok("cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  EXPECT_THAT(sh("kernels-check"), exits(1, {"my include/a.h:1: #error committed"}));
  write("my include/a.h", "int fixed;\n");
  EXPECT_THAT(check(), exits(0, {"kernels: passed"}));
  write("src/new.cu", "");
  EXPECT_THAT(check(), exits(3, {"src/new.cu: it is not in build/compile_commands.json"}));
  write("build/compile_commands.json", "[{\"file\": ");
  EXPECT_THAT(sh("kernels-check"), exits(3, {"is not a compilation database"}));
}

TEST_F(KernelProjects, DatabaseWithResponseFilesAndItsOwnArchitectures) {
  write(".gitignore", "/out/\n");
  write("inc/a.h", "");
  write("a.cu", "#include <a.h>\nstatic_assert(DEEP == 2);\n");
  write("b.cu", "");
  write("hopper.cu", "");
  write("out/outer.rsp", "-I ../inc\r\n--options-file inner.rsp\r\n");
  write("out/inner.rsp", "-DDEEP=2");
  const auto entry = [this](std::string_view file, std::string_view arguments) {
    return concat(R"({"directory": ")", repo().native(), R"(/out", "file": "../)", file,
                  R"(", "arguments": ["ccache", "/opt/cuda/bin/nvcc", "-c", "-o", "x.o", "../)", file, "\", ",
                  arguments, "]}");
  };
  write("out/compile_commands.json",
        concat("\xEF\xBB\xBF[", entry("a.cu", R"("@outer.rsp", "-arch=sm_86")"), ',',
               entry("b.cu", R"("-arch=sm_90a")"), ',', entry("hopper.cu", R"("-arch", "sm_90a")"), ']'));
  start_with("compile-commands: out");
  ok("kernels-check --all");
  EXPECT_EQ(compiled(), "a.cu:sm_86 b.cu:sm_90a hopper.cu:sm_90a");
  EXPECT_THAT(sh("kernels-check --all --arch sm_80"),
              exits(0, {"b.cu: not checked, as it and 1 more source are built only for sm_90a"}));
  EXPECT_EQ(compiled(), "a.cu:sm_80");
}

constexpr std::string_view manifest = R"([general]
name = "relu"
edition = 5

[kernel.relu]
backend = "cuda"
depends = []
cuda-capabilities = ["5.0", "8.0+PTX", "9.0a"]
cuda-flags = ["-DWIDTH=4"]
include = ["inc"]
src = ["cuda/relu.cu", "inc/relu.h"]

[kernel.relu_rocm]
backend = "rocm"
depends = []
src = ["rocm/relu.cu"]
)";

TEST_F(KernelProjects, BuildTomlGivesSourcesCapabilitiesAndFlags) {
  write("relu/build.toml", concat("\xEF\xBB\xBF", replace_all(manifest, "\n", "\r\n")));
  write("relu/cuda/relu.cu", "#include <relu.h>\nstatic_assert(WIDTH == 4);\n");
  write("relu/inc/relu.h", "");
  write("relu/rocm/relu.cu", "#error not for nvcc\n");
  start_with("build-toml: build.toml");
  EXPECT_THAT(sh("kernels-check --all"), exits(0, {"kernels: passed"}));
  EXPECT_THAT(compiled(), HasSubstr("relu/cuda/relu.cu:sm_80 relu/cuda/relu.cu:sm_90a"));
  EXPECT_THAT(sh("kernels-check --all --arch sm_86"), exits(0, {"for sm_80 with"}));
  EXPECT_THAT(sh("kernels-check --all --arch sm_75"), exits(0, {"kernels: skipped", "not checked"}));

  write("relu/inc/relu.h", "#include \"extra.h\"\n");
  write("relu/inc/extra.h", "");
  EXPECT_THAT(check("--arch sm_80"), exits(1, {"relu/build.toml: relu/inc/extra.h is included, but"}));
  for (const auto& [edit, code, text] :
       {std::tuple("s|, .inc/relu.h.||", 1, "[kernels/unlisted-header]"),
        {"s|inc/relu.h|inc/gone.h|", 1, "relu/build.toml:11: kernel relu lists inc/gone.h"},
        {"s|= 5|=|", 1, "relu/build.toml:3: this is not valid TOML"},
        {"s|\"cuda\"|\"cdua\"|", 1, "unknown backend 'cdua'"},
        {"s|^include.*|include = [1]|", 1, "relu/build.toml:10: a list of strings is expected"},
        {"s|9.0a|hopper|", 1, "'hopper' is no CUDA capability"},
        {R"(s|^include|cuda-minver = "99.0"\ninclude|; s|=4|=5|)", 3, "it needs CUDA 99.0"}}) {
    ok(concat("git reset -q --hard main; sed -i '", edit, "' relu/build.toml"));
    EXPECT_THAT(check("--arch sm_80"), exits(code, {text}));
  }
  ok("git reset -q --hard main; git rm -q relu/inc/relu.h; echo 'rules: {kernels: {build-toml: build.toml, "
     "if-missing: skip}}' > .gatehouse.yaml");
  commit_all();
  EXPECT_THAT(sh(only_on_path("git") + "kernels-check"), exits(1, {"lists inc/relu.h", "not run: nvcc"}));
}

TEST_F(KernelProjects, BuildTomlFindsTorchThroughPython) {
  write("build.toml", "[kernel.a]\nbackend = 'cuda'\ndepends = ['torch']\nsrc = ['a.cu']\n");
  write("a.cu", "#include <torch/stand_in.h>\n");
  write("../site/torch/__init__.py", "raise SystemExit('importing torch takes seconds')\n");
  write("../site/torch/include/torch/csrc/api/include/torch/stand_in.h", "");
  start_with("build-toml: build.toml, arch: sm_80");
  EXPECT_THAT(sh("kernels-check --all"), exits(3, {"torch/stand_in.h is not found"}));
  EXPECT_THAT(sh("PYTHONPATH=$SANDBOX/site kernels-check --all"), exits(0, {"kernels: passed"}));
}

TEST_F(KernelProjects, BuildTomlGivesCutlassTheStableAbiAndTheStandardOfTorch) {
  write("build.toml",
        "[torch]\nstable-abi = '2.10'\n[kernel.a]\ndepends = ['torch', 'cutlass_3_8']\nsrc = ['a.cu']\n");
  write("a.cu", R"(#include <cutlass/stand_in.h>
#include <cutlass/util/stand_in.h>
static_assert(TORCH_TARGET_VERSION == 0x020A000000000000ULL);
static_assert(__cplusplus >= 202002L);
)");
  write("../site/torch/__init__.py", "");
  write("../site/torch/version.py", "__version__ = '2.12.0+cu128'\n");
  write("../cutlass/include/cutlass/stand_in.h", "");
  write("../cutlass/tools/util/include/cutlass/util/stand_in.h", "");
  start_with("build-toml: build.toml, arch: sm_80");
  EXPECT_THAT(sh("PYTHONPATH=$SANDBOX/site CUTLASS_SRC_DIR=$SANDBOX/cutlass kernels-check --all"),
              exits(0, {"kernels: passed"}));
}

TEST_F(KernelProjects, InitProposesTheBuildSystemThatTheRepositoryHas) {
  const auto proposal = [this] {
    return ok("git add -A; gatehouse init --force > /dev/null; gatehouse rules kernels");
  };
  write("src/a.cu", "#include <lib/a.h>\n");
  write("include/lib/a.h", "");
  write("Makefile", "a.o:\n\tnvcc --use_fast_math -c src/a.cu\n");
  ok("git init -q; git add -A");
  EXPECT_THAT(sh("kernels-check --all --arch sm_80"), exits(0, {"1 compiled"})) << "with no policy at all";
  EXPECT_THAT(proposal(), AllOf(HasSubstr("include: [include]"), HasSubstr("flags: [--use_fast_math]")));
  write("compile_commands.json", R"([{"command": "nvcc -c src/a.cu"}])");
  EXPECT_THAT(proposal(), HasSubstr("compile-commands: compile_commands.json"));
  write_cmake_project();
  EXPECT_THAT(proposal(), HasSubstr("cmake: {source}"));
  write("build.toml", manifest);
  write("flake.nix", "");
  EXPECT_THAT(proposal(), HasSubstr("build-toml: [build.toml]"));
  EXPECT_THAT(read(".gatehouse.yaml"), HasSubstr("add nix-kernels"));
  const std::string with_nvcc = read(".gatehouse.yaml");
  ok(only_on_path("git") + "gatehouse init --force");
  EXPECT_EQ(read(".gatehouse.yaml"), with_nvcc);
}

using NixPresets = Sandbox;

TEST_F(NixPresets, EvaluateFirstAndThenBuildOneOutput) {
  REQUIRE_PROGRAM("nix");
  // A store of its own, so that neither a daemon nor the network is asked.
  for (const char* name : {"NIX_STORE_DIR", "NIX_STATE_DIR", "NIX_LOG_DIR", "NIX_CONF_DIR"}) {
    environment().set(name, (top() / "nix" / name).native());
  }
  environment().set("NIX_CONFIG",
                    "sandbox = false\nsubstituters =\nbuild-users-group =\nflake-registry = /dev/null");
  const auto flake = [this](std::string_view cuda_variant) {
    const std::string system = ok("echo $(uname -m)-linux");
    return concat("{ outputs = _: let variant = script: derivation { name = \"variant\"; system = \"", system,
                  "\"; builder = \"/bin/sh\"; args = [\"-c\" script]; };\nin { packages.", system,
                  " = { default = variant \"exit 9\"; backendCi.cuda = ", cuda_variant, "; }; }; }\n");
  };
  write("flake.nix", flake(R"(variant "echo > $out")"));
  start("extends: [nix-kernels]");
  EXPECT_THAT(sh("gatehouse run nix-build"), exits(0, {"gate:nix-eval: passed", "gate:nix-build: passed"}));
  commit_unchecked("flake.nix", flake("misspelt"));
  EXPECT_THAT(sh("git push -q"), exits(1, {"undefined variable 'misspelt'", "gate:nix-build: skipped"}));
  commit_unchecked("flake.nix", flake(R"(variant "echo > $out")"));
  write(".gatehouse.yaml", "extends: [nix-flake]");
  EXPECT_THAT(sh("gatehouse run nix-build"), exits(1, {"gate:nix-eval: passed", "exit code 9"}));
  ok("chmod -R u+w ../nix");
}

TEST_F(KernelProjects, InitSwitchesCudaOnAndAFileThatAScriptReadsCounts) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p NONE)
option(P_NO_CUDA "Not this" OFF)
option(P_CUDA "Build the CUDA backend" OFF)
add_custom_target(version COMMAND touch version.h BYPRODUCTS version.h)
if(P_CUDA)
  enable_language(CUDA)
  execute_process(COMMAND sh -c "cat til?" WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} OUTPUT_VARIABLE size)
  add_library(k k.cu)
  target_compile_definitions(k PRIVATE TILE=${size})
endif()
)");
  write("k.cu", "static_assert(TILE == 32);\n");
  write("tile", "32");
  ok("git init -q; git add -A; gatehouse init");
  EXPECT_THAT(read(".gatehouse.yaml"),
              HasSubstr("cmake: {source: ., options: [-DP_CUDA=ON], generate: [version]}"));
  start_with("cmake: {options: -DP_CUDA=ON}, arch: sm_80");
  write("tile", "64");
  EXPECT_THAT(check(), exits(1, {"k.cu:1: static assertion failed"}));
}

}  // namespace
}  // namespace gatehouse::test
