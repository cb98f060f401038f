gatehouse_library(kernel_projects COLD LAYER kernels FILES project/*.cpp architecture.cpp toolkit.cpp
  USES gates EXTERNAL nlohmann_json::nlohmann_json)
gatehouse_library(kernel_python LAYER kernels FILES python/*.cpp USES kernel_projects)
gatehouse_library(kernel_analysis COLD LAYER kernels FILES analysis/*.cpp compile/*.cpp figures.cpp findings.cpp kernel.cpp
  USES kernel_projects)
gatehouse_library(kernels COLD LAYER kernels USES kernel_analysis kernel_python EXTERNAL nlohmann_json::nlohmann_json)
target_include_directories(gatehouse_kernel_projects SYSTEM PRIVATE ${TOML_INCLUDE_DIR})

# The program holds its Python scripts as text, so that it needs no file beside it.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS kernels/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(path IN LISTS scripts)
  cmake_path(GET path STEM name)
  file(READ ${path} script)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/scripts/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
constexpr std::string_view @name@_script = R"python(@script@)python";
]])
endforeach()

gatehouse_launcher(kernels-check)
