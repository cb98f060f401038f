#include "kernels/compile_commands.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "kernels/toolkit.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t most_database_bytes = size_t{512} * 1024 * 1024;

constexpr std::string_view path_options[] = {"-I", "-isystem", "-include", "-ccbin"};

struct DatabaseEntry {
  fs::path directory;
  std::string file;
  /// Without nvcc and any launcher before it.
  Strings arguments;
};

std::vector<DatabaseEntry> nvcc_entries(const fs::path& file) {
  const std::string text = read_file(file, most_database_bytes).value_or("");
  if (text.size() > most_database_bytes) {
    throw Blocked(concat(file.native(), " is larger than 512 MiB; generate it for fewer targets"));
  }
  std::vector<DatabaseEntry> entries;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(text).get<nlohmann::json::array_t>()) {
      Strings words = entry.contains("arguments") ? entry["arguments"].get<Strings>()
                                                  : shell_words(entry.at("command").get<std::string>());
      const auto nvcc = std::ranges::find_if(
          words, [](const std::string& word) { return !word.starts_with('-') && name_in(word) == "nvcc"; });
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
  PathMover(const DatabaseFolders& folders, const std::function<bool(const std::string&)>& stays)
      : folders_(folders), stays_(stays) {}

  const std::string& moved(const fs::path& path) {
    const auto [known, is_new] = moved_.try_emplace(path);
    if (is_new) {
      known->second = move(path);
    }
    return known->second;
  }

  /// For the paths inside another option, such as a macro's value.
  std::string marked(std::string flag) {
    for (const fs::path& folder : {folders_.build, folders_.source}) {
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
    if (!lies_in(whole.native(), folders_.source.native()) && is_within(whole, folders_.source)) {
      whole = fs::weakly_canonical(whole);
    }
    if (!folders_.build.empty() && lies_in(whole.native(), folders_.build.native())) {
      return concat(build_mark, whole.native().substr(folders_.build.native().size()));
    }
    const std::string relative = whole.lexically_relative(folders_.source);
    return lies_in(whole.native(), folders_.source.native()) && !stays_(relative) ? relative : whole.native();
  }

  const DatabaseFolders& folders_;
  const std::function<bool(const std::string&)>& stays_;
  std::map<fs::path, std::string> moved_;
};

/// A unit whose list is the project's usual one is taken to build for any architecture.
void mark_restricted(std::vector<Unit>& units) {
  std::map<std::string, size_t> counts;
  for (const Unit& unit : units) {
    counts[listed(unit.architectures)] += 1;
  }
  const auto usual = std::ranges::max_element(
      counts, {}, [](const auto& list) { return std::pair(list.second, list.first.size()); });
  for (Unit& unit : units) {
    unit.is_restricted = !unit.architectures.empty() && listed(unit.architectures) != usual->first;
  }
}

}  // namespace

std::vector<Unit> read_database(const fs::path& file, const DatabaseFolders& folders,
                                const std::function<bool(const std::string&)>& stays) {
  PathMover mover(folders, stays);
  std::vector<Unit> units;
  std::set<std::tuple<std::string, Strings, Architectures>> seen;
  for (DatabaseEntry& entry : nvcc_entries(file)) {
    const auto locate = [&](const std::string& path) { return mover.moved(entry.directory / path); };
    Unit unit{.file = locate(entry.file), .target = join(values_of(entry.arguments, "-o"), "")};
    std::erase_if(entry.arguments, [&](const std::string& word) {
      return name_in(word) == name_in(entry.file) && !word.starts_with('-') && locate(word) == unit.file;
    });
    add_arguments(unit, entry.arguments,
                  {locate, [&entry](const std::string& path) { return read_file(entry.directory / path); }});
    for (size_t i = 0; i < unit.flags.size(); ++i) {
      const bool is_located = i > 0 && includes(path_options, unit.flags[i - 1]);
      unit.flags[i] = is_located ? unit.flags[i] : mover.marked(unit.flags[i]);
    }
    if (seen.emplace(unit.file, unit.flags, unit.architectures).second) {
      units.push_back(std::move(unit));
    }
  }
  mark_restricted(units);
  std::erase_if(units, [](const Unit& unit) { return unit.file.starts_with('/'); });
  return units;
}

std::vector<Unit> read_users_database(const std::string& path, const SourceTree& tree,
                                      const git::Repository& repository) {
  fs::path file = tree.root() / path;
  if (fs::is_directory(file)) {
    file /= "compile_commands.json";
  }
  if (!fs::exists(file)) {
    throw Lacking("kernels/no-database", concat("there is no ", path, " in this checkout"),
                  "generate it, as with `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or use `cmake` "
                  "in the policy");
  }
  file = fs::canonical(file);
  const std::string build = file.parent_path().lexically_relative(tree.root());
  // A folder that is merely untracked may hold headers that were forgotten, which the check must then miss.
  const auto stays = [&](const std::string& relative) {
    return !tree.has_folder(relative) && tree.find(relative) == nullptr &&
           ((!tree.has_folder(build) && lies_in(relative, build)) ||
            repository.attempt({"check-ignore", "-q", "--", relative}).ok());
  };
  std::vector<Unit> units = read_database(file, {.source = tree.root()}, stays);
  std::erase_if(units, [&tree](const Unit& unit) { return tree.find(tree.resolve(unit.file)) == nullptr; });
  return units;
}

}  // namespace gatehouse::kernels
