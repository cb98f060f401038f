#include "setup/path_cover.hpp"

#include <set>

#include "base/glob.hpp"
#include "base/pattern.hpp"
#include "git/tree.hpp"

namespace gatehouse::setup {
namespace {

constexpr size_t max_globs = 60;
constexpr size_t max_imagined_words = 100;
/// Stands in a made-up path for any name.
constexpr char any_name = 'q';

struct Candidate {
  std::string glob;
  /// Paths that it matches and the tree does not have.
  Strings probes;
};

std::string glob_for(const std::string& text) {
  static const Pattern special(R"([*?\[\\!])");
  return special.replace_all(text, R"(\\\0)");
}

/// The globs that match `path`, the widest first. Only a real path is ever named in full.
std::vector<Candidate> candidates_for(const std::string& path, bool is_real) {
  const std::string name(file_name_of(path));
  const std::string ending = is_real ? fs::path(name).extension().native() : name.substr(1);
  const std::string file = any_name + ending;
  const std::string deep = concat(any_name, '/', any_name, '.', any_name);
  const std::string wild = '*' + glob_for(ending);
  std::vector<Candidate> candidates{{"*", {{any_name}, deep}}, {wild, {file, concat(any_name, '/', file)}}};
  for (size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash + 1);
    const std::string last = concat(file_name_of(path.substr(0, slash)), '/');
    candidates.push_back({glob_for(last), {last + any_name, concat(any_name, '/', last, deep)}});
    candidates.push_back({'/' + glob_for(folder), {folder + any_name, folder + deep}});
    candidates.push_back(
        {concat('/', glob_for(folder), "**/", wild), {folder + file, concat(folder, any_name, '/', file)}});
  }
  const std::string folder(folder_of(path));
  candidates.push_back({concat('/', glob_for(folder), wild), {folder + file}});
  if (is_real) {
    candidates.push_back({glob_for(name), {name, concat(any_name, '/', name)}});
    candidates.push_back({'/' + glob_for(path), {}});
  }
  return candidates;
}

}  // namespace

Strings imagined_paths(const Strings& expressions) {
  Strings folders{"", concat(any_name, '/')};
  Strings names{{any_name}};
  // Each wildcard becomes a "*" at the start of a word.
  const std::string starred = Pattern(R"((^|[^\\])\.[*+]|\*)").replace_all(join(expressions, " "), R"(\1 *)");
  const std::string spelled = Pattern(R"(\\([.\-/])|\\.|\[[^\]]*\])").replace_all(starred, R"(\1)");
  Views words =
      runs_of(spelled, [](char c) { return is_alphanumeric(c) || includes(std::string_view("_-./*"), c); });
  std::erase(words, "*");
  words.resize(std::min(words.size(), max_imagined_words));
  for (const std::string_view word : words) {
    const Views parts = runs_of(word, [](char c) { return c != '/' && c != '*'; });
    if (!parts.empty() && !includes(parts, ".") && !includes(parts, "..")) {
      // "*.json" is the ending of a file.
      if (!word.starts_with("*.") || contains(word, "/")) {
        add_missing(folders, {join(parts, "/") + '/'});
      }
      add_missing(names, {concat(any_name, parts.back()), concat(any_name, '.', parts.back())});
    }
  }
  Strings paths;
  for (const std::string& folder : folders) {
    for (const std::string& name : names) {
      paths.push_back(folder + name);
    }
  }
  return paths;
}

std::optional<Strings> cover_paths(const Strings& real, const Strings& imagined, const PathTest& test) {
  Strings others;
  std::ranges::remove_copy_if(real, std::back_inserter(others), test);
  Strings globs;
  Globs chosen;
  std::set<std::string> tried;
  const auto fits = [&](const Candidate& candidate) {
    const Globs glob({candidate.glob});
    return tried.insert(candidate.glob).second && std::ranges::all_of(candidate.probes, test) &&
           std::ranges::none_of(others, [&glob](const std::string& path) { return glob.matches(path); });
  };
  for (const Strings* paths : {&imagined, &real}) {
    for (const std::string& path : *paths) {
      if (!test(path) || chosen.matches(path)) {
        continue;
      }
      const std::vector<Candidate> candidates = candidates_for(path, paths == &real);
      if (const auto widest = std::ranges::find_if(candidates, fits); widest != candidates.end()) {
        globs.push_back(widest->glob);
        chosen = Globs(globs);
      }
      if (globs.size() > max_globs || (paths == &real && !chosen.matches(path))) {
        return std::nullopt;
      }
    }
  }
  return globs;
}

}  // namespace gatehouse::setup
