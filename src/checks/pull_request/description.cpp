#include "base/pattern.hpp"
#include "checks/pull_request/template.hpp"

namespace gatehouse::pull_request {
namespace {

using markdown::Block;

/// People shorten a question when they answer it.
constexpr double min_similarity = 0.6;

Finding template_finding(std::string_view kind, std::string message, std::string hint, size_t line = 0) {
  return {.code = concat("pr-template/", kind),
          .message = std::move(message),
          .hint = std::move(hint),
          .line = line,
          .part = "description"};
}

std::string in_quotes(std::string_view text) {
  static const BytePattern decoration(R"(\]\([^)\s]*\)|[\[*`]|[\s:]+$)");
  return concat('"', decoration.replace_all(std::string(text), ""), '"');
}

std::string without_spaces(std::string_view text) {
  return join(split_words(text), "");
}

/// The words that stay when someone fills a line in, which excludes remarks in brackets, numbers and "xxxx".
Strings stable_words(std::string_view text) {
  static const BytePattern variable_part(R"((?i)\([^()]*\)|\b(?:\d+|x{3,}|n{3,})\b)");
  return markdown::words_in(variable_part.replace_all(std::string(text), " "));
}

Strings prompt_of(const Block& block) {
  static const BytePattern label(R"(^(.*?[:?])[*_:]*(?:\s|$))");
  const auto checkbox = as_checkbox(block);
  return stable_words(checkbox ? checkbox->text : label.find(block.text).value_or(block.text));
}

/// Splits "**Label** text" or "Label: text" into its two parts.
std::optional<Views> label_and_text(const Block& block) {
  static const BytePattern parts(R"(^(\*\*.+?\*\*|.+?[:?])[\s:*]*(\S.*)?$)");
  return block.kind == Block::Kind::text || block.kind == Block::Kind::heading ? parts.groups(block.text)
                                                                               : std::nullopt;
}

bool starts_with(const Strings& words, const Strings& start) {
  return words.size() >= start.size() && std::equal(start.begin(), start.end(), words.begin());
}

/// A description, read as the answers to a template.
class Description {
 public:
  Description(const Template& pr_template, std::string_view description)
      : template_(pr_template), blocks_(markdown::outline_of(description)) {
    std::erase_if(blocks_, [](const Block& block) { return block.kind == Block::Kind::comment; });
    std::ranges::transform(blocks_, std::back_inserter(prompts_), prompt_of);
    static const BytePattern remark(R"(\([^()]*\))");
    const auto title_of = [](const std::string& text) {
      return markdown::words_in(remark.replace_all(text, ""));
    };
    std::vector<Strings> titles;
    for (const Block& block : blocks_) {
      const auto labelled = label_and_text(block);
      titles.push_back(block.kind == Block::Kind::heading ? title_of(block.text)
                       : labelled                         ? title_of(std::string(labelled->front()))
                                                          : Strings{});
    }
    // An exact heading goes first, so that "Test" takes neither "Test result" nor a line "Test: ...".
    enum class Match { exact, start, label };
    for (const Match match : {Match::exact, Match::start, Match::label}) {
      for (const Section& section : pr_template.sections) {
        const Strings wanted = title_of(section.heading);
        const auto found = std::ranges::find_if(titles, [&](const Strings& title) {
          const bool is_heading =
              blocks_[static_cast<size_t>(&title - titles.data())].kind == Block::Kind::heading;
          return is_heading == (match != Match::label) &&
                 (match == Match::start ? starts_with(title, wanted) : title == wanted);
        });
        if (!wanted.empty() && found != titles.end() &&
            starts_.emplace(&section, static_cast<size_t>(found - titles.begin())).second) {
          found->clear();
        }
      }
    }
  }

  /// How many of the template's headings it has.
  size_t headings_found() const { return starts_.size(); }

  /// Whether it says anything that the template does not.
  bool has_authors_text() const {
    return std::ranges::any_of(blocks_, [this](const Block& block) { return is_authors_text(block); });
  }

