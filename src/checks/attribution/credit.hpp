#pragma once

#include <span>

#include "checks/attribution/patterns.hpp"
#include "checks/messages/message_parts.hpp"

namespace gatehouse::attribution {

using Tools = std::span<const Tool* const>;

/// Lines of a message that the rule objects to.
struct Credit {
  enum class Kind { ai_trailer, ai_phrase, ai_link, trailer, closing_paragraph };

  Kind kind;
  /// Counted from 0; `end` is one past the last.
  size_t begin = 0;
  size_t end = 0;
  const Tool* tool = nullptr;
  /// The lines hold nothing else that is worth keeping.
  bool removable = false;
};

/// The tool that "Name <address>" stands for. A lone "Claude" or "Devin" counts only if `trusts_bare_word`.
const Tool* identify(std::string_view who, bool trusts_bare_word, Tools tools, Patterns& patterns);

/// The tool that a trailer credits.
const Tool* credited_by(const Trailer& trailer, Tools tools, Patterns& patterns);

/// Footers, sentences, links and markers that credit a tool.
std::vector<Credit> credit_in_prose(const Views& lines, Tools tools, Patterns& patterns);

}  // namespace gatehouse::attribution
