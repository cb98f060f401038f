#pragma once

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

}  // namespace gatehouse
