#pragma once

#include <functional>

#include "git/tree.hpp"

namespace gatehouse::setup {

using PathTest = std::function<bool(const std::string& path)>;

/// Globs that match exactly those files of `tree` that pass `test`. One stands for a whole folder or
/// extension only if new files there would pass too. Nothing if it takes more globs than a person would read.
std::optional<Strings> cover_paths(const git::Tree& tree, const PathTest& test);

}  // namespace gatehouse::setup
