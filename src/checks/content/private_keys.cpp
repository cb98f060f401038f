#include "checks/content/inspector.hpp"

namespace gatehouse::content {
namespace {

/// An Ed25519 key, the shortest, has 64.
constexpr size_t least_key_characters = 60;
constexpr size_t longest_key = 20000;

constexpr bool is_base64(char c) {
  return is_alphanumeric(c) || c == '+' || c == '/';
}

/// The encoded lines after a heading, however they are quoted or indented. Empty if they are only a
/// placeholder, as in a manual or a parser.
std::string key_material(std::string_view rest) {
  constexpr size_t shortest_line = 40;
  constexpr size_t most_before_it = 300;
  constexpr size_t fewest_different = 24;
  rest = rest.substr(0, longest_key);
  // In a string the line breaks are escaped.
  std::string body(rest.substr(0, std::min(rest.find("--END"), rest.find("-- END"))));
  body = replace_all(replace_all(replace_all(body, "\\n", "\n"), "\\r", "\n"), "\\/", "/");
  std::string material;
  for (const std::string_view run : runs_of(body, is_base64)) {
    if (run.size() >= shortest_line && (!material.empty() || offset_in(body, run) <= most_before_it)) {
      material += run;
    }
  }
  std::string different = material;
  std::ranges::sort(different);
  const auto count = static_cast<size_t>(std::unique(different.begin(), different.end()) - different.begin());
  return material.size() >= least_key_characters && count >= fewest_different && !contains(body, "...")
             ? material
             : "";
}

Faults find_keys(const Text& text) {
  const std::string_view bytes = text.bytes();
  if (!contains(bytes, "PRIVATE KEY") && !contains(bytes, "PuTTY-User-Key") &&
      !contains(bytes, "OpenVPN Static")) {
    return {};
  }
  static const Pattern heading(
      R"(-{4,5} ?BEGIN (?:[A-Z0-9]+ ){0,3}(?:PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1) ?-{4,5}|Private-Lines: \d+)",
      Pattern::Encoding::bytes);
  Faults faults;
  for (const std::string_view found : heading.matches(bytes)) {
    const std::string_view rest = bytes.substr(offset_in(bytes, found) + found.size());
    // OpenVPN writes short lines of hexadecimal.
    static const Pattern hexadecimal(R"(^(?:\s+[0-9a-f]{32}){16})", Pattern::Encoding::bytes);
    const std::string material =
        contains(found, "OpenVPN") ? std::string(hexadecimal.find(rest).value_or("")) : key_material(rest);
    if (!material.empty()) {
      faults.push_back(
          {.kind = "found",
           .message = "this is a private key",
           .hint = "take it out, and replace the key if it has left this machine; for one that guards "
                   "nothing, add `gatehouse: allow private-keys: <reason>` above it, or `exclude` the file",
           .line = text.line_of(found),
           .essence = Hasher().add(join(runs_of(material, is_base64), "")).digest().hex});
    }
  }
  return faults;
}

}  // namespace

Inspector private_keys(const Node& /*settings*/) {
  return {.inspect = find_keys, .reads_history = true};
}

}  // namespace gatehouse::content
