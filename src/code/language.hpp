#pragma once

// The languages of rules/languages.yaml, which explains each key.

#include <array>
#include <mutex>

#include "base/paths.hpp"
#include "base/pattern.hpp"

namespace gatehouse::code {

/// A pattern that is compiled on first use, by any thread. Most runs need only a few of them.
class LazyPattern {
 public:
  explicit LazyPattern(std::string expression) : expression_(std::move(expression)) {}
  const Pattern& get() const;

 private:
  std::string expression_;
  mutable std::once_flag compiled_;
  mutable std::optional<Pattern> pattern_;
};

/// One way to write a comment or a string.
struct TokenRule {
  enum class Position { anywhere, word_start, command_word, number, operand };
  enum class HereDocument { no, exact, indented };

  std::string opening;
  std::string closing;
  /// Its first group is the whole opening.
  std::unique_ptr<const LazyPattern> pattern;
  Strings prefixes;
  Position position = Position::anywhere;
  HereDocument here_document = HereDocument::no;
  std::string escape;
  Strings literals;
  Strings code_openings;
  bool is_comment = false;
  bool is_multiline = false;
  bool nests = false;
  bool has_fields = false;
  bool may_be_docstring = false;
};

struct Language {
  /// Why the lexer has to look at a byte. It skips all others.
  enum class Stop : uint8_t { none, only_in_strings, punctuation, opening };
  enum class ModuleStyle { paths, python, dotted, rust, go };

  std::string name;
  std::vector<TokenRule> token_rules;
  std::array<Stop, 256> stops{};
  ModuleStyle module_style = ModuleStyle::paths;
  std::vector<std::unique_ptr<const LazyPattern>> imports;
  Strings import_suffixes;
  bool has_packages = false;
  std::unique_ptr<const LazyPattern> definition;
};

/// Each of these returns null for a language that is not known.
const Language* language_of_path(std::string_view path);
const Language* language_of_script(std::string_view content);
const Language* language_named(std::string_view name);

/// By the path, or else by the "#!" line.
inline const Language* language_of(std::string_view path, std::string_view content) {
  const Language* language = language_of_path(path);
  return language != nullptr ? language : language_of_script(content);
}

}  // namespace gatehouse::code
