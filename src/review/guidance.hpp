#pragma once

// The files that tell contributors and agents how to work, such as AGENTS.md.

#include "git/tree.hpp"

namespace gatehouse::review {

struct GuidanceFile {
  /// After following symbolic links.
  std::string path;
  /// The links that point to it.
  Strings aliases{};
  std::string text{};
  /// Why some or all of the text is missing; empty if it is complete.
  std::string gap{};
};

struct GuidanceEdit {
  std::string path;
  /// "added", "changed" or "deleted".
  std::string kind;
  std::string diff;
};

/// The guidance in `tree` for a change to the paths `changed`: first the agents' files from the root
/// downwards, and then the other usual files and what `patterns` match.
Strings guidance_paths(const git::Tree& tree, const Strings& changed, const Strings& patterns);

std::vector<GuidanceFile> read_guidance(const git::Repository& repository, const git::Tree& tree,
                                        const Strings& paths);

/// How the files that `paths` point to differ between two trees.
std::vector<GuidanceEdit> guidance_edits(const git::Repository& repository, const git::Tree& before,
                                         const git::Tree& after, const Strings& paths);

}  // namespace gatehouse::review
