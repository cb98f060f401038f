#include "setup/path_cover.hpp"

#include <set>

#include "base/glob.hpp"
#include "base/pattern.hpp"

namespace gatehouse::setup {
namespace {

constexpr size_t most_globs = 40;

struct Candidate {
  std::string glob;
  /// Paths that it matches and the tree does not have.
  Strings probes;
};

std::string glob_for(const std::string& text) {
  static const Pattern special(R"([*?\[\\!])");
  return special.replace_all(text, R"(\\\0)");
}

/// The globs that match `path`, the widest first.
std::vector<Candidate> candidates_for(const std::string& path) {
  const std::string name(git::file_name_of(path));
  const std::string extension = fs::path(name).extension();
  std::vector<Candidate> candidates{{"*", {"q", "q/q.q"}}};
  const auto add_extension = [&](const std::string& folder, const std::string& start) {
    if (!extension.empty()) {
      candidates.push_back({concat(start, '*', glob_for(extension)),
                            {concat(folder, 'q', extension), concat(folder, "q/q", extension)}});
    }
  };
  add_extension("", "");
  for (size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash + 1);
    const std::string last = fs::path(folder).parent_path().filename();
    candidates.push_back({glob_for(last) + '/', {last + "/q", concat("q/", last, "/q/q.q")}});
    candidates.push_back({'/' + glob_for(folder), {folder + 'q', folder + "q/q.q"}});
    add_extension(folder, concat('/', glob_for(folder), "**/"));
  }
  if (const std::string folder(git::folder_of(path)); !extension.empty()) {
    candidates.push_back(
        {concat('/', glob_for(folder), '*', glob_for(extension)), {concat(folder, 'q', extension)}});
  }
  candidates.push_back({glob_for(name), {name, "q/" + name}});
  candidates.push_back({'/' + glob_for(path), {}});
  return candidates;
}

}  // namespace

std::optional<Strings> cover_paths(const git::Tree& tree, const PathTest& test) {
  Strings wanted;
  Strings others;
  for (const git::Entry& entry : tree.entries()) {
    (test(entry.path) ? wanted : others).push_back(entry.path);
  }
  Strings globs;
  std::set<std::string> tried;
  while (!wanted.empty()) {
    const std::vector<Candidate> candidates = candidates_for(wanted.front());
    const auto widest = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
      const Globs glob({candidate.glob});
      return tried.insert(candidate.glob).second && std::ranges::all_of(candidate.probes, test) &&
             std::ranges::none_of(others, [&glob](const std::string& path) { return glob.matches(path); });
    });
    if (widest == candidates.end() || globs.size() == most_globs) {
      return std::nullopt;
    }
    const Globs chosen({globs.emplace_back(widest->glob)});
    std::erase_if(wanted, [&chosen](const std::string& path) { return chosen.matches(path); });
  }
  return globs;
}

}  // namespace gatehouse::setup
