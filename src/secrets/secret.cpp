// Decodes base64, UTF-16 and UTF-32, which can hide a secret, and runs the finders on each layer.

#include "secrets/secret.hpp"

#include "secrets/finders.hpp"

namespace gatehouse::secrets {
namespace {

/// The length of the shortest token when it is encoded in base64.
constexpr size_t min_encoded_size = 26;
constexpr size_t min_wrapped_line = 40;
/// A config file in base64 may itself hold a key in base64.
constexpr int max_layers = 2;

Secrets find_in_layers(std::string_view content, int layers);

constexpr bool is_plain(char c) {
  return c != '\0' && is_ascii(c);
}

/// Calls `visit` with each character of UTF-16 or UTF-32 in either byte order, and its position. Those are
/// the ASCII bytes without an ASCII neighbour. Any other stretch of bytes comes as one "!".
template <typename Visit>
void for_each_wide_character(std::string_view content, Visit visit) {
  bool is_in_text = false;
  for (size_t i = 0; i < content.size(); ++i) {
    if (content[i] == '\0') {
      continue;
    }
    const bool is_wide = is_plain(content[i]) && (i == 0 || !is_plain(content[i - 1])) &&
                         (i + 1 == content.size() || !is_plain(content[i + 1]));
    if (is_wide || is_in_text) {
      visit(is_wide ? content[i] : '!', i);
    }
    is_in_text = is_wide;
  }
}

void find_in_wide_text(std::string_view content, int layers, Secrets& found) {
  std::string narrow;
  for_each_wide_character(content, [&narrow](char c, size_t /*position*/) { narrow += c; });
  Secrets inside = find_in_layers(narrow, layers);
  std::vector<size_t> positions;
  if (!inside.empty()) {
    for_each_wide_character(content, [&positions](char /*c*/, size_t at) { positions.push_back(at); });
  }
  for (Secret& secret : inside) {
    const size_t first = offset_in(narrow, secret.place);
    const size_t last = first + secret.place.size() - 1;
    secret.place = content.substr(positions[first], positions[last] - positions[first] + 1);
    found.push_back(std::move(secret));
  }
}

/// Where the next line of wrapped base64 starts, past indentation, quotes and escaped line breaks. `end` if
/// no line break follows.
size_t next_wrapped_line(std::string_view content, size_t end) {
  bool has_break = false;
  size_t at = end;
  for (; at < content.size(); ++at) {
    const std::string_view two = content.substr(at, 2);
    if (two == "\\n" || two == "\\r") {
      has_break = true;
      ++at;
    } else if (is_space(content[at]) || includes(std::string_view("\"',\\"), content[at])) {
      has_break |= content[at] == '\n';
    } else {
      break;
    }
  }
  return has_break && at < content.size() && is_base64(content[at]) ? at : end;
}

size_t end_of_run(std::string_view content, size_t at) {
  while (at < content.size() && is_base64(content[at])) {
    ++at;
  }
  return at;
}

std::string decode_base64(std::string_view digits) {
  std::string bytes;
  uint32_t bits = 0;
  uint32_t count = 0;
  for (const char c : digits) {
    const int value = is_lower(c)    ? c - 'a' + 26
                      : is_letter(c) ? c - 'A'
                      : is_digit(c)  ? c - '0' + 52
                      : c == '+'     ? 62
                                     : 63;
    bits = bits << 6U | static_cast<uint32_t>(value);
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes += static_cast<char>(bits >> count);
    }
  }
  return bytes;
}

/// Decodes the base64 that starts at `start`, through all its lines, and returns where it ends.
size_t find_in_base64_at(std::string_view content, size_t start, int layers, Secrets& found) {
  constexpr size_t openssh_line = 70;
  std::string digits;
  size_t line = start;
  size_t end = start;
  do {
    end = end_of_run(content, line);
    const size_t width = end - line;
    digits += content.substr(line, width);
    const bool may_wrap = width >= min_wrapped_line && (width % 4 == 0 || width == openssh_line);
    line = may_wrap ? next_wrapped_line(content, end) : end;
  } while (line != end);
  const std::string decoded = decode_base64(digits);
  for (Secret& secret : find_in_layers(decoded, layers - 1)) {
    secret.place = content.substr(start, end - start);
    secret.is_in_base64 = true;
    found.push_back(std::move(secret));
  }
  return end;
}

void find_in_base64(std::string_view content, int layers, Secrets& found) {
  // Every run that is long enough covers one of these probes, so most bytes are never read.
  for (size_t probe = min_encoded_size - 1; probe < content.size(); probe += min_encoded_size) {
    if (!is_base64(content[probe])) {
      continue;
    }
    size_t start = probe;
    while (start > 0 && is_base64(content[start - 1])) {
      --start;
    }
    // The "n" of an escaped line break is not part of the base64.
    start += start > 0 && content[start - 1] == '\\' ? 1U : 0U;
    const size_t end = end_of_run(content, probe);
    probe = end - start >= min_encoded_size ? find_in_base64_at(content, start, layers, found) : end;
  }
}

/// A key's own base64 is found a second time when it is decoded, and a token may be a URL's password too.
void drop_duplicates(Secrets& found) {
  std::ranges::stable_sort(found, {}, [](const Secret& secret) { return secret.place.data(); });
  Secrets kept;
  for (Secret& secret : found) {
    const Secret* last = kept.empty() ? nullptr : &kept.back();
    const bool overlaps = last != nullptr && last->kind == secret.kind &&
                          secret.place.data() < last->place.data() + last->place.size();
    const bool is_second_in_base64 = overlaps && last->is_in_base64 && last->digest != secret.digest;
    // A key without its END line is taken to have the maximum length, so it overlaps the next key.
    const bool is_second_key = overlaps && secret.kind == Secret::Kind::private_key && !secret.is_in_base64;
    if (!overlaps || is_second_in_base64 || is_second_key) {
      kept.push_back(std::move(secret));
    }
  }
  found = std::move(kept);
}

Secrets find_in_layers(std::string_view content, int layers) {
  // Each result of a hook is redacted, and most have no text. They need not load the catalog of tokens.
  if (content.empty()) {
    return {};
  }
  Secrets found;
  find_private_keys(content, found);
  find_tokens(content, found);
  if (layers > 0) {
    find_in_base64(content, layers, found);
  }
  if (content.find('\0') != std::string_view::npos) {
    find_in_wide_text(content, layers, found);
  }
  drop_duplicates(found);
  return found;
}

}  // namespace

Secrets find_secrets(std::string_view content) {
  return find_in_layers(content, max_layers);
}

std::string redacted(std::string_view text) {
  std::string result;
  size_t done = 0;
  for (const Secret& secret : find_secrets(text)) {
    const size_t start = offset_in(text, secret.place);
    if (start >= done) {
      result += concat(text.substr(done, start - done), "[redacted]");
    }
    done = std::max(done, start + secret.place.size());
  }
  return result.append(text.substr(done));
}

}  // namespace gatehouse::secrets
