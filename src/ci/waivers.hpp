#pragma once

// Lists, for the reviewer, the lines of a change that switch a check off.

#include "base/pattern.hpp"
#include "engine/rule.hpp"

namespace gatehouse::ci {

/// Finds waivers, comments such as `noqa`, and headers that mark a file as generated, as far as the policy
/// has a check that obeys them.
class WaiverFinder {
 public:
  explicit WaiverFinder(const Policy& policy);

  /// Those in `bytes` that none of the file's earlier versions has.
  std::vector<Finding> find_new(const std::string& path, std::string_view bytes,
                                const Lazy<Strings>& old_versions) const;

 private:
  Pattern directives_;
  bool checks_size_;
};

std::vector<Finding> list_new_waivers(const Change& change, const Policy& policy);

}  // namespace gatehouse::ci
