find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# Header-only: Debian's shared build would bring the shared libstdc++ into every hook.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
# Only its headers: the library is loaded when GitHub is first asked.
pkg_check_modules(libcurl REQUIRED libcurl>=7.62)
pkg_check_modules(libgit2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

set(GATEHOUSE_EXPAT PkgConfig::expat)
set(GATEHOUSE_RE2 PkgConfig::re2)
set(GATEHOUSE_YAML PkgConfig::yaml)
set(GATEHOUSE_RUNTIME_FLAGS "")

# Loading libstdc++, RE2 and yaml-cpp as shared libraries takes as long as the rest of the commit-msg hook.
# Not every system has the archives, and a newer RE2 also needs Abseil, so see whether they link.
if(GATEHOUSE_STATIC)
  find_library(EXPAT_ARCHIVE libexpat.a HINTS ${expat_LIBDIR})
  if(EXPAT_ARCHIVE)
    set(GATEHOUSE_EXPAT ${EXPAT_ARCHIVE})
    include_directories(SYSTEM ${expat_INCLUDE_DIRS})
  endif()
  find_library(RE2_ARCHIVE libre2.a HINTS ${re2_LIBDIR})
  find_library(YAML_ARCHIVE libyaml-cpp.a HINTS ${yaml_LIBDIR})
  if(RE2_ARCHIVE AND YAML_ARCHIVE)
    include(CheckCXXSourceCompiles)
    set(static_runtime -static-libstdc++ -static-libgcc)
    set(CMAKE_REQUIRED_INCLUDES ${re2_INCLUDE_DIRS} ${yaml_INCLUDE_DIRS})
    set(CMAKE_REQUIRED_LIBRARIES ${RE2_ARCHIVE} ${YAML_ARCHIVE} Threads::Threads ${static_runtime})
    check_cxx_source_compiles([[
      #include <re2/re2.h>
      #include <yaml-cpp/parser.h>
      int main() { YAML::Parser parser; return RE2("a").ok(); }
    ]] GATEHOUSE_ARCHIVES_LINK)
    unset(CMAKE_REQUIRED_LIBRARIES)
    unset(CMAKE_REQUIRED_INCLUDES)
    if(GATEHOUSE_ARCHIVES_LINK)
      set(GATEHOUSE_RE2 ${RE2_ARCHIVE})
      set(GATEHOUSE_YAML ${YAML_ARCHIVE})
      set(GATEHOUSE_RUNTIME_FLAGS ${static_runtime})
      include_directories(SYSTEM ${re2_INCLUDE_DIRS} ${yaml_INCLUDE_DIRS})
    endif()
  endif()
endif()
