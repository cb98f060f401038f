#pragma once

// The languages of rules/languages.yaml, which explains each key.

#include <array>
#include <memory>
#include <mutex>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "policy/node.hpp"

namespace gatehouse::code {

/// A pattern that is compiled when a file first needs it, on whichever thread that is.
class RarePattern {
 public:
  explicit RarePattern(std::string expression) : expression_(std::move(expression)) {}
  const Pattern& get() const;

 private:
  std::string expression_;
  mutable std::once_flag compiled_;
  mutable std::optional<Pattern> pattern_;
};

/// One way to write a comment or a string.
struct Form {
  enum class Place { anywhere, word_start, command_word, number, operand };
  enum class Here { no, exact, indented };

  std::string opening;
  std::string closing;
  /// Its first group is the whole opening.
  std::unique_ptr<const RarePattern> pattern;
  Strings after;
  Place place = Place::anywhere;
  Here here = Here::no;
  std::string escape;
  Strings literals;
  Strings code_openings;
  bool is_comment = false;
  bool crosses_lines = false;
  bool nests = false;
  bool has_fields = false;
  bool may_be_docstring = false;
};

struct Language {
  enum class Stop : uint8_t { none, only_in_strings, punctuation, opening };

  const Node* data = nullptr;
  std::vector<Form> forms;
  std::vector<std::unique_ptr<const RarePattern>> imports;
  std::unique_ptr<const RarePattern> definition;
  /// By byte: what the lexer has to do there.
  std::array<Stop, 256> stops{};

  const std::string& name() const { return data->key; }
};

/// Each is null for a language that is not known.
const Language* language_of_path(std::string_view path);
const Language* language_of_script(std::string_view content);
const Language* language_named(std::string_view name);

/// By the path, or else by the "#!" line.
inline const Language* language_of(std::string_view path, std::string_view content) {
  const Language* language = language_of_path(path);
  return language != nullptr ? language : language_of_script(content);
}

}  // namespace gatehouse::code
