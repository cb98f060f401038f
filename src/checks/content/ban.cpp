#include "checks/content/ban.hpp"

#include <set>

#include "engine/baseline.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse::content {
namespace {

/// Only the line breaks of a part that a ban is not aimed at, so that `$` matches before a comment.
void add_blank(std::string& aimed, std::string_view part, std::string_view next) {
  const auto breaks = static_cast<size_t>(std::ranges::count(part, '\n'));
  if (breaks > 0 || next.empty() || next.starts_with('\n') || next.starts_with('\r')) {
    aimed.erase(aimed.find_last_not_of(" \t") + 1);
    aimed.append(breaks, '\n');
  } else if (!part.empty()) {
    aimed += ' ';
  }
}

std::string aimed_at(const Text& text, bool code, bool comments) {
  const std::string_view bytes = without_bom(text.bytes());
  std::string aimed;
  size_t done = 0;
  const auto take = [&](size_t end, bool is_wanted) {
    const std::string_view part = bytes.substr(done, std::max(end, done) - done);
    done += part.size();
    is_wanted ? static_cast<void>(aimed += part) : add_blank(aimed, part, bytes.substr(done));
  };
  for (const std::string_view comment : code&& comments ? Views{} : text.comments()) {
    take(offset_in(bytes, comment), code);
    take(offset_in(bytes, comment) + comment.size(), comments);
  }
  take(bytes.size(), code);
  return aimed;
}

void find_banned(const Ban& ban, const Text& text, TextFindings& faults) {
  const Strings places = (*ban.settings)["in"].texts();
  const bool is_everywhere = includes(places, "both") || places.empty();
  const std::string aimed = aimed_at(text, is_everywhere || includes(places, "code"),
                                     is_everywhere || includes(places, "comments"));
  const std::string_view bom = text.bytes().substr(0, text.bytes().size() - without_bom(text.bytes()).size());
  std::set<size_t> lines;
  for (const std::string& form : forms_to_search(concat(bom, aimed), (*ban.settings)["pattern"].text)) {
    const Text view(text.path(), form);
    for (const std::string_view found : ban.pattern.matches(form)) {
      // A leading `\s*` may reach back over blank lines.
      const size_t line = view.line_of(trim(found).empty() ? found : trim(found));
      if (lines.insert(line).second) {
        faults.push_back(ban.fault(text, found, line));
      }
    }
  }
}

}  // namespace

TextFinding Ban::fault(const Text& text, std::string_view found, size_t line) const {
  constexpr size_t longest_quote = 80;
  // A part of a secret could not be recognised and redacted afterwards.
  const bool has_secret = std::ranges::any_of(text.secrets(), [&](const secrets::Secret& secret) {
    return text.line_of(secret.place) <= line &&
           line <= text.line_of(secret.place.substr(secret.place.size() - 1));
  });
  const std::string shown = has_secret            ? "[redacted]"
                            : trim(found).empty() ? replace_all(replace_all(found, "\r", "\\r"), "\n", "\\n")
                                                  : std::string(first_line(trim(found)));
  const std::string quote = concat('\'', shown.substr(0, longest_quote), '\'');
  const Node& message = (*settings)["message"];
  return {.kind = settings->key,
          .message = message ? concat(quote, ": ", trim(message.text)) : quote + " is banned here",
          .hint = concat("if it has to stay, add the comment `gatehouse: allow ", settings->key,
                         ": <reason>` on that line or above it"),
          .line = line,
          .fingerprint_key = text.is_markdown() ? lower(found) : "",
          .level = level_of((*settings)["level"])};
}

bool Ban::is_spelled_out_in(const std::string& path) const {
  return path == (*settings)["pattern"].source || path == policy_file_name || path == baseline_file_name;
}

std::vector<Ban> bans_in(const Node& map, std::string_view flags) {
  std::vector<Ban> bans;
  for (const Node& settings : map.children) {
    if (level_of(settings["level"]) != Level::off) {
      bans.push_back({&settings, filter_of(settings), Pattern(concat(flags, settings["pattern"].text))});
    }
  }
  return bans;
}

TextCheck banned_patterns(const Node& settings) {
  const std::vector<Ban> bans = bans_in(settings["ban"], "(?m)");
  return {.inspect =
              [bans](const Text& text) {
                TextFindings faults;
                for (const Ban& ban : bans) {
                  if (ban.filter.selects(text.path())) {
                    find_banned(ban, text, faults);
                  }
                }
                std::ranges::stable_sort(faults, {}, &TextFinding::line);
                return faults;
              },
          .wants =
              [bans](const std::string& path) {
                return std::ranges::any_of(bans, [&path](const Ban& ban) {
                  return ban.filter.selects(path) && !ban.is_spelled_out_in(path);
                });
              }};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule patterns_rule() {
  return content::untyped_text_rule("patterns", content::banned_patterns);
}

}  // namespace gatehouse
