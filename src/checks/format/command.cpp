#include "checks/format/command.hpp"

namespace gatehouse::format {
namespace {

/// "style" for both --style=file and -style. Empty for a word that is not an option.
std::string_view option_name(std::string_view word) {
  const size_t start = word.find_first_not_of('-');
  return start == 0 || start == std::string_view::npos ? "" : word.substr(start, word.find('=') - start);
}

bool has_option(const Strings& words, std::string_view option) {
  const std::string_view name = option_name(option);
  return !name.empty() && includes(transformed<Views>(words, option_name), name);
}

/// The folder in which the command starts, from the repository's root.
fs::path start_folder(const Formatter& formatter, const FormatterConfig& config, const fs::path& source) {
  if (formatter.input == Formatter::Input::folder) {
    return config.folder.value_or("");
  }
  if (formatter.input == Formatter::Input::stdin_) {
    return source.parent_path();
  }
  // prettier looks for plugins from where it starts, so it must start beside the nearest node_modules.
  if (formatter.program() == "prettier" && formatter.has_builtin_command()) {
    for (const fs::path link : config.links) {
      if (link.filename() == "node_modules" && source.native().starts_with(folder_of(link.native()))) {
        return link.parent_path();
      }
    }
  }
  return {};
}

/// `args` name a config file by its path from the repository's root, wherever the command starts.
std::string with_full_path(const std::string& argument, const FormatterConfig& config, const fs::path& root) {
  const size_t start = argument.find_last_of("=:") + 1;
  const std::string path = fs::path(argument.substr(start)).lexically_normal();
  return std::ranges::count(config.files, path, &git::Entry::path) > 0
             ? argument.substr(0, start) + (root / path).native()
             : argument;
}

/// prettier reads only the ignore files of the folder in which it starts. Version 2 takes just the last
/// --ignore-path, so the nearest .prettierignore comes last.
Strings prettier_ignore_options(const FormatterConfig& config, const fs::path& root, const fs::path& start) {
  Strings options;
  bool are_all_in_start = true;
  for (const std::string_view name : {".prettierignore", ".gitignore"}) {
    for (const git::FoundFile& file : config.files) {
      if (file_name_of(file.path) == name) {
        options.insert(options.begin(), "--ignore-path=" + (root / file.path).native());
        are_all_in_start &= fs::path(file.path).parent_path() == start;
      }
    }
  }
  return are_all_in_start ? Strings() : options;
}

/// black would not apply its `exclude` to a file that is named as an argument.
std::string black_include_option(std::span<const WorkspaceFile> sources) {
  const auto names = transformed<Strings>(
      sources, [](const WorkspaceFile& source) { return Pattern::literal(file_name_of(source.path)); });
  return concat("--include=/(", join(names, "|"), ")$");
}

/// Whether shfmt finds the file in a folder, and so decides by itself whether to ignore it.
bool is_found_by_shfmt(const WorkspaceFile& source) {
  static const BytePattern shebang(R"(^#!/(usr/)?bin/(env\s+)?(sh|bash)\s)");
  const std::string_view extension = extension_of(source.path);
  return extension.empty() ? shebang.occurs_in(source.content) : is_one_of(extension, "sh bash");
}

/// What a known program needs in order to treat these files as it would in a checkout.
Strings options_for_files(const Formatter& formatter, const FormatterConfig& config, const fs::path& root,
                          const fs::path& start, std::span<const WorkspaceFile> sources) {
  const FileKind kind = kind_of(formatter, sources.front().path);
  if (kind == FileKind::unusual_name) {
    return {black_include_option(sources)};
  }
  if (kind == FileKind::notebook && formatter.program() == "black") {
    // Otherwise it does not say that it skips notebooks.
    return {"--verbose"};
  }
  if (formatter.program() == "prettier" && !has_option(formatter.command, "--ignore-path") &&
      !has_option(formatter.args, "--ignore-path")) {
    return prettier_ignore_options(config, root, start);
  }
  return {};
}

}  // namespace

FileKind kind_of(const Formatter& formatter, std::string_view path) {
  const std::string_view extension = extension_of(path);
  if (extension == "ipynb" && is_one_of(formatter.program(), "black ruff")) {
    return FileKind::notebook;
  }
  return formatter.program() == "black" && formatter.input == Formatter::Input::folder && extension != "py" &&
                 extension != "pyi"
             ? FileKind::unusual_name
             : FileKind::source;
}

Command command_for(const Formatter& formatter, const FormatterConfig& config, const Workspace& workspace,
                    std::span<const WorkspaceFile> sources) {
  const fs::path& root = workspace.folder();
  const fs::path start = start_folder(formatter, config, sources.front().path);
  const bool takes_folder = formatter.input == Formatter::Input::folder;
  const bool ends_with_folder =
      takes_folder && formatter.command.size() > 1 && formatter.command.back() == ".";
  Strings arguments(formatter.command.begin() + 1, formatter.command.end() - (ends_with_folder ? 1 : 0));
  // ruff, rustfmt and clang-format refuse an option that is given twice.
  if (formatter.has_builtin_command()) {
    std::erase_if(arguments, [&](const std::string& word) { return has_option(formatter.args, word); });
  }
  for (const std::string& argument : formatter.args) {
    arguments.push_back(start.empty() ? argument : with_full_path(argument, config, root));
  }
  if (!config.options.empty() && !has_option(formatter.args, config.options.front())) {
    append(arguments, config.options);
  }
  append(arguments, options_for_files(formatter, config, root, start, sources));
  if (ends_with_folder) {
    arguments.emplace_back(".");
  }
  // A project's `include` may leave notebooks out, and ruff applies it only to the files that it finds
  // itself.
  if (formatter.program() == "ruff" && formatter.has_builtin_command() &&
      formatter.input == Formatter::Input::files &&
      kind_of(formatter, sources.front().path) == FileKind::notebook) {
    // Otherwise each user's own ignore file would count.
    if (!has_option(arguments, "--no-respect-gitignore")) {
      arguments.emplace_back("--no-respect-gitignore");
    }
    arguments.emplace_back(".");
    return workspace.command(arguments);
  }
  for (const WorkspaceFile& source : sources) {
    if (formatter.input == Formatter::Input::files ||
        (takes_folder && formatter.program() == "shfmt" && !is_found_by_shfmt(source))) {
      // "./" keeps a name that starts with "-" or "@" from being read as an option.
      arguments.push_back("./" + source.path.substr(start.empty() ? 0 : start.native().size() + 1));
    }
  }
  Command command = workspace.command(std::move(arguments), start);
  if (formatter.input == Formatter::Input::stdin_) {
    for (std::string& argument : command.arguments) {
      argument = replace_all(argument, "{path}", (root / sources.front().path).native());
    }
    command.input = sources.front().content;
  }
  return command;
}

}  // namespace gatehouse::format
