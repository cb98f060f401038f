#pragma once

#include "code/markdown.hpp"
#include "git/tree.hpp"

namespace gatehouse::pull_request {

/// Something in a template that asks for a short answer.
struct Question {
  enum class Kind {
    /// "- [ ] Tests added"
    box,
    /// "Backward compatible?: Yes / No"
    choice,
    /// "Type of change: ?"
    blank,
  };

  Kind kind = Kind::box;
  std::string text;
  /// What stands where the answer goes.
  std::string placeholder{};
  /// The boxes of one list in which a single tick is enough share this; 0 for any other question.
  size_t group = 0;
  bool is_optional = false;
};

struct Section {
  /// Empty for what comes before the first.
  std::string heading;
  size_t rank = 0;
  /// The wording of each line below it.
  Strings lines{};
  std::vector<Question> questions{};
  /// It wants text, as opposed to giving a notice, holding a checklist or only heading other sections.
  bool asks_for_text = false;
  bool is_optional = false;
};

/// A pull request template.
struct Form {
  std::string path;
  std::vector<Section> sections;
};

Form parse_form(std::string path, std::string_view text);

/// Where GitHub looks: the default template first, and then those that an author may choose instead.
Strings template_paths(const git::Tree& tree);

/// "[x] text" as the tick and the text; nothing for any other item.
std::optional<std::pair<bool, std::string_view>> as_box(const markdown::Block& block);

}  // namespace gatehouse::pull_request
