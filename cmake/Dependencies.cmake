# gatehouse_require(WHAT FOUND): `pip install` may be what shows this error, so it gives the whole remedy.
function(gatehouse_require what found)
  if(NOT found)
    message(FATAL_ERROR "${what} is missing. Install the packages that docs/install.md lists under \"From source\", "
                        "or install a released wheel, which needs none of them.")
  endif()
endfunction()

# gatehouse_find_module(NAME MODULE [ARCHIVE...]): sets GATEHOUSE_<NAME> to what links a pkg-config module. That is
# its static archives if the system has them, because each shared library slows the start of a hook.
macro(gatehouse_find_module name module)
  pkg_check_modules(${name} IMPORTED_TARGET ${module})
  gatehouse_require(${module} "${${name}_FOUND}")
  set(GATEHOUSE_${name} "")
  foreach(archive ${ARGN})
    find_library(${archive}_ARCHIVE lib${archive}.a HINTS ${${name}_LIBDIR})
    list(APPEND GATEHOUSE_${name} ${${archive}_ARCHIVE})
  endforeach()
  if(GATEHOUSE_STATIC AND NOT GATEHOUSE_${name} MATCHES NOTFOUND)
    include_directories(SYSTEM ${${name}_INCLUDE_DIRS})
  else()
    set(GATEHOUSE_${name} PkgConfig::${name})
  endif()
endmacro()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
foreach(package PkgConfig CLI11 nlohmann_json)
  find_package(${package} QUIET)
  gatehouse_require(${package} "${${package}_FOUND}")
endforeach()
find_path(XXHASH_INCLUDE_DIR xxhash.h)
gatehouse_require(xxHash "${XXHASH_INCLUDE_DIR}")
# Header-only: Debian's shared build would bring the shared libstdc++ into every hook.
find_path(TOML_INCLUDE_DIR toml++/toml.h)
gatehouse_require(toml++ "${TOML_INCLUDE_DIR}")

gatehouse_find_module(CMARK libcmark-gfm cmark-gfm-extensions cmark-gfm)
gatehouse_find_module(EXPAT expat expat)
gatehouse_find_module(LIBYAML yaml-0.1 yaml)
gatehouse_find_module(UTF8PROC libutf8proc utf8proc)
gatehouse_find_module(RE2 re2 re2)
gatehouse_find_module(YAML yaml-cpp yaml-cpp)

# Only their headers: these two are loaded on first use.
find_path(CURL_INCLUDE_DIR curl/curl.h)
gatehouse_require(libcurl "${CURL_INCLUDE_DIR}")
pkg_check_modules(libgit2 libgit2>=1.1)
gatehouse_require(libgit2 "${libgit2_FOUND}")
string(REGEX MATCH "^[0-9]+\\.[0-9]+" GATEHOUSE_LIBGIT2_ABI ${libgit2_VERSION})
if(APPLE)
  set(GATEHOUSE_LIBGIT2 libgit2.${GATEHOUSE_LIBGIT2_ABI}.dylib)
else()
  set(GATEHOUSE_LIBGIT2 libgit2.so.${GATEHOUSE_LIBGIT2_ABI})
endif()
if(NOT libgit2_LIBDIR IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  list(APPEND CMAKE_BUILD_RPATH ${libgit2_LIBDIR})
  list(APPEND CMAKE_INSTALL_RPATH ${libgit2_LIBDIR})
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Loading libstdc++ takes as long as the rest of the commit-msg hook. It can be linked statically only if the
# C++ libraries are too, and the archive of a newer RE2 does not link without Abseil.
set(GATEHOUSE_RUNTIME_FLAGS "")
if(NOT "${GATEHOUSE_RE2};${GATEHOUSE_YAML}" MATCHES PkgConfig::)
  include(CheckCXXSourceCompiles)
  set(static_runtime -static-libstdc++ -static-libgcc)
  set(CMAKE_REQUIRED_INCLUDES ${RE2_INCLUDE_DIRS} ${YAML_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_LIBRARIES ${GATEHOUSE_RE2} ${GATEHOUSE_YAML} Threads::Threads ${static_runtime})
  check_cxx_source_compiles([[
    #include <re2/re2.h>
    #include <yaml-cpp/parser.h>
    int main() { YAML::Parser parser; return RE2("a").ok(); }
  ]] GATEHOUSE_ARCHIVES_LINK)
  unset(CMAKE_REQUIRED_LIBRARIES)
  unset(CMAKE_REQUIRED_INCLUDES)
  if(GATEHOUSE_ARCHIVES_LINK)
    set(GATEHOUSE_RUNTIME_FLAGS ${static_runtime})
  else()
    set(GATEHOUSE_RE2 PkgConfig::RE2)
  endif()
endif()
