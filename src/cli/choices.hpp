#pragma once

// What the options of a command choose: the repository, the policy, the change.

#include "cli/entry.hpp"
#include "cli/options.hpp"

namespace gatehouse::cli {

/// The file given with --policy, else the working one.
Policy chosen_policy(const Options& options, const fs::path& root);
/// The repository around the current folder, for the commands that can do without one.
std::optional<git::Repository> optional_repository();

git::Repository working_repository();
/// The repository to judge, which for --staged must have an index.
git::Repository chosen_repository(const Options& options);
/// As chosen_policy, but a bare repository has only the policy of the commit that is judged.
Policy judging_policy(const git::Repository& repository, const Options& options,
                      const std::optional<git::Oid>& head = std::nullopt);
git::Oid resolve_head(const git::Repository& repository, const Options& options);
git::Oid resolve_base(const git::Repository& repository, const std::string& revision);
/// Where `head` left its parent branch, or else trunk.
git::ForkPoint default_fork(const git::Repository& repository, const Policy& policy, const Options& options,
                            const git::Oid& head);
Change chosen_change(const git::Repository& repository, const Policy& policy, const Options& options);
/// All of the head, or of the index. Its gates run whatever has changed, and compare with --base or the fork.
Change chosen_commit(const git::Repository& repository, const Policy& policy, const Options& options);
/// Options::settings, checked against the part of the schema that describes them.
Node chosen_settings(const Options& options, const Node& description);
Context chosen_context(const Options& options, const Policy& policy);
/// With --limit and --strict. Where the policy has it off, an excess is still a note.
CheckPolicy chosen_size_rule(const Policy& policy, const Options& options);
Shard chosen_shard(const Options& options);
/// The file that an argument names; "-" is standard input. Reading stops soon after `limit`.
std::string read_argument_file(const std::string& name, size_t limit);
/// The same for a pull request's title or description.
std::string read_pull_request_text(const std::string& name);

}  // namespace gatehouse::cli
