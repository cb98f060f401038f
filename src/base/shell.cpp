#include "base/shell.hpp"

#include <iterator>
#include <utility>

namespace gatehouse {

std::string shell_quote(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return is_alphanumeric(c) || includes(std::string_view("_-+./:,@"), c);
  });
  return plain ? std::string(word) : concat('\'', replace_all(word, "'", R"('\'')"), '\'');
}

std::string shell_line(std::span<const std::string> words) {
  auto quoted = transformed<Strings>(words, shell_quote);
  return join(quoted, " ");
}

Strings shell_words(std::string_view command) {
  Strings words;
  bool in_word = false;
  char quote = '\0';
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == '\0' && is_space(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    const bool escapes =
        c == '\\' && i + 1 < command.size() &&
        (quote == '\0' || (quote == '"' && includes(std::string_view(R"("\$`)"), command[i + 1])));
    if (escapes) {
      words.back() += command[++i];
    } else if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
      quote = quote == '\0' ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

Strings program_arguments(const Strings& items) {
  Strings arguments;
  for (const std::string& item : items) {
    append(arguments, std::ranges::any_of(item, is_space) ? shell_words(item) : Strings{item});
  }
  return arguments;
}

std::string interpreter_of(std::string_view script) {
  const std::string_view line = first_line(without_bom(script));
  for (const std::string_view word : line.starts_with("#!") ? split_words(line.substr(2)) : Views{}) {
    const std::string_view name = word.substr(word.rfind('/') + 1);
    if (name != "env" && !word.starts_with('-') && !contains(word, "=")) {
      return std::string(name);
    }
  }
  return "";
}

Views command_words(std::string_view command) {
  return runs_of(command,
                 [](char c) { return !is_space(c) && !includes(std::string_view(R"(;&|()<>{}$='"`)"), c); });
}

}  // namespace gatehouse