  /// A finding if the section has no text by the author.
  std::optional<Finding> check_text(const Section& section) const {
    const auto start = starts_.find(&section);
    if (start == starts_.end()) {
      return template_finding("missing-section",
                              concat("the section ", in_quotes(section.heading), " is missing"),
                              concat("copy it from ", template_.path, ", and fill it in"));
    }
    size_t end = blocks_.size();
    for (const auto& [other, position] : starts_) {
      end = position > start->second && other->level <= section.level ? std::min(end, position) : end;
    }
    if (is_answered_early(section, start->second)) {
      return std::nullopt;
    }
    bool has_any_text = false;
    for (size_t i = start->second + 1; i < end; ++i) {
      const Block& block = blocks_[i];
      // A line in bold or italics is an answer too, unless it is a heading of the template.
      const bool is_emphasized =
          block.kind == Block::Kind::heading && block.depth >= markdown::bold_level &&
          std::ranges::none_of(starts_, [i](const auto& entry) { return entry.second == i; });
      if (is_authors_text(is_emphasized ? Block{.text = block.text} : block)) {
        return std::nullopt;
      }
      has_any_text |= !as_checkbox(block) && block.kind != Block::Kind::heading &&
                      !markdown::words_in(block.text).empty();
    }
    return template_finding(has_any_text ? "placeholder" : "empty-section",
                            concat("the section ", in_quotes(section.heading),
                                   has_any_text ? " has only a placeholder" : " is empty"),
                            "fill it in, or write N/A", blocks_[start->second].line);
  }

  /// A finding for each question of the section that has no answer.
  std::vector<Finding> check_questions(const Section& section) const {
    std::vector<Finding> findings;
    std::map<size_t, bool> ticked_groups;
    Strings missing;
    for (const Question& question : section.questions) {
      const Block* reply = find_reply(question);
      const bool is_answered = reply != nullptr && answers(*reply, question);
      if (question.group != 0) {
        ticked_groups[question.group] |= is_answered;
      } else if (is_answered || question.is_optional) {
        continue;
      } else if (reply != nullptr) {
        findings.push_back(template_finding(
            "unanswered", concat(in_quotes(question.text), " is not answered"),
            question.kind == Question::Kind::checkbox ? "tick it, or write after it why it does not apply"
            : question.kind == Question::Kind::choice
                ? concat("keep one of ", question.placeholder)
                : concat("replace ", question.placeholder, " with the answer"),
            reply->line));
      } else if (question.kind != Question::Kind::blank) {
        missing.push_back(question.text);
      }
    }
    if (!missing.empty()) {
      findings.push_back(template_finding(
          "missing-checklist",
          concat("the checklist is missing ", in_quotes(missing.front()),
                 missing.size() > 1 ? concat(" and ", pluralize(missing.size() - 1, "more item")) : ""),
          concat("copy it from ", template_.path, ", and answer it")));
    }
    const auto start = starts_.find(&section);
    if (std::ranges::any_of(ticked_groups, [](const auto& group) { return !group.second; })) {
      findings.push_back(template_finding(
          "unanswered",
          concat("no box is ticked", section.heading.empty() ? "" : " under " + in_quotes(section.heading)),
          "tick those that apply", start != starts_.end() ? blocks_[start->second].line : 0));
    }
    return findings;
  }

 private:
  bool is_authors_text(const Block& block) const {
    static const Pattern placeholder(
        "|(?:todo|tbd|fixme)(?: \\S+){0,3}|tba|wip|x+|fill (?:me |this )?in|lorem ipsum.*");
    // Ticking a line of the template does not make it the author's text.
    const auto checkbox = as_checkbox(block);
    const std::string wording = markdown::plain_words(checkbox ? checkbox->text : block.text);
    return block.kind != Block::Kind::heading && !placeholder.matches_all_of(wording) &&
           std::ranges::none_of(template_.sections,
                                [&](const Section& section) { return includes(section.lines, wording); });
  }

  /// Whether the text is on the line of the heading or, for the first section, above it.
  bool is_answered_early(const Section& section, size_t heading) const {
    const auto labelled = label_and_text(blocks_[heading]);
    if (labelled &&
        markdown::words_in(blocks_[heading].text).size() > markdown::words_in(section.heading).size() &&
        is_authors_text({.text = std::string(labelled->back())})) {
      return true;
    }
    // `gh pr create` and GitHub put the commit's message above the template.
    const bool is_first =
        std::ranges::none_of(starts_, [heading](const auto& entry) { return entry.second < heading; });
    return is_first && std::any_of(blocks_.begin(), blocks_.begin() + static_cast<ptrdiff_t>(heading),
                                   [this](const Block& block) { return is_authors_text(block); });
  }

