#pragma once

#include <span>

#include "base/text.hpp"

namespace gatehouse::agents {

using Words = std::span<const std::string>;

/// How a program reads its options. Each list is separated by spaces, such as "-m --message".
struct OptionSyntax {
  /// These take a value, attached or as the next word.
  std::string_view with_value{};
  /// These short ones take the rest of their word, even if that is empty.
  std::string_view with_attached_value{};
  /// The first operand ends the options.
  bool stops_at_operand = false;
};

/// A command's words after its name, parsed as getopt would.
class Arguments {
 public:
  Arguments(Words words, const OptionSyntax& syntax);

  /// Whether any of a list of options is given.
  bool has(std::string_view names) const { return !values(names).empty(); }
  Strings values(std::string_view names) const;
  const Strings& operands() const { return operands_; }
  /// Empty past the last.
  std::string_view operand(size_t index) const {
    return index < operands_.size() ? std::string_view(operands_[index]) : "";
  }
  /// How many operands come before "--"; nothing if there is none.
  std::optional<size_t> dashes() const { return dashes_; }

 private:
  std::vector<std::pair<std::string, std::string>> options_;
  Strings operands_;
  std::optional<size_t> dashes_;
};

}  // namespace gatehouse::agents
