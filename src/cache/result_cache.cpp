#include "cache/result_cache.hpp"

namespace gatehouse {
namespace {

Digest incremental_key(const Digest& key) {
  return cache_key("incremental").add(key.hex).digest();
}

}  // namespace

std::optional<std::string> ResultCache::get_text(const Digest& key) const {
  if (cache_ == nullptr || !reuse_) {
    return std::nullopt;
  }
  auto text = cache_->get(key);
  return text || reuse_ == Build::clean ? text : cache_->get(incremental_key(key));
}

void ResultCache::put_text(const Digest& key, std::string_view text, Build build) const {
  if (cache_ != nullptr) {
    cache_->put(build == Build::clean ? key : incremental_key(key), text);
  }
}

void ResultCache::erase(const Digest& key) const {
  if (cache_ != nullptr) {
    cache_->erase(key);
    cache_->erase(incremental_key(key));
  }
}

}  // namespace gatehouse
