find_package(GTest REQUIRED)
include(GoogleTest)

# The tests spend their time in git and other programs, so optimising them only slows the build.
add_compile_options(-O0)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

add_library(test_support STATIC support/ci_sandbox.cpp support/kernel_sandbox.cpp support/sandbox.cpp
  support/shell.cpp support/stack_sandbox.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC gatehouse_base GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC
  GATEHOUSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  GATEHOUSE_PROGRAMS_DIR="${PROJECT_BINARY_DIR}/bin")
add_dependencies(test_support
  gatehouse gatehouse-pre-commit gatehouse-commit-msg gatehouse-pre-push gatehouse-agent-hook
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
  target_link_libraries(${suite}_tests PRIVATE
    test_support fuzz_targets gatehouse_review nlohmann_json::nlohmann_json GTest::gtest_main)
  gtest_discover_tests(${suite}_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${suite})
endforeach()

foreach(name content hook kernels scale size stack)
  add_executable(${name}-benchmark bench/${name}_benchmark.cpp)
  target_link_libraries(${name}-benchmark PRIVATE test_support)
endforeach()
