#include "agents/shell.hpp"

#include "agents/expansion.hpp"
#include "base/error.hpp"

namespace gatehouse::agents {
namespace {

constexpr size_t max_nesting_depth = 64;
constexpr std::string_view word_enders = " \t\r\n;&|()<>";
/// A command may follow these.
constexpr std::string_view reserved_words[] = {"{",  "}",     "!",     "if", "then", "elif",  "else",
                                               "fi", "while", "until", "do", "done", "coproc"};

using Quoting = Word::Quoting;

class Interpreter {
 public:
  Interpreter(std::string_view script, ShellState& state, const Executor& execute)
      : script_(script), state_(state), execute_(execute) {}

  /// Reads to the end of the script or, for a subshell, past its ")". Returns the output.
  std::string run_list(bool is_subshell) {
    check_nesting_depth(++state_.depth);
    std::string printed;
    std::string latest;
    size_t open_cases = 0;
    while (skip_blanks()) {
      if (take(")")) {
        if (is_subshell) {
          break;
        }
      } else if (open_cases > 0 && (take(";;&") || take(";;") || take(";&"))) {
        skip_case_pattern();
      } else if (take("||") || take(";") || take_line_break() || (!looks_at("&>") && take("&"))) {
        printed += std::exchange(latest, {});
      } else if (take("|&") || take("|")) {
        skip_blank_lines();
        latest = run_command(latest, open_cases);
      } else {
        printed += std::exchange(latest, run_command("", open_cases));
      }
    }
    --state_.depth;
    return printed + latest;
  }

  /// Expands the whole script as if it were in double quotes.
  std::string expand_text() {
    Word word;
    read_quoted(word, '\0');
    return word.whole();
  }

 private:
  bool looks_at(std::string_view text) const { return script_.substr(at_).starts_with(text); }
  bool take(std::string_view text) {
    const bool is_there = looks_at(text);
    at_ += is_there ? text.size() : 0;
    return is_there;
  }
  /// Returns the text up to `end`, and moves past `end`.
  std::string_view take_until(std::string_view end) {
    const size_t start = at_;
    const size_t stop = std::min(script_.find(end, at_), script_.size());
    at_ = std::min(stop + end.size(), script_.size());
    return script_.substr(start, stop - start);
  }
  std::string_view next_token() const {
    return script_.substr(at_, script_.find_first_of(word_enders, at_) - at_);
  }

  bool take_line_break() {
    if (!take("\n")) {
      return false;
    }
    at_ = std::max(at_, after_heredocs_);
    return true;
  }

  /// Also skips a comment. Returns false at the end of the script.
  bool skip_blanks() {
    while (take(" ") || take("\t") || take("\r") || take("\\\n") || take("\\\r\n")) {
    }
    at_ = looks_at("#") ? std::min(script_.find('\n', at_), script_.size()) : at_;
    return at_ < script_.size();
  }

  void skip_blank_lines() {
    while (skip_blanks() && take_line_break()) {
    }
  }

  bool at_word_end() const { return contains(word_enders, script_.substr(at_, 1)); }

  void skip_token() {
    if (at_word_end()) {
      ++at_;
    } else {
      read_word();
    }
  }

  void skip_case_pattern() {
    skip_blank_lines();
    while (skip_blanks() && next_token() != "esac" && !take(")")) {
      skip_token();
    }
  }

  std::string run_subshell() {
    const ShellState outer = state_;
    std::string printed = run_list(true);
    state_ = outer;
    return printed;
  }

  /// Takes the part of a compound command that runs nothing. False if none starts here.
  bool take_keyword(size_t& open_cases) {
    const std::string_view token = next_token();
    if (take("((")) {
      skip_arithmetic();
      return true;
    }
    if (!includes(reserved_words, token) &&
        !includes(Views{"case", "esac", "for", "select", "function", "[["}, token)) {
      return false;
    }
    at_ += token.size();
    skip_blanks();
    if (token == "case") {
      read_word();
      skip_blanks();
      take("in");
      skip_case_pattern();
      ++open_cases;
    } else if (token == "esac") {
      open_cases -= std::min<size_t>(open_cases, 1);
    } else if (token == "for" || token == "select" || token == "function") {
      const std::string name = read_word().whole();
      state_.variables[name] = token != "function" && skip_blanks() && take("in")
                                   ? join(read_list(false), std::string(1, value_separator))
                                   : std::string(1, unknown_value);
    } else if (token == "[[") {
      // In here, ">" compares.
      while (skip_blanks() && !take("]]")) {
        skip_token();
      }
    }
    return true;
  }

