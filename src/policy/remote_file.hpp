#pragma once

#include "git/repository.hpp"
#include "policy/node.hpp"

namespace gatehouse {

/// The repository of a RemoteFile cannot be reached, or lacks the commit.
struct PolicyUnavailable : Blocked {
  using Blocked::Blocked;
};

/// A policy file in another git repository, which `extends` names as URL@COMMIT:PATH.
struct RemoteFile {
  std::string url;
  git::Oid commit;
  std::string path;

  /// Whether an entry of `extends` is meant as one, even if it lacks a part.
  static bool is_named_by(std::string_view entry);
  /// Nothing unless `entry` has all three parts, with the commit in full.
  static std::optional<RemoteFile> parse(std::string_view entry);

  std::string name() const { return concat(url, '@', commit.hex, ':', path); }
  /// From the cache, or else fetched into it. Nothing if the commit has no such file. Throws
  /// PolicyUnavailable.
  std::optional<std::string> read() const;
};

}  // namespace gatehouse
