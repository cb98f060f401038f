gatehouse_library(kernels COLD LAYER kernels USES gates EXTERNAL nlohmann_json::nlohmann_json)
target_include_directories(gatehouse_kernels SYSTEM PRIVATE ${TOML_INCLUDE_DIR})

gatehouse_program(kernels-check SOURCES main.cpp USES commands)
