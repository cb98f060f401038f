#include "checks/messages/message_parts.hpp"

#include "base/pattern.hpp"

namespace gatehouse {
namespace {

std::optional<Trailer> parse_trailer(std::string_view line) {
  constexpr size_t max_spaces = 2;
  const auto start = static_cast<size_t>(std::ranges::find_if(line, is_letter) - line.begin());
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos || colon <= start ||
      line.substr(0, start).find_first_of("\"'`") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view key = trim_end(line.substr(start, colon - start));
  const std::string_view value = line.substr(colon + 1);
  const auto spaces = static_cast<size_t>(std::ranges::count(key, ' '));
  const bool is_key = std::ranges::all_of(key, [](char c) {
    return is_alphanumeric(c) || contains("-_ ", {&c, 1});
  });
  // Neither a URL nor a C++ name such as std::sort is a trailer.
  if (!is_key || spaces > max_spaces || value.starts_with("//") || value.starts_with(':')) {
    return std::nullopt;
  }
  return Trailer{.key = replace_all(lower(key), " ", "-"),
                 .value = std::string(trim(value)),
                 .is_one_word = spaces == 0,
                 .starts_line = start == 0};
}

}  // namespace

Views message_lines(std::string_view message) {
  Views lines = split(without_bom(message), '\n');
  std::ranges::transform(lines, lines.begin(), trim_end);
  return lines;
}

std::string subject_of(std::string_view message) {
  Views lines = message_lines(trim(message));
  lines.erase(std::ranges::find(lines, ""), lines.end());
  return join(lines, " ");
}

bool is_fixup(std::string_view subject) {
  return subject.starts_with("fixup! ") || subject.starts_with("squash! ") || subject.starts_with("amend! ");
}

bool is_subtree_squash(const Lazy<git::Repository>& repository, const git::Commit& commit) {
  const auto has_its_form = [](std::string_view message) {
    return message.starts_with("Squashed '") && contains(message, "\ngit-subtree-dir: ") &&
           contains(message, "\ngit-subtree-split: ");
  };
  if (!commit.oid || !has_its_form(commit.message)) {
    return false;
  }
  return std::ranges::all_of(
      repository->read(parents_in_object(*repository, *commit.oid)), [&](std::string_view parent) {
        return has_its_form(trim(parent.substr(std::min(parent.find("\n\n"), parent.size()))));
      });
}

std::string without_githubs_words(const std::string& message) {
  static const BytePattern words(R"(^(?:Merge pull request #\d+ from \S+|(.*) \(#\d+\))(\n|$))");
  return words.replace_all(message, R"(\1\2)");
}

std::vector<Trailer> find_trailers(const Views& lines) {
  std::vector<Trailer> trailers;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::optional<Trailer> trailer = parse_trailer(lines[i]);
    const bool continues = !trailers.empty() && trailers.back().end == i && !lines[i].empty() &&
                           is_space(lines[i].front()) && !(trailer && contains(trailer->key, "-"));
    if (continues) {
      trailers.back().value += concat(trailers.back().value.empty() ? "" : " ", trim(lines[i]));
      trailers.back().end = i + 1;
    } else if (trailer) {
      trailer->begin = i;
      trailer->end = i + 1;
      trailers.push_back(std::move(*trailer));
    }
  }
  return trailers;
}

}  // namespace gatehouse
