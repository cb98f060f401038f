#include "agents/arguments.hpp"

namespace gatehouse::agents {

Arguments::Arguments(Words words, const OptionSyntax& syntax) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto next_word = [&] { return i + 1 < words.size() ? words[++i] : ""; };
    if (dashes_ || word.size() < 2 || word.front() != '-' ||
        (syntax.stops_at_operand && !operands_.empty())) {
      operands_.push_back(word);
    } else if (word == "--") {
      dashes_ = operands_.size();
    } else if (word.starts_with("--")) {
      const std::string name = word.substr(0, word.find('='));
      options_.emplace_back(name, name != word                         ? word.substr(name.size() + 1)
                                  : is_one_of(name, syntax.with_value) ? next_word()
                                                                       : "");
    } else {
      for (size_t at = 1; at < word.size(); ++at) {
        const std::string name{'-', word[at]};
        const bool is_valued = is_one_of(name, syntax.with_value);
        if (is_valued || is_one_of(name, syntax.with_attached_value)) {
          options_.emplace_back(name, is_valued && at + 1 == word.size() ? next_word() : word.substr(at + 1));
          break;
        }
        options_.emplace_back(name, "");
      }
    }
  }
}

Strings Arguments::values(std::string_view names) const {
  Strings found;
  for (const auto& [name, value] : options_) {
    if (is_one_of(name, names)) {
      found.push_back(value);
    }
  }
  return found;
}

}  // namespace gatehouse::agents
