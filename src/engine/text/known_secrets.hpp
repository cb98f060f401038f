#pragma once

#include <map>
#include <set>

#include "git/lfs.hpp"
#include "model/change.hpp"

namespace gatehouse {

/// The secrets that are not reported at the place where they are found. Each is identified by its digest.
class KnownSecrets {
 public:
  KnownSecrets(const Change& change, const git::LfsReader& lfs) : change_(change), lfs_(lfs) {}

  /// Whether the old version of any changed file has the secret, so that the change has only moved it.
  bool was_moved(const std::string& digest);
  /// For a secret that an earlier commit has in `path`: whether the head has it too, there or in a changed
  /// file, and has already been checked for it or waives `rule`.
  bool is_handled_at_head(const std::string& digest, const std::string& path, const std::string& rule);

 private:
  /// For each digest, the rules that are waived for it.
  using WaivedRules = std::map<std::string, std::set<std::string>>;

  void read(const std::vector<git::Entry>& files, WaivedRules& found) const;

  const Change& change_;
  const git::LfsReader& lfs_;
  std::optional<WaivedRules> in_base_;
  WaivedRules in_head_;
  std::set<std::string> read_paths_;
};

}  // namespace gatehouse
