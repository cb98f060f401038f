#pragma once

#include "engine/text/text_rule.hpp"

namespace gatehouse {

/// A named pattern that must not occur: an entry of `patterns.ban` or `claims.phrases`.
struct Ban {
  /// `flags` go before the pattern, as in "(?m)".
  template <typename Entry>
  Ban(const Entry& entry, std::string_view flags)
      : name(entry.name),
        expression(entry.pattern),
        message(trim(entry.message)),
        defined_in(entry.location.of("pattern").source),
        level(entry.level),
        filter(filter_of(entry)),
        pattern(concat(flags, entry.pattern)) {}

  /// `found` is the match, and `line` is where it starts.
  TextFinding finding(const TextFile& file, std::string_view found, size_t line) const;

  std::string name;
  std::string expression;
  std::string message;
  std::string defined_in;
  Level level;
  PathFilter filter;
  Pattern pattern;
  bool in_code = true;
  bool in_comments = true;
  bool only_in_docs = false;
  bool is_waivable = true;
};

/// A check that calls `search` with the bans that apply to a file.
TextCheck ban_check(const std::vector<Ban>& bans,
                    TextFindings (*search)(const TextFile&, const std::vector<const Ban*>&));

}  // namespace gatehouse
