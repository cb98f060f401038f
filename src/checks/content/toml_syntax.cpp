#include "code/toml.hpp"

#include "engine/text/text_rule.hpp"
#include "settings/toml_syntax.hpp"

namespace gatehouse {
namespace {

TextFindings invalid_toml(std::string_view problem, size_t line) {
  return {{.kind = "invalid",
           .message = concat("not valid TOML: ", problem),
           .hint = "check the quotes and brackets, and that no key or table is defined twice",
           .line = line,
           .fingerprint_key = "invalid"}};
}

/// toml++ 3.3 has undefined behaviour when it asks whether a letter such as "é" is white space. A tilde and a
/// number are valid in the same places, which are strings and comments, and keep different keys different.
std::string as_ascii_toml(std::string_view text) {
  std::string ascii;
  for (const char c : text) {
    if (is_ascii(c)) {
      ascii += c;
    } else {
      ascii += concat('~', static_cast<unsigned char>(c));
    }
  }
  return ascii;
}

TextFindings find_toml_error(const TextFile& file) try {
  static const Pattern utf8("(?s).*");
  if (!utf8.matches_all_of(file.text())) {
    const auto is_utf8 = [](std::string_view line) { return utf8.matches_all_of(line); };
    return invalid_toml("the file is not in UTF-8",
                        file.line_of(*std::ranges::find_if_not(file.lines(), is_utf8)));
  }
  std::ignore = toml::parse(as_ascii_toml(file.text()));
  return {};
} catch (const toml::parse_error& error) {
  const size_t line = std::clamp<size_t>(error.source().begin.line, 1, file.lines().size());
  const bool quotes_stand_in = contains(error.description(), "~'") && !contains(file.lines()[line - 1], "~");
  return invalid_toml(quotes_stand_in ? "a character that is not ASCII is out of place" : error.description(),
                      line);
}

TextCheck toml_syntax_check(const TomlSyntaxSettings& /*settings*/) {
  return {.find = find_toml_error};
}

}  // namespace

Rule toml_syntax_rule() {
  return make_text_rule(toml_syntax_check);
}

}  // namespace gatehouse
