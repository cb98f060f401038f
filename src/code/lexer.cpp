#include "code/lexer.hpp"

#include <utility>

namespace gatehouse::code {
namespace {

/// Bounds on how far the lexer looks and how deep it goes, which keep it linear and its stack small.
constexpr size_t longest_opening = 2048;
constexpr size_t longest_look_back = 256;
constexpr size_t deepest_code_in_strings = 64;

constexpr bool is_word_byte(char c) {
  return is_identifier_byte(c) || static_cast<unsigned char>(c) >= 0x80;
}

constexpr bool is_blank_byte(char c) {
  return is_space(c) || c == '\f' || c == '\v';
}

constexpr bool is_one_of(char c, std::string_view bytes) {
  return bytes.find(c) != std::string_view::npos;
}

std::string_view last_word(std::string_view text) {
  const auto start = std::find_if_not(text.rbegin(), text.rend(), is_word_byte);
  return text.substr(static_cast<size_t>(text.rend() - start));
}

std::string_view without_blanks(std::string_view text) {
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
  struct HereDocument {
    std::string closing;
    Form::Here kind;
  };

  bool looks_at(std::string_view part) const {
    if (part.empty() || part.size() > text_.size() - at_) {
      return false;
    }
    // These are a few bytes, for which a call to memcmp costs more than the comparison.
    for (size_t i = 0; i < part.size(); ++i) {
      if (text_[at_ + i] != part[i]) {
        return false;
      }
    }
    return true;
  }
  std::string_view behind(size_t position) const {
    const size_t length = std::min(position, longest_look_back);
    return text_.substr(position - length, length);
  }
  size_t line_end() const { return std::min(text_.find('\n', at_), text_.size()); }
  size_t offset_of(std::string_view part) const { return offset_in(text_, part); }

  template <typename Test>
  void advance_to(const Test& test) {
    at_ = static_cast<size_t>(std::find_if(text_.begin() + at_, text_.end(), test) - text_.begin());
  }

  /// To the end of the text or, for code within the string `host`, past the bracket that closes it.
  void scan_code(const Form* host) {
    const char closer = host == nullptr ? '\0' : text_[at_ - 1] == '(' ? ')' : '}';
    size_t depth = 0;
    const auto least = host == nullptr ? Language::Stop::punctuation : Language::Stop::only_in_strings;
    const auto stop_at = [this](char c) { return language_.stops[static_cast<unsigned char>(c)]; };
    while (true) {
      advance_to([&](char c) { return stop_at(c) >= least; });
      if (at_ >= text_.size()) {
        return;
      }
      const char c = text_[at_];
      if (stop_at(c) == Language::Stop::opening && scan_form(host == nullptr && depth == 0)) {
        continue;
      }
      ++at_;
      if (c == '\n') {
        skip_here_documents();
      } else if (c == '(' || c == '[' || c == '{') {
        ++depth;
      } else if (depth > 0) {
        depth -= c == ')' || c == ']' || c == '}' ? 1U : 0U;
      } else if (host != nullptr && c == closer) {
        return;
      } else if (host != nullptr && host->has_fields && c == ':') {
        skip_format_specification();
        return;
      }
    }
  }

  void skip_format_specification() {
    for (size_t depth = 1; depth > 0 && at_ < text_.size() && text_[at_] != '\n'; ++at_) {
      depth += text_[at_] == '{' ? 1U : 0U;
      depth -= text_[at_] == '}' ? 1U : 0U;
    }
  }

  /// Takes the comment or string that starts here, if one does.
  bool scan_form(bool is_outermost) {
    const size_t start = at_;
    // Most forms that depend on a prefix are ruled out by one byte.
    const bool follows_word = at_ > 0 && is_word_byte(text_[at_ - 1]);
    for (const Form& form : language_.forms) {
      if (!looks_at(form.opening) || !(follows_word || form.after.empty()) || !fits_place(form)) {
        continue;
      }
      std::string captured;
      if (!take_opening(form, captured)) {
        continue;
      }
      const std::string& closing = form.pattern ? captured : form.closing;
      if (form.here != Form::Here::no) {
        here_documents_.push_back({closing, form.here});
      } else if (!closing.empty()) {
        scan_body(form, closing);
      }
      // A block comment that never ends would not compile, so it is something else, such as text in JSX.
      if (form.is_comment && (!form.crosses_lines || text_.substr(0, at_).ends_with(closing))) {
        comments_.push_back(text_.substr(start, at_ - start));
      } else if (form.may_be_docstring && is_outermost) {
        consider_docstring(start);
      }
      if (form.crosses_lines && strings_around_ == 0 &&
          (comments_.empty() || offset_of(comments_.back()) + comments_.back().size() < at_)) {
        strings_.push_back(text_.substr(start, at_ - start));
      }
      return true;
    }
    return false;
  }

  bool fits_place(const Form& form) const {
    const std::string_view before = behind(at_);
    if (!form.after.empty()) {
      return includes(form.after, lower(last_word(before)));
    }
    switch (form.place) {
      case Form::Place::word_start:
        return last_word(before).empty();
      case Form::Place::command_word:
        return before.empty() ||
               (is_one_of(before.back(), " \t\r\n;|&()") &&
                (before.back() == '\n' || !before.substr(0, before.size() - 1).ends_with('\\')));
      case Form::Place::number:
        return !last_word(before).empty() && is_digit(last_word(before).front());
      case Form::Place::operand:
        return expects_operand();
      case Form::Place::anywhere:
        break;
    }
    return true;
  }

  bool expects_operand() const {
    std::string_view before = trim_end(behind(at_));
    for (auto comment = comments_.rbegin(); comment != comments_.rend() && !before.empty(); ++comment) {
      if (offset_of(before) + before.size() > offset_of(*comment) + comment->size()) {
        break;
      }
      before =
          trim_end(before.substr(0, std::max(offset_of(*comment), offset_of(before)) - offset_of(before)));
    }
    constexpr std::array keywords{"return", "case", "typeof", "in", "of", "else", "yield", "await", "void"};
    // After "<" comes the end tag of a JSX element far more often than a pattern.
    return before.empty() || includes(keywords, last_word(before)) ||
           (is_one_of(before.back(), "(,=:[!&|?{;+-*%>~^") && !before.ends_with("++") &&
            !before.ends_with("--"));
  }

  /// Where a pattern opens the form, `closing` gets what closes it.
  bool take_opening(const Form& form, std::string& closing) {
    if (!form.pattern) {
      at_ += form.opening.size();
      return true;
    }
    const auto groups = form.pattern->get().groups(text_.substr(at_, longest_opening));
    if (!groups) {
      return false;
    }
    at_ += groups->front().size();
    closing = replace_all(form.closing, "\\1", join(Views(groups->begin() + 1, groups->end()), ""));
    return true;
  }

  void scan_body(const Form& form, std::string_view closing) {
    const char closer = closing.front();
    const char escape = form.escape.empty() ? closer : form.escape.front();
    const bool is_plain = !form.nests && form.literals.empty() && form.code_openings.empty();
    for (size_t depth = 1; depth > 0 && at_ < text_.size();) {
      if (is_plain) {
        advance_to([=](char c) { return c == closer || c == escape || c == '\n'; });
      } else {
        advance_to([](char c) { return !is_word_byte(c) && c != ' '; });
      }
      if (at_ == text_.size() || (text_[at_] == '\n' && !form.crosses_lines)) {
        return;
      }
      if ((!is_plain || (text_[at_] == escape && !form.escape.empty())) && take_special(form)) {
        continue;
      }
      if (looks_at(closing)) {
        at_ += closing.size();
        --depth;
        // Where nothing escapes, as in Kotlin's """a"""", further quotes still belong to the string.
        while (closing == R"(""")" && form.escape.empty() && looks_at("\"")) {
          ++at_;
        }
      } else if (form.nests && looks_at(form.opening)) {
        at_ += form.opening.size();
        ++depth;
      } else {
        ++at_;
      }
    }
  }

