#pragma once

#include "checks/pull_request/template.hpp"
#include "model/result.hpp"

namespace gatehouse::pull_request {

/// A description, read as the answers to a form.
class Answers {
 public:
  Answers(const Form& form, std::string_view description);

  /// How many of the form's headings it has.
  size_t headings_found() const { return starts_.size(); }
  /// Why a section that must have text has none.
  std::optional<Finding> unfilled(const Section& section) const;
  /// The section's questions that have no answer.
  std::vector<Finding> unanswered(const Section& section) const;
  /// Whether it says anything that the form does not.
  bool has_own_text() const;

 private:
  bool is_own_text(const markdown::Block& block) const;
  /// In the line of its heading or, for the first section, above that.
  bool is_answered_early(const Section& section, size_t heading) const;
  /// The line that repeats a question, or null.
  const markdown::Block* reply_to(const Question& question) const;
  bool answers(const markdown::Block& reply, const Question& question) const;

  const Form& form_;
  markdown::Blocks blocks_;
  /// The words of each block, without its answer.
  std::vector<Strings> prompts_;
  /// The position of each heading that it has.
  std::map<const Section*, size_t> starts_;
};

}  // namespace gatehouse::pull_request
