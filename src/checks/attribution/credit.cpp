#include "checks/attribution/credit.hpp"

#include "base/unicode.hpp"

namespace gatehouse::attribution {
namespace {

/// Undoes what editors and shells do to text: unusual spaces, and a robot emoji that is written as an escape.
/// Every line stays where it is.
std::string plain_spelling(std::string_view message) {
  std::string text(message);
  if (!std::ranges::all_of(text, is_ascii) || contains(text, "&") || contains(text, "\\") ||
      contains(text, ":robot")) {
    static const BytePattern space(concat("(?i)", unusual_space, R"(|&nbsp;|&#160;|\\u00a0)"));
    static const BytePattern robot(
        R"((?i)\\ud83e\\udd16|\\u(?:0001f916|\{1f916\})|\\xf0\\x9f\\xa4\\x96|\\360\\237\\244\\226|&#(?:x1f916|129302);|:robot(?:_face)?:)");
    text = robot.replace_all(space.replace_all(text, " "), "🤖");
  }
  return text;
}

std::pair<std::string, std::string_view> name_and_address(std::string_view who) {
  const std::string_view address = pattern(R"([\w.+\[\]-]+@[\w.-]+\w)").find(who).value_or("");
  const std::string remainder = address.empty() ? std::string(who) : replace_all(who, address, "");
  const std::string name(trim(pattern(R"(<\s*>|["'`*@]|\([a-z]+://[^)]*\))").replace_all(remainder, "")));
  return {name, address};
}

/// The tool that "Name <address>" stands for. A lone "Claude" or "Devin" counts only if `trusts_bare_word`.
const AiTool* identify(std::string_view who, bool trusts_bare_word, const AiTools& tools) {
  if (tools.empty()) {
    return nullptr;
  }
  const auto [name, address] = name_and_address(who);
  const bool is_robot =
      address.empty() ? trusts_bare_word : pattern("{robot-address}").matches_all_of(address);
  // A model or a version may follow the name. A surname may not.
  const std::string remarks =
      R"({tail}\]?(?:\s*[(\[<:,/+&].*|\s+(?:powered|via|in|on|with|using|for|and|-)\s.*|[^a-z\x80-\xff]*))";

  for (const AiTool* tool : tools) {
    const auto is = [tool](const std::string& expression, std::string_view text) {
      return pattern(expression, tool).matches_all_of(text);
    };
    if (is(R"({address}|(?:\d+\+)?{bot}\[bot\]@users\.noreply\.github\.com)", address) ||
        is(R"({bot}\[bot\]|\W*(?:{vendor})?(?:{name}|{alias}|{word}[\s-]+{product}\b))" + remarks, name) ||
        (is_robot && is(R"(\W*(?:{vendor})?{word})" + remarks, name)) ||
        (is_robot && is(R"((?:.*[\s(\[:,/])?(?:{name}|{alias}){tail}(?:[\s)\]:,/].*|\.?))", name))) {
      return tool;
    }
  }
  return nullptr;
}

/// The tool that "Name <address>" calls itself, if any. A name that only ends in "AI" is also that of
/// companies and of some people, so it counts only if `names_maker`, or with an address that no person has.
const AiTool* identify_by_description(std::string_view who, bool names_maker, const AiTools& tools) {
  const auto tool =
      std::ranges::find_if(tools, [](const AiTool* one) { return one->terms().contains("description"); });
  if (tool == tools.end()) {
    return nullptr;
  }
  const auto [name, address] = name_and_address(who);
  const auto is = [](const char* expression, std::string_view text) {
    return pattern(expression).matches_all_of(text);
  };
  const bool is_person = is("{person-name}", name) || is(R"(\w+[._]ai\d*@.*)", address);
  const bool is_tool =
      pattern("{description}", *tool).matches_all_of(name) ||
      (is("{robot-address}", address) ? is(R"({product-name}|\w+-ai)", name)
                                      : names_maker && !is_person && is("{product-name}", name));
  return is_tool && !is("{library-name}", name) ? *tool : nullptr;
}

const AiTool* tool_credited_by(const Trailer& trailer, const AiTools& tools) {
  if (tools.empty()) {
    return nullptr;
  }
  if (pattern("{credit-key}").matches_all_of(trailer.key)) {
    const bool claims_authorship = pattern("{authorship-key}").matches_all_of(trailer.key);
    if (const AiTool* tool = identify(trailer.value, claims_authorship, tools)) {
      return tool;
    }
    if (const AiTool* tool = identify_by_description(
            trailer.value, claims_authorship && trailer.key != "signed-off-by", tools)) {
      return tool;
    }
  }
  // In a subject or a list, "claude-session: fix x" names the part of the code that changed.
  if (trailer.begin == 0 || !trailer.starts_line || pattern("{denial}").matches_all_of(trailer.value)) {
    return nullptr;
  }
  // Prose such as "Agent session: closed on exit" is not a trailer, but "AI assisted: yes" is one.
  if (!trailer.is_one_word && !trailer.key.starts_with("ai-")) {
    return nullptr;
  }
  const auto owner = std::ranges::find_if(
      tools, [&](const AiTool* tool) { return pattern("{own-key}", tool).matches_all_of(trailer.key); });
  return owner != tools.end() ? *owner : nullptr;
}

bool credits_anyone(const Trailer& trailer) {
  // A sentence about trailers can wrap so that a line starts with "Co-authored-by: lines and ...".
  const bool is_prose = !trailer.value.empty() && is_lower(trailer.value.front()) &&
                        !contains(trailer.value, "@") && split(trailer.value, ' ').size() > 2;
  return (trailer.is_one_word || contains(trailer.value, "@")) && !is_prose &&
         pattern("{credit-key}").matches_all_of(trailer.key);
}

bool is_allowed(const Trailer& trailer, const AttributionSettings& settings) {
  return std::ranges::any_of(settings.allow, [&trailer](std::string_view key) {
    return lower(trim(key.substr(0, key.find(':')))) == trailer.key;
  });
}

Credits credits_in_text(std::string_view text, const AttributionSettings& settings) {
  const bool is_strict = settings.policy == AttributionSettings::Policy::strict;
  const AiTools tools = tools_in(text);
  Views lines = message_lines(text);
  Credits credits;
  for (const Trailer& trailer : find_trailers(lines)) {
    if (!is_allowed(trailer, settings)) {
      const AiTool* tool = tool_credited_by(trailer, tools);
      if (tool == nullptr && !(is_strict && credits_anyone(trailer))) {
        continue;
      }
      credits.push_back({tool != nullptr ? Credit::Kind::ai_trailer : Credit::Kind::trailer, trailer.begin,
                         trailer.end, tool, true});
    }
    // The trailer is allowed or refused, so it must not be checked again as prose.
    std::fill_n(lines.begin() + static_cast<ptrdiff_t>(trailer.begin), trailer.end - trailer.begin, "");
  }
  append(credits, credits_in_prose(lines, tools));
  return credits;
}

/// The lines of the last paragraph, if git would read all of them as trailers.
Credits closing_trailers(const Views& lines, const AttributionSettings& settings) {
  const auto has_text = [](std::string_view line) { return !line.empty(); };
  const auto last = std::find_if(lines.rbegin(), lines.rend(), has_text);
  const auto blank = std::find_if_not(last, lines.rend(), has_text);
  if (std::none_of(blank, lines.rend(), has_text)) {
    return {};  // The only paragraph is the subject.
  }
  const auto first = static_cast<size_t>(blank.base() - lines.begin());
  Views paragraph(blank.base(), last.base());
  if (paragraph.back().starts_with("(cherry picked from commit ")) {
    paragraph.pop_back();
  }
  Credits credits;
  size_t covered = 0;
  for (const Trailer& trailer : find_trailers(paragraph)) {
    // "Changes:" above an indented list is a heading.
    const bool has_value = !paragraph[trailer.begin].ends_with(':') || contains(trailer.key, "-");
    covered += trailer.starts_line && trailer.is_one_word && has_value ? trailer.end - trailer.begin : 0;
    if (!is_allowed(trailer, settings)) {
      credits.push_back({Credit::Kind::closing_paragraph, first + trailer.begin, first + trailer.end});
    }
  }
  return covered == paragraph.size() ? credits : Credits{};
}

/// Whether the line has a backslash and an n that are not inside quotes or backticks.
bool has_escaped_newline(std::string_view line) {
  const std::string_view before = line.substr(0, line.find(R"(\n)"));
  return before.size() < line.size() && std::ranges::count(before, '`') % 2 == 0 &&
         std::ranges::count(before, '"') % 2 == 0;
}

}  // namespace

Credits find_credits(std::string_view text, const AttributionSettings& settings) {
  const std::string message = plain_spelling(text);
  const Views lines = message_lines(message);
  Credits credits = credits_in_text(message, settings);
  if (settings.policy == AttributionSettings::Policy::strict) {
    append(credits, closing_trailers(lines, settings));
  }
  // A tool that passes "\n" to `git commit -m` gets no line break, so its trailer ends up inside a line.
  // Neither does git take a bare CR for one.
  for (size_t i = 0; i < lines.size(); ++i) {
    if (const bool has_cr = contains(lines[i], "\r"); has_cr || has_escaped_newline(lines[i])) {
      for (const Credit& inner :
           credits_in_text(replace_all(lines[i], has_cr ? "\r" : R"(\n)", "\n"), settings)) {
        credits.push_back({inner.kind, i, i + 1, inner.tool});
      }
    }
  }
  std::ranges::stable_sort(credits, {}, &Credit::begin);
  const auto overlaps = [](const Credit& kept, const Credit& next) { return next.begin < kept.end; };
  credits.erase(std::unique(credits.begin(), credits.end(), overlaps), credits.end());
  return credits;
}

const AiTool* tool_behind(const git::Identity& identity) {
  const AiTool* tool = identify(identity.text(), false, tools_in(identity.text()));
  tool = tool != nullptr ? tool : identify_by_description(identity.text(), false, tools_in(identity.text()));
  // aider marks its commits by adding "(aider)" to the user's name.
  const std::string suffix = identity.name.substr(identity.name.rfind('(') + 1);
  return tool != nullptr ? tool : identify(suffix, false, tools_in(suffix));
}

std::optional<std::string> delete_credits(const std::string& text,
                                          const std::function<Credits(const std::string&)>& choose) {
  constexpr int max_rounds = 8;
  std::optional<std::string> cleaned;
  for (int round = 0; round < max_rounds; ++round) {
    const std::string current = cleaned.value_or(text);
    Views kept = lines_with_endings(current);
    for (const Credit& credit : choose(current)) {
      std::fill_n(kept.begin() + static_cast<ptrdiff_t>(credit.begin), credit.end - credit.begin, "");
    }
    if (!includes(kept, "")) {
      break;
    }
    cleaned = trim_end(join(kept, ""));
  }
  return cleaned;
}

}  // namespace gatehouse::attribution
