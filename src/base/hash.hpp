#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace gatehouse {

/// A 128-bit content hash in hexadecimal.
struct Digest {
  std::string hex;
  bool operator==(const Digest&) const = default;
};

/// Hashes a sequence of fields; where one field ends and the next begins is part of the hash.
class Hasher {
 public:
  Hasher();

  Hasher& add(std::string_view field);
  Digest digest() const;

 private:
  /// xxHash's state, whose header is too slow to compile everywhere.
  alignas(64) std::array<std::byte, 576> state_;
};

/// For tables in memory; never stored.
uint64_t quick_hash(std::string_view bytes);

}  // namespace gatehouse
