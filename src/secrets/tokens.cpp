#include <bitset>
#include <deque>
#include <mutex>

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "policy/builtin.hpp"
#include "secrets/finders.hpp"

namespace gatehouse::secrets {
namespace {

constexpr size_t longest_token = 2000;
constexpr std::string_view url_cue = "://";

/// Two bytes as one number, with the bit that tells the letter case set in each.
constexpr size_t pair_at(std::string_view text, size_t at) {
  return static_cast<size_t>(static_cast<unsigned char>(text[at]) | 0x20U) << 8U |
         (static_cast<unsigned char>(text[at + 1]) | 0x20U);
}

bool starts_in_any_case(std::string_view text, std::string_view lowered) {
  return text.size() >= lowered.size() && std::equal(lowered.begin(), lowered.end(), text.begin(),
                                                     [](char a, char b) { return (a | 0x20) == (b | 0x20); });
}

/// An entry of rules/secrets.yaml. Most texts have no cue, so its pattern is compiled only when one does.
class Shape {
 public:
  explicit Shape(const Node& data) : data_(data) {}

  const Node& data() const { return data_; }

  const Pattern& pattern() const {
    std::call_once(compiled_, [this] {
      pattern_.emplace(concat("^(?:", data_["pattern"].text, ')'), Pattern::Encoding::bytes);
    });
    return *pattern_;
  }

 private:
  const Node& data_;
  mutable std::once_flag compiled_;
  mutable std::optional<Pattern> pattern_;
};

struct Catalogue {
  struct Cue {
    size_t pair;
    std::string_view text;
    const Shape* shape;
  };

  Catalogue() {
    for (const Node& token : data["tokens"].children) {
      const Shape& shape = shapes.emplace_back(token);
      for (const Node& cue : token["cues"].children) {
        cues.push_back({pair_at(cue.text, 0), cue.text, &shape});
        add_start(cue.text);
      }
    }
    add_start(url_cue);
  }

  void add_start(std::string_view cue) {
    first_pairs[pair_at(cue, 0)] = true;
    second_pairs[pair_at(cue, 1)] = true;
  }

