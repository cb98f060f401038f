#pragma once

#include "gates/tests/junit.hpp"
#include "gates/tests/test_names.hpp"
#include "git/diff.hpp"
#include "model/change.hpp"
#include "model/result.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// The tests that these files define anew. One that moves to another file is old.
TestNames tests_added_by(const git::Repository& repository, const std::vector<git::FilePair>& files);
/// The same since the change's start; none where it has no start.
TestNames tests_added_by(const Change& change);

/// Lists the added ones among a gate's tests, with a finding for each that is over the gate's `test-budget`.
/// Returns their names.
Strings report_added_tests(const TestCases& cases, const TestNames& added, const Gate& gate, Result& result);

}  // namespace gatehouse
