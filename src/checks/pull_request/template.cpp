#include "checks/pull_request/template.hpp"

#include "base/pattern.hpp"

namespace gatehouse::pull_request {
namespace {

using markdown::Block;

bool says_optional(std::string_view text) {
  static const BytePattern words(
      R"((?i)\boptional|\b(?:if|where|when|as) (?:any|applicable|needed|necessary|relevant|appropriate|required)\b)"
      R"(|\b(?:delete|remove) this section)");
  return words.occurs_in(text);
}

bool is_optional_heading(std::string_view heading) {
  static const BytePattern words(
      R"((?i)\b(?:additional|other|further|related|linked|notes?|screenshots?|references?|reviewers?|else|misc)\b)");
  return words.occurs_in(heading) || says_optional(heading);
}

bool is_summary_heading(std::string_view heading) {
  static const BytePattern words(
      R"((?i)\b(?:description|summary|overview|purpose|motivation|what (?:does|this|changes))\b)");
  return words.occurs_in(heading);
}

bool offers_choice(std::string_view text) {
  static const BytePattern words(
      R"((?i)\b(?:types?|kinds?|categor\w+|areas?|components?|select|choose|pick|one of|that appl\w+|which|not relevant)\b|\?$)");
  return words.occurs_in(text);
}

bool is_prompt(const Block& block) {
  static const BytePattern prompt(
      R"((?i)^[\s>*_]*(?:please )?(?:describe|explain|provide|include|summari[sz]e|list|briefly|write|enter|insert|replace|todo|tbd)\b)"
      R"(|^[\[<({_*].*[\]>)}_*]$|[?:][*_]*$|^\W*$)");
  return block.kind == Block::Kind::code || block.kind == Block::Kind::heading ||
         prompt.occurs_in(block.text);
}

std::optional<Question> question_in(const Block& block) {
  static const BytePattern choice(
      R"(^(.*[:?])[*_]*\s*([(\[]?(?:N/A|[^\s/:]{1,12})(?:\s*/\s*(?:N/A|[^\s/:]{1,12}))+[)\]]?)$)");
  static const BytePattern blank(R"(^(.*:)[*_]*\s*(\?+|_{3,}|\.{3}|TODO|TBD|<[^<>/]+>|\[[^\[\]]+\])$)");
  // A path or a project's name has slashes too.
  static const BytePattern answers(R"((?i)\s/\s|\b(?:yes|no|y|n)\b)");
  if (const auto checkbox = as_checkbox(block)) {
    static const BytePattern condition(R"((?i)\b(?:if|unless)\b)");
    return Question{.text = std::string(checkbox->text),
                    .is_optional = says_optional(checkbox->text) || condition.occurs_in(checkbox->text)};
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

class TemplateReader {
 public:
  std::vector<Section> read(std::string_view text) && {
    for (const Block& block : markdown::outline_of(text)) {
      // An italic line is a placeholder more often than a heading.
      if (block.kind == Block::Kind::heading && block.depth != markdown::italic_level) {
        close(block.depth);
        sections_.push_back(
            {.heading = block.text, .level = block.depth, .is_optional = is_optional_heading(block.text)});
        group_ = offers_choice(block.text) ? ++groups_ : 0;
      } else if (block.kind == Block::Kind::text &&
                 (block.text.starts_with("---") || block.text.starts_with("<details"))) {
        // What follows, such as a checklist, does not belong to the last section.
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
      const auto checkbox = as_checkbox(block);
      section.lines.push_back(markdown::plain_words(checkbox ? checkbox->text : block.text));
    }
    if (auto question = question_in(block)) {
      question->group = question->kind == Question::Kind::checkbox ? group_ : 0;
      section.questions.push_back(std::move(*question));
      return;
    }
    has_prompt_ |= block.kind != Block::Kind::comment && is_prompt(block);
    if (section.questions.empty()) {
      section.is_optional |= says_optional(block.text);
    }
    // The text before a list says whether one tick is enough.
    if ((section.questions.empty() || block.kind != Block::Kind::comment) && offers_choice(block.text)) {
      group_ = ++groups_;
    } else if (!section.questions.empty() && block.kind == Block::Kind::text) {
      group_ = 0;
    }
  }

  void close(size_t next_level) {
    Section& section = sections_.back();
    const bool has_checklist = std::ranges::any_of(
        section.questions, [](const Question& question) { return question.kind != Question::Kind::blank; });
    const bool has_subsections = next_level > section.level && next_level != markdown::bold_level;
    section.needs_text =
        !section.heading.empty() && !has_checklist &&
        (is_summary_heading(section.heading) ||
         (section.lines.empty() ? next_level <= section.level
                                : !section.questions.empty() || (has_prompt_ && !has_subsections)));
    has_prompt_ = false;
  }

  std::vector<Section> sections_{Section{}};
  size_t groups_ = 0;
  size_t group_ = 0;
  bool has_prompt_ = false;
};

}  // namespace

Template parse_template(std::string path, std::string_view text) {
  return {std::move(path), TemplateReader().read(text)};
}

Strings template_paths(const git::Tree& tree) {
  static const BytePattern name(
      R"((?i)^(\.github/|docs/|)pull_request_template(?:\.md|\.txt|(/)[^/]+\.md)?$)");
  const Views folders{".github/", "", "docs/"};
  std::set<std::tuple<bool, ptrdiff_t, std::string>> found;
  for (const git::Entry& entry : tree.entries()) {
    if (const auto parts = name.groups(entry.path)) {
      found.emplace(!parts->back().empty(),
                    std::ranges::find(folders, lower(parts->front())) - folders.begin(), entry.path);
    }
  }
  Strings paths;
  for (const auto& [is_alternative, priority, path] : found) {
    if (is_alternative || paths.empty()) {
      paths.push_back(path);
    }
  }
  return paths;
}

std::optional<Checkbox> as_checkbox(const Block& block) {
  // People also write "[x ]", "[]", "[N/A]" and "[✅]", and strike the box out together with its text.
  static const BytePattern checkbox(R"(^~*\[([^\[\]]{0,7})\](?:\s+(.*))?$)");
  const auto parts = block.kind == Block::Kind::item ? checkbox.groups(block.text) : std::nullopt;
  return parts ? std::optional(Checkbox{!trim(parts->front()).empty(), parts->back()}) : std::nullopt;
}

}  // namespace gatehouse::pull_request
