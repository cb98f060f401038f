#include "checks/size/pieces.hpp"

#include <set>

namespace gatehouse::size {
namespace {

/// What a path is about.
struct Topic {
  /// "parser" for parser.py, test_parser.py, ParserTest.java and parser.spec.ts.
  std::string name;
  /// That and its folders.
  std::set<std::string> words;

  explicit Topic(std::string_view path) {
    static const Pattern affixes(R"(^tests?[-_]|(?:[-_](?:unit)?tests?|[-_]spec|Tests?)$)",
                                 Pattern::Encoding::bytes);
    const std::string_view file = file_name_of(path);
    name =
        replace_all(lower(affixes.replace_all(std::string(file.substr(0, file.find('.', 1))), "")), "-", "_");
    words.insert(name);
    for (const std::string_view folder : split(folder_of(path), '/')) {
      words.insert(lower(folder));
    }
    constexpr std::array names_of_folders{"__init__", "index", "mod", "main", "readme"};
    name = includes(names_of_folders, name) ? "" : name;
  }
};

Piece::Role role_of(const FileSize& file) {
  if (file.category() == Category::source) {
    return Piece::Role::source;
  }
  const bool is_scaffold =
      includes(Views{"__init__.py", "conftest.py", ".gitattributes"}, file_name_of(file.path()));
  return is_scaffold || file.category() == Category::config || file.category() == Category::vendored
             ? Piece::Role::early
             : Piece::Role::late;
}

}  // namespace

std::vector<Piece> pieces_of(const Measurement& measurement, const std::vector<Need>& needs) {
  std::vector<Piece> pieces;
  std::vector<Topic> topics;
  std::map<std::string, std::vector<size_t>> sources_about;
  for (const FileSize& file : measurement.files) {
    const Topic& topic = topics.emplace_back(file.path());
    for (const std::string& word :
         file.category() == Category::source ? topic.words : std::set<std::string>()) {
      sources_about[word].push_back(pieces.size());
    }
    pieces.push_back({file.path(), role_of(file), file.counted(), file.moved_from});
  }
  std::vector<bool> uses_source(pieces.size());
  for (const Need& need : needs) {
    uses_source[need.piece] = uses_source[need.piece] || pieces[need.needed].role == Piece::Role::source;
  }
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].role == Piece::Role::source || file_name_of(pieces[i].path) == ".gitattributes") {
      continue;
    }
    // A source of the same name is its home. Shared folder names decide only if nothing else does.
    std::map<size_t, size_t> shared_words;
    for (const std::string& word : topics[i].words) {
      for (const size_t source : sources_about[word]) {
        ++shared_words[source];
      }
    }
    std::tuple<bool, size_t, size_t> best{uses_source[i], 0, 0};
    for (const auto& [source, count] : shared_words) {
      const std::tuple fit{!topics[i].name.empty() && topics[i].name == topics[source].name, count,
                           pieces[source].lines};
      if (fit > best) {
        best = fit;
        pieces[i].home = source;
      }
    }
  }
  return pieces;
}

}  // namespace gatehouse::size
