#include "checks/pull_request/template.hpp"

#include "base/pattern.hpp"

namespace gatehouse::pull_request {
namespace {

using markdown::Block;

bool says_optional(std::string_view text) {
  static const Pattern words(
      R"((?i)\boptional|\b(?:if|where|when|as) (?:any|applicable|needed|necessary|relevant|appropriate|required)\b)"
      R"(|\b(?:delete|remove) this section)",
      Pattern::Encoding::bytes);
  return words.occurs_in(text);
}

bool is_an_aside(std::string_view heading) {
  static const Pattern words(
      R"((?i)\b(?:additional|other|further|related|linked|notes?|screenshots?|references?|reviewers?|else|misc)\b)",
      Pattern::Encoding::bytes);
  return words.occurs_in(heading) || says_optional(heading);
}

bool asks_for_the_gist(std::string_view heading) {
  static const Pattern words(
      R"((?i)\b(?:description|summary|overview|purpose|motivation|what (?:does|this|changes))\b)",
      Pattern::Encoding::bytes);
  return words.occurs_in(heading);
}

bool offers_a_choice(std::string_view text) {
  static const Pattern words(
      R"((?i)\b(?:types?|kinds?|categor\w+|areas?|components?|select|choose|pick|one of|that appl\w+|which|not relevant)\b|\?$)",
      Pattern::Encoding::bytes);
  return words.occurs_in(text);
}

bool is_a_prompt(const Block& block) {
  static const Pattern prompt(
      R"((?i)^[\s>*_]*(?:please )?(?:describe|explain|provide|include|summari[sz]e|list|briefly|write|enter|insert|replace|todo|tbd)\b)"
      R"(|^[\[<({_*].*[\]>)}_*]$|[?:][*_]*$|^\W*$)",
      Pattern::Encoding::bytes);
  return block.kind == Block::Kind::code || block.kind == Block::Kind::heading ||
         prompt.occurs_in(block.text);
}

std::optional<Question> question_in(const Block& block) {
  static const Pattern choice(
      R"(^(.*[:?])[*_]*\s*([(\[]?(?:N/A|[^\s/:]{1,12})(?:\s*/\s*(?:N/A|[^\s/:]{1,12}))+[)\]]?)$)",
      Pattern::Encoding::bytes);
  static const Pattern blank(R"(^(.*:)[*_]*\s*(\?+|_{3,}|\.{3}|TODO|TBD|<[^<>/]+>|\[[^\[\]]+\])$)",
                             Pattern::Encoding::bytes);
  // A path or a project's name has slashes too.
  static const Pattern answers(R"((?i)\s/\s|\b(?:yes|no|y|n)\b)", Pattern::Encoding::bytes);
  if (const auto box = as_box(block)) {
    static const Pattern condition(R"((?i)\b(?:if|unless)\b)", Pattern::Encoding::bytes);
    return Question{.text = std::string(box->second),
                    .is_optional = says_optional(box->second) || condition.occurs_in(box->second)};
  }
  if (block.kind != Block::Kind::item && block.kind != Block::Kind::text) {
    return std::nullopt;
  }
  if (const auto parts = choice.groups(block.text);
      parts && answers.occurs_in(parts->back()) && !includes(Views{"N/A", "(N/A)", "[N/A]"}, parts->back())) {
    return Question{Question::Kind::choice, std::string(parts->front()), std::string(parts->back())};
  }
  if (const auto parts = blank.groups(block.text)) {
    return Question{Question::Kind::blank, std::string(parts->front()), std::string(parts->back())};
  }
  return std::nullopt;
}

class FormReader {
 public:
  std::vector<Section> read(std::string_view text) && {
    for (const Block& block : markdown::outline_of(text)) {
      // An italic line is a placeholder more often than a heading.
      if (block.kind == Block::Kind::heading && block.depth != markdown::italic_level) {
        close(block.depth);
        sections_.push_back(
            {.heading = block.text, .rank = block.depth, .is_optional = is_an_aside(block.text)});
        group_ = offers_a_choice(block.text) ? ++groups_ : 0;
      } else if (block.kind == Block::Kind::text &&
                 (block.text.starts_with("---") || block.text.starts_with("<details"))) {
        // What follows, such as a checklist, is not the last section's.
        close(0);
        sections_.push_back(
            {.heading = "", .is_optional = sections_.back().is_optional && block.text.starts_with('<')});
      } else {
        take(block);
      }
    }
    close(0);
    return std::move(sections_);
  }

 private:
  void take(const Block& block) {
    Section& section = sections_.back();
    if (block.kind != Block::Kind::comment) {
      const auto box = as_box(block);
      section.lines.push_back(markdown::plain_words(box ? box->second : block.text));
    }
    if (auto question = question_in(block)) {
      question->group = question->kind == Question::Kind::box ? group_ : 0;
      section.questions.push_back(std::move(*question));
      return;
    }
    has_prompt_ |= block.kind != Block::Kind::comment && is_a_prompt(block);
    if (section.questions.empty()) {
      section.is_optional |= says_optional(block.text);
    }
    // What stands before a list says how it is meant.
    if ((section.questions.empty() || block.kind != Block::Kind::comment) && offers_a_choice(block.text)) {
      group_ = ++groups_;
    } else if (!section.questions.empty() && block.kind == Block::Kind::text) {
      group_ = 0;
    }
  }

  void close(size_t next_rank) {
    Section& section = sections_.back();
    const bool has_checklist = std::ranges::any_of(
        section.questions, [](const Question& question) { return question.kind != Question::Kind::blank; });
    const bool heads_others = next_rank > section.rank && next_rank != markdown::bold_level;
    section.asks_for_text =
        !section.heading.empty() && !has_checklist &&
        (asks_for_the_gist(section.heading) ||
         (section.lines.empty() ? next_rank <= section.rank
                                : !section.questions.empty() || (has_prompt_ && !heads_others)));
    has_prompt_ = false;
  }

  std::vector<Section> sections_{Section{}};
  size_t groups_ = 0;
  size_t group_ = 0;
  bool has_prompt_ = false;
};

}  // namespace

Form parse_form(std::string path, std::string_view text) {
  return {std::move(path), FormReader().read(text)};
}

Strings template_paths(const git::Tree& tree) {
  static const Pattern name(R"((?i)^(\.github/|docs/|)pull_request_template(?:\.md|\.txt|(/)[^/]+\.md)?$)",
                            Pattern::Encoding::bytes);
  std::vector<std::tuple<bool, int, std::string>> found;
  for (const git::Entry& entry : tree.entries()) {
    if (const auto parts = name.groups(entry.path)) {
      const std::string folder = lower(parts->front());
      found.emplace_back(!parts->back().empty(),
                         folder == ".github/" ? 0
                         : folder.empty()     ? 1
                                              : 2,
                         entry.path);
    }
  }
  std::ranges::sort(found);
  Strings paths;
  for (const auto& [is_a_choice, folder, path] : found) {
    if (is_a_choice || paths.empty()) {
      paths.push_back(path);
    }
  }
  return paths;
}

std::optional<std::pair<bool, std::string_view>> as_box(const markdown::Block& block) {
  // People also write "[x ]", "[]", "[N/A]" and "[✅]", and strike the box out with its text.
  static const Pattern box(R"(^~*\[([^\[\]]{0,7})\](?:\s+(.*))?$)", Pattern::Encoding::bytes);
  const auto parts = block.kind == Block::Kind::item ? box.groups(block.text) : std::nullopt;
  return parts ? std::optional(std::pair(!trim(parts->front()).empty(), parts->back())) : std::nullopt;
}

}  // namespace gatehouse::pull_request
