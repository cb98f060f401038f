#pragma once

#include "cache/cache.hpp"
#include "cache/serialize.hpp"

namespace gatehouse {

/// The value of a result that holds nothing but the fact that a check has passed.
using Passed = std::tuple<>;

/// Whether a result was reached from a clean start, or on the output of an earlier build.
enum class Build { clean, incremental };

/// The results that one run may reuse. Every rule and gate caches through it, so that --no-cache and a
/// missing cache folder mean the same to all. A value is anything that serialize.hpp can write.
class ResultCache {
 public:
  /// `cache` may be null. `reuse` is the least reliable kind of result that is reused, or nothing for none.
  ResultCache(const Cache* cache, std::optional<Build> reuse) : cache_(cache), reuse_(reuse) {}

  template <typename Value = Passed>
  std::optional<Value> get(const Digest& key) const {
    const auto text = get_text(key);
    return text ? deserialize<Value>(*text) : std::nullopt;
  }

  template <typename Value = Passed>
  void put(const Digest& key, const Value& value = {}, Build build = Build::clean) const {
    put_text(key, serialize(value), build);
  }

  template <typename Compute>
  auto get_or_compute(const Digest& key, const Compute& compute) const {
    auto value = get<decltype(compute())>(key);
    if (!value) {
      put(key, value.emplace(compute()));
    }
    return std::move(*value);
  }

  void erase(const Digest& key) const;

 private:
  std::optional<std::string> get_text(const Digest& key) const;
  void put_text(const Digest& key, std::string_view text, Build build) const;

  const Cache* cache_;
  std::optional<Build> reuse_;
};

}  // namespace gatehouse
