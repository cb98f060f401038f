find_package(GTest REQUIRED)
include(GoogleTest)

# The tests spend their time in git and other programs, so optimising them only slows the build.
add_compile_options(-O0)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_precompile_headers(test_support PRIVATE support/precompiled.hpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC gatehouse_base GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC
  GATEHOUSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  GATEHOUSE_PROGRAMS_DIR="${PROJECT_BINARY_DIR}/bin")
set(programs gatehouse gatehouse-pre-commit gatehouse-commit-msg gatehouse-pre-push gatehouse-agent-hook
  kernels-check prsize stack-check reference)

add_library(fuzz_targets STATIC fuzz/targets.cpp)
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC gatehouse_agents gatehouse_checks)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()

foreach(suite unit property e2e)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${sources})
  target_precompile_headers(${suite}_tests REUSE_FROM test_support)
  target_link_libraries(${suite}_tests PRIVATE
    test_support fuzz_targets gatehouse_review gatehouse_setup nlohmann_json::nlohmann_json GTest::gtest_main)
  gtest_discover_tests(${suite}_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${suite})
endforeach()

# The unit tests start none of the programs.
add_dependencies(property_tests ${programs})
add_dependencies(e2e_tests ${programs})

foreach(name content hook kernels lint scale size stack triton)
  add_executable(${name}-benchmark EXCLUDE_FROM_ALL bench/${name}_benchmark.cpp)
  target_link_libraries(${name}-benchmark PRIVATE test_support)
  target_precompile_headers(${name}-benchmark REUSE_FROM test_support)
  add_dependencies(${name}-benchmark ${programs})
endforeach()

add_executable(minimal-hook EXCLUDE_FROM_ALL bench/minimal_hook.cpp)
target_link_libraries(minimal-hook PRIVATE gatehouse_base ${GATEHOUSE_RUNTIME_FLAGS})
add_dependencies(hook-benchmark minimal-hook)
