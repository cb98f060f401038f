#include "kernels/project/cmake_inputs.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::kernels {
namespace {

bool is_cmake_code(std::string_view path) {
  return file_name_of(path) == "CMakeLists.txt" || path.ends_with(".cmake");
}

bool is_documentation(std::string_view path) {
  return path.ends_with(".md") || path.ends_with(".rst") || file_name_of(path).starts_with("LICENSE");
}

/// Projects mostly run programs to ask about the machine: git, a compiler, or one line of Python.
bool runs_script(std::string_view code) {
  static const BytePattern call(R"((?im)^[^#\n]*\bexecute_process\s*\(([^)]*))");
  static const BytePattern command(R"re(\bCOMMAND\s+"?([^\s"]+)"?\s*"?([^\s"]*))re");
  static const Pattern query(
      R"((?i)git(?:_executable\})?$|_compiler\}$|nvcc|nvidia-smi|uname$|sysctl$|nproc$)");
  return std::ranges::any_of(call.all_groups(code), [](const Views& arguments) {
    return std::ranges::any_of(command.all_groups(arguments[0]), [](const Views& words) {
      return !query.occurs_in(words[0]) && !words[1].starts_with("--") &&
             !(contains(lower(words[0]), "python") && words[1] == "-c");
    });
  });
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

CmakeInputs named_cmake_inputs(const SourceTree& tree) {
  Strings code;
  for (const auto& [path, file] : tree.files()) {
    if (is_cmake_code(path)) {
      code.push_back(path);
    }
  }
  NamedFiles names;
  CmakeInputs inputs;
  static const BytePattern finds_torch(R"((?m)^[^#\n]*\b(?i:find_package)\s*\(\s*Torch\b)");
  const Views texts = tree.read(code);
  for (size_t i = 0; i < code.size(); ++i) {
    names.add(texts[i]);
    inputs.runs_scripts |= runs_script(texts[i]);
    inputs.finds_torch |= tree.find(code[i])->submodule.empty() && finds_torch.occurs_in(texts[i]);
  }
  // A command that reads a variable reads the files in its values.
  const Paths read = reachable_from(names.read, [&names](auto& variable) { return names.values[variable]; });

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
      inputs.files.insert({path, tree.resolve(path)});
    }
  }
  return inputs;
}

}  // namespace gatehouse::kernels
