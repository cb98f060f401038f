#pragma once

// A text rule checks one file at a time. It supplies a TextCheck, and the engine does the rest: it reads each
// changed file once for all such rules, applies waivers and `fixtures`, and subtracts the base's findings.

#include "code/lexer.hpp"
#include "engine/rule.hpp"
#include "git/attributes.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {

bool is_markdown_path(std::string_view path);

/// One version of a file. It owns neither the path nor the content. What several rules need is computed once.
class TextFile {
 public:
  TextFile(const std::string& path, std::string_view bytes)
      : path_(path), bytes_(bytes), text_(without_bom(bytes)) {}
  TextFile(const git::Entry& entry, std::string_view interpreter, std::string_view bytes)
      : path_(entry.path),
        bytes_(bytes),
        text_(without_bom(bytes)),
        interpreter_(interpreter),
        is_executable_(entry.mode == git::Mode::executable) {}

  const std::string& path() const { return path_; }
  /// What a path pattern that starts with "shebang:" is matched against.
  std::string_view interpreter() const { return interpreter_; }
  bool is_executable() const { return is_executable_; }
  /// The content without its byte order mark. Every view that this class returns is a part of it.
  std::string_view text() const { return text_; }
  /// The content as it is stored, for a fix or for a parser that has its own rules for the mark.
  std::string_view bytes() const { return bytes_; }
  std::string_view bom() const { return bytes_.substr(0, bytes_.size() - text_.size()); }

  /// Null if it is not known.
  const code::Language* language() const { return code::language_of(path_, text_); }
  bool is_markdown() const { return is_markdown_path(path_); }
  const Views& comments() const;
  /// Whether all of `part` lies in one comment, or in one string of several lines.
  bool is_in_comment(std::string_view part) const;
  bool is_in_long_string(std::string_view part) const;
  const secrets::Secrets& secrets() const;

  /// With their line endings.
  const Views& lines() const;
  /// The number, from 1, of the line on which `part` starts.
  size_t line_of(std::string_view part) const;
  /// The line ending for a line that a fix adds.
  std::string_view line_ending() const {
    return !lines().empty() && lines().front().ends_with("\r\n") ? "\r\n" : "\n";
  }

 private:
  const std::string& path_;
  std::string_view bytes_;
  std::string_view text_;
  std::string_view interpreter_;
  bool is_executable_ = false;
  mutable std::optional<Views> comments_;
  mutable std::optional<Views> long_strings_;
  mutable std::optional<Views> lines_;
  mutable std::optional<secrets::Secrets> secrets_;
};

struct TextFinding {
  /// What follows the slash in the finding's code.
  std::string kind;
  std::string message;
  std::string hint{};
  /// From 1; 0 for a finding about the whole file.
  size_t line = 0;
  /// Two findings are the same if this and `kind` are. If empty, the text of the line is used.
  std::string fingerprint_key{};
  /// An old finding counts as new when this grows.
  size_t amount = 0;
  Level level = Level::error;
  bool is_waivable = true;
  /// If false, the check's fix leaves the whole file to its author.
  bool is_fixable = true;

  Finding to_finding(std::string_view rule, const std::string& path) const;
};
using TextFindings = std::vector<TextFinding>;

struct TextCheck {
  /// Called from several threads.
  std::function<TextFindings(const TextFile&)> find;
  /// A file is not read unless some check applies to it.
  std::function<bool(const std::string& path, std::string_view interpreter)> applies_to =
      [](const std::string&, std::string_view) { return true; };
  /// Returns the file's bytes with these findings corrected.
  std::function<std::string(const TextFile&, const TextFindings&)> fix{};
  /// Whether .gitattributes takes a file out of the rule.
  bool (*is_exempt)(git::Attributes) = nullptr;
  /// Such a check also gets binary files, small LFS objects, and each version that a later commit replaces.
  bool finds_secrets = false;
  /// The paths where its findings are only warnings. make_text_rule() fills this in.
  Strings fixtures{};
  /// For the cache key: whatever the findings depend on besides the file and the rule's settings.
  std::string other_inputs{};

  /// The findings in `file` that are not waived.
  TextFindings run(std::string_view rule, const TextFile& file) const;
};

/// What the shared scan has found for the rule that `input` is for.
Result text_rule_result(const RuleInput& input);

/// The rule that `RuleSettings` belongs to. The check outlives the settings, so it must copy what it needs.
template <typename RuleSettings>
Rule make_text_rule(TextCheck (*make_check)(const RuleSettings&)) {
  return {RuleSettings::id, Reads::files, text_rule_result, [make_check](const CheckPolicy& rule) {
            const auto settings = rule.parse<RuleSettings>();
            TextCheck check = make_check(settings);
            if constexpr (requires { settings.fixtures; }) {
              check.fixtures = settings.fixtures;
            }
            return check;
          }};
}

/// A comment such as "gatehouse: allow no-tile: the loop is slower".
struct Waiver {
  Strings names;
  /// Empty if it gives none.
  std::string reason;
};

/// The waiver on line `number`. A formatter may have wrapped its reason onto the lines before `last`.
std::optional<Waiver> waiver_on(const TextFile& file, size_t number, size_t last);

/// Whether a waiver with a reason, on `line` or in the comments directly above it, names the rule or `kind`.
bool is_waived(const TextFile& file, size_t line, std::string_view rule, std::string_view kind);

/// The findings in `text` that an earlier version of the file did not have.
TextFindings new_findings(TextFindings findings, std::string_view text, const TextFindings& old_findings,
                          std::string_view old_text);

}  // namespace gatehouse
