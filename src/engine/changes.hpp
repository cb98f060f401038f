#pragma once

// Makes a Change from a repository. push.hpp makes those of a push.

#include "cache/result_cache.hpp"
#include "model/change.hpp"

namespace gatehouse {

/// With no repository, `paths` and `exclude` cannot leave the message out.
Change change_of_message(std::string message, bool in_repository, const git::CommitEncoding& encoding = {});
/// With no `bases`, against the parents that a commit would get.
Change change_of_index(const git::Repository& repository, std::optional<git::Oids> bases = std::nullopt);
Change change_of_range(const git::Repository& repository, const git::Oid& head, git::Range range);
/// With no `head`, the index.
Change change_of_whole_tree(const git::Repository& repository, const std::optional<git::Oid>& head);
/// This branch since it left `base`. Throws Blocked if the two have no common history here.
Change change_since(const git::Repository& repository, const git::Oid& base, const std::string& base_name,
                    const git::Oid& head);

/// The same change, with another source for its list of files.
Change with_files(Change change, Lazy<git::ChangedFiles> files);

/// A longer list is not cached, as making it is then a small part of a check's time.
constexpr size_t max_cached_files = 100;
/// For a change between commits: the list comes from the cache if an earlier run has compared the same ones.
Change with_cached_files(Change change, const ResultCache& cache);

}  // namespace gatehouse
