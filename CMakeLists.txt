cmake_minimum_required(VERSION 3.22)
project(Gatehouse VERSION 0.1.0 DESCRIPTION "Enforces a repository's contribution rules" LANGUAGES CXX)

option(BUILD_TESTING "Build the tests and the benchmark" ON)
option(GATEHOUSE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(GATEHOUSE_STATIC "Link the C++ libraries statically where they allow it, for a faster start" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies inside std::string that cannot happen.
  add_compile_options(-Wno-restrict)
endif()
if(GATEHOUSE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# A release compiles each library as one file, so a hook would otherwise hold all of each library that it uses.
# The other builds link with mold if it is installed, which saves a few seconds for each program.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=mold GATEHOUSE_HAS_MOLD)
  add_link_options($<$<BOOL:${GATEHOUSE_HAS_MOLD}>:-fuse-ld=mold>)
elseif(APPLE)
  add_link_options(LINKER:-dead_strip)
else()
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(LINKER:--gc-sections)
endif()

add_compile_definitions(GATEHOUSE_VERSION="${PROJECT_VERSION}")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(src)
add_subdirectory(kernels-check)
add_subdirectory(hooks)
include(cmake/Packaging.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
