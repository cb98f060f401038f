#include "base/hash.hpp"

#include <memory>
#include <new>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gatehouse {

Hasher::Hasher() {
  static_assert(sizeof(XXH3_state_t) <= sizeof state_ && alignof(XXH3_state_t) <= alignof(Hasher));
  XXH3_128bits_reset(std::construct_at(reinterpret_cast<XXH3_state_t*>(state_.data())));
}

Hasher& Hasher::add(std::string_view field) {
  auto* state = std::launder(reinterpret_cast<XXH3_state_t*>(state_.data()));
  const std::string size = std::to_string(field.size()) + ':';
  XXH3_128bits_update(state, size.data(), size.size());
  XXH3_128bits_update(state, field.data(), field.size());
  return *this;
}

Digest Hasher::digest() const {
  constexpr std::string_view digits = "0123456789abcdef";
  XXH128_canonical_t bytes;
  XXH128_canonicalFromHash(
      &bytes, XXH3_128bits_digest(std::launder(reinterpret_cast<const XXH3_state_t*>(state_.data()))));
  Digest digest;
  digest.hex.reserve(2 * sizeof bytes);
  for (const unsigned char byte : bytes.digest) {
    digest.hex += {digits[byte / 16U], digits[byte % 16U]};
  }
  return digest;
}

uint64_t quick_hash(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace gatehouse
