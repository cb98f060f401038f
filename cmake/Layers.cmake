# Parsing the standard headers is most of the time of a compile, so all code shares one precompiled copy.
add_library(gatehouse_precompiled OBJECT ${CMAKE_CURRENT_LIST_DIR}/precompiled.cpp)
target_precompile_headers(gatehouse_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)

# gatehouse_library(NAME [COLD] LAYER layer [FOLDER folder] [FILES glob...] [USES ...] [EXTERNAL ...])
#
# It holds the files that the globs match within the layer's folder, at any depth, and that no earlier library
# has taken; by default, all. Its include path holds only its own layer and those of the libraries it USES, each
# through a link in the build tree. An #include that points at a higher layer therefore does not compile.
#
# A COLD library mostly waits for other programs. It is optimised less, which compiles a quarter faster.
function(gatehouse_library name)
  cmake_parse_arguments(ARG "COLD" "LAYER;FOLDER" "FILES;USES;EXTERNAL" ${ARGN})
  if(NOT ARG_FOLDER)
    set(ARG_FOLDER ${ARG_LAYER})
  endif()
  get_filename_component(folder ${ARG_FOLDER} ABSOLUTE)
  set(view ${PROJECT_BINARY_DIR}/layers/${ARG_LAYER})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${folder} ${view}/${ARG_LAYER} SYMBOLIC)
  if(NOT ARG_FILES)
    set(ARG_FILES *.cpp)
  endif()
  list(TRANSFORM ARG_FILES PREPEND ${folder}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_FILES})
  get_property(taken GLOBAL PROPERTY GATEHOUSE_TAKEN_SOURCES)
  list(REMOVE_ITEM sources "${taken}" ${taken})
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  set_property(GLOBAL APPEND PROPERTY GATEHOUSE_TAKEN_SOURCES ${sources})

  add_library(gatehouse_${name} STATIC ${sources})
  # Under CMAKE_UNITY_BUILD a library is one file, so the names in a namespace must be unique within it.
  set_target_properties(gatehouse_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_precompile_headers(gatehouse_${name} REUSE_FROM gatehouse_precompiled)
  if(ARG_COLD)
    target_compile_options(gatehouse_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  target_include_directories(gatehouse_${name} PUBLIC ${view})
  list(TRANSFORM ARG_USES PREPEND gatehouse_)
  target_link_libraries(gatehouse_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_EXTERNAL})
endfunction()

# gatehouse_program(NAME SOURCES ... USES ... [EXTERNAL ...]): a program that users run, built into bin/.
function(gatehouse_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;EXTERNAL" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND gatehouse_)
  add_executable(${name} ${ARG_SOURCES})
  target_precompile_headers(${name} REUSE_FROM gatehouse_precompiled)
  target_link_libraries(${name} PRIVATE ${ARG_USES} ${ARG_EXTERNAL} ${GATEHOUSE_RUNTIME_FLAGS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_BINDIR})
endfunction()

# gatehouse_launcher(NAME): a program that users run, and whose code is in `gatehouse`.
function(gatehouse_launcher name)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/src/cli/launcher_main.cpp)
  target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR}/layers/base)
  target_compile_definitions(${name} PRIVATE GATEHOUSE_PROGRAM="${name}")
  target_link_libraries(${name} PRIVATE ${GATEHOUSE_RUNTIME_FLAGS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(${name} gatehouse)
  install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_BINDIR})
endfunction()
