#include "kernels/project/cmake_inputs.hpp"

#include <nlohmann/json.hpp>

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "gates/machine.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view file_api = ".cmake/api/v1";

bool is_cmake_code(std::string_view path) {
  return file_name_of(path) == "CMakeLists.txt" || path.ends_with(".cmake");
}

bool is_prose(std::string_view path) {
  return path.ends_with(".md") || path.ends_with(".rst") || file_name_of(path).starts_with("LICENSE");
}

/// Sources and docs are named all over a project, but configuring reads them only in a few commands.
struct Mentions {
  std::set<std::string, std::less<>> anywhere;
  std::set<std::string, std::less<>> as_read;

  /// The words that set() gives each variable.
  std::map<std::string, Strings> values;

  void add(std::string_view code) {
    static const Pattern setting(R"((?i)\bset\s*\(\s*(\w+)([^)]*)\))", Pattern::Encoding::bytes);
    static const Pattern comment(R"((?m)^\s*#.*)", Pattern::Encoding::bytes);
    static const Pattern reading(
        R"((?i)\b(?:configure_file|execute_process|set_property|file\s*\(\s*(?:READ|STRINGS))\s*\(?([^)]*)\))",
        Pattern::Encoding::bytes);
    const std::string text = comment.replace_all(std::string(code), "");
    for (const std::string_view word : command_words(text)) {
      anywhere.emplace(file_name_of(word.substr(word.rfind('*') + 1)));
    }
    for (const Views& command : setting.all_groups(text)) {
      Strings& words = values[std::string(command[0])];
      std::ranges::for_each(command_words(command[1]),
                            [&words](auto word) { words.emplace_back(file_name_of(word)); });
    }
    for (const Views& command : reading.all_groups(text)) {
      std::ranges::for_each(command_words(command[0]),
                            [this](auto word) { as_read.emplace(file_name_of(word)); });
    }
  }

  /// A variable among the words that are read stands for its values.
  void expand_variables() {
    for (Strings ahead(as_read.begin(), as_read.end()); !ahead.empty();) {
      const std::string name = std::move(ahead.back());
      ahead.pop_back();
      std::ranges::copy_if(values[name], std::back_inserter(ahead),
                           [this](const std::string& word) { return as_read.insert(word).second; });
    }
  }

  bool cover(std::string_view path) const {
    const std::string_view name = file_name_of(path);
    // "${name}.tmpl" and "*.tmpl" leave only the ending.
    const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
    return is_code(path) || is_prose(path)
               ? as_read.contains(name)
               : anywhere.contains(name) || (!ending.empty() && anywhere.contains(ending));
  }
};

}  // namespace

Paths named_cmake_inputs(const SourceTree& tree) {
  Strings code;
  for (const auto& [path, file] : tree.files()) {
    if (is_cmake_code(path) && tree.find(path) != nullptr) {
      code.push_back(path);
    }
  }
  Mentions mentions;
  std::ranges::for_each(tree.read(code), [&mentions](const std::string& text) { mentions.add(text); });
  mentions.expand_variables();
  Paths inputs;
  for (const auto& [path, file] : tree.files()) {
    if (is_cmake_code(path) || path.ends_with(".in") || file_name_of(path) == "CMakePresets.json" ||
        file.mode == git::Mode::submodule || mentions.cover(path)) {
      inputs.insert({path, tree.resolve(path)});
    }
  }
  return inputs;
}

void ask_for_cmake_inputs(const fs::path& build) {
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
