#pragma once

#include "secrets/secret.hpp"

namespace gatehouse::secrets {

constexpr bool is_base64(char c) {
  return is_alphanumeric(c) || c == '+' || c == '/';
}

// These search `content` without decoding it, and append to `found`.

void find_private_keys(std::string_view content, Secrets& found);
void find_tokens(std::string_view content, Secrets& found);

}  // namespace gatehouse::secrets
