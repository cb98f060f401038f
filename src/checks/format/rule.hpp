#pragma once

#include "engine/rule.hpp"
#include "settings/format.hpp"

namespace gatehouse::format {

struct FormatData {
  int64_t files = 0;
  /// How many of them had a pass in the cache. A review bundle leaves it out, as it differs between runs.
  std::optional<int64_t> reused{};

  Record record() const;
};

/// The `format` rule on some of a change's files.
Result check_files(const Change& change, std::span<const git::ChangedFile* const> files,
                   const FormatSettings& settings, const Context& context);

}  // namespace gatehouse::format
