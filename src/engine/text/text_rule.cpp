#include "engine/text/text_rule.hpp"

#include <set>

#include "engine/subtract.hpp"
#include "git/binary.hpp"
#include "git/text_diff.hpp"

namespace gatehouse::content {
namespace {

/// The last of `spans`, which are in order, that starts at or before `part`. Empty if there is none.
std::string_view span_around(const Views& spans, std::string_view part) {
  const auto next =
      std::upper_bound(spans.begin(), spans.end(), part,
                       [](std::string_view a, std::string_view b) { return a.data() < b.data(); });
  return next != spans.begin() ? next[-1] : std::string_view();
}

bool lies_in_one_of(const Views& spans, std::string_view part) {
  const std::string_view span = span_around(spans, part);
  return !span.empty() && part.data() + part.size() <= span.data() + span.size();
}

/// Whether nothing but a comment is on a line. In a macro, a backslash may follow it.
bool is_comment_line(const Text& text, size_t number) {
  std::string_view line = trim(without_bom(text.lines().at(number - 1)));
  line = trim(line.substr(0, line.size() - (line.ends_with('\\') ? 1U : 0U)));
  if (text.language() != nullptr || text.is_markdown()) {
    return !line.empty() && text.is_in_comment(line);
  }
  return !line.empty() && !is_word_byte(line.front());
}

std::string key_of(const TextFinding& fault) {
  return concat(fault.kind, '\0', fault.fingerprint_key);
}

/// For each line of `text`, whether the change wrote it.
std::vector<bool> written_lines(std::string_view old_text, std::string_view text) {
  std::vector<bool> written(static_cast<size_t>(std::ranges::count(text, '\n')) + 2);
  for (const git::Hunk& hunk : diff_lines(old_text, text, git::Whitespace::significant)) {
    for (size_t line = hunk.after.begin; line < hunk.after.end; ++line) {
      written[line + 1] = true;
    }
  }
  return written;
}

}  // namespace

bool is_markdown_path(std::string_view path) {
  return includes(Views{"md", "markdown", "mdx", "mdc"}, lower(extension_of(path)));
}

bool Text::is_markdown() const {
  return is_markdown_path(path_);
}

const Views& Text::comments() const {
  if (!comments_) {
    static const Pattern html_comment("(?s)<!--.*?-->", Pattern::Encoding::bytes);
    comments_ = language() != nullptr ? comments_in(bytes_, *language())
                : is_markdown()       ? html_comment.matches(bytes_)
                                      : Views{};
  }
  return *comments_;
}

bool Text::is_in_comment(std::string_view part) const {
  return lies_in_one_of(comments(), part);
}

bool Text::is_in_long_string(std::string_view part) const {
  if (!long_strings_) {
    long_strings_ = language() != nullptr ? long_strings_in(bytes_, *language()) : Views{};
  }
  return lies_in_one_of(*long_strings_, part);
}

const secrets::Secrets& Text::secrets() const {
  if (!secrets_) {
    secrets_ = secrets::find_secrets(bytes_);
  }
  return *secrets_;
}

const Views& Text::lines() const {
  if (!lines_) {
    lines_ = lines_with_endings(bytes_);
  }
  return *lines_;
}

size_t Text::line_of(std::string_view part) const {
  return static_cast<size_t>(
      std::partition_point(lines().begin(), lines().end(),
                           [part](std::string_view line) { return line.data() <= part.data(); }) -
      lines().begin());
}

std::optional<Waiver> waiver_on(const Text& text, size_t number, size_t last) {
  static const Pattern form(
      R"((?i)(gatehouse)(?::[ \t]*|-)allow[ \t:(\[]+([\w./-]*\w(?:[ \t]*,[ \t]*[\w./-]*\w)*)(.*))",
      Pattern::Encoding::bytes);
  const auto groups = form.groups(text.lines().at(number - 1));
  if (!groups || (text.language() != nullptr && !text.is_in_comment(groups->front()))) {
    return std::nullopt;
  }
  Waiver waiver;
  for (const std::string_view name : split((*groups)[1], ',')) {
    waiver.names.push_back(lower(trim(name)));
  }
  const std::string rest =
      concat(groups->back(), trim(groups->back()) == ":" && number + 1 < last ? text.lines()[number] : "");
  // Another tool's directive is no reason, and nor is the placeholder of the hint.
  static const Pattern no_reason(R"((?s)(?:\*/|-->|\bnoqa\b|\bNOLINT|<reason>).*)", Pattern::Encoding::bytes);
  const std::string reason = no_reason.replace_all(rest, "");
  waiver.reason = trim(std::string(std::ranges::find_if(reason, is_word_byte), reason.end()));
  return waiver;
}

bool stands(TextFinding& fault, std::string_view rule, const Text& text) {
  constexpr size_t longest_comment = 8;
  const Strings names{std::string(rule), lower(fault.kind), concat(rule, '/', lower(fault.kind))};
  for (size_t number = fault.line; number > 0 && number + longest_comment >= fault.line &&
                                   (number == fault.line || is_comment_line(text, number));
       --number) {
    const auto waiver = waiver_on(text, number, fault.line);
    if (!waiver || std::ranges::find_first_of(waiver->names, names) == waiver->names.end()) {
      continue;
    }
    if (!waiver->reason.empty()) {
      return false;
    }
    fault.message += "; its waiver gives no reason";
    fault.hint = concat("write `gatehouse: allow ", waiver->names.front(), ": <reason>`");
    break;
  }
  return true;
}

TextFindings inspect(const TextCheck& inspector, std::string_view rule, const Text& text) {
  if (!inspector.finds_secrets && !git::binary_reason_of(text.bytes()).empty()) {
    return {};
  }
  TextFindings standing;
  for (TextFinding& fault : inspector.inspect(text)) {
    fault.line = std::min(fault.line, text.lines().size());
    if (fault.fingerprint_key.empty() && fault.line > 0) {
      constexpr size_t max_fingerprint_key_bytes = 1000;
      fault.fingerprint_key =
          trim(without_bom(text.lines()[fault.line - 1])).substr(0, max_fingerprint_key_bytes);
    }
    if (stands(fault, rule, text)) {
      standing.push_back(std::move(fault));
    }
  }
  return standing;
}

void drop_old(TextFindings& faults, std::string_view text, const TextFindings& old_faults,
              std::string_view old_text) {
  std::map<std::string, std::multiset<size_t>> unused;
  for (const TextFinding& old : old_faults) {
    unused[key_of(old)].insert(old.amount);
  }
  std::map<std::string, size_t> counts;
  bool is_ambiguous = false;
  for (const TextFinding& fault : faults) {
    const auto olds = unused.find(key_of(fault));
    is_ambiguous |= olds != unused.end() && ++counts[olds->first] > olds->second.size();
  }
  // Of several equal faults, those on lines that the change left alone are the old ones.
  if (is_ambiguous) {
    const std::vector<bool> written = written_lines(old_text, text);
    std::stable_partition(faults.begin(), faults.end(),
                          [&written](const TextFinding& fault) { return !written[fault.line]; });
  }
  TextFindings fresh = subtract_old(std::move(faults), old_faults, key_of, &TextFinding::amount);
  std::ranges::stable_sort(fresh, {}, &TextFinding::line);
  faults = std::move(fresh);
}

}  // namespace gatehouse::content