  /// After "((". If it turns out to open two subshells, they are run.
  void skip_arithmetic() {
    size_t end = at_;
    for (size_t open = 1; end < script_.size() && open > 0; ++end) {
      open += script_[end] == '(' ? 1U : 0U;
      open -= script_[end] == ')' ? 1U : 0U;
    }
    if (script_.substr(end).starts_with(')')) {
      at_ = end + 1;
    } else {
      --at_;
      run_subshell();
    }
  }

  Strings read_list(bool is_array) {
    Strings values;
    while (skip_blanks() && (!at_word_end() || (is_array && looks_at("\n")))) {
      if (!take_line_break()) {
        append(values, read_word().fields(state_.folder));
      }
    }
    return values;
  }

  std::string run_command(const std::string& input, size_t& open_cases) {
    while (skip_blanks() && take_keyword(open_cases)) {
    }
    if (take("(")) {
      return run_subshell();
    }
    SimpleCommand command{.input = input};
    while (skip_blanks()) {
      if (take_redirection(command)) {
        continue;
      }
      if (contains(";&|()\n", script_.substr(at_, 1))) {
        break;
      }
      const bool assigns = is_assignment(next_token());
      const Word word = read_word();
      std::string whole = word.whole();
      if (assigns && whole.ends_with('=') && take("(")) {
        whole += join(read_list(true), std::string(1, value_separator));
        take(")");
      }
      if (assigns) {
        (command.words.empty() ? command.assignments : command.words).push_back(whole);
      } else {
        append(command.words, word.fields(state_.folder));
      }
    }
    // The name of a function that is being defined is not called.
    if (command.words.size() == 1 && take("()")) {
      return "";
    }
    return execute_(command, state_);
  }

  bool take_redirection(SimpleCommand& command) {
    const size_t start =
        std::exchange(at_, std::min(script_.find_first_not_of("0123456789", at_), script_.size()));
    constexpr std::string_view operators[] = {"<<<", "<<-", "<<", "&>>", "&>", ">>",
                                              ">|",  ">&",  "<&", "<>",  ">",  "<"};
    const auto* const found =
        std::ranges::find_if(operators, [this](std::string_view one) { return looks_at(one); });
    if (found == std::end(operators) || looks_at("<(") || looks_at(">(")) {
      at_ = start;
      return false;
    }
    at_ += found->size();
    skip_blanks();
    const Word target = read_word();
    if (*found == "<<<") {
      command.input = target.whole();
    } else if (found->starts_with("<<")) {
      command.input = read_heredoc(target, found->ends_with('-'));
    } else if (contains(*found, ">") &&
               (*found != ">&" || target.whole().find_first_not_of("0123456789-") != std::string::npos)) {
      append(command.written, target.fields(state_.folder));
    }
    return true;
  }

  /// A here-document is read ahead of the rest of its line, and passed over at that line's end.
  std::string read_heredoc(const Word& delimiter, bool is_indented) {
    const size_t resume = at_;
    if (after_heredocs_ > at_) {
      at_ = after_heredocs_;
    } else {
      while (take_until("\n").ends_with('\\')) {
      }
    }
    std::string body;
    while (at_ < script_.size()) {
      const std::string_view line = take_until("\n");
      const std::string_view bare = is_indented ? trim(line) : trim_end(line);
      // bash also ends it at the ")" of a substitution around it.
      if (bare == delimiter.whole() || (state_.depth > 1 && bare.starts_with(delimiter.whole() + ')'))) {
        at_ = bare == delimiter.whole() ? at_ : offset_in(script_, bare) + delimiter.whole().size();
        break;
      }
      body += concat(line, '\n');
    }
    after_heredocs_ = std::exchange(at_, resume);
    return delimiter.has_quotes() ? body : Interpreter(body, state_, execute_).expand_text();
  }