  Node data = builtin_data("secrets");
  std::deque<Shape> shapes;
  std::vector<Cue> cues;
  /// These rule nearly every position out with two look-ups.
  std::bitset<1 << 16> first_pairs;
  std::bitset<1 << 16> second_pairs;
};

const Catalogue& catalogue() {
  static const Catalogue known;
  return known;
}

/// A notebook's output or a URL writes the break before a word as an escape that ends in a letter or digit.
bool starts_a_word(std::string_view before) {
  constexpr size_t longest_escape = 24;
  if (before.empty() || !is_alphanumeric(before.back())) {
    return true;
  }
  static const Pattern escape(R"((?:\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2}|\[[0-9;]*m)$)",
                              Pattern::Encoding::bytes);
  const std::string_view end = before.substr(before.size() - std::min(before.size(), longest_escape));
  return end.find_first_of("\\%[") != std::string_view::npos && escape.occurs_in(end);
}

bool holds_one_of(std::string_view text, const Node& words) {
  const std::string lowered = lower(text);
  return std::ranges::any_of(words.children, [&](const Node& word) { return contains(lowered, word.text); });
}

/// Whether much of it repeats or counts on, as in "xxxx", "abcd1234" and "abcabcabc".
bool is_regular(std::string_view text) {
  constexpr size_t longest_period = 12;
  for (size_t period = 1; period <= std::min(longest_period, text.size() / 2); ++period) {
    size_t echoes = 0;
    for (size_t i = period; i < text.size(); ++i) {
      echoes += text[i] == text[i - period] || text[i] == text[i - period] + 1 ? 1U : 0U;
    }
    if (echoes * 2 > text.size()) {
      return true;
    }
  }
  return false;
}

bool is_made_of_words(std::string_view value) {
  static const Pattern words(R"((?:[A-Z]?[a-z]{2,}|[_-]\d*)+|[A-Z_-]+(?:[_-][A-Z0-9]*)+)",
                             Pattern::Encoding::bytes);
  // Random letters in lower case look like one word, but for those that words seldom have.
  return words.matches_all_of(value) &&
         std::ranges::count_if(value, [](char c) { return c == 'j' || c == 'q' || c == 'z'; }) < 2;
}

bool is_placeholder(std::string_view value) {
  return holds_one_of(value, catalogue().data["placeholder-words"]) || is_regular(lower(value)) ||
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

void match_shape(const Shape& shape, std::string_view content, size_t at, bool is_binary, Secrets& found) {
  const std::string_view before = content.substr(0, at);
  const bool starts_word = starts_a_word(before);
  const auto value =
      starts_word || is_binary ? shape.pattern().find(content.substr(at, longest_token)) : std::nullopt;
  if (!value) {
    return;
  }
  const size_t end = offset_in(content, *value) + value->size();
  const bool is_word = starts_word && (end == content.size() || !is_identifier_byte(content[end]));
  const auto is_public = [before](const Node& text) { return before.ends_with(text.text); };
  // In a pickle or a database, the bytes beside a string are lengths and opcodes, which may be letters.
  if ((is_word || (is_binary && mixes_letter_case(*value))) && !is_placeholder(*value) &&
      std::ranges::none_of(shape.data()["not-after"].children, is_public)) {
    add_token(shape.data()["name"].text, *value, found);
  }
}

/// `rest` starts at "://".
void match_url(std::string_view rest, Secrets& found) {
  constexpr size_t shortest_password = 6;
  constexpr size_t shortest_generated_password = 12;
  if (!contains(rest.substr(url_cue.size(), rest.find('/', url_cue.size()) - url_cue.size()), "@")) {
    return;
  }
  // A password with a bracket, or a star, a dollar or a format at its start, is a variable or a blank to fill
  // in.
  static const Pattern url(
      R"(^://([\w.%+$@{}-]*):((?:[\w.~!+=-]|%[0-9A-F]{2})[\w.~!+=%$#&^*()@-]*)@([\w.-]+|[$\[{]))",
      Pattern::Encoding::bytes);
  static const Pattern nowhere(
      R"((?i)[\w-]*|127\..*|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|local|localhost))",
      Pattern::Encoding::bytes);
  const auto parts = url.groups(rest);
  // An image is pinned as in docker://python:3.11-slim@sha256:...
  if (!parts || parts->at(2) == "sha256") {
    return;
  }
  const std::string_view password = parts->at(1);
  // Tests and manuals give made-up passwords to hosts that do not exist.
  const size_t shortest =
      nowhere.matches_all_of(parts->at(2)) ? shortest_generated_password : shortest_password;
  const bool is_generated = password.size() >= 2 * shortest_generated_password && mixes_letter_case(password);
  if (password.size() >= shortest && lower(password) != lower(parts->at(0)) && !contains(password, "...") &&
      (is_generated || !holds_one_of(password, catalogue().data["placeholder-passwords"])) &&
      !is_placeholder(password)) {
    add_token("a password in a URL", password, found);
  }
}

}  // namespace

void find_tokens(std::string_view content, Secrets& found) {
  const Catalogue& known = catalogue();
  const bool is_binary = content.find('\0') != std::string_view::npos;
  for (size_t at = 0; at + 2 < content.size(); ++at) {
    const size_t pair = pair_at(content, at);
    if (!known.first_pairs[pair] || !known.second_pairs[pair_at(content, at + 1)]) {
      continue;
    }
    const std::string_view rest = content.substr(at, longest_token);
    if (rest.starts_with(url_cue)) {
      match_url(rest, found);
    }
    for (const Catalogue::Cue& cue : known.cues) {
      if (cue.pair == pair && starts_in_any_case(rest, cue.text)) {
        match_shape(*cue.shape, content, at, is_binary, found);
      }
    }
  }
}

}  // namespace gatehouse::secrets
