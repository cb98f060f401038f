# What is installed beside the programs, and how CPack makes a .deb and a tarball of it.

set(docs ${CMAKE_INSTALL_DATADIR}/doc/gatehouse)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY docs rules DESTINATION ${docs})
install(FILES README.md CHANGELOG.md DESTINATION ${docs})
install(FILES LICENSE DESTINATION ${docs} RENAME copyright)

# The programs hold code of these libraries, whose licences have to go with it.
foreach(package libcli11-dev libcmark-gfm-dev libexpat1-dev libre2-dev libtomlplusplus-dev libutf8proc-dev libxxhash-dev
                libyaml-cpp-dev libyaml-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${docs}/licences RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME gatehouse)
set(CPACK_PACKAGE_FILE_NAME gatehouse-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The Gatehouse maintainers" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Native git hooks that check formatting, attribution, CUDA builds and tests,
with tools for the size and the stacking of pull requests.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION vcs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps does not see the libraries that are loaded on first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.39), libgit2-${GATEHOUSE_LIBGIT2_ABI}, libcurl4t64 | libcurl4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-format, git-lfs")
include(CPack)
