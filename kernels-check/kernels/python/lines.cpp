#include "kernels/python/lines.hpp"

namespace gatehouse::kernels::python {
namespace {

bool is_name_byte(char c) {
  return is_word_byte(c) || c == '_';
}

int bracket_step(std::string_view token) {
  const char c = token.front();
  return c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
}

/// `rest` starts with a quotation mark.
size_t string_size(std::string_view rest) {
  const bool is_long = rest.starts_with(std::string(3, rest.front()));
  const std::string_view quote = rest.substr(0, is_long ? 3 : 1);
  size_t at = quote.size();
  while (at < rest.size() && !rest.substr(at).starts_with(quote)) {
    if (rest[at] == '\n' && !is_long) {
      return at;
    }
    at += rest[at] != '\\' ? 1U : rest.substr(at).starts_with("\\\r\n") ? 3U : 2U;
  }
  return std::min(at + quote.size(), rest.size());
}

size_t token_size(std::string_view rest) {
  size_t word = 0;
  while (word < rest.size() && is_name_byte(rest[word])) {
    ++word;
  }
  if (word < rest.size() && (rest[word] == '"' || rest[word] == '\'') &&
      (word == 0 || is_one_of(lower(rest.substr(0, word)), "r b f u t rb br fr rf tr rt"))) {
    return word + string_size(rest.substr(word));
  }
  if (word > 0) {
    return word;
  }
  if (bracket_step(rest) != 0 || rest.front() == ',' || rest.front() == '.') {
    return 1;
  }
  const size_t size = is_one_of(rest.substr(0, 2), "** // << >> ->") ? 2 : 1;
  const bool takes_equals =
      contains("+-*/%&|^@<>=!:", rest.substr(0, 1)) && rest.substr(size).starts_with('=');
  return size + (takes_equals ? 1 : 0);
}

/// The simple statements of a line. The heading of a block is one too.
std::vector<Tokens> parts_of(const Line& line) {
  const bool is_heading = is_one_of(line.tokens.front(), "if elif else for while try except finally with");
  std::vector<Tokens> parts;
  for (const Tokens side : is_heading ? split_at(line.tokens, ":") : std::vector{Tokens(line.tokens)}) {
    append(parts, split_at(side, ";"));
  }
  return parts;
}

void add_targets(Tokens targets, Names& names) {
  for (Tokens target : split_at(targets, ",")) {
    target = target.subspan(target.size() > 1 && target.front() == "*" ? 1 : 0);
    if (is_name(target.front())) {
      names.insert(target.front());
    } else if (target.front() == "(" || target.front() == "[") {
      std::ranges::copy_if(target, std::inserter(names, names.end()), is_name);
    }
  }
}

/// The tokens after the first, up to `end`.
Tokens tokens_until(Tokens tokens, std::string_view end) {
  return {tokens.begin() + 1, std::find(tokens.begin() + 1, tokens.end(), end)};
}

/// The lambda at the start of `tokens`.
Tokens lambda_at(Tokens tokens) {
  size_t size = tokens_until(tokens, ":").size() + 1;
  for (int depth = 0; size < tokens.size(); ++size) {
    depth += bracket_step(tokens[size]);
    if (depth < 0 || (depth == 0 && tokens[size] == ",")) {
      break;
    }
  }
  return tokens.first(size);
}

/// The words between the braces of an f-string.
std::vector<DottedName> names_in_fields(std::string_view string) {
  std::vector<DottedName> names;
  const Views fields =
      contains(lower(string.substr(0, string.find_first_of("\"'"))), "f") ? split(string, '{') : Views{};
  for (size_t i = 1; i < fields.size(); ++i) {
    for (const std::string_view word : runs_of(fields[i].substr(0, fields[i].find('}')), is_name_byte)) {
      names.push_back({word});
    }
  }
  return names;
}

}  // namespace

bool is_name(std::string_view token) {
  return !is_digit(token.front()) && std::ranges::all_of(token, is_name_byte);
}

bool is_string(std::string_view token) {
  return token.size() > 1 && (token.back() == '"' || token.back() == '\'');
}

std::string_view Line::defined_name() const {
  const size_t at = tokens.front() == "async" ? 1 : 0;
  return tokens.size() > at + 1 && is_one_of(tokens[at], "def class") ? tokens[at + 1] : "";
}

bool Line::is_docstring() const {
  return std::ranges::all_of(tokens, is_string);
}

std::vector<Line> lines_of(std::string_view source) {
  std::vector<Line> lines;
  std::vector<size_t> indents{0};
  size_t number = 1;
  size_t line_start = 0;
  int brackets = 0;
  bool is_open = false;
  for (size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (rest.front() == '\n' || rest.front() == '\\') {
      is_open &= brackets > 0 || rest.front() == '\\';
      line_start = at += std::min(rest.find('\n'), rest.size()) + 1;
      ++number;
    } else if (rest.front() == '#') {
      at += std::min(rest.find('\n'), rest.size());
    } else if (is_space(rest.front()) || rest.front() == '\f') {
      ++at;
    } else {
      if (!std::exchange(is_open, true)) {
        // Python refuses a line that goes back to no earlier indentation, so it must not look like one that
        // does.
        const size_t indent = at - line_start;
        if (includes(indents, indent)) {
          std::erase_if(indents, [indent](size_t other) { return other >= indent; });
        }
        lines.push_back(
            {.tokens = {}, .text = source.substr(line_start), .first = number, .depth = indents.size()});
        indents.push_back(indent);
      }
      Line& line = lines.back();
      const std::string_view token = line.tokens.emplace_back(rest.substr(0, token_size(rest)));
      at += token.size();
      brackets = std::max(0, brackets + bracket_step(token));
      line.last = number += static_cast<size_t>(std::ranges::count(token, '\n'));
      line.text = {line.text.data(), token.data() + token.size()};
    }
  }
  return lines;
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= tokens.size(); ++i) {
    if (i == tokens.size() || (depth == 0 && tokens[i] == separator)) {
      if (i > start) {
        parts.push_back(tokens.subspan(start, i - start));
      }
      start = i + 1;
    } else {
      depth += bracket_step(tokens[i]);
    }
  }
  return parts;
}

