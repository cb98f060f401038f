#pragma once

#include "git/tree.hpp"

namespace gatehouse {

/// The installations whose packages `python3` may see.
std::vector<fs::path> python_prefixes(const Environment& environment);
std::vector<fs::path> site_packages_of(const fs::path& prefix);

/// Makes search paths that lead to the user's tracked files lead to the snapshot's instead. Otherwise a gate
/// would test the working tree: through PYTHONPATH=$PWD/src, say, or a package installed with `pip install
/// -e`. `links` are the gate's, any of which may be a virtual environment.
Environment redirect_search_paths(Environment environment, const fs::path& root, const fs::path& snapshot,
                                  const git::Tree& tree, const Strings& links);

}  // namespace gatehouse
