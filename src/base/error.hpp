#pragma once

#include <stdexcept>

namespace gatehouse {

/// The command line or the policy is wrong. The text names the cause and the remedy, in one line.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A check could not run, so it has not passed. The text names the cause and the remedy, in one line.
struct Blocked : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Unwinds the stack after Ctrl-C. Not a runtime_error, so that no handler mistakes it for a verdict.
struct Interrupted : std::exception {};

}  // namespace gatehouse
