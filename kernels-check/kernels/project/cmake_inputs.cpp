#include "kernels/project/cmake_inputs.hpp"

#include <nlohmann/json.hpp>

#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view file_api = ".cmake/api/v1";

bool is_cmake_code(std::string_view path) {
  return file_name_of(path) == "CMakeLists.txt" || path.ends_with(".cmake");
}

bool is_documentation(std::string_view path) {
  return path.ends_with(".md") || path.ends_with(".rst") || file_name_of(path).starts_with("LICENSE");
}

/// The file names that occur in CMake code.
struct NamedFiles {
  Paths anywhere;
  /// The arguments of the commands that read files.
  Strings read;
  /// The values that set() gives to each variable.
  std::map<std::string, Strings> values;

  void add(std::string_view code) {
    static const BytePattern assignment(R"((?i)\bset\s*\(\s*(\w+)([^)]*)\))");
    static const BytePattern comment(R"((?m)^\s*#.*)");
    static const BytePattern reading(
        R"((?i)\b(?:configure_file|execute_process|set_property|file\s*\(\s*(?:READ|STRINGS))\s*\(?([^)]*)\))");
    const auto add_names = [](std::string_view arguments, Strings& names) {
      std::ranges::for_each(command_words(arguments),
                            [&](auto word) { names.emplace_back(file_name_of(word)); });
    };
    const std::string text = comment.replace_all(std::string(code), "");
    for (const std::string_view word : command_words(text)) {
      anywhere.emplace(file_name_of(word.substr(word.rfind('*') + 1)));
    }
    for (const Views& command : assignment.all_groups(text)) {
      add_names(command[1], values[std::string(command[0])]);
    }
    for (const Views& command : reading.all_groups(text)) {
      add_names(command[0], read);
    }
  }
};

}  // namespace

Paths named_cmake_inputs(const SourceTree& tree) {
  Strings code;
  for (const auto& [path, file] : tree.files()) {
    if (is_cmake_code(path)) {
      code.push_back(path);
    }
  }
  NamedFiles names;
  std::ranges::for_each(tree.read(code), [&names](std::string_view text) { names.add(text); });
  // A command that reads a variable reads the files in its values.
  const Paths read = reachable_from(names.read, [&names](auto& variable) { return names.values[variable]; });

  Paths inputs;
  for (const auto& [path, file] : tree.files()) {
    const std::string name(file_name_of(path));
    // Of "${name}.tmpl" or "*.tmpl", only the extension is known.
    const std::string extension = name.substr(std::min(name.rfind('.'), name.size()));
    // Sources and docs are named all over a project, but only a few commands read them.
    const bool is_named =
        is_code(path) || is_documentation(path)
            ? read.contains(name)
            : names.anywhere.contains(name) || (!extension.empty() && names.anywhere.contains(extension));
    if (is_named || is_cmake_code(path) || path.ends_with(".in") || name == "CMakePresets.json" ||
        file.mode == git::Mode::submodule) {
      inputs.insert({path, tree.resolve(path)});
    }
  }
  return inputs;
}

void request_cmake_inputs(const fs::path& build) {
  write_file(build / file_api / "query/cmakeFiles-v1", "");
}

Strings reported_cmake_inputs(const fs::path& build) {
  Strings paths;
  for (const fs::path& file : list_folder(build / file_api / "reply")) {
    if (file.filename().native().starts_with("cmakeFiles-v1")) {
      const auto reply = nlohmann::json::parse(read_file(file).value_or(""));
      for (const nlohmann::json& input : reply.at("inputs")) {
        paths.push_back(fs::path(reply.at("paths").at("source").get<std::string>()) /
                        input.at("path").get<std::string>());
      }
    }
  }
  return paths;
}

}  // namespace gatehouse::kernels
