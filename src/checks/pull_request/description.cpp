#include "checks/pull_request/description.hpp"

#include "base/pattern.hpp"

namespace gatehouse::pull_request {
namespace {

using markdown::Block;

/// People shorten a question when they answer it.
constexpr double least_likeness = 0.6;

Finding fault(std::string_view kind, std::string message, std::string hint, size_t line = 0) {
  return {.code = concat("pr-template/", kind),
          .message = std::move(message),
          .hint = std::move(hint),
          .line = line,
          .part = "description"};
}

std::string in_quotes(std::string_view text) {
  static const Pattern decoration(R"(\]\([^)\s]*\)|[\[*`]|[\s:]+$)", Pattern::Encoding::bytes);
  return concat('"', decoration.replace_all(std::string(text), ""), '"');
}

std::string squeezed(std::string_view text) {
  return join(split_words(text), "");
}

/// The words that stay when someone fills a line in: not its remarks, nor a number or "xxxx" for one.
Strings lasting_words(std::string_view text) {
  static const Pattern passing(R"((?i)\([^()]*\)|\b(?:\d+|x{3,}|n{3,})\b)", Pattern::Encoding::bytes);
  return markdown::words_in(passing.replace_all(std::string(text), " "));
}

Strings prompt_of(const Block& block) {
  static const Pattern label(R"(^(.*?[:?])[*_:]*(?:\s|$))", Pattern::Encoding::bytes);
  const auto box = as_box(block);
  return lasting_words(box ? box->second : label.find(block.text).value_or(block.text));
}

/// "**Label** text" and "Label: text" as the two.
std::optional<Views> label_and_text(const Block& block) {
  static const Pattern parts(R"(^(\*\*.+?\*\*|.+?[:?])[\s:*]*(\S.*)?$)", Pattern::Encoding::bytes);
  return block.kind == Block::Kind::text || block.kind == Block::Kind::heading ? parts.groups(block.text)
                                                                               : std::nullopt;
}

bool starts_with(const Strings& words, const Strings& start) {
  return words.size() >= start.size() && std::equal(start.begin(), start.end(), words.begin());
}

}  // namespace

Answers::Answers(const Form& form, std::string_view description)
    : form_(form), blocks_(markdown::outline_of(description)) {
  std::erase_if(blocks_, [](const Block& block) { return block.kind == Block::Kind::comment; });
  std::ranges::transform(blocks_, std::back_inserter(prompts_), prompt_of);
  static const Pattern remark(R"(\([^()]*\))", Pattern::Encoding::bytes);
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
  enum class Fit { exact, start, label };
  for (const Fit fit : {Fit::exact, Fit::start, Fit::label}) {
    for (const Section& section : form.sections) {
      const Strings wanted = title_of(section.heading);
      const auto found = std::ranges::find_if(titles, [&](const Strings& title) {
        const bool is_heading =
            blocks_[static_cast<size_t>(&title - titles.data())].kind == Block::Kind::heading;
        return is_heading == (fit != Fit::label) &&
               (fit == Fit::start ? starts_with(title, wanted) : title == wanted);
      });
      if (!wanted.empty() && found != titles.end() &&
          starts_.emplace(&section, static_cast<size_t>(found - titles.begin())).second) {
        found->clear();
      }
    }
  }
}

bool Answers::is_own_text(const Block& block) const {
  static const Pattern placeholder(
      "|(?:todo|tbd|fixme)(?: \\S+){0,3}|tba|wip|x+|fill (?:me |this )?in|lorem ipsum.*");
  // A tick makes no line of the form the author's own.
  const auto box = as_box(block);
  const std::string wording = markdown::plain_words(box ? box->second : block.text);
  return block.kind != Block::Kind::heading && !placeholder.matches_all_of(wording) &&
         std::ranges::none_of(form_.sections,
                              [&](const Section& section) { return includes(section.lines, wording); });
}

bool Answers::has_own_text() const {
  return std::ranges::any_of(blocks_, [this](const Block& block) { return is_own_text(block); });
}

bool Answers::is_answered_early(const Section& section, size_t heading) const {
  const auto labelled = label_and_text(blocks_[heading]);
  if (labelled &&
      markdown::words_in(blocks_[heading].text).size() > markdown::words_in(section.heading).size() &&
      is_own_text({.text = std::string(labelled->back())})) {
    return true;
  }
  // `gh pr create` and GitHub put the commit's message above the template.
  const bool is_first =
      std::ranges::none_of(starts_, [heading](const auto& entry) { return entry.second < heading; });
  return is_first && std::any_of(blocks_.begin(), blocks_.begin() + static_cast<ptrdiff_t>(heading),
                                 [this](const Block& block) { return is_own_text(block); });
}

std::optional<Finding> Answers::unfilled(const Section& section) const {
  const auto start = starts_.find(&section);
  if (start == starts_.end()) {
    return fault("missing-section", concat("the section ", in_quotes(section.heading), " is missing"),
                 concat("add it as ", form_.path, " has it, and fill it in"));
  }
  size_t end = blocks_.size();
  for (const auto& [other, position] : starts_) {
    end = position > start->second && other->rank <= section.rank ? std::min(end, position) : end;
  }
  if (is_answered_early(section, start->second)) {
    return std::nullopt;
  }
  bool has_any_text = false;
  for (size_t i = start->second + 1; i < end; ++i) {
    const Block& block = blocks_[i];
    // A line in bold or italics is an answer too, unless it is the form's.
    const bool is_stressed =
        block.kind == Block::Kind::heading && block.depth >= markdown::bold_level &&
        std::ranges::none_of(starts_, [i](const auto& entry) { return entry.second == i; });
    if (is_own_text(is_stressed ? Block{.text = block.text} : block)) {
      return std::nullopt;
    }
    has_any_text |=
        !as_box(block) && block.kind != Block::Kind::heading && !markdown::words_in(block.text).empty();
  }
  return fault(has_any_text ? "placeholder" : "empty-section",
               concat("the section ", in_quotes(section.heading),
                      has_any_text ? " has only a placeholder" : " is empty"),
               "fill it in, or write N/A", blocks_[start->second].line);
}

const Block* Answers::reply_to(const Question& question) const {
  const bool is_box = question.kind == Question::Kind::box;
  const Strings asked = is_box ? lasting_words(question.text) : prompt_of({.text = question.text});
  const Block* best = nullptr;
  double best_likeness = least_likeness;
  for (size_t i = 0; i < blocks_.size() && !asked.empty(); ++i) {
    const Strings& prompt = prompts_[i];
    const bool is_cut_or_extended =
        starts_with(prompt, asked) || (prompt.size() > 2 && starts_with(asked, prompt));
    const double similarity = markdown::similarity(asked, prompt) + (is_cut_or_extended ? least_likeness : 0);
    if (similarity > best_likeness && blocks_[i].kind != Block::Kind::code &&
        (!is_box || blocks_[i].kind == Block::Kind::item)) {
      best = &blocks_[i];
      best_likeness = similarity;
    }
  }
  return best;
}

bool Answers::answers(const Block& reply, const Question& question) const {
  const Block* next = &reply != &blocks_.back() ? &reply + 1 : nullptr;
  const bool goes_on = next != nullptr && is_own_text(*next) && !as_box(*next) &&
                       (next->depth > reply.depth || reply.kind != Block::Kind::item);
  if (const auto box = as_box(reply)) {
    const bool is_explained =
        contains(reply.text, "~") || goes_on ||
        markdown::words_in(box->second).size() > markdown::words_in(question.text).size();
    return box->first || (question.group == 0 && is_explained);
  }
  const std::string text = replace_all(replace_all(squeezed(reply.text), ":**", ":"), "?**", "?");
  const std::string placeholder = squeezed(question.placeholder);
  const bool is_untouched =
      !placeholder.empty() && (text.ends_with(':' + placeholder) || text.ends_with('?' + placeholder));
  if (is_untouched && question.kind == Question::Kind::choice) {
    return false;
  }
  return goes_on || !(is_untouched || text.ends_with(':') || text.ends_with('?'));
}

std::vector<Finding> Answers::unanswered(const Section& section) const {
  std::vector<Finding> findings;
  std::map<size_t, bool> ticked_groups;
  Strings missing;
  for (const Question& question : section.questions) {
    const Block* reply = reply_to(question);
    const bool is_answered = reply != nullptr && answers(*reply, question);
    if (question.group != 0) {
      ticked_groups[question.group] |= is_answered;
    } else if (is_answered || question.is_optional) {
      continue;
    } else if (reply != nullptr) {
      findings.push_back(fault("unanswered", concat(in_quotes(question.text), " is not answered"),
                               question.kind == Question::Kind::box
                                   ? "tick it, or write after it why it does not apply"
                               : question.kind == Question::Kind::choice
                                   ? concat("keep one of ", question.placeholder)
                                   : concat("put the answer in place of ", question.placeholder),
                               reply->line));
    } else if (question.kind != Question::Kind::blank) {
      missing.push_back(question.text);
    }
  }
  if (!missing.empty()) {
    findings.push_back(
        fault("missing-checklist",
              concat("the checklist lacks ", in_quotes(missing.front()),
                     missing.size() > 1 ? concat(" and ", pluralize(missing.size() - 1, "more item")) : ""),
              concat("copy it from ", form_.path, ", and answer it")));
  }
  const auto start = starts_.find(&section);
  if (std::ranges::any_of(ticked_groups, [](const auto& group) { return !group.second; })) {
    findings.push_back(fault(
        "unanswered",
        concat("no box is ticked", section.heading.empty() ? "" : " under " + in_quotes(section.heading)),
        "tick those that apply", start != starts_.end() ? blocks_[start->second].line : 0));
  }
  return findings;
}

}  // namespace gatehouse::pull_request