  /// Takes a literal, embedded code or an escape.
  bool take_special(const Form& form) {
    const auto is_here = [this](const std::string& part) { return looks_at(part); };
    if (const auto literal = std::ranges::find_if(form.literals, is_here); literal != form.literals.end()) {
      at_ += literal->size();
      return true;
    }
    if (const auto code = std::ranges::find_if(form.code_openings, is_here);
        code != form.code_openings.end() && strings_around_ < deepest_code_in_strings) {
      at_ += code->size();
      ++strings_around_;
      scan_code(&form);
      --strings_around_;
      return true;
    }
    if (!looks_at(form.escape)) {
      return false;
    }
    at_ += form.escape.size();
    // A comment goes on only after its last backslash, and in Python none protects a brace.
    if (form.is_comment ? looks_at("\n") || looks_at("\r\n") : !(form.has_fields && looks_at("{"))) {
      at_ = std::min(at_ + (looks_at("\r\n") ? 2 : 1), text_.size());
    }
    return true;
  }

  void skip_here_documents() {
    const size_t start = at_;
    for (const HereDocument& document : here_documents_) {
      for (bool is_closed = false; !is_closed && at_ < text_.size();) {
        std::string_view line = text_.substr(at_, line_end() - at_);
        at_ = std::min(at_ + line.size() + 1, text_.size());
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (document.kind == Form::Here::indented) {
          line.remove_prefix(std::min(line.find_first_not_of('\t'), line.size()));
        }
        is_closed = line == document.closing;
      }
    }
    if (!here_documents_.empty() && strings_around_ == 0) {
      strings_.push_back(text_.substr(start, at_ - start));
    }
    here_documents_.clear();
  }

