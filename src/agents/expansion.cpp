#include "agents/expansion.hpp"

#include <glob.h>

#include "base/environment.hpp"
#include "base/error.hpp"

namespace gatehouse::agents {
namespace {

/// A few assignments can double a value each time.
constexpr size_t max_word_bytes = size_t{8} << 20;
constexpr size_t max_alternatives = 256;

std::string escaped_for_glob(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += contains("*?[]{},\\", {&c, 1}) ? concat('\\', c) : std::string(1, c);
  }
  return escaped;
}

/// Brace expansion: adds one pattern for each alternative of `{a,b}`.
void add_alternatives(const std::string& pattern, Strings& found) {
  std::vector<size_t> marks;
  for (size_t i = 0; i < pattern.size() && found.size() < max_alternatives; ++i) {
    if (pattern[i] == '\\') {
      ++i;
    } else if (pattern[i] == '{') {
      marks = {i};
    } else if (pattern[i] == ',' && !marks.empty()) {
      marks.push_back(i);
    } else if (pattern[i] == '}' && marks.size() > 1) {
      marks.push_back(i);
      for (size_t n = 1; n < marks.size(); ++n) {
        add_alternatives(
            concat(pattern.substr(0, marks[0]), pattern.substr(marks[n - 1] + 1, marks[n] - marks[n - 1] - 1),
                   pattern.substr(i + 1)),
            found);
      }
      return;
    }
  }
  found.push_back(pattern);
}

Strings files_matching(const std::string& pattern, const fs::path& folder) {
  // A search through many levels would take longer than the agent waits.
  constexpr ptrdiff_t max_wild_levels = 3;
  if (std::ranges::count_if(split(pattern, '/'), [](std::string_view name) {
        return name.find_first_of("*?[") != std::string_view::npos;
      }) > max_wild_levels) {
    return {};
  }
  const std::string start = pattern.starts_with('/') ? "" : concat(folder.c_str(), '/');
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&::globfree)> owner(&found, ::globfree);
  ::glob(concat(escaped_for_glob(start), pattern).c_str(), 0, nullptr, &found);
  Strings paths;
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    paths.emplace_back(found.gl_pathv[i] + start.size());
  }
  // glob() takes ".*" to match these two, which bash does not.
  std::erase_if(paths, [](const std::string& path) {
    return includes(Views{".", ".."}, fs::path(path).filename().native());
  });
  return paths;
}

}  // namespace

void Word::add(std::string_view text, Quoting quoting) {
  if (whole_.size() + text.size() > max_word_bytes) {
    throw UsageError("a word of the command is larger than 8 MiB; put it in a file");
  }
  // bash drops NUL bytes, and system calls would treat one as the end of the word.
  if (includes(text, '\0')) {
    add(replace_all(text, {"\0", 1}, ""), quoting);
    return;
  }
  Field& field = fields_.back();
  whole_ += text;
  field.text += text;
  field.pattern += quoting == Quoting::bare ? std::string(text) : escaped_for_glob(text);
  field.has_wildcard |= quoting == Quoting::bare && text.find_first_of("*?[{") != std::string_view::npos;
  field.exists = true;
  has_quotes_ |= quoting == Quoting::quoted;
}

void Word::add_expanded(std::string_view text, Quoting quoting) {
  for (const char c : text) {
    if (c == value_separator || (quoting == Quoting::bare && is_space(c))) {
      whole_ += c;
      fields_.resize(fields_.size() + (fields_.back().exists ? 1U : 0U));
    } else {
      add({&c, 1}, quoting);
    }
  }
}

Strings Word::fields(const fs::path& folder) const {
  constexpr size_t max_pattern_bytes = 1024;
  Strings words;
  for (const Field& field : fields_) {
    if (!field.has_wildcard || field.pattern.size() > max_pattern_bytes) {
      words.insert(words.end(), field.exists ? 1 : 0, field.text);
      continue;
    }
    Strings patterns;
    add_alternatives(field.pattern, patterns);
    for (const std::string& pattern : patterns) {
      const Strings paths = files_matching(pattern, folder);
      append(words, paths);
      words.insert(words.end(), paths.empty() ? 1 : 0,
                   patterns.size() == 1 ? field.text : replace_all(pattern, "\\", ""));
    }
  }
  return words;
}

std::string value_of(std::string_view expression, const ShellState& state) {
  const auto end = std::ranges::find_if(expression, [](char c) { return !is_identifier_byte(c); });
  const std::string name(expression.begin(), end);
  const std::string_view rest = expression.substr(name.size());
  const auto set = state.variables.find(name);
  const std::string value = set != state.variables.end() ? set->second.value_or("")
                            : name == "PWD"              ? state.folder.native()
                                                         : std::string(env_value(name.c_str()));
  if (rest.starts_with(":-") || rest.starts_with(":=")) {
    return value.empty() ? std::string(rest.substr(2)) : value;
  }
  // The agent's shell may have variables that this process lacks.
  const bool is_certain =
      (set != state.variables.end() || !value.empty()) && (rest.empty() || rest == "[@]" || rest == "[*]");
  return is_certain ? value : std::string(1, unknown_value);
}

}  // namespace gatehouse::agents
