#pragma once

#include "base/files.hpp"

namespace gatehouse {

/// GATEHOUSE_CACHE_DIR, else gatehouse in XDG_CACHE_HOME or ~/.cache. Throws Blocked if there is no home.
fs::path user_cache_folder();

}  // namespace gatehouse
