#include "code/language.hpp"

#include <unordered_map>

#include "git/tree.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::code {
namespace {

Form read_form(const Node& data) {
  const std::string& place = data["at"].text;
  const std::string& here = data["here"].text;
  Form form;
  form.is_comment = static_cast<bool>(data["comment"]);
  form.opening = data[form.is_comment ? "comment" : "string"].text;
  form.closing = data["to"].text;
  if (data["pattern"]) {
    form.pattern = std::make_unique<RarePattern>(concat("^(", data["pattern"].text, ')'));
  }
  std::ranges::transform(data["after"].texts(), std::back_inserter(form.after), lower);
  form.place = place == "word-start"     ? Form::Place::word_start
               : place == "command-word" ? Form::Place::command_word
               : place == "number"       ? Form::Place::number
               : place == "operand"      ? Form::Place::operand
                                         : Form::Place::anywhere;
  form.here = here == "exact"      ? Form::Here::exact
              : here == "indented" ? Form::Here::indented
                                   : Form::Here::no;
  form.escape = data["escape"].text;
  form.literals = data["literals"].texts();
  form.code_openings = data["code"].texts();
  form.crosses_lines = data["lines"].flag();
  form.nests = data["nests"].flag();
  form.has_fields = data["fields"].flag();
  form.may_be_docstring = data["docstring"].flag();
  return form;
}

Language read_language(const Node& data) {
  Language language;
  language.data = &data;
  for (const std::string& expression : data["imports"].texts()) {
    language.imports.push_back(std::make_unique<RarePattern>("(?m)" + expression));
  }
  if (data["defines"]) {
    language.definition = std::make_unique<RarePattern>("(?m)" + data["defines"].text);
  }
  for (const Node& item : data["forms"].children) {
    const Form& form = language.forms.emplace_back(read_form(item));
    const auto stop_at = [&language](std::string_view bytes, Language::Stop stop) {
      for (const char c : bytes) {
        Language::Stop& entry = language.stops[static_cast<unsigned char>(c)];
        entry = std::max(entry, stop);
      }
    };
    stop_at(form.code_openings.empty() ? "" : "()[]{}:", Language::Stop::only_in_strings);
    stop_at(form.may_be_docstring         ? "()[]{}"
            : form.here != Form::Here::no ? "\n"
                                          : "",
            Language::Stop::punctuation);
    stop_at(form.opening.substr(0, 1), Language::Stop::opening);
  }
  return language;
}

class Catalogue {
 public:
  using Index = std::unordered_map<std::string_view, const Language*>;

  Index by_extension;
  Index by_file_name;
  Index by_interpreter;
  Index by_name;

  static const Catalogue& get() {
    static const Catalogue catalogue;
    return catalogue;
  }

 private:
  Catalogue() {
    languages_.reserve(data_.children.size());
    for (const Node& entry : data_.children) {
      const Language* language = &languages_.emplace_back(read_language(entry));
      by_name[entry.key] = language;
      for (const auto& [key, index] : {std::pair("extensions", &by_extension),
                                       {"names", &by_file_name},
                                       {"interpreters", &by_interpreter},
                                       {"aliases", &by_name}}) {
        for (const Node& word : entry[key].children) {
          (*index)[word.text] = language;
        }
      }
    }
  }

  Node data_ = builtin_data("languages");
  std::vector<Language> languages_;
};

const Language* look_up(const Catalogue::Index& index, std::string_view word) {
  const auto found = index.find(lower(word));
  return found != index.end() ? found->second : nullptr;
}

}  // namespace

const Pattern& RarePattern::get() const {
  std::call_once(compiled_, [this] { pattern_.emplace(expression_, Pattern::Encoding::bytes); });
  return *pattern_;
}

const Language* language_of_path(std::string_view path) {
  // What configure or CMake fills in is in the language of its result.
  path.remove_suffix(path.ends_with(".in") ? 3 : 0);
  const Language* language = look_up(Catalogue::get().by_file_name, file_name_of(path));
  return language != nullptr ? language : look_up(Catalogue::get().by_extension, extension_of(path));
}

const Language* language_of_script(std::string_view content) {
  content = without_bom(content);
  if (!content.starts_with("#!")) {
    return nullptr;
  }
  for (const std::string_view word : split_words(first_line(content.substr(2)))) {
    const std::string_view program = file_name_of(word);
    if (const Language* language = look_up(Catalogue::get().by_interpreter,
                                           program.substr(0, program.find_first_of("0123456789")))) {
      return language;
    }
  }
  return nullptr;
}

const Language* language_named(std::string_view name) {
  return look_up(Catalogue::get().by_name, name);
}

}  // namespace gatehouse::code
