#pragma once

// Finding private keys and tokens in any content, and keeping them out of what Gatehouse writes.

#include "base/text.hpp"

namespace gatehouse::secrets {

struct Secret {
  enum class Kind { private_key, token };

  Kind kind = Kind::token;
  /// As in "a GitHub token".
  std::string name;
  /// The part of the content that holds it, in whatever encoding.
  std::string_view place;
  /// A hash that is the same wherever and however the secret is written.
  std::string digest;
  bool is_in_base64 = false;
};

using Secrets = std::vector<Secret>;

/// Searches text or binary content, including UTF-16 and base64. The result is sorted by position.
Secrets find_secrets(std::string_view content);

/// `text` with "[redacted]" in place of each secret.
std::string redacted(std::string_view text);

}  // namespace gatehouse::secrets
