#pragma once

#include "code/lexer.hpp"
#include "git/diff.hpp"
#include "git/patch.hpp"

namespace gatehouse::size {

/// A line without its text.
struct Print {
  /// Both are of the text without the space around it.
  uint64_t hash = 0;
  uint32_t length = 0;
  code::Line::Kind kind = code::Line::Kind::blank;
};
using Prints = std::vector<Print>;

/// The new version of a source file.
struct Text {
  /// With no `named` language, the "#!" line may name one.
  Text(std::string_view content, const code::Language* named);

  const code::Language* named_language;
  const code::Language* language;
  /// Why it is no text after all; empty if it is.
  std::string_view binary_reason;
  Prints lines;
  size_t generated_header_line = 0;
};

/// What is kept of a patch, so that memory does not grow with the bytes of a change.
struct Reading {
  Reading(const git::FilePair& pair, git::Patch patch, git::Patch::Keep kept_text);

  git::Patch::Keep kept;
  std::vector<git::Patch::Edit> edits;
  bool is_withheld;
  std::string_view binary_reason;
  Prints deleted;
  /// The patch of a new file holds it all.
  std::optional<Text> text;
};

}  // namespace gatehouse::size
