#include "code/lexer.hpp"

#include <utility>

namespace gatehouse::code {
namespace {

/// These limits keep the time linear and the call stack small.
constexpr size_t max_opening_bytes = 2048;
constexpr size_t max_look_back_bytes = 256;
constexpr size_t max_string_depth = 64;

constexpr bool is_name_byte(char c) {
  return is_identifier_byte(c) || !is_ascii(c);
}

constexpr bool is_blank_byte(char c) {
  return is_space(c) || c == '\f' || c == '\v';
}

constexpr bool is_any_of(char c, std::string_view bytes) {
  return bytes.find(c) != std::string_view::npos;
}

std::string_view last_word(std::string_view text) {
  const auto start = std::find_if_not(text.rbegin(), text.rend(), is_name_byte);
  return text.substr(static_cast<size_t>(text.rend() - start));
}

std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank_byte(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank_byte(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

class Lexer {
 public:
  Lexer(std::string_view text, const Language& language) : text_(without_bom(text)), language_(language) {}

  Views comments() && {
    scan_code(nullptr);
    return std::move(comments_);
  }

  Views long_strings() && {
    scan_code(nullptr);
    std::erase_if(strings_, [](std::string_view string) { return !contains(string, "\n"); });
    return std::move(strings_);
  }

 private:
  struct PendingHereDocument {
    std::string closing;
    TokenRule::HereDocument kind;
  };

  bool next_is(std::string_view part) const {
    if (part.empty() || part.size() > text_.size() - cursor_) {
      return false;
    }
    // These are a few bytes, for which a call to memcmp costs more than the comparison.
    for (size_t i = 0; i < part.size(); ++i) {
      if (text_[cursor_ + i] != part[i]) {
        return false;
      }
    }
    return true;
  }
  std::string_view text_before(size_t position) const {
    const size_t length = std::min(position, max_look_back_bytes);
    return text_.substr(position - length, length);
  }
  size_t line_end() const { return std::min(text_.find('\n', cursor_), text_.size()); }
  size_t offset_of(std::string_view part) const { return offset_in(text_, part); }

  template <typename Test>
  void advance_to(const Test& test) {
    cursor_ = static_cast<size_t>(std::find_if(text_.begin() + cursor_, text_.end(), test) - text_.begin());
  }

  /// Scans to the end of the text. For code that is embedded in a string, it stops after the closing bracket.
  void scan_code(const TokenRule* enclosing) {
    const char closer = enclosing == nullptr ? '\0' : text_[cursor_ - 1] == '(' ? ')' : '}';
    size_t depth = 0;
    const auto min_stop =
        enclosing == nullptr ? Language::Stop::punctuation : Language::Stop::only_in_strings;
    const auto stop_at = [this](char c) { return language_.stops[static_cast<unsigned char>(c)]; };
    while (true) {
      advance_to([&](char c) { return stop_at(c) >= min_stop; });
      if (cursor_ >= text_.size()) {
        return;
      }
      const char c = text_[cursor_];
      if (stop_at(c) == Language::Stop::opening && scan_token(enclosing == nullptr && depth == 0)) {
        continue;
      }
      ++cursor_;
      if (c == '\n') {
        skip_here_documents();
      } else if (c == '(' || c == '[' || c == '{') {
        ++depth;
      } else if (depth > 0) {
        depth -= c == ')' || c == ']' || c == '}' ? 1U : 0U;
      } else if (enclosing != nullptr && c == closer) {
        return;
      } else if (enclosing != nullptr && enclosing->has_fields && c == ':') {
        skip_format_specification();
        return;
      }
    }
  }

  void skip_format_specification() {
    for (size_t depth = 1; depth > 0 && cursor_ < text_.size() && text_[cursor_] != '\n'; ++cursor_) {
      depth += text_[cursor_] == '{' ? 1U : 0U;
      depth -= text_[cursor_] == '}' ? 1U : 0U;
    }
  }

  /// Scans the comment or string that starts at the cursor. False if none does.
  bool scan_token(bool is_outermost) {
    const size_t start = cursor_;
    // Most rules that depend on a prefix are ruled out by one byte.
    const bool follows_word = cursor_ > 0 && is_name_byte(text_[cursor_ - 1]);
    for (const TokenRule& rule : language_.token_rules) {
      if (!next_is(rule.opening) || !(follows_word || rule.prefixes.empty()) || !is_allowed_here(rule)) {
        continue;
      }
      std::string captured;
      if (!scan_opening(rule, captured)) {
        continue;
      }
      const std::string& closing = rule.pattern ? captured : rule.closing;
      if (rule.here_document != TokenRule::HereDocument::no) {
        here_documents_.push_back({closing, rule.here_document});
      } else if (!closing.empty()) {
        scan_body(rule, closing);
      }
      // A block comment that never ends would not compile, so it is something else, such as text in JSX.
      if (rule.is_comment && (!rule.is_multiline || text_.substr(0, cursor_).ends_with(closing))) {
        comments_.push_back(text_.substr(start, cursor_ - start));
      } else if (rule.may_be_docstring && is_outermost) {
        detect_docstring(start);
      }
      if (rule.is_multiline && string_depth_ == 0 &&
          (comments_.empty() || offset_of(comments_.back()) + comments_.back().size() < cursor_)) {
        strings_.push_back(text_.substr(start, cursor_ - start));
      }
      return true;
    }
    return false;
  }

  bool is_allowed_here(const TokenRule& rule) const {
    const std::string_view before = text_before(cursor_);
    if (!rule.prefixes.empty()) {
      return includes(rule.prefixes, lower(last_word(before)));
    }
    switch (rule.position) {
      case TokenRule::Position::word_start:
        return last_word(before).empty();
      case TokenRule::Position::command_word:
        return before.empty() ||
               (is_any_of(before.back(), " \t\r\n;|&()") &&
                (before.back() == '\n' || !before.substr(0, before.size() - 1).ends_with('\\')));
      case TokenRule::Position::number:
        return !last_word(before).empty() && is_digit(last_word(before).front());
      case TokenRule::Position::operand:
        return expects_operand();
      case TokenRule::Position::anywhere:
        break;
    }
    return true;
  }

  bool expects_operand() const {
    std::string_view before = trim_end(text_before(cursor_));
    for (auto comment = comments_.rbegin(); comment != comments_.rend() && !before.empty(); ++comment) {
      if (offset_of(before) + before.size() > offset_of(*comment) + comment->size()) {
        break;
      }
      before =
          trim_end(before.substr(0, std::max(offset_of(*comment), offset_of(before)) - offset_of(before)));
    }
    constexpr std::array keywords{"return", "case", "typeof", "in", "of", "else", "yield", "await", "void"};
    // "</" is far more often the end tag of a JSX element than a comparison with a regular expression.
    return before.empty() || includes(keywords, last_word(before)) ||
           (is_any_of(before.back(), "(,=:[!&|?{;+-*%>~^") && !before.ends_with("++") &&
            !before.ends_with("--"));
  }

  /// If the rule has a pattern, `closing` is set to the text that closes this token.
  bool scan_opening(const TokenRule& rule, std::string& closing) {
    if (!rule.pattern) {
      cursor_ += rule.opening.size();
      return true;
    }
    const auto groups = rule.pattern->get().groups(text_.substr(cursor_, max_opening_bytes));
    if (!groups) {
      return false;
    }
    cursor_ += groups->front().size();
    closing = replace_all(rule.closing, "\\1", join(Views(groups->begin() + 1, groups->end()), ""));
    return true;
  }

  void scan_body(const TokenRule& rule, std::string_view closing) {
    const char closer = closing.front();
    const char escape = rule.escape.empty() ? closer : rule.escape.front();
    const bool is_plain = !rule.nests && rule.literals.empty() && rule.code_openings.empty();
    for (size_t depth = 1; depth > 0 && cursor_ < text_.size();) {
      if (is_plain) {
        advance_to([=](char c) { return c == closer || c == escape || c == '\n'; });
      } else {
        advance_to([](char c) { return !is_name_byte(c) && c != ' '; });
      }
      if (cursor_ == text_.size() || (text_[cursor_] == '\n' && !rule.is_multiline)) {
        return;
      }
      if ((!is_plain || (text_[cursor_] == escape && !rule.escape.empty())) && scan_special(rule)) {
        continue;
      }
      if (next_is(closing)) {
        cursor_ += closing.size();
        --depth;
        // Where nothing escapes, as in Kotlin's """a"""", further quotes still belong to the string.
        while (closing == R"(""")" && rule.escape.empty() && next_is("\"")) {
          ++cursor_;
        }
      } else if (rule.nests && next_is(rule.opening)) {
        cursor_ += rule.opening.size();
        ++depth;
      } else {
        ++cursor_;
      }
    }
  }

  /// Scans a literal sequence, embedded code or an escape. False if none starts at the cursor.
  bool scan_special(const TokenRule& rule) {
    const auto is_here = [this](const std::string& part) { return next_is(part); };
    if (const auto literal = std::ranges::find_if(rule.literals, is_here); literal != rule.literals.end()) {
      cursor_ += literal->size();
      return true;
    }
    if (const auto code = std::ranges::find_if(rule.code_openings, is_here);
        code != rule.code_openings.end() && string_depth_ < max_string_depth) {
      cursor_ += code->size();
      ++string_depth_;
      scan_code(&rule);
      --string_depth_;
      return true;
    }
    if (!next_is(rule.escape)) {
      return false;
    }
    cursor_ += rule.escape.size();
    // In a comment, a backslash escapes only a line break. In a Python f-string, it does not escape a brace.
    if (rule.is_comment ? next_is("\n") || next_is("\r\n") : !(rule.has_fields && next_is("{"))) {
      cursor_ = std::min(cursor_ + (next_is("\r\n") ? 2 : 1), text_.size());
    }
    return true;
  }

  void skip_here_documents() {
    const size_t start = cursor_;
    for (const PendingHereDocument& document : here_documents_) {
      for (bool is_closed = false; !is_closed && cursor_ < text_.size();) {
        std::string_view line = text_.substr(cursor_, line_end() - cursor_);
        cursor_ = std::min(cursor_ + line.size() + 1, text_.size());
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (document.kind == TokenRule::HereDocument::indented) {
          line.remove_prefix(std::min(line.find_first_not_of('\t'), line.size()));
        }
        is_closed = line == document.closing;
      }
    }
    if (!here_documents_.empty() && string_depth_ == 0) {
      strings_.push_back(text_.substr(start, cursor_ - start));
    }
    here_documents_.clear();
  }

  /// The string from `start` to the cursor is outside all brackets. Adjacent strings make one docstring.
  void detect_docstring(size_t start) {
    const std::string prefix = lower(last_word(text_before(start)));
    start -= prefix.size();
    const size_t previous_end = std::exchange(last_string_end_, cursor_);
    const size_t gap = start == 0 ? std::string_view::npos : text_.find_last_not_of(" \t\f", start - 1);
    const bool is_text = prefix.empty() || prefix == "r" || prefix == "u";
    if (is_text && (gap == std::string_view::npos || (text_[gap] == '\n' && !ends_line_continuation(gap)))) {
      docstring_start_ = start;
    } else if (!is_text || gap + 1 != previous_end) {
      docstring_start_.reset();
    }
    const size_t next = text_.find_first_not_of(" \t\f\r;", cursor_);
    if (docstring_start_ && (next == std::string_view::npos || text_[next] == '\n' || text_[next] == '#')) {
      comments_.push_back(text_.substr(*docstring_start_, cursor_ - *docstring_start_));
      docstring_start_.reset();
    }
  }

  bool ends_line_continuation(size_t line_break) const {
    return !comments_.empty() && comments_.back().starts_with('\\') &&
           offset_of(comments_.back()) + comments_.back().size() == line_break + 1;
  }

  std::string_view text_;
  const Language& language_;
  size_t cursor_ = 0;
  Views comments_;
  Views strings_;
  std::vector<PendingHereDocument> here_documents_;
  size_t string_depth_ = 0;
  std::optional<size_t> docstring_start_;
  size_t last_string_end_ = 0;
};

}  // namespace

Views comments_in(std::string_view text, const Language& language) {
  return Lexer(text, language).comments();
}

Views long_strings_in(std::string_view text, const Language& language) {
  return Lexer(text, language).long_strings();
}

std::string without_comments(std::string_view text, const Language& language) {
  std::string code(text);
  for (const std::string_view comment : comments_in(text, language)) {
    const auto start = code.begin() + (comment.data() - text.data());
    std::replace_if(
        start, start + std::ssize(comment), [](char c) { return c != '\n'; }, ' ');
  }
  return code;
}

std::vector<Line> lines_of(std::string_view text, const Language* language) {
  const Views comments = language != nullptr ? comments_in(text, *language) : Views{};
  auto comment = comments.begin();
  std::vector<Line> lines;
  lines.reserve(text.size() / 24);
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view raw = text.substr(start, end - start);
    const std::string_view line = trim_blanks(start == 0 ? without_bom(raw) : raw);
    // Remove the comments from the start of the line. If anything is left, the line is code.
    std::string_view rest = line;
    while (!rest.empty() && comment != comments.end() && comment->data() <= rest.data()) {
      const auto covered =
          static_cast<size_t>(std::max<ptrdiff_t>(comment->data() + comment->size() - rest.data(), 0));
      comment += covered <= rest.size() ? 1U : 0U;
      rest = trim_blanks(rest.substr(std::min(covered, rest.size())));
    }
    lines.push_back({line, line.empty()   ? Line::Kind::blank
                           : rest.empty() ? Line::Kind::comment
                                          : Line::Kind::code});
  }
  return lines;
}

}  // namespace gatehouse::code
