#include <bitset>
#include <deque>
#include <mutex>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "policy/builtin.hpp"
#include "secrets/finders.hpp"

namespace gatehouse::secrets {
namespace {

constexpr size_t max_token_bytes = 2000;
constexpr std::string_view url_cue = "://";

/// Two bytes as one number, ignoring letter case.
constexpr size_t pair_at(std::string_view text, size_t at) {
  return static_cast<size_t>(static_cast<unsigned char>(text[at]) | 0x20U) << 8U |
         (static_cast<unsigned char>(text[at + 1]) | 0x20U);
}

bool starts_with_ignoring_case(std::string_view text, std::string_view lowered) {
  return text.size() >= lowered.size() && std::equal(lowered.begin(), lowered.end(), text.begin(),
                                                     [](char a, char b) { return (a | 0x20) == (b | 0x20); });
}

/// An entry of rules/secrets.yaml.
struct TokenFormat {
  std::string name;
  std::string expression;
  Strings not_after;
  mutable std::once_flag is_compiled{};
  mutable std::optional<Pattern> compiled{};

  /// Most texts contain no cue, so the pattern is compiled only on first use.
  const Pattern& pattern() const {
    std::call_once(is_compiled,
                   [this] { compiled.emplace(concat("^(?:", expression, ')'), Pattern::Encoding::bytes); });
    return *compiled;
  }
};

/// The contents of rules/secrets.yaml.
struct TokenCatalog {
  struct Cue {
    size_t pair;
    std::string text;
    const TokenFormat* format;
  };

  TokenCatalog() {
    const Node data = builtin_data("secrets");
    placeholder_words = data["placeholder-words"].texts();
    placeholder_passwords = data["placeholder-passwords"].texts();
    for (const Node& token : data["tokens"].children) {
      TokenFormat& format = formats.emplace_back();
      format.name = token["name"].text;
      format.expression = token["pattern"].text;
      format.not_after = token["not-after"].texts();
      for (const Node& cue : token["cues"].children) {
        cues.push_back({pair_at(cue.text, 0), cue.text, &format});
        add_start(cue.text);
      }
    }
    add_start(url_cue);
  }

  void add_start(std::string_view cue) {
    first_pairs[pair_at(cue, 0)] = true;
    second_pairs[pair_at(cue, 1)] = true;
  }

