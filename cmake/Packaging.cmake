# What is installed beside the programs, and how CPack makes a .deb and a tarball of it. pyproject.toml makes the wheel.

set(docs ${CMAKE_INSTALL_DATADIR}/doc/gatehouse)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY docs rules DESTINATION ${docs})
install(FILES README.md CHANGELOG.md DESTINATION ${docs})
install(FILES LICENSE DESTINATION ${docs} RENAME copyright)

# The programs hold code of other libraries, whose licences have to go with it.
if(GATEHOUSE_BUNDLE)
  install(DIRECTORY ${GATEHOUSE_BUNDLE}/licences DESTINATION ${docs})
  install(CODE "
    set(program [[$<TARGET_FILE:gatehouse>]])
    set(libgit2 [[${libgit2_LIBDIR}/${GATEHOUSE_LIBGIT2}]])
    set(bundle [[${GATEHOUSE_BUNDLE}]])
    set(destination \"${bundled_libraries}\")
    include([[${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake]])")
else()
  foreach(package libcli11-dev libcmark-gfm-dev libexpat1-dev libre2-dev libtomlplusplus-dev libutf8proc-dev libxxhash-dev
                  libyaml-cpp-dev libyaml-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${docs}/licences RENAME ${package} OPTIONAL)
  endforeach()
endif()

if(SKBUILD)
  # With this, ci/install can tell whether a released wheel was built from the commit that it runs in.
  install(FILES ${PROJECT_BINARY_DIR}/generated/source-digest DESTINATION ${CMAKE_INSTALL_DATADIR}/gatehouse)
elseif(GATEHOUSE_BUNDLE)
  # The wheel gets uv as a dependency. Under this name, it does not replace one that the user has.
  install(PROGRAMS ${GATEHOUSE_BUNDLE}/uv DESTINATION ${CMAKE_INSTALL_BINDIR} RENAME gatehouse-uv)
endif()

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
# libgit2 and libcurl are loaded on first use, so dpkg-shlibdeps does not see them. git brings a libcurl.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.34)")
if(GATEHOUSE_BUNDLE)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libc6 (>= 2.28)")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libgit2-${GATEHOUSE_LIBGIT2_ABI}")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-format, git-lfs")
include(CPack)