  Word read_word() {
    Word word;
    if (take("<(") || take(">(")) {
      run_subshell();
      word.add({&unknown_value, 1}, Quoting::bare);
    } else if (next_token() == "~" || looks_at("~/")) {
      ++at_;
      word.add(value_of("HOME", state_), Quoting::quoted);
    }
    while (at_ < script_.size() && !at_word_end()) {
      if (take("'")) {
        word.add(take_until("'"), Quoting::quoted);
      } else if (take("\"") || take("$\"")) {
        read_quoted(word, '"');
      } else if (take("$'")) {
        read_escaped(word);
      } else if (!take("\\\n") && !take_expansion(word, Quoting::bare)) {
        const bool is_escaped = take("\\");
        word.add(script_.substr(at_, 1), is_escaped ? Quoting::quoted : Quoting::bare);
        at_ = std::min(at_ + 1, script_.size());
      }
    }
    return word;
  }

  void read_quoted(Word& word, char closing) {
    word.add("", Quoting::quoted);
    while (at_ < script_.size() && !take({&closing, 1})) {
      if (!take("\\\n") && !take_expansion(word, Quoting::quoted)) {
        at_ += looks_at("\\$") || looks_at("\\`") || looks_at("\\\"") || looks_at("\\\\") ? 1U : 0U;
        word.add(script_.substr(at_++, 1), Quoting::quoted);
      }
    }
  }

  /// After "$'".
  void read_escaped(Word& word) {
    while (at_ < script_.size() && !take("'")) {
      if (take("\\n") || take("\\t")) {
        word.add(script_[at_ - 1] == 'n' ? "\n" : "\t", Quoting::quoted);
      } else {
        at_ += looks_at("\\'") || looks_at("\\\\") ? 1U : 0U;
        word.add(script_.substr(at_++, 1), Quoting::quoted);
      }
    }
  }

  bool take_expansion(Word& word, Quoting quoting) {
    std::string value(1, unknown_value);
    if (take("$((")) {
      skip_arithmetic();
    } else if (take("$(")) {
      value = std::string(trim_end(run_subshell()));
    } else if (take("`")) {
      ShellState inner = state_;
      value = std::string(trim_end(interpret(take_until("`"), inner, execute_)));
    } else if (take("${")) {
      // A default value may run a command.
      const std::string_view expression = take_until("}");
      value = value_of(
          contains(expression, "$(") ? Interpreter(expression, state_, execute_).expand_text() : expression,
          state_);
    } else if (looks_at("$") && at_ + 1 < script_.size() &&
               (is_alphanumeric(script_[at_ + 1]) || contains("_@*#?$!", script_.substr(at_ + 1, 1)))) {
      // A special parameter such as $1 or $? is one character long.
      const size_t start = ++at_;
      const bool is_name = is_letter(script_[start]) || script_[start] == '_';
      for (++at_; is_name && at_ < script_.size() && is_identifier_byte(script_[at_]);) {
        ++at_;
      }
      value = value_of(script_.substr(start, at_ - start), state_);
    } else {
      return false;
    }
    word.add_expanded(value, quoting);
    return true;
  }

  std::string_view script_;
  ShellState& state_;
  const Executor& execute_;
  size_t at_ = 0;
  size_t after_heredocs_ = 0;
};

}  // namespace

std::string interpret(std::string_view script, ShellState& state, const Executor& execute) {
  return Interpreter(script, state, execute).run_list(false);
}

void check_nesting_depth(size_t depth) {
  if (depth > max_nesting_depth) {
    throw UsageError(concat("the command is nested more than ", max_nesting_depth, " deep; simplify it"));
  }
}

bool is_assignment(std::string_view word) {
  std::string_view name = word.substr(0, word.find('='));
  name.remove_suffix(name.ends_with('+') ? 1 : 0);
  return contains(word, "=") && !name.empty() && !is_digit(name.front()) &&
         std::ranges::all_of(name, is_identifier_byte);
}

}  // namespace gatehouse::agents
