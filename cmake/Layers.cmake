# gatehouse_library(NAME LAYER layer SOURCES ... [USES ...] [EXTERNAL ...])
#
# The include path of a library holds only its own layer and those of the libraries it USES, each through a
# link in the build tree. An #include that points at a higher layer therefore does not compile.
function(gatehouse_library name)
  cmake_parse_arguments(ARG "" "LAYER" "SOURCES;USES;EXTERNAL" ${ARGN})
  set(view ${PROJECT_BINARY_DIR}/layers/${ARG_LAYER})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${ARG_LAYER} ${view}/${ARG_LAYER} SYMBOLIC)
  list(TRANSFORM ARG_SOURCES PREPEND ${ARG_LAYER}/ REGEX "^[^/]")
  list(TRANSFORM ARG_USES PREPEND gatehouse_)
  add_library(gatehouse_${name} STATIC ${ARG_SOURCES})
  # Under CMAKE_UNITY_BUILD each folder is one file, as names are unique only within a folder.
  set_target_properties(gatehouse_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  target_include_directories(gatehouse_${name} PUBLIC ${view})
  target_link_libraries(gatehouse_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_EXTERNAL})
endfunction()

# gatehouse_program(NAME SOURCES ... USES ... [EXTERNAL ...]): a program that users run, built into bin/.
function(gatehouse_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;EXTERNAL" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND gatehouse_)
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_USES} ${ARG_EXTERNAL} ${GATEHOUSE_RUNTIME_FLAGS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name})
endfunction()
