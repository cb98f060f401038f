#include "base/cache_folder.hpp"

#include "base/environment.hpp"
#include "base/error.hpp"

namespace gatehouse {

fs::path user_cache_folder() {
  if (const auto chosen = env_value("GATEHOUSE_CACHE_DIR"); !chosen.empty()) {
    return fs::absolute(chosen);
  }
  if (const auto caches = env_value("XDG_CACHE_HOME"); caches.starts_with('/')) {
    return fs::path(caches) / "gatehouse";
  }
  if (env_value("HOME").empty()) {
    throw Blocked("there is no place for the cache, as HOME is not set; set GATEHOUSE_CACHE_DIR");
  }
  return fs::absolute(env_value("HOME")) / ".cache/gatehouse";
}

}  // namespace gatehouse
