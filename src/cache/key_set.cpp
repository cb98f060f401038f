#include "cache/key_set.hpp"

namespace gatehouse {
namespace {

/// 8,192 keys, and so 131,072 in all.
constexpr size_t max_list_bytes = size_t{256} << 10;

Digest key_of_list(char digit) {
  return cache_key("passes").add({&digit, 1}).digest();
}

}  // namespace

bool KeySet::has(const Digest& key) {
  const auto [list, is_new] = buckets_.try_emplace(key.hex.front());
  if (is_new) {
    list->second = cache_.get(key_of_list(list->first)).value_or("");
  }
  for (std::string_view rest = list->second; !rest.empty(); rest.remove_prefix(key.hex.size())) {
    if (rest.starts_with(key.hex)) {
      return true;
    }
  }
  return false;
}

void KeySet::add(const std::vector<Digest>& keys) const {
  std::map<char, std::string> added;
  for (const Digest& key : keys) {
    added[key.hex.front()] += key.hex;
  }
  for (const auto& [digit, more] : added) {
    const std::string list = cache_.get(key_of_list(digit)).value_or("") + more;
    cache_.put(key_of_list(digit), list.substr(list.size() - std::min(list.size(), max_list_bytes)));
  }
}

}  // namespace gatehouse
