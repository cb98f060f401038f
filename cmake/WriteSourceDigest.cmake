# cmake -DFOLDER=... -P WriteSourceDigest.cmake
# Writes the digest of the sources into FOLDER, as a text file and as C++. It leaves them alone if it has not changed.
cmake_minimum_required(VERSION 3.22)
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../ci/source-digest
  OUTPUT_VARIABLE digest OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT ${FOLDER}/source-digest CONTENT "@digest@\n")
file(CONFIGURE OUTPUT ${FOLDER}/source_digest.cpp
  CONTENT "namespace gatehouse {\nconst char* source_digest() { return \"@digest@\"; }\n}\n")
