# Run at install time. It copies the shared libraries that the programs need from the build's own environment, and
# not from the system, to where the programs look for them.
#
#   program, libgit2   the files whose dependencies count
#   bundle             the folder whose lib/ has the copies to install
#   destination        where they go

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} LIBRARIES ${libgit2} RESOLVED_DEPENDENCIES_VAR needed
  UNRESOLVED_DEPENDENCIES_VAR ignored CONFLICTING_DEPENDENCIES_PREFIX ignored PRE_EXCLUDE_REGEXES "^/usr/lib/" "^/System/")
foreach(path IN LISTS needed libgit2)
  cmake_path(GET path FILENAME name)
  if(EXISTS ${bundle}/lib/${name})
    # A wheel cannot hold links.
    file(REAL_PATH ${bundle}/lib/${name} real)
    file(INSTALL ${real} DESTINATION ${destination} RENAME ${name})
  endif()
endforeach()
