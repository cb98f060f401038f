#include "engine/text/text_rule.hpp"

#include "engine/subtract.hpp"
#include "git/binary.hpp"
#include "git/text_diff.hpp"

namespace gatehouse {
namespace {

/// How many of `spans`, which are in order, start at or before `part`.
size_t spans_up_to(const Views& spans, std::string_view part) {
  const auto start = [](std::string_view span) { return span.data(); };
  return static_cast<size_t>(std::ranges::upper_bound(spans, part.data(), {}, start) - spans.begin());
}

bool lies_in_one_of(const Views& spans, std::string_view part) {
  const size_t count = spans_up_to(spans, part);
  return count > 0 && part.end() <= spans[count - 1].end();
}

/// Whether a line holds nothing but a comment. In a macro, a backslash may follow it.
bool is_comment_line(const TextFile& file, size_t number) {
  std::string_view line = trim(file.lines().at(number - 1));
  line = trim(line.substr(0, line.size() - (line.ends_with('\\') ? 1U : 0U)));
  const bool has_known_syntax = file.language() != nullptr || file.is_markdown();
  return !line.empty() && (has_known_syntax ? file.is_in_comment(line) : !is_word_byte(line.front()));
}

/// The nearest waiver for a finding, with or without a reason.
std::optional<Waiver> find_waiver(const TextFile& file, size_t line, std::string_view rule,
                                  std::string_view kind) {
  constexpr size_t max_lines_above = 8;
  const Strings names{std::string(rule), lower(kind), concat(rule, '/', lower(kind))};
  for (size_t number = line;
       number > 0 && number + max_lines_above >= line && (number == line || is_comment_line(file, number));
       --number) {
    auto waiver = waiver_on(file, number, line);
    if (waiver && std::ranges::find_first_of(waiver->names, names) != waiver->names.end()) {
      return waiver;
    }
  }
  return std::nullopt;
}

std::string identity_of(const TextFinding& finding) {
  return concat(finding.kind, '\0', finding.fingerprint_key);
}

/// For each line number of `text`, whether the change added or edited that line.
std::vector<bool> changed_lines(std::string_view old_text, std::string_view text) {
  std::vector<bool> changed(static_cast<size_t>(std::ranges::count(text, '\n')) + 2);
  for (const git::Hunk& hunk : diff_lines(old_text, text, git::Whitespace::significant)) {
    for (size_t line = hunk.after.begin; line < hunk.after.end; ++line) {
      changed[line + 1] = true;
    }
  }
  return changed;
}

}  // namespace

bool is_markdown_path(std::string_view path) {
  return includes(Views{"md", "markdown", "mdx", "mdc"}, lower(extension_of(path)));
}

const Views& TextFile::comments() const {
  if (!comments_) {
    // This avoids code/markdown.hpp because the commit-msg hook links this file, and must not link cmark-gfm.
    static const BytePattern html_comment("(?s)<!--.*?-->");
    comments_ = language() != nullptr ? comments_in(text_, *language())
                : is_markdown()       ? html_comment.matches(text_)
                                      : Views{};
  }
  return *comments_;
}

bool TextFile::is_in_comment(std::string_view part) const {
  return lies_in_one_of(comments(), part);
}

bool TextFile::is_in_long_string(std::string_view part) const {
  if (!long_strings_) {
    long_strings_ = language() != nullptr ? long_strings_in(text_, *language()) : Views{};
  }
  return lies_in_one_of(*long_strings_, part);
}

const secrets::Secrets& TextFile::secrets() const {
  return secrets_ ? *secrets_ : secrets_.emplace(secrets::find_secrets(text_));
}

const Views& TextFile::lines() const {
  return lines_ ? *lines_ : lines_.emplace(lines_with_endings(text_));
}

size_t TextFile::line_of(std::string_view part) const {
  return std::max<size_t>(spans_up_to(lines(), part), 1);
}

Finding TextFinding::to_finding(std::string_view rule, const std::string& path) const {
  return {.code = concat(rule, '/', kind),
          .message = message,
          .hint = hint,
          .path = path,
          .line = line,
          .level = level,
          .fingerprint_key = concat(fingerprint_key, ' ', amount),
          .is_waivable = is_waivable};
}

TextFindings TextCheck::run(std::string_view rule, const TextFile& file) const {
  constexpr size_t max_key_bytes = 1000;
  if (!finds_secrets && !git::binary_reason_of(file.bytes()).empty()) {
    return {};
  }
  TextFindings kept;
  for (TextFinding& finding : find(file)) {
    finding.line = std::min(finding.line, file.lines().size());
    if (finding.fingerprint_key.empty() && finding.line > 0) {
      // Joining files leaves byte order marks on later lines too, and baselines were written without them.
      finding.fingerprint_key = trim(without_bom(file.lines()[finding.line - 1])).substr(0, max_key_bytes);
    }
    if (const auto waiver =
            finding.is_waivable ? find_waiver(file, finding.line, rule, finding.kind) : std::nullopt) {
      if (!waiver->reason.empty()) {
        continue;
      }
      finding.message += "; its waiver gives no reason";
      finding.hint = concat("write `gatehouse: allow ", waiver->names.front(), ": <reason>`");
    }
    kept.push_back(std::move(finding));
  }
  return kept;
}

std::optional<Waiver> waiver_on(const TextFile& file, size_t number, size_t last) {
  static const BytePattern syntax(
      R"((?i)(gatehouse)(?::[ \t]*|-)allow[ \t:(\[]+([\w./-]*\w(?:[ \t]*,[ \t]*[\w./-]*\w)*)(.*))");
  const auto groups = syntax.groups(file.lines().at(number - 1));
  if (!groups || (file.language() != nullptr && !file.is_in_comment(groups->front()))) {
    return std::nullopt;
  }
  Waiver waiver;
  for (const std::string_view name : split((*groups)[1], ',')) {
    waiver.names.push_back(lower(trim(name)));
  }
  const std::string rest =
      concat(groups->back(), trim(groups->back()) == ":" && number + 1 < last ? file.lines()[number] : "");
  // Another tool's directive is not a reason, and neither is the placeholder from the hint.
  static const BytePattern no_reason(R"((?s)(?:\*/|-->|\bnoqa\b|\bNOLINT|<reason>).*)");
  const std::string reason = no_reason.replace_all(rest, "");
  waiver.reason = trim(std::string(std::ranges::find_if(reason, is_word_byte), reason.end()));
  return waiver;
}

bool is_waived(const TextFile& file, size_t line, std::string_view rule, std::string_view kind) {
  const auto waiver = find_waiver(file, line, rule, kind);
  return waiver && !waiver->reason.empty();
}

TextFindings new_findings(TextFindings findings, std::string_view text, const TextFindings& old_findings,
                          std::string_view old_text) {
  TextFindings added = subtract_old(findings, old_findings, identity_of, &TextFinding::amount);
  // If some are old and some are new, equal findings must be told apart: the old ones are on unchanged lines.
  if (!added.empty() && added.size() < findings.size()) {
    const std::vector<bool> changed = changed_lines(old_text, text);
    std::stable_partition(findings.begin(), findings.end(),
                          [&changed](const TextFinding& finding) { return !changed[finding.line]; });
    added = subtract_old(std::move(findings), old_findings, identity_of, &TextFinding::amount);
  }
  std::ranges::stable_sort(added, {}, &TextFinding::line);
  return added;
}

}  // namespace gatehouse
