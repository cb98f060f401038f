#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "secrets/finders.hpp"

namespace gatehouse::secrets {
namespace {

using namespace std::string_view_literals;

/// An Ed25519 key, the shortest, has 64.
constexpr size_t min_key_characters = 60;
constexpr size_t max_key_bytes = 20000;
constexpr size_t min_key_line = 40;
constexpr size_t max_key_header = 300;

/// The encoded lines after a heading, however they are quoted or indented. Empty if they are only a
/// placeholder, as in a manual or a parser.
std::string key_material(std::string_view quoted) {
  constexpr size_t min_distinct_characters = 24;
  // In a string the line breaks are escaped.
  const std::string body =
      replace_all(replace_all(replace_all(quoted, "\\n", "\n"), "\\r", "\n"), "\\/", "/");
  std::string material;
  for (const std::string_view run : runs_of(body, is_base64)) {
    if (run.size() >= min_key_line && (!material.empty() || offset_in(body, run) <= max_key_header)) {
      material += run;
    }
  }
  std::string distinct = material;
  std::ranges::sort(distinct);
  const auto count = static_cast<size_t>(std::unique(distinct.begin(), distinct.end()) - distinct.begin());
  return material.size() >= min_key_characters && count >= min_distinct_characters && !contains(body, "...")
             ? material
             : "";
}

void add_key(std::string_view place, std::string_view material, Secrets& found) {
  found.push_back({Secret::Kind::private_key, "a private key", place, Hasher().add(material).digest().hex});
}

void find_text_keys(std::string_view content, Secrets& found) {
  if (!contains(content, "PRIVATE KEY") && !contains(content, "PuTTY-User-Key") &&
      !contains(content, "OpenVPN Static")) {
    return;
  }
  static const BytePattern heading(
      R"(-{4,5} ?BEGIN (?:[A-Z0-9]+ ){0,3}(?:PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1) ?-{4,5}|Private-Lines: \d+)");
  // OpenVPN writes short lines of hexadecimal.
  static const BytePattern hexadecimal(R"(^(?:\s+[0-9a-f]{32}){16})");
  for (const std::string_view start : heading.matches(content)) {
    std::string_view body = content.substr(offset_in(content, start) + start.size(), max_key_bytes);
    body = body.substr(0, std::min({body.find("--END"), body.find("-- END"), body.find('\0')}));
    const std::string material =
        contains(start, "OpenVPN") ? std::string(hexadecimal.find(body).value_or("")) : key_material(body);
    if (!material.empty()) {
      add_key({start.data(), start.size() + body.size()}, join(runs_of(material, is_base64), ""), found);
    }
  }
}

/// Finds keys in binary form: RSA in DER, and OpenSSH's own format.
void find_binary_keys(std::string_view content, Secrets& found) {
  struct KeyFormat {
    std::string_view start;
    /// Anything shorter is an excerpt, as in a manual.
    size_t min_size;
  };
  // PKCS #1 gives version 0 and then the modulus, of 2,048 to 4,096 bits. PKCS #8 wraps that.
  constexpr KeyFormat formats[] = {{"\x02\x01\x00\x02\x82\x01\x01\x00"sv, 1100},
                                   {"\x02\x01\x00\x02\x82\x01\x81\x00"sv, 1700},
                                   {"\x02\x01\x00\x02\x82\x02\x01\x00"sv, 2300},
                                   {"openssh-key-v1\x00\x00\x00\x00"sv, 220}};
  for (const auto& [start, min_size] : formats) {
    for (size_t at = content.find(start); at != std::string_view::npos && content.size() - at >= min_size;
         at = content.find(start, at + min_size)) {
      add_key(content.substr(at, min_size), content.substr(at, min_size), found);
    }
  }
}

}  // namespace

void find_private_keys(std::string_view content, Secrets& found) {
  find_text_keys(content, found);
  find_binary_keys(content, found);
}

}  // namespace gatehouse::secrets
