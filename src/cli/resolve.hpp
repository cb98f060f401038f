#pragma once

// Turns the options of a command into the repository, the policy and the change that they name.

#include "cli/options.hpp"
#include "settings/size.hpp"

namespace gatehouse::cli {

/// The repository around the current folder, for the commands that also work outside one.
std::optional<git::Repository> optional_repository();
/// Throws UsageError in a bare repository.
git::Repository working_repository();
git::Repository resolve_repository(const CheckOptions& options);

/// The file given with --policy, or else the policy in the folder `root`.
Policy load_policy(const CommonOptions& options, const fs::path& root);
/// The same for a repository. In a bare one, the policy is read from the commit that is checked.
Policy resolve_policy(const git::Repository& repository, const CheckOptions& options,
                      const std::optional<git::Oid>& head = std::nullopt);

git::Oid resolve_head(const git::Repository& repository, const CheckOptions& options);
git::Oid resolve_base(const git::Repository& repository, const std::string& revision);
/// Where `head` left its parent branch, or else trunk.
git::ForkPoint default_fork(const git::Repository& repository, const Policy& policy,
                            const CheckOptions& options, const git::Oid& head);
Change resolve_change(const git::Repository& repository, const Policy& policy, const CheckOptions& options);
/// The whole head or index, so that every gate runs. A gate that compares uses --base or the fork point.
Change resolve_commit(const git::Repository& repository, const Policy& policy, const CheckOptions& options);
Context resolve_context(const CheckOptions& options, const Policy& policy);
/// For a command that runs only `rules`. --only with anything else is an error, as it would end in a pass.
Context resolve_context(const CheckOptions& options, const Policy& policy, std::span<const Rule> rules);

/// Validates the options against the part of the schema that describes them.
Node resolve_settings(const SettingOptions& options, const Node& description);
/// The `size` rule with --limit and --strict applied. If the policy has it off, an excess is still a note.
SizeSettings resolve_size_settings(const Policy& policy, const SizeLimitOptions& options);
Shard parse_shard(const std::optional<std::string>& option);

/// Reads the file that an argument names; "-" is standard input. Reading stops soon after `limit`.
std::string read_argument_file(const std::string& name, size_t limit);
/// The same without a byte order mark.
std::string read_argument_text(const std::string& name, size_t limit);
/// The same for a pull request's title or description.
std::string read_pull_request_text(const std::string& name);

}  // namespace gatehouse::cli