  /// The string from `start` to here is outside all brackets. Several side by side make one docstring.
  void consider_docstring(size_t start) {
    const std::string prefix = lower(last_word(behind(start)));
    start -= prefix.size();
    const size_t previous_end = std::exchange(last_string_end_, at_);
    const size_t gap = start == 0 ? std::string_view::npos : text_.find_last_not_of(" \t\f", start - 1);
    const bool is_text = prefix.empty() || prefix == "r" || prefix == "u";
    if (is_text && (gap == std::string_view::npos || (text_[gap] == '\n' && !ends_splice(gap)))) {
      docstring_start_ = start;
    } else if (!is_text || gap + 1 != previous_end) {
      docstring_start_.reset();
    }
    const size_t next = text_.find_first_not_of(" \t\f\r;", at_);
    if (docstring_start_ && (next == std::string_view::npos || text_[next] == '\n' || text_[next] == '#')) {
      comments_.push_back(text_.substr(*docstring_start_, at_ - *docstring_start_));
      docstring_start_.reset();
    }
  }

  bool ends_splice(size_t line_break) const {
    return !comments_.empty() && comments_.back().starts_with('\\') &&
           offset_of(comments_.back()) + comments_.back().size() == line_break + 1;
  }

  std::string_view text_;
  const Language& language_;
  size_t at_ = 0;
  Views comments_;
  Views strings_;
  std::vector<HereDocument> here_documents_;
  size_t strings_around_ = 0;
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
    const std::string_view line = without_blanks(start == 0 ? without_bom(raw) : raw);
    // Comments are peeled off the front of the line until code or nothing is left.
    std::string_view rest = line;
    while (!rest.empty() && comment != comments.end() && comment->data() <= rest.data()) {
      const auto covered =
          static_cast<size_t>(std::max<ptrdiff_t>(comment->data() + comment->size() - rest.data(), 0));
      comment += covered <= rest.size() ? 1U : 0U;
      rest = without_blanks(rest.substr(std::min(covered, rest.size())));
    }
    lines.push_back({line, line.empty()   ? Line::Kind::blank
                           : rest.empty() ? Line::Kind::comment
                                          : Line::Kind::code});
  }
  return lines;
}

}  // namespace gatehouse::code
