#pragma once

#include "code/markdown.hpp"
#include "git/tree.hpp"
#include "model/finding.hpp"
#include "settings/pr_template.hpp"

namespace gatehouse::pull_request {

/// Something in a template that asks for a short answer.
struct Question {
  enum class Kind {
    /// "- [ ] Tests added"
    checkbox,
    /// "Backward compatible?: Yes / No"
    choice,
    /// "Type of change: ?"
    blank,
  };

  Kind kind = Kind::checkbox;
  std::string text;
  /// The text that the answer replaces.
  std::string placeholder{};
  /// Checkboxes of which only one must be ticked have the same group. Any other question has 0.
  size_t group = 0;
  bool is_optional = false;
};

struct Section {
  /// Empty for the text before the first heading.
  std::string heading;
  size_t level = 0;
  /// The plain_words() of each line below the heading.
  Strings lines{};
  std::vector<Question> questions{};
  /// False for a notice, a checklist, or a heading that only has other sections below it.
  bool needs_text = false;
  bool is_optional = false;

  bool has_heading(std::string_view text) const {
    return markdown::plain_words(text) == markdown::plain_words(heading);
  }
};

/// A pull request template.
struct Template {
  std::string path;
  std::vector<Section> sections;
};

Template parse_template(std::string path, std::string_view text);

/// Where GitHub looks: the default template first, and then those that an author may choose instead.
Strings template_paths(const git::Tree& tree);

struct Checkbox {
  bool is_ticked;
  std::string_view text;
};
/// Nothing unless `block` is a list item such as "[x] text".
std::optional<Checkbox> as_checkbox(const markdown::Block& block);

/// The template whose headings the description has. `templates` must not be empty.
const Template& template_used_by(std::string_view description, const std::vector<Template>& templates);

/// What the description has not filled in.
std::vector<Finding> check_description(std::string_view description, const Template& pr_template,
                                       const PrTemplateSettings& settings);

}  // namespace gatehouse::pull_request
