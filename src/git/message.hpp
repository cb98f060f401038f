#pragma once

#include <set>

#include "git/invocation.hpp"

namespace gatehouse::git {

/// What git does to a message file after the commit-msg hook has seen it.
struct Cleanup {
  std::string comment_prefix = "#";
  bool drops_comments = false;
  bool cuts_at_scissors = false;
  bool keeps_whitespace = false;

  /// In a hook, it follows from git's config, git's options if they are known, and GIT_EDITOR.
  static Cleanup in_hook(std::string_view file, const std::optional<Invocation>& invocation);
  /// Every message that git could store, whatever its config says. Nothing if they are too many to check, or
  /// if an editor's file does not end in the usual comments.
  static std::optional<std::set<std::string>> possible_messages(std::string_view file, bool edited);
  /// Outside a hook, a file that ends in comments or has a scissors line is taken to come from git's editor.
  static Cleanup outside_hook(std::string_view file, const std::optional<std::string>& mode);

  std::string apply(std::string_view file) const;
};

/// The encoding of a new commit's message and names, which git's setting i18n.commitEncoding chooses.
class CommitEncoding {
 public:
  CommitEncoding() = default;
  /// It is UTF-8 if `message` is not valid in the configured encoding.
  explicit CommitEncoding(std::string_view message);

  std::string decode(std::string_view text) const;
  std::string encode(std::string_view utf8) const;

 private:
  /// Empty for UTF-8.
  std::string name_;
};

}  // namespace gatehouse::git