Tokens inside_brackets(Tokens tokens) {
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += bracket_step(tokens[i]);
    if (depth <= 0) {
      return i > 0 ? tokens.subspan(1, i - 1) : Tokens();
    }
  }
  return {};
}

DottedName dotted_name_at(Tokens tokens) {
  DottedName name;
  for (size_t i = 0; i < tokens.size() && is_name(tokens[i]) && (i == 0 || tokens[i - 1] == "."); i += 2) {
    name.push_back(tokens[i]);
  }
  return name;
}

std::vector<Tokens> parameters_of(const Line& line) {
  std::vector<Tokens> parameters;
  for (const Tokens one :
       split_at(inside_brackets({std::ranges::find(line.tokens, "("), line.tokens.end()}), ",")) {
    // This leaves out stars, and the markers for positional and keyword parameters.
    if (const Tokens named(std::ranges::find_if(one, is_name), one.end()); !named.empty()) {
      parameters.push_back(named);
    }
  }
  return parameters;
}

Names assigned_names(const Line& line) {
  Names names;
  if (!line.defined_name().empty()) {
    return {line.defined_name()};
  }
  for (const Tokens part : imports_of(line).empty() ? parts_of(line) : std::vector<Tokens>()) {
    const std::vector<Tokens> sides = split_at(part, "=");
    for (size_t i = 0; i + 1 < sides.size(); ++i) {
      add_targets(sides[i], names);
    }
    if (part.front() == "for") {
      add_targets(tokens_until(part, "in"), names);
    }
    for (size_t i = 1; i + 1 < part.size(); ++i) {
      if (part[i] == "as" || part[i] == ":=") {
        names.insert(part[part[i] == "as" ? i + 1 : i - 1]);
      } else if (part[i].ends_with('=') && is_one_of(part[i], "+= -= *= /= //= %= **= |= &= ^= <<= >>=")) {
        names.insert(part.front());
      }
    }
  }
  return names;
}

std::vector<DottedName> names_read(Tokens tokens) {
  // The variables of each lambda and comprehension, and the tokens in which they are visible.
  std::vector<std::pair<Names, Tokens>> scopes;
  std::vector<size_t> open_brackets;
  std::vector<DottedName> names;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    const std::string_view before = i > 0 ? tokens[i - 1] : "";
    const bool is_keyword_argument =
        (before == "(" || before == ",") && i + 1 < tokens.size() && tokens[i + 1] == "=";
    if (bracket_step(token) > 0) {
      open_brackets.push_back(i);
    } else if (bracket_step(token) < 0 && !open_brackets.empty()) {
      open_brackets.pop_back();
    } else if (token == "lambda" || (token == "for" && !open_brackets.empty())) {
      const Tokens around =
          open_brackets.empty() ? tokens : inside_brackets(tokens.subspan(open_brackets.back()));
      auto& [own, extent] =
          scopes.emplace_back(Names{}, token == "for" ? around : lambda_at(tokens.subspan(i)));
      add_targets(tokens_until(tokens.subspan(i), token == "for" ? "in" : ":"), own);
    } else if (is_string(token)) {
      append(names, names_in_fields(token));
    } else if (is_name(token) && before != "." && !is_keyword_argument) {
      names.push_back(dotted_name_at(tokens.subspan(i)));
    }
  }
  for (const auto& scope : scopes) {
    std::erase_if(names, [&scope](const DottedName& name) {
      const auto& [own, extent] = scope;
      return own.contains(name.front()) && !extent.empty() && name.front().data() >= extent.front().data() &&
             name.front().data() < extent.back().data() + extent.back().size();
    });
  }
  return names;
}

std::string Import::text() const {
  const std::string path = std::string(level, '.') + join(module, ".");
  return concat(member.empty() ? "import " + path : concat("from ", path, " import ", member),
                alias.empty() ? "" : concat(" as ", alias));
}

std::vector<Import> imports_of(const Line& line) {
  std::vector<Import> imports;
  for (const Tokens part : includes(line.tokens, "import") ? parts_of(line) : std::vector<Tokens>()) {
    const auto keyword = std::ranges::find(part, "import");
    Tokens list(keyword == part.end() ? keyword : keyword + 1, part.end());
    list = !list.empty() && list.front() == "(" ? inside_brackets(list) : list;
    const bool has_from = part.front() == "from";
    const Tokens source = has_from ? tokens_until(part, "import") : Tokens();
    const auto level = static_cast<size_t>(std::ranges::find_if(source, is_name) - source.begin());
    for (const Tokens item : split_at(list, ",")) {
      Import one{level, dotted_name_at(has_from ? source.subspan(level) : item), has_from ? item.front() : "",
                 includes(item, "as") ? item.back() : ""};
      if (level > 0 || !one.module.empty()) {
        imports.push_back(std::move(one));
      }
    }
  }
  return imports;
}

}  // namespace gatehouse::kernels::python
