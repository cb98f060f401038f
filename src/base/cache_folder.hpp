#pragma once

#include "base/files.hpp"

namespace gatehouse {

/// GATEHOUSE_CACHE_DIR, else gatehouse in XDG_CACHE_HOME or ~/.cache. Throws Blocked if there is no home.
fs::path user_cache_folder();

/// The part of the cache that holds the policy files of other repositories.
constexpr std::string_view cached_policies_folder = "policies-v1";

}  // namespace gatehouse
