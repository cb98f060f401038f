#pragma once

// The rules that look at one text at a time. Each is an TextCheck, and scan.hpp does the rest for all of
// them.

#include "code/lexer.hpp"
#include "engine/rule.hpp"
#include "git/attributes.hpp"
#include "secrets/secret.hpp"

namespace gatehouse::content {

/// One version of a file. What several inspectors may ask is worked out once.
class Text {
 public:
  Text(const std::string& path, std::string_view bytes) : path_(path), bytes_(bytes) {}

  const std::string& path() const { return path_; }
  std::string_view bytes() const { return bytes_; }
  /// Null if it is not known.
  const code::Language* language() const { return code::language_of(path_, bytes_); }
  bool is_markdown() const;
  const Views& comments() const;
  /// Whether all of `part` lies in one comment, or in one string of several lines.
  bool is_in_comment(std::string_view part) const;
  bool is_in_long_string(std::string_view part) const;

  const secrets::Secrets& secrets() const;

  /// With their line endings.
  const Views& lines() const;
  /// The number, from 1, of the line on which `part` starts.
  size_t line_of(std::string_view part) const;

 private:
  const std::string& path_;
  std::string_view bytes_;
  mutable std::optional<Views> comments_;
  mutable std::optional<Views> long_strings_;
  mutable std::optional<Views> lines_;
  mutable std::optional<secrets::Secrets> secrets_;
};

bool is_markdown_path(std::string_view path);

struct TextFinding {
  /// What follows the slash in the finding's code.
  std::string kind;
  std::string message;
  std::string hint{};
  /// From 1; 0 for a fault of the whole file.
  size_t line = 0;
  /// With `kind`, what makes two faults the same. If empty, the text of the line.
  std::string fingerprint_key{};
  /// A fault is new again when this grows.
  size_t amount = 0;
  Level level = Level::error;
  std::string detail{};
};
using TextFindings = std::vector<TextFinding>;

struct TextCheck {
  /// Runs on several threads.
  std::function<TextFindings(const Text&)> inspect;
  /// Spares the reading of files that cannot have a fault.
  std::function<bool(const std::string& path)> wants = [](const std::string&) { return true; };
  /// The text without these of its faults.
  std::string (*mend)(const Text&, const TextFindings&) = nullptr;
  /// Whether .gitattributes takes a file out of the rule.
  bool (*is_exempt)(git::Attributes) = nullptr;
  /// Then it also gets binary files, small LFS objects, and each version that a later commit replaces.
  bool finds_secrets = false;
  /// The paths where its findings only warn.
  Strings fixtures{};
};

struct Waiver {
  Strings names;
  /// Empty if it gives none.
  std::string reason;
};

/// The waiver in a comment on line `number`. A formatter may have wrapped its reason onto the lines before
/// `last`.
std::optional<Waiver> waiver_on(const Text& text, size_t number, size_t last);

/// False if a comment on the fault's line, or just above it, waives the rule or the fault's kind. If the
/// waiver lacks a reason, the fault says so.
bool stands(TextFinding& fault, std::string_view rule, const Text& text);

/// The faults of `text` that stand.
TextFindings inspect(const TextCheck& inspector, std::string_view rule, const Text& text);

/// Takes out of `faults` those that an earlier version had.
void drop_old(TextFindings& faults, std::string_view text, const TextFindings& old_faults,
              std::string_view old_text);

TextCheck conflict_markers(const Node& settings);
TextCheck private_keys(const Node& settings);
TextCheck tokens(const Node& settings);
TextCheck hidden_unicode(const Node& settings);
TextCheck trailing_whitespace(const Node& settings);
TextCheck final_newline(const Node& settings);
TextCheck yaml_syntax(const Node& settings);
TextCheck json_syntax(const Node& settings);
TextCheck banned_patterns(const Node& settings);
TextCheck required_headers(const Node& settings);
TextCheck file_budgets(const Node& settings);

}  // namespace gatehouse::content
