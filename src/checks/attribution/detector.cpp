#include "checks/attribution/detector.hpp"

namespace gatehouse::attribution {
namespace {

bool is_quoted_code(std::string_view line) {
  const std::string_view before = line.substr(0, line.find(R"(\n)"));
  return std::ranges::count(before, '`') % 2 == 1 || std::ranges::count(before, '"') % 2 == 1;
}

}  // namespace

Detector::Detector(AttributionSettings::Policy policy, const Strings& allowed_keys)
    : strict_(policy == AttributionSettings::Policy::strict) {
  for (const std::string& key : allowed_keys) {
    allowed_.insert(lower(trim(std::string_view(key).substr(0, key.find(':')))));
  }
}

std::vector<Credit> Detector::examine(std::string_view message) {
  const Views lines = message_lines(message);
  std::vector<Credit> credits = examine_lines(lines, patterns_.tools_in(message));
  if (strict_) {
    add_closing_paragraph(lines, credits);
  }
  // A tool that writes "\n" into `git commit -m` gets a backslash and an n, and its trailer on the same line.
  for (size_t i = 0; i < lines.size(); ++i) {
    if (contains(lines[i], R"(\n)") && !is_quoted_code(lines[i])) {
      const std::string unescaped = replace_all(lines[i], R"(\n)", "\n");
      for (const Credit& inner : examine_lines(message_lines(unescaped), patterns_.tools_in(unescaped))) {
        credits.push_back({inner.kind, i, i + 1, inner.tool});
      }
    }
  }
  std::ranges::stable_sort(credits, {}, &Credit::begin);
  credits.erase(std::unique(credits.begin(), credits.end(),
                            [](const Credit& kept, const Credit& next) { return next.begin < kept.end; }),
                credits.end());
  return credits;
}

const Tool* Detector::identify_person(const git::Identity& person) {
  const std::string who = person.text();
  // aider marks its commits by adding to the user's own name.
  const std::string suffix = person.name.substr(person.name.rfind('(') + 1);
  const Tool* tool = identify(who, false, patterns_.tools_in(who), patterns_);
  return tool != nullptr ? tool : identify(suffix, false, patterns_.tools_in(suffix), patterns_);
}

std::vector<Credit> Detector::examine_lines(Views lines, const std::vector<const Tool*>& tools) {
  std::vector<Credit> credits;
  for (const Trailer& trailer : find_trailers(lines)) {
    if (!allowed_.contains(trailer.key)) {
      const Tool* tool = credited_by(trailer, tools, patterns_);
      if (tool == nullptr && !(strict_ && gives_credit(trailer))) {
        continue;
      }
      credits.push_back({tool != nullptr ? Credit::Kind::ai_trailer : Credit::Kind::trailer, trailer.begin,
                         trailer.end, tool, true});
    }
    // Settled either way, so not to be read again as prose.
    std::fill_n(lines.begin() + static_cast<ptrdiff_t>(trailer.begin), trailer.end - trailer.begin, "");
  }
  std::ranges::copy(credit_in_prose(lines, tools, patterns_), std::back_inserter(credits));
  return credits;
}

bool Detector::gives_credit(const Trailer& trailer) {
  // A sentence about trailers can wrap so that a line starts with "Co-authored-by: lines and ...".
  const bool is_prose = !trailer.value.empty() && is_lower(trailer.value.front()) &&
                        !contains(trailer.value, "@") && split(trailer.value, ' ').size() > 2;
  return (trailer.one_word || contains(trailer.value, "@")) && !is_prose &&
         patterns_.pattern("{credit-key}").matches_all_of(trailer.key);
}

void Detector::add_closing_paragraph(const Views& lines, std::vector<Credit>& credits) const {
  const auto has_text = [](std::string_view line) { return !line.empty(); };
  const auto last = std::find_if(lines.rbegin(), lines.rend(), has_text);
  const auto blank = std::find_if_not(last, lines.rend(), has_text);
  if (std::none_of(blank, lines.rend(), has_text)) {
    return;  // The only paragraph is the subject.
  }
  const auto first = static_cast<size_t>(blank.base() - lines.begin());
  Views paragraph(blank.base(), last.base());
  if (paragraph.back().starts_with("(cherry picked from commit ")) {
    paragraph.pop_back();
  }
  std::vector<Credit> closing;
  size_t covered = 0;
  for (const Trailer& trailer : find_trailers(paragraph)) {
    // "Changes:" above an indented list is a heading.
    const bool has_value = !paragraph[trailer.begin].ends_with(':') || contains(trailer.key, "-");
    covered += trailer.bare && trailer.one_word && has_value ? trailer.end - trailer.begin : 0;
    if (!allowed_.contains(trailer.key)) {
      closing.push_back({Credit::Kind::closing_paragraph, first + trailer.begin, first + trailer.end});
    }
  }
  if (covered == paragraph.size()) {
    credits.insert(credits.end(), closing.begin(), closing.end());
  }
}

}  // namespace gatehouse::attribution
