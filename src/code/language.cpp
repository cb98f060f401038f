#include "code/language.hpp"

#include <deque>
#include <unordered_map>

#include "policy/builtin.hpp"

namespace gatehouse::code {
namespace {

/// `names` are those of the enum's values, in order. The first is the default.
template <typename Enum>
Enum enum_from(const Node& value, const Views& names) {
  return static_cast<Enum>(value ? std::ranges::find(names, value.text) - names.begin() : 0);
}

TokenRule read_token_rule(const Node& data) {
  TokenRule rule;
  rule.is_comment = static_cast<bool>(data["comment"]);
  rule.opening = data[rule.is_comment ? "comment" : "string"].text;
  rule.closing = data["to"].text;
  if (data["pattern"]) {
    rule.pattern = std::make_unique<LazyPattern>(concat("^(", data["pattern"].text, ')'));
  }
  std::ranges::transform(data["after"].texts(), std::back_inserter(rule.prefixes), lower);
  rule.position =
      enum_from<TokenRule::Position>(data["at"], {"", "word-start", "command-word", "number", "operand"});
  rule.here_document = enum_from<TokenRule::HereDocument>(data["here"], {"", "exact", "indented"});
  rule.escape = data["escape"].text;
  rule.literals = data["literals"].texts();
  rule.code_openings = data["code"].texts();
  rule.is_multiline = data["lines"].flag();
  rule.nests = data["nests"].flag();
  rule.has_fields = data["fields"].flag();
  rule.may_be_docstring = data["docstring"].flag();
  return rule;
}

void read_language(const Node& data, Language& language) {
  language.name = data.key;
  language.module_style =
      enum_from<Language::ModuleStyle>(data["modules"], {"paths", "python", "dotted", "rust", "go"});
  language.import_suffixes = data["suffixes"] ? data["suffixes"].texts() : Strings{""};
  language.has_packages = data["packages"].flag();
  for (const std::string& expression : data["imports"].texts()) {
    language.imports.push_back(std::make_unique<LazyPattern>("(?m)" + expression));
  }
  if (data["defines"]) {
    language.definition = std::make_unique<LazyPattern>("(?m)" + data["defines"].text);
  }
  const auto stop_at = [&language](std::string_view bytes, Language::Stop stop) {
    for (const char c : bytes) {
      Language::Stop& entry = language.stops[static_cast<unsigned char>(c)];
      entry = std::max(entry, stop);
    }
  };
  for (const Node& item : data["tokens"].children) {
    const TokenRule& rule = language.token_rules.emplace_back(read_token_rule(item));
    stop_at(rule.code_openings.empty() ? "" : "()[]{}:", Language::Stop::only_in_strings);
    stop_at(rule.may_be_docstring ? "()[]{}" : "", Language::Stop::punctuation);
    stop_at(rule.here_document != TokenRule::HereDocument::no ? "\n" : "", Language::Stop::punctuation);
    stop_at(rule.opening.substr(0, 1), Language::Stop::opening);
  }
}

/// Finds a language by a word in one of its lists, or by its own name among the "aliases".
const Language* find_language(std::string_view list, std::string_view word) {
  using Index = std::unordered_map<std::string, const Language*>;
  static std::deque<Language> languages;
  static const auto indices = [] {
    std::unordered_map<std::string_view, Index> all;
    for (const Node file = builtin_data("languages"); const Node& entry : file.children) {
      read_language(entry, languages.emplace_back());
      all["aliases"][entry.key] = &languages.back();
      for (const char* key : {"extensions", "names", "interpreters", "aliases"}) {
        for (const Node& item : entry[key].children) {
          all[key][item.text] = &languages.back();
        }
      }
    }
    return all;
  }();
  const Index& index = indices.at(list);
  const auto found = index.find(lower(word));
  return found != index.end() ? found->second : nullptr;
}

}  // namespace

const Pattern& LazyPattern::get() const {
  std::call_once(compiled_, [this] { pattern_.emplace(expression_, Pattern::Encoding::bytes); });
  return *pattern_;
}

const Language* language_of_path(std::string_view path) {
  // A template for configure or CMake is in the language of its output.
  path.remove_suffix(path.ends_with(".in") ? 3 : 0);
  const Language* language = find_language("names", file_name_of(path));
  return language != nullptr ? language : find_language("extensions", extension_of(path));
}

const Language* language_of_script(std::string_view content) {
  content = without_bom(content);
  if (!content.starts_with("#!")) {
    return nullptr;
  }
  for (const std::string_view word : split_words(first_line(content.substr(2)))) {
    const std::string_view program = file_name_of(word);
    if (const Language* language =
            find_language("interpreters", program.substr(0, program.find_first_of("0123456789")))) {
      return language;
    }
  }
  return nullptr;
}

const Language* language_named(std::string_view name) {
  return find_language("aliases", name);
}

}  // namespace gatehouse::code
