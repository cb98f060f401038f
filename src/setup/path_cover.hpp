#pragma once

#include <functional>

#include "base/text.hpp"

namespace gatehouse::setup {

using PathTest = std::function<bool(const std::string& path)>;

/// Made-up paths in the folders and with the endings that these regular expressions or globs spell out. They
/// stand for the files that a repository does not have yet.
Strings imagined_paths(const Strings& expressions);

/// Globs that match exactly those `real` paths that pass `test`, and as many such `imagined` ones as can be.
/// Nothing if it takes more globs than a person would read.
std::optional<Strings> cover_paths(const Strings& real, const Strings& imagined, const PathTest& test);

}  // namespace gatehouse::setup
