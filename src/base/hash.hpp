#pragma once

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
  Hasher& add(std::string_view field);
  Digest digest() const;

 private:
  std::string fields_;
};

/// For tables in memory; never stored.
uint64_t quick_hash(std::string_view bytes);

}  // namespace gatehouse