  Strings placeholder_words;
  Strings placeholder_passwords;
  std::deque<TokenFormat> formats;
  std::vector<Cue> cues;
  /// The byte pairs at offsets 0 and 1 of every cue. Two look-ups in them rule out nearly every position.
  std::bitset<1 << 16> first_pairs;
  std::bitset<1 << 16> second_pairs;
};

const TokenCatalog& catalog() {
  static const TokenCatalog loaded;
  return loaded;
}

/// In a notebook's output or a URL, the separator before a word may be an escape such as \n or %20.
bool starts_a_word(std::string_view before) {
  constexpr size_t max_escape_bytes = 24;
  if (before.empty() || !is_alphanumeric(before.back())) {
    return true;
  }
  static const BytePattern escape(R"((?:\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2}|\[[0-9;]*m)$)");
  const std::string_view end = before.substr(before.size() - std::min(before.size(), max_escape_bytes));
  return end.find_first_of("\\%[") != std::string_view::npos && escape.occurs_in(end);
}

bool contains_any(std::string_view text, const Strings& words) {
  const std::string lowered = lower(text);
  return std::ranges::any_of(words, [&](const std::string& word) { return contains(lowered, word); });
}

/// Whether most of the text repeats or counts up, as in "xxxx", "abcd1234" and "abcabcabc".
bool is_repetitive(std::string_view text) {
  constexpr size_t max_period = 12;
  for (size_t period = 1; period <= std::min(max_period, text.size() / 2); ++period) {
    size_t repeats = 0;
    for (size_t i = period; i < text.size(); ++i) {
      repeats += text[i] == text[i - period] || text[i] == text[i - period] + 1 ? 1U : 0U;
    }
    if (repeats * 2 > text.size()) {
      return true;
    }
  }
  return false;
}

bool is_made_of_words(std::string_view value) {
  static const BytePattern words(R"((?:[A-Z]?[a-z]{2,}|[_-]\d*)+|[A-Z_-]+(?:[_-][A-Z0-9]*)+)");
  // Random lower-case letters look like one word, except that real words seldom contain j, q or z.
  return words.matches_all_of(value) &&
         std::ranges::count_if(value, [](char c) { return c == 'j' || c == 'q' || c == 'z'; }) < 2;
}

bool is_placeholder(std::string_view value) {
  return contains_any(value, catalog().placeholder_words) || is_repetitive(lower(value)) ||
         is_made_of_words(value);
}

bool mixes_letter_case(std::string_view value) {
  const auto small = static_cast<size_t>(std::ranges::count_if(value, is_lower));
  const auto capital = static_cast<size_t>(std::ranges::count_if(value, is_letter)) - small;
  return std::min(small, capital) * 5 >= value.size();
}

void add_token(std::string name, std::string_view value, Secrets& found) {
  found.push_back({Secret::Kind::token, std::move(name), value, Hasher().add(value).digest().hex});
}

void match_token(const TokenFormat& format, std::string_view content, size_t at, bool is_binary,
                 Secrets& found) {
  const std::string_view before = content.substr(0, at);
  const bool starts_word = starts_a_word(before);
  const auto value =
      starts_word || is_binary ? format.pattern().find(content.substr(at, max_token_bytes)) : std::nullopt;
  if (!value) {
    return;
  }
  const size_t end = offset_in(content, *value) + value->size();
  const bool is_word = starts_word && (end == content.size() || !is_identifier_byte(content[end]));
  const auto is_public = [before](const std::string& text) { return before.ends_with(text); };
  // In a pickle or a database, the bytes beside a string are lengths and opcodes, which may be letters.
  if ((is_word || (is_binary && mixes_letter_case(*value))) && !is_placeholder(*value) &&
      std::ranges::none_of(format.not_after, is_public)) {
    add_token(format.name, *value, found);
  }
}

/// `rest` starts at "://".
void match_url(std::string_view rest, Secrets& found) {
  constexpr size_t min_password_size = 6;
  constexpr size_t min_generated_size = 12;
  if (!contains(rest.substr(url_cue.size(), rest.find('/', url_cue.size()) - url_cue.size()), "@")) {
    return;
  }
  // A password that contains a bracket, or starts with *, $ or a format code, is a variable or a placeholder.
  static const BytePattern url(
      R"(^://([\w.%+$@{}-]*):((?:[\w.~!+=-]|%[0-9A-F]{2})[\w.~!+=%$#&^*()@-]*)@([\w.-]+|[$\[{]))");
  static const BytePattern unreachable_host(
      R"((?i)[\w-]*|127\..*|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|local|localhost))");
  const auto parts = url.groups(rest);
  // An image is pinned as in docker://python:3.11-slim@sha256:...
  if (!parts || parts->at(2) == "sha256") {
    return;
  }
  const std::string_view password = parts->at(1);
  // Tests and manuals give made-up passwords to hosts that do not exist.
  const size_t min_size =
      unreachable_host.matches_all_of(parts->at(2)) ? min_generated_size : min_password_size;
  const bool is_generated = password.size() >= 2 * min_generated_size && mixes_letter_case(password);
  if (password.size() >= min_size && lower(password) != lower(parts->at(0)) && !contains(password, "...") &&
      (is_generated || !contains_any(password, catalog().placeholder_passwords)) &&
      !is_placeholder(password)) {
    add_token("a password in a URL", password, found);
  }
}

}  // namespace

void find_tokens(std::string_view content, Secrets& found) {
  const TokenCatalog& known = catalog();
  const bool is_binary = content.find('\0') != std::string_view::npos;
  for (size_t at = 0; at + 2 < content.size(); ++at) {
    const size_t pair = pair_at(content, at);
    if (!known.first_pairs[pair] || !known.second_pairs[pair_at(content, at + 1)]) {
      continue;
    }
    const std::string_view rest = content.substr(at, max_token_bytes);
    if (rest.starts_with(url_cue)) {
      match_url(rest, found);
    }
    for (const TokenCatalog::Cue& cue : known.cues) {
      if (cue.pair == pair && starts_with_ignoring_case(rest, cue.text)) {
        match_token(*cue.format, content, at, is_binary, found);
      }
    }
  }
}

}  // namespace gatehouse::secrets
