#pragma once

// Turns a measurement into the graph that partition_files() divides. Files keep their indices.

#include "checks/size/measure.hpp"
#include "checks/size/partition.hpp"

namespace gatehouse::size {

/// Reads both versions of the changed files, and finds which of them depend on which.
std::vector<Dependency> find_dependencies(const git::Repository& repository, const Measurement& measurement);

/// Gives each file its role, and pairs each test or page with the source file that its path suggests.
std::vector<SplitFile> split_files_of(const std::vector<FileSize>& files,
                                      const std::vector<Dependency>& dependencies);

}  // namespace gatehouse::size
