gatehouse_library(kernel_projects COLD LAYER kernels FILES project/*.cpp architecture.cpp toolkit.cpp
  USES gates EXTERNAL nlohmann_json::nlohmann_json)
gatehouse_library(kernels COLD LAYER kernels USES kernel_projects)
target_include_directories(gatehouse_kernel_projects SYSTEM PRIVATE ${TOML_INCLUDE_DIR})

# The program holds its Python script as text, so that it needs no file beside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/project/setup_commands.py)
file(READ kernels/project/setup_commands.py script)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/scripts/setup_commands.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
constexpr std::string_view setup_commands_script = R"python(@script@)python";
]])

gatehouse_program(kernels-check SOURCES main.cpp USES commands)
