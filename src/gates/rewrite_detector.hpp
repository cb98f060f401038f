#pragma once

#include "model/result.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// Notices a gate that changes the files on which it is judged, as a linter does that repairs what it finds.
/// Made just before the command starts.
class RewriteDetector {
 public:
  RewriteDetector(const Gate& gate, fs::path snapshot, const git::Tree& tree);

  /// One for each tracked file whose content is no longer the commit's.
  std::vector<Finding> findings(const git::Repository& repository) const;

 private:
  fs::path snapshot_;
  /// Each with what the file system said of it.
  std::vector<std::pair<const git::Entry*, std::string>> files_;
};

}  // namespace gatehouse
