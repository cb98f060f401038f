#include "checks/content/ban.hpp"

#include <set>

#include "engine/baseline.hpp"
#include "settings/patterns.hpp"

namespace gatehouse {
namespace {

std::vector<const Ban*> bans_for(const std::string& path, std::string_view interpreter,
                                 const std::vector<Ban>& bans) {
  const bool is_doc = is_markdown_path(path) || includes(Views{"rst", "adoc"}, lower(extension_of(path)));
  std::vector<const Ban*> selected;
  for (const Ban& ban : bans) {
    // The policy and the baseline have to quote what is banned.
    const bool must_quote = path == ban.defined_in || path == policy_file_name || path == baseline_file_name;
    if (ban.level != Level::off && !must_quote && (is_doc || !ban.only_in_docs) &&
        ban.filter.selects(path, interpreter)) {
      selected.push_back(&ban);
    }
  }
  return selected;
}

/// The file with only its code or only its comments. The other parts leave just their line breaks, so that
/// `$` matches before a comment.
std::string text_to_search(const TextFile& file, const Ban& ban) {
  const std::string_view text = file.text();
  std::string kept(file.bom());
  size_t done = 0;
  const auto advance = [&](size_t end, bool is_wanted) {
    const std::string_view part = text.substr(done, std::max(end, done) - done);
    done += part.size();
    if (is_wanted) {
      kept += part;
    } else if (const auto breaks = static_cast<size_t>(std::ranges::count(part, '\n'));
               breaks > 0 || done == text.size() || text[done] == '\n' || text[done] == '\r') {
      kept.erase(kept.find_last_not_of(" \t") + 1).append(breaks, '\n');
    } else if (!part.empty()) {
      kept += ' ';
    }
  };
  for (const std::string_view comment : (ban.in_code && ban.in_comments) ? Views{} : file.comments()) {
    advance(offset_in(text, comment), ban.in_code);
    advance(offset_in(text, comment) + comment.size(), ban.in_comments);
  }
  advance(text.size(), ban.in_code);
  return kept;
}

TextFindings find_patterns(const TextFile& file, const std::vector<const Ban*>& bans) {
  TextFindings findings;
  for (const Ban* ban : bans) {
    std::set<size_t> lines;
    for (const std::string& form : forms_to_search(text_to_search(file, *ban), ban->expression)) {
      const TextFile searched(file.path(), form);
      for (const std::string_view found : ban->pattern.matches(form)) {
        // A leading `\s*` may reach back over blank lines.
        const size_t line = searched.line_of(trim(found).empty() ? found : trim(found));
        if (lines.insert(line).second) {
          findings.push_back(ban->finding(file, found, line));
        }
      }
    }
  }
  std::ranges::stable_sort(findings, {}, &TextFinding::line);
  return findings;
}

TextCheck patterns_check(const PatternsSettings& settings) {
  using In = PatternsSettings::Ban::In;
  std::vector<Ban> bans;
  for (const PatternsSettings::Ban& entry : settings.ban) {
    Ban& ban = bans.emplace_back(entry, "(?m)");
    const bool is_everywhere = entry.in.empty() || includes(entry.in, In::both);
    ban.in_code = is_everywhere || includes(entry.in, In::code);
    ban.in_comments = is_everywhere || includes(entry.in, In::comments);
    ban.is_waivable = entry.waivable;
  }
  return ban_check(bans, find_patterns);
}

}  // namespace

TextFinding Ban::finding(const TextFile& file, std::string_view found, size_t line) const {
  constexpr size_t max_quote_bytes = 80;
  // If only part of a secret were quoted, the redaction of the report would not recognise it.
  const bool has_secret = std::ranges::any_of(file.secrets(), [&](const secrets::Secret& secret) {
    return file.line_of(secret.place) <= line &&
           line <= file.line_of(secret.place.substr(secret.place.size() - 1));
  });
  const std::string shown = has_secret            ? "[redacted]"
                            : trim(found).empty() ? replace_all(replace_all(found, "\r", "\\r"), "\n", "\\n")
                                                  : std::string(first_line(trim(found)));
  return {.kind = name,
          .message = concat('\'', shown.substr(0, max_quote_bytes),
                            message.empty() ? "' is banned here" : "': ", message),
          .hint = is_waivable ? concat("if it has to stay, add the comment `gatehouse: allow ", name,
                                       ": <reason>` on that line or above it")
                              : "remove it, as the policy allows no waiver for this ban",
          .line = line,
          .fingerprint_key = file.is_markdown() ? lower(found) : "",
          .level = level,
          .is_waivable = is_waivable};
}

TextCheck ban_check(const std::vector<Ban>& bans,
                    TextFindings (*search)(const TextFile&, const std::vector<const Ban*>&)) {
  return {
      .find =
          [=](const TextFile& file) { return search(file, bans_for(file.path(), file.interpreter(), bans)); },
      .applies_to = [=](const std::string& path,
                        std::string_view interpreter) { return !bans_for(path, interpreter, bans).empty(); }};
}

Rule patterns_rule() {
  return make_text_rule(patterns_check);
}

}  // namespace gatehouse
