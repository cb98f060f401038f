# Lower layers first. A layer is divided where that keeps code out of a hook that does not need it, or lets its
# parts be compiled side by side.

set(json nlohmann_json::nlohmann_json)

gatehouse_library(json LAYER base FILES json.cpp USES base EXTERNAL ${json})
gatehouse_library(base LAYER base EXTERNAL ${GATEHOUSE_RE2} ${GATEHOUSE_UTF8PROC} Iconv::Iconv Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(gatehouse_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

gatehouse_library(git LAYER git USES json)
target_include_directories(gatehouse_git SYSTEM PRIVATE ${libgit2_INCLUDE_DIRS})
target_compile_definitions(gatehouse_git PRIVATE GATEHOUSE_LIBGIT2="${GATEHOUSE_LIBGIT2}")

gatehouse_library(github COLD LAYER github USES git)
target_include_directories(gatehouse_github SYSTEM PRIVATE ${CURL_INCLUDE_DIR})

gatehouse_library(yaml LAYER policy FILES node.cpp settings.cpp yaml*.cpp USES base EXTERNAL ${GATEHOUSE_YAML})
gatehouse_library(codegen COLD LAYER policy FILES codegen/*.cpp USES yaml)
add_executable(policy-codegen policy/codegen/main.cpp)
target_precompile_headers(policy-codegen REUSE_FROM gatehouse_precompiled)
target_link_libraries(policy-codegen PRIVATE gatehouse_codegen ${GATEHOUSE_RUNTIME_FLAGS})

# The generator leaves a file alone unless it changes, so a stamp says when it last ran.
set(rules_folder ${PROJECT_SOURCE_DIR}/rules)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB_RECURSE rule_names CONFIGURE_DEPENDS RELATIVE ${rules_folder} ${rules_folder}/*.yaml)
list(TRANSFORM rule_names PREPEND ${rules_folder}/ OUTPUT_VARIABLE rule_files)
file(STRINGS ${rules_folder}/schema.yaml rule_ids REGEX "^      [a-z-]+:$")
list(TRANSFORM rule_ids REPLACE "[ :]" "")
list(REMOVE_ITEM rule_ids keys)
list(TRANSFORM rule_ids REPLACE "-" "_")
set(settings_headers ${rule_ids} agents enums gate tool)
list(TRANSFORM settings_headers REPLACE ".+" "${generated}/settings/\\0.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rules_folder}/schema.yaml)
set(generated_sources ${generated}/packed_rules.cpp ${generated}/settings.cpp)
add_custom_command(OUTPUT ${generated}/stamp
  BYPRODUCTS ${generated_sources} ${settings_headers}
  COMMAND policy-codegen ${generated} ${rules_folder} ${rule_names}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS policy-codegen ${rule_files}
  VERBATIM)
add_custom_target(generated DEPENDS ${generated}/stamp)

gatehouse_library(policy LAYER policy USES yaml git)
target_sources(gatehouse_policy PRIVATE ${generated_sources})
set_source_files_properties(${generated_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(gatehouse_policy PUBLIC ${generated})
add_dependencies(gatehouse_policy generated)

gatehouse_library(markdown LAYER code FILES markdown*.cpp USES base EXTERNAL ${GATEHOUSE_CMARK})
gatehouse_library(code LAYER code USES policy)
gatehouse_library(secrets LAYER secrets USES policy)
gatehouse_library(bench COLD LAYER bench USES policy EXTERNAL ${json})
gatehouse_library(model LAYER model USES policy)
gatehouse_library(cache LAYER cache USES secrets)
gatehouse_library(exec LAYER exec USES cache model)
gatehouse_library(engine LAYER engine USES code exec)
gatehouse_library(gates COLD LAYER gates USES bench engine EXTERNAL ${GATEHOUSE_EXPAT} ${json})
gatehouse_library(report COLD LAYER report USES engine)
gatehouse_library(agents COLD LAYER agents USES engine EXTERNAL ${json})

gatehouse_library(pull_request COLD LAYER checks FILES pull_request/*.cpp attribution/pull_request.cpp
  USES markdown message_checks)
gatehouse_library(message_checks LAYER checks FILES message_rules.cpp messages/*.cpp attribution/*.cpp USES engine)
gatehouse_library(size LAYER checks FILES size/*.cpp USES engine markdown)
gatehouse_library(stack LAYER checks FILES stack/*.cpp USES gates github size)
gatehouse_library(workflow COLD LAYER checks FILES workflow/*.cpp USES gates EXTERNAL ${json})
gatehouse_library(toml_syntax COLD LAYER checks FILES content/toml_syntax.cpp USES engine)
target_include_directories(gatehouse_toml_syntax SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
gatehouse_library(content LAYER checks FILES content/*.cpp docs/*.cpp
  USES gates github markdown message_checks toml_syntax
  EXTERNAL ${GATEHOUSE_LIBYAML} ${json})
gatehouse_library(format LAYER checks FILES format/*.cpp USES engine EXTERNAL ${json})
gatehouse_library(lint COLD LAYER checks FILES lint/*.cpp USES format gates message_checks)
gatehouse_library(checks LAYER checks USES lint content pull_request kernels stack workflow)

gatehouse_library(setup COLD LAYER setup USES agents checks EXTERNAL ${json})
gatehouse_library(ci COLD LAYER ci USES checks report)
gatehouse_library(review COLD LAYER review USES ci)

gatehouse_library(entry LAYER cli FILES entry.cpp hook.cpp USES report)
gatehouse_library(parser LAYER cli FILES output.cpp parser.cpp USES entry EXTERNAL CLI11::CLI11)
gatehouse_library(commands COLD LAYER cli USES parser setup review)
gatehouse_program(gatehouse SOURCES cli/gatehouse_main.cpp USES commands hooks)
gatehouse_launcher(prsize)
gatehouse_launcher(stack-check)

add_custom_target(source_digest BYPRODUCTS ${generated}/source-digest ${generated}/source_digest.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${generated} -P ${PROJECT_SOURCE_DIR}/cmake/WriteSourceDigest.cmake
  VERBATIM)
target_sources(gatehouse_cache PRIVATE ${generated}/source_digest.cpp)
set_source_files_properties(${generated}/source_digest.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(gatehouse_cache source_digest)

gatehouse_library(docgen COLD LAYER docgen USES commands EXTERNAL ${json})
add_executable(docgen docgen/main.cpp)
set_target_properties(docgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
target_link_libraries(docgen PRIVATE gatehouse_docgen ${GATEHOUSE_RUNTIME_FLAGS})
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/share/gatehouse/policy.schema.json
  COMMAND docgen ${PROJECT_BINARY_DIR}/share
  DEPENDS docgen
  VERBATIM)
add_custom_target(reference ALL DEPENDS ${PROJECT_BINARY_DIR}/share/gatehouse/policy.schema.json)
