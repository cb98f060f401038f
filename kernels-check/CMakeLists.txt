gatehouse_library(kernels LAYER kernels
  SOURCES architecture.cpp baseline.cpp build_folder.cpp build_toml.cpp builder.cpp checkout.cpp cmake.cpp
          cmake_inputs.cpp compile_commands.cpp compiler.cpp coverage.cpp definitions.cpp diagnostics.cpp failures.cpp
          figures_report.cpp findings.cpp frameworks.cpp include_graph.cpp kernel.cpp limits.cpp matching.cpp
          memory.cpp plan.cpp project.cpp proposal.cpp ptxas.cpp revision.cpp rule.cpp source_tree.cpp toolkit.cpp
          unit.cpp
  USES engine
  EXTERNAL nlohmann_json::nlohmann_json)
target_include_directories(gatehouse_kernels SYSTEM PRIVATE ${TOML_INCLUDE_DIR})

gatehouse_program(kernels-check SOURCES main.cpp USES command_line)
