#include "kernels/project/compile_commands.hpp"

#include <nlohmann/json.hpp>

#include "base/shell.hpp"
#include "git/ignored.hpp"
#include "kernels/project/revision.hpp"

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
  const std::string text = read_text_file(file, max_database_bytes).value_or("");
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
    throw Blocked(concat(file.native(), " is not a compilation database (",
                         problem.substr(problem.find(' ') + 1), "); generate it again"));
  }
  return entries;
}

/// Rewrites the paths of one checkout so that they are valid in any.
class PathMapper {
 public:
  explicit PathMapper(const DatabaseOrigin& origin) : origin_(origin) {}

  const std::string& map(const fs::path& path) {
    const auto [known, is_new] = mapped_.try_emplace(path);
    if (is_new) {
      known->second = compute(path);
    }
    return known->second;
  }

  /// Maps the paths inside an option, such as in the value of a macro.
  std::string map_within(std::string flag) {
    for (const fs::path& folder : {origin_.build, origin_.source}) {
      for (size_t at = 0; !folder.empty() && (at = flag.find(folder.native(), at)) != std::string::npos;
           ++at) {
        const size_t size =
            std::min(flag.find_first_of(R"( ,;:="'\)", at + folder.native().size()), flag.size()) - at;
        const std::string path = map(flag.substr(at, size));
        if (!path.starts_with('/')) {
          flag.replace(at, size,
                       path.starts_with(build_placeholder) ? path : concat(source_placeholder, '/', path));
        }
      }
    }
    return flag;
  }

 private:
  std::string compute(const fs::path& path) const {
    // Follow a link that leads into the checkout, but not the links inside it, which belong to the commit.
    fs::path whole = (path / ".").lexically_normal().parent_path();
    if (!is_in_folder(whole.native(), origin_.source.native()) && is_within(whole, origin_.source)) {
      whole = fs::weakly_canonical(whole);
    }
    if (!origin_.build.empty() && is_in_folder(whole.native(), origin_.build.native())) {
      return concat(build_placeholder, whole.native().substr(origin_.build.native().size()));
    }
    const std::string relative = whole.lexically_relative(origin_.source);
    return is_in_folder(whole.native(), origin_.source.native()) && !origin_.is_local(relative)
               ? relative
               : whole.native();
  }

  const DatabaseOrigin& origin_;
  std::map<fs::path, std::string> mapped_;
};

/// A target gets its own list of architectures in order to leave older ones out. The list that starts lowest
/// is therefore the project's general one, and the units that use it are assumed to build for any.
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
  PathMapper mapper(origin);
  Database database;
  std::set<std::tuple<std::string, Strings, Architectures>> seen;
  for (DatabaseEntry& entry : nvcc_entries(file)) {
    const auto locate = [&](const std::string& path) { return mapper.map(entry.directory / path); };
    const auto read = [&](const std::string& written) -> std::optional<std::string> {
      if (const std::string tracked = tree.resolve_file(locate(written)); !tracked.empty()) {
        database.response_files.insert(tracked);
        return std::string(tree.read({tracked}).front());
      }
      return read_text_file(entry.directory / written);
    };
    Unit unit{.file = locate(entry.file), .target = join(values_of(entry.arguments, "-o"), "")};
    std::erase_if(entry.arguments, [&](const std::string& word) {
      return file_name_of(word) == file_name_of(entry.file) && !word.starts_with('-') &&
             locate(word) == unit.file;
    });
    add_arguments(unit, entry.arguments, {locate, read});
    std::ranges::transform(unit.flags, unit.flags.begin(),
                           [&mapper](const std::string& flag) { return mapper.map_within(flag); });
    if (!unit.file.starts_with('/') && seen.emplace(unit.file, unit.flags, unit.architectures).second) {
      database.units.push_back(std::move(unit));
    }
  }
  mark_restricted(database.units);
  return database;
}

Project read_compile_commands(const ProjectRevision& revision) {
  const SourceTree& tree = revision.tree();
  const std::string& path = revision.settings().compile_commands;
  fs::path file = tree.root() / path;
  if (fs::is_directory(file)) {
    file /= "compile_commands.json";
  }
  if (!fs::exists(file)) {
    throw MissingPrerequisite("kernels/no-database", concat("there is no ", path, " in this checkout"),
                              "generate it, for example with `cmake -B build "
                              "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or use `cmake` in the policy");
  }
  file = fs::canonical(file);
  const std::string build = file.parent_path().lexically_relative(tree.root());
  // Untracked is not enough: such a folder may hold headers that the author forgot to commit.
  const auto is_local = [&](const std::string& relative) {
    return !tree.has_folder(relative) && !tree.has(relative) &&
           ((!tree.has_folder(build) && is_in_folder(relative, build)) ||
            is_ignored(revision.session().repository, relative));
  };
  Project project{read_database(file, {.source = tree.root(), .is_local = is_local}, tree).units};
  std::erase_if(project.units, [&tree](const Unit& unit) { return tree.resolve_file(unit.file).empty(); });
  return project;
}

}  // namespace gatehouse::kernels
