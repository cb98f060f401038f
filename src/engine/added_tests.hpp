#pragma once

#include "engine/change.hpp"
#include "engine/junit.hpp"
#include "engine/result.hpp"
#include "engine/test_names.hpp"
#include "git/difference.hpp"

namespace gatehouse {

/// The tests that these files define anew. One that moves to another file is old.
TestNames tests_added_by(const git::Repository& repository, const std::vector<git::FilePair>& files);
/// The same since the change's start; none where it has no start.
TestNames tests_added_by(const Change& change);

/// Lists the added ones among a gate's tests, with a finding for each that is over the gate's `test-budget`.
void report_added_tests(const TestCases& cases, const TestNames& added, const Gate& gate, Result& result);

}  // namespace gatehouse