  /// The line that repeats a question, or null.
  const Block* find_reply(const Question& question) const {
    const bool is_checkbox = question.kind == Question::Kind::checkbox;
    const Strings asked = is_checkbox ? stable_words(question.text) : prompt_of({.text = question.text});
    const Block* best = nullptr;
    double best_similarity = min_similarity;
    for (size_t i = 0; i < blocks_.size() && !asked.empty(); ++i) {
      const Strings& prompt = prompts_[i];
      const bool is_cut_or_extended =
          starts_with(prompt, asked) || (prompt.size() > 2 && starts_with(asked, prompt));
      const double similarity =
          markdown::similarity(asked, prompt) + (is_cut_or_extended ? min_similarity : 0);
      if (similarity > best_similarity && blocks_[i].kind != Block::Kind::code &&
          (!is_checkbox || blocks_[i].kind == Block::Kind::item)) {
        best = &blocks_[i];
        best_similarity = similarity;
      }
    }
    return best;
  }

  bool answers(const Block& reply, const Question& question) const {
    const Block* next = &reply != &blocks_.back() ? &reply + 1 : nullptr;
    const bool continues = next != nullptr && is_authors_text(*next) && !as_checkbox(*next) &&
                           (next->depth > reply.depth || reply.kind != Block::Kind::item);
    if (const auto checkbox = as_checkbox(reply)) {
      const bool is_explained =
          contains(reply.text, "~") || continues ||
          markdown::words_in(checkbox->text).size() > markdown::words_in(question.text).size();
      return checkbox->is_ticked || (question.group == 0 && is_explained);
    }
    const std::string text = replace_all(replace_all(without_spaces(reply.text), ":**", ":"), "?**", "?");
    const std::string placeholder = without_spaces(question.placeholder);
    const bool is_untouched =
        !placeholder.empty() && (text.ends_with(':' + placeholder) || text.ends_with('?' + placeholder));
    if (is_untouched && question.kind == Question::Kind::choice) {
      return false;
    }
    return continues || !(is_untouched || text.ends_with(':') || text.ends_with('?'));
  }

  const Template& template_;
  markdown::Blocks blocks_;
  /// The words of each block, without its answer.
  std::vector<Strings> prompts_;
  /// For each section that the description has, the block that is its heading.
  std::map<const Section*, size_t> starts_;
};

bool is_listed(const Section& section, const Strings& headings) {
  return std::ranges::any_of(headings,
                             [&section](const std::string& heading) { return section.has_heading(heading); });
}

}  // namespace

const Template& template_used_by(std::string_view description, const std::vector<Template>& templates) {
  return *std::ranges::max_element(templates, {}, [description](const Template& one) {
    const size_t found = Description(one, description).headings_found();
    return std::pair(found, found + 1 == one.sections.size());
  });
}

std::vector<Finding> check_description(std::string_view description, const Template& pr_template,
                                       const PrTemplateSettings& settings) {
  const Description parsed(pr_template, description);
  std::vector<Finding> findings;
  for (const Section& section : pr_template.sections) {
    const bool is_required = is_listed(section, settings.required);
    if (!is_required && (section.is_optional || is_listed(section, settings.optional))) {
      continue;
    }
    const bool has_checklist = !section.needs_text && !section.questions.empty();
    const bool needs_text = settings.required.is_set ? is_required && !has_checklist : section.needs_text;
    if (const auto empty = needs_text ? parsed.check_text(section) : std::nullopt) {
      findings.push_back(*empty);
    } else if (settings.checklist != Level::off) {
      for (Finding& finding : parsed.check_questions(section)) {
        finding.level = settings.checklist;
        findings.push_back(std::move(finding));
      }
    }
  }
  if (findings.empty() && !settings.required.is_set && pr_template.sections.size() == 1 &&
      pr_template.sections.front().questions.empty() && !parsed.has_authors_text()) {
    findings.push_back(template_finding("empty-section", "the description adds nothing to the template",
                                        "describe the change"));
  }
  return findings;
}

}  // namespace gatehouse::pull_request
