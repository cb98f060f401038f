#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gatehouse {

Hasher& Hasher::add(std::string_view field) {
  fields_.append(std::to_string(field.size())).append(":").append(field);
  return *this;
}

Digest Hasher::digest() const {
  constexpr std::string_view digits = "0123456789abcdef";
  XXH128_canonical_t bytes;
  XXH128_canonicalFromHash(&bytes, XXH3_128bits(fields_.data(), fields_.size()));
  Digest digest;
  for (const unsigned char byte : bytes.digest) {
    digest.hex += {digits[byte / 16U], digits[byte % 16U]};
  }
  return digest;
}

uint64_t quick_hash(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace gatehouse
