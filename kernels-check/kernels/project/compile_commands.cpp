#include "kernels/project/compile_commands.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/shell.hpp"
#include "git/ignored.hpp"
#include "kernels/toolkit.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t max_database_bytes = size_t{512} * 1024 * 1024;

struct DatabaseEntry {
  fs::path directory;
  std::string file;
  /// Without nvcc and any launcher before it.
  Strings arguments;
};

std::vector<DatabaseEntry> nvcc_entries(const fs::path& file) {
  const std::string text = read_file(file, max_database_bytes).value_or("");
  if (text.size() > max_database_bytes) {
    throw Blocked(concat(file.native(), " is larger than 512 MiB; generate it for fewer targets"));
  }
  std::vector<DatabaseEntry> entries;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(text).get<nlohmann::json::array_t>()) {
      Strings words = entry.contains("arguments") ? entry["arguments"].get<Strings>()
                                                  : shell_words(entry.at("command").get<std::string>());
      const auto nvcc = std::ranges::find_if(words, [](const std::string& word) {
        return !word.starts_with('-') && file_name_of(word) == "nvcc";
      });
      if (nvcc != words.end()) {
        words.erase(words.begin(), nvcc + 1);
        entries.push_back({file.parent_path() / entry.at("directory").get<std::string>(),
                           entry.at("file").get<std::string>(), std::move(words)});
      }
    }
  } catch (const nlohmann::json::exception& error) {
    const std::string_view problem = error.what();
    throw Blocked(concat(file.native(), " is no compilation database (",
                         problem.substr(problem.find(' ') + 1), "); generate it again"));
  }
  return entries;
}

class PathMover {
 public:
  explicit PathMover(const DatabaseOrigin& origin) : origin_(origin) {}

  const std::string& moved(const fs::path& path) {
    const auto [known, is_new] = moved_.try_emplace(path);
    if (is_new) {
      known->second = move(path);
    }
    return known->second;
  }

  /// For the paths inside another option, such as a macro's value.
  std::string marked(std::string flag) {
    for (const fs::path& folder : {origin_.build, origin_.source}) {
      for (size_t at = 0; !folder.empty() && (at = flag.find(folder.native(), at)) != std::string::npos;
           ++at) {
        const size_t size =
            std::min(flag.find_first_of(R"( ,;:="'\)", at + folder.native().size()), flag.size()) - at;
        const std::string path = moved(flag.substr(at, size));
        if (!path.starts_with('/')) {
          flag.replace(at, size, path.starts_with(build_mark) ? path : concat(source_mark, '/', path));
        }
      }
    }
    return flag;
  }

 private:
  std::string move(const fs::path& path) const {
    // The build may have reached the checkout through a link, but links inside the checkout are the commit's.
    fs::path whole = (path / ".").lexically_normal().parent_path();
    if (!is_in_folder(whole.native(), origin_.source.native()) && is_within(whole, origin_.source)) {
      whole = fs::weakly_canonical(whole);
    }
    if (!origin_.build.empty() && is_in_folder(whole.native(), origin_.build.native())) {
      return concat(build_mark, whole.native().substr(origin_.build.native().size()));
    }
    const std::string relative = whole.lexically_relative(origin_.source);
    return is_in_folder(whole.native(), origin_.source.native()) && !origin_.stays(relative) ? relative
                                                                                             : whole.native();
  }

  const DatabaseOrigin& origin_;
  std::map<fs::path, std::string> moved_;
};

/// A target is given a list of its own to leave older architectures out. So the list that starts lowest is
/// the project's, and its units are taken to build for any.
void mark_restricted(std::vector<Unit>& units) {
  const auto narrowness = [](const Unit& unit) {
    const Architectures& list = unit.architectures;
    return std::tuple(list.empty() ? Architecture{} : list.front(), -std::ssize(list), join_names(list));
  };
  const auto general = std::ranges::min_element(units, {}, narrowness);
  for (Unit& unit : units) {
    unit.is_restricted = unit.architectures != general->architectures;
  }
}

}  // namespace

Database read_database(const fs::path& file, const DatabaseOrigin& origin, const SourceTree& tree) {
  PathMover mover(origin);
  Database database;
  std::map<std::string, std::optional<std::string>> committed_texts;
  std::set<std::tuple<std::string, Strings, Architectures>> seen;
  for (DatabaseEntry& entry : nvcc_entries(file)) {
    const auto locate = [&](const std::string& path) { return mover.moved(entry.directory / path); };
    const auto read = [&](const std::string& written) {
      const std::string path = tree.resolve(locate(written));
      if (tree.find(path) != nullptr && database.response_files.insert(path).second) {
        committed_texts[path] = tree.read(path);
      }
      return committed_texts.contains(path) ? committed_texts[path] : read_file(entry.directory / written);
    };
    Unit unit{.file = locate(entry.file), .target = join(values_of(entry.arguments, "-o"), "")};
    std::erase_if(entry.arguments, [&](const std::string& word) {
      return file_name_of(word) == file_name_of(entry.file) && !word.starts_with('-') &&
             locate(word) == unit.file;
    });
    add_arguments(unit, entry.arguments, {locate, read});
    std::ranges::transform(unit.flags, unit.flags.begin(),
                           [&mover](const std::string& flag) { return mover.marked(flag); });
    if (!unit.file.starts_with('/') && seen.emplace(unit.file, unit.flags, unit.architectures).second) {
      database.units.push_back(std::move(unit));
    }
  }
  mark_restricted(database.units);
  return database;
}

std::vector<Unit> read_users_database(const std::string& path, const SourceTree& tree,
                                      const git::Repository& repository) {
  fs::path file = tree.root() / path;
  if (fs::is_directory(file)) {
    file /= "compile_commands.json";
  }
  if (!fs::exists(file)) {
    throw MissingPrerequisite(
        "kernels/no-database", concat("there is no ", path, " in this checkout"),
        "generate it, as with `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or use `cmake` "
        "in the policy");
  }
  file = fs::canonical(file);
  const std::string build = file.parent_path().lexically_relative(tree.root());
  // A folder that is merely untracked may hold headers that were forgotten, which the check must then miss.
  const auto stays = [&](const std::string& relative) {
    return !tree.has_folder(relative) && tree.find(relative) == nullptr &&
           ((!tree.has_folder(build) && is_in_folder(relative, build)) || is_ignored(repository, relative));
  };
  std::vector<Unit> units = read_database(file, {.source = tree.root(), .stays = stays}, tree).units;
  std::erase_if(units, [&tree](const Unit& unit) { return tree.find(tree.resolve(unit.file)) == nullptr; });
  return units;
}

}  // namespace gatehouse::kernels
