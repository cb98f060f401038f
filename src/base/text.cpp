#include "base/text.hpp"

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <locale>
#include <numeric>
#include <utility>

namespace gatehouse {
namespace {

size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < right.size(); ++i) {
      const size_t replaced = diagonal + (letter == right[i] ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (is_letter(c) && !is_lower(c)) {
      c = static_cast<char>(c - 'A' + 'a');
    }
  }
  return result;
}

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string lower_unicode(std::string_view text) try {
  if (std::ranges::all_of(text, is_ascii)) {
    return lower(text);
  }
  static const std::locale unicode("C.UTF-8");
  std::u32string letters = std::filesystem::path(text).u32string();
  for (char32_t& letter : letters) {
    letter = static_cast<char32_t>(std::tolower(static_cast<wchar_t>(letter), unicode));
  }
  return std::filesystem::path(letters);
} catch (const std::filesystem::filesystem_error&) {
  return lower(text);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  return trim_end(text);
}

std::string_view without_bom(std::string_view text) {
  constexpr std::string_view bom = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(bom) ? bom.size() : 0);
}

std::string_view first_line(std::string_view text) {
  text = trim(text);
  return trim_end(text.substr(0, text.find('\n')));
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

Views split(std::string_view text, char separator) {
  Views pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
  }
  return pieces;
}

bool is_one_of(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(' '));
    if (item == word) {
      return true;
    }
    list.remove_prefix(std::min(item.size() + 1, list.size()));
  }
  return false;
}

Views lines_with_endings(std::string_view text) {
  Views lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

Views runs_of(std::string_view text, bool (*belongs)(char)) {
  Views runs;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
    while (end < text.size() && belongs(text[end])) {
      ++end;
    }
    if (end > begin) {
      runs.push_back(text.substr(begin, end - begin));
    }
  }
  return runs;
}

Views split_words(std::string_view text) {
  return runs_of(text, [](char c) { return !is_space(c); });
}

size_t character_count(std::string_view utf8) {
  return static_cast<size_t>(std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::optional<uint32_t> parse_number(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  // Apple's library has no from_chars() for doubles. strtod() would also take spaces, "+" and hexadecimal.
  if (text.empty() || is_space(text.front()) || text.front() == '+' ||
      text.find_first_of("xX") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string digits(text);
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(digits.c_str(), &end);
  return errno == 0 && end == digits.c_str() + digits.size() ? std::optional(value) : std::nullopt;
}

std::string pluralize(size_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string suggest(std::string_view wrong, const Strings& valid) {
  if (valid.empty()) {
    return "none is defined";
  }
  const std::string typed = lower(wrong);
  const auto distance = [&typed](const std::string& name) { return edit_distance(typed, lower(name)); };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, nearest.size() / 3)) {
    return concat("did you mean '", nearest, "'?");
  }
  return concat("use one of: ", join(valid, ", "));
}

std::string percent_encoded(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_alphanumeric(c) || includes(std::string_view("/-._~"), c)) {
      encoded += c;
    } else {
      encoded += {'%', digits[byte / 16U], digits[byte % 16U]};
    }
  }
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (text[i] == '%' && i + 2 < text.size()) {
      const char* digits = &text[i + 1];
      unsigned char value = 0;
      if (std::from_chars(digits, digits + 2, value, 16).ptr == digits + 2) {
        byte = value;
        i += 2;
      }
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace gatehouse
