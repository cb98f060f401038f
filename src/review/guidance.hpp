#pragma once

// The files that tell contributors and agents how to work.

#include "git/tree.hpp"

namespace gatehouse::review {

struct Guide {
  /// Once links are followed.
  std::string path;
  /// The links that lead to it.
  Strings aliases{};
  std::string text{};
  /// Why `text` is not all of it; empty if it is.
  std::string gap{};
};

struct GuideEdit {
  std::string path;
  /// "added", "changed" or "deleted".
  std::string kind;
  std::string diff;
};

/// Where the guidance for a change lies in `tree`: from the root downwards, and then what `named` matches.
Strings guidance_paths(const git::Tree& tree, const Strings& touched, const Strings& named);

std::vector<Guide> read_guides(const git::Repository& repository, const git::Tree& tree,
                               const Strings& paths);

/// How the files that `paths` lead to differ.
std::vector<GuideEdit> edits_to(const git::Repository& repository, const git::Tree& before,
                                const git::Tree& after, const Strings& paths);

}  // namespace gatehouse::review
