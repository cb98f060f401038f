#pragma once

#include "gates/inputs.hpp"

namespace gatehouse {

/// Finds out which findings of a linter gate are old, by running the gate on the commits of trunk that the
/// change builds on.
class BaseFindings {
 public:
  /// All must outlive this object.
  BaseFindings(const Change& change, const Policy& policy, const Context& context, const Machine& machine)
      : change_(change), policy_(policy), context_(context), machine_(machine) {}

  /// Removes from `result` the findings that a base has too. The gate has found `all` in `sources`, and
  /// `result` holds those of them that the baseline does not accept.
  void remove_from(Result& result, const Gate& gate, const std::vector<Finding>& all,
                   const Strings& sources) const;

 private:
  /// What the gate finds in `sources` at `base`, which is a whole tree. Throws Blocked if it cannot run
  /// there.
  std::vector<Finding> lint(const Change& base, const Gate& gate, const Strings& sources) const;

  const Change& change_;
  const Policy& policy_;
  const Context& context_;
  const Machine& machine_;
};

}  // namespace gatehouse
