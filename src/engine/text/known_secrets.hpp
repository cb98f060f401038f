#pragma once

#include <set>

#include "engine/text/text_rule.hpp"
#include "git/lfs.hpp"

namespace gatehouse::content {

/// The secrets that a change need not answer for where they are found. Each is named by its digest.
class KnownSecrets {
 public:
  KnownSecrets(const Change& change, const git::LfsReader& lfs) : change_(change), lfs_(lfs) {}

  /// Whether the old version of any changed file has it, so that the change has only moved it.
  bool was_moved(const std::string& digest);

  /// For one that an earlier commit has in `path`: whether the head has it too, there or in a changed file,
  /// and has been judged for it or waives `rule`.
  bool is_reported_at_head(const std::string& digest, const std::string& path, std::string_view rule);

 private:
  /// A secret of the head, and the rules that are waived for it.
  using Waivers = std::map<std::string, std::set<std::string, std::less<>>>;

  void read(const std::vector<git::Entry>& files, Waivers& found) const;

  const Change& change_;
  const git::LfsReader& lfs_;
  std::optional<Waivers> old_;
  Waivers head_;
  std::set<std::string> read_paths_;
};

}  // namespace gatehouse::content
