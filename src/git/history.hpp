#pragma once

#include <map>

#include "base/lazy.hpp"
#include "git/message.hpp"
#include "git/repository.hpp"

namespace gatehouse::git {

struct Identity {
  std::string name;
  std::string email;

  /// From "Name <email>", ignoring what follows.
  static Identity parse(std::string_view text);
  std::string text() const { return concat(name, " <", email, ">"); }
  /// The login in one of GitHub's private addresses, such as "7+ann@users.noreply.github.com"; else empty.
  std::string github_login() const;
};

struct UnknownIdentity : Blocked {
  UnknownIdentity()
      : Blocked("git does not know who you are; set user.name and user.email with `git config`") {}
};

struct Commit {
  /// Nothing for a commit that git has not made yet.
  std::optional<Oid> oid;
  /// In UTF-8, whatever encoding it is stored in.
  std::string message;
  Lazy<Identity> author;
  Lazy<Identity> committer;
  Lazy<bool> is_merge;
  bool is_signed = false;
};

/// The commit that git would make now with `message`. Its author and committer are looked up only if a rule
/// uses them.
Commit pending_commit(std::string message, const CommitEncoding& encoding);

struct Range {
  /// Oldest first.
  std::vector<Commit> commits;
  /// The newest of the old commits that these build on: one, or more after a merge.
  Oids bases;
};

/// The commits that are reachable from `head` but not from `old`.
Range commits_since(const Repository& repository, const Oid& head, const Oids& old);
/// The same for commits that are known already, parents first, and the old commits that they build on.
Range range_of(const Repository& repository, const Oids& added, const Oids& boundary);

struct Tag {
  Oid oid;
  std::string message;
};

/// The object that a chain of annotated tags points at.
struct Peeled {
  /// The outermost comes first.
  std::vector<Tag> tags;
  Oid object;
  bool is_blob = false;
};

/// Throws Blocked if the object is missing.
Peeled peel(const Repository& repository, const Oid& object);

/// The messages of the commits in `base..head`, newest first. `base` may be a tree.
std::vector<std::pair<Oid, std::string>> messages_between(const Repository& repository, const Oid& base,
                                                          const Oid& head);

/// Those of `commits` that are not in the history of another.
Oids independent_commits(const Repository& repository, const Oids& commits);

std::optional<Oid> merge_base(const Repository& repository, const Oid& left, const Oid& right);

/// The parents that a commit made now would get: HEAD, and the other sides of a merge in progress.
Oids next_parents(const Repository& repository);

/// The paths that each commit changes; for a merge, those that differ from all parents.
std::map<Oid, Strings> paths_by_commit(const Repository& repository, const Oids& commits);

/// A remote's branches and tags by their full names, as `git ls-remote` gives them. This repository may lack
/// the objects. Nothing if the connection fails.
std::optional<std::map<std::string, Oid>> advertised_refs(const Repository& repository,
                                                          const std::string& url);

/// False also if either commit does not exist.
bool is_ancestor(const Repository& repository, const std::string& older, const std::string& newer);

/// The parents listed in the commit object. A shallow clone may not have them.
Oids parents_in_object(const Repository& repository, const Oid& commit);

/// Whether a commit that is reachable from `head` but not from `old` has `text` in its message, in any letter
/// case.
bool has_message_with(const Repository& repository, const Oid& head, const Oids& old,
                      const std::string& text);

/// The messages of HEAD's last commits, without merges.
Strings recent_messages(const Repository& repository, size_t limit);

/// Those of the commits from `base` to `head` that change a file, oldest first.
Oids commits_changing(const Repository& repository, const Oid& base, const Oid& head,
                      const std::string& path);

/// The first commit in the history of `revision` that adds `text` to a file.
std::optional<Oid> commit_adding(const Repository& repository, const std::string& revision,
                                 const std::string& text, const std::string& path);

/// Who signed the commit; empty unless git trusts the signature.
std::string trusted_signer_of(const Repository& repository, const Oid& commit);

/// Returns the error if it fails. It changes no local branch, tag or submodule, and never prompts for a
/// password.
std::optional<std::string> fetch(const Repository& repository, const Strings& options,
                                 const std::string& remote, const Strings& wanted);

}  // namespace gatehouse::git
