#include "exec/search_paths.hpp"

namespace gatehouse {
namespace {

/// The folders that a file of site-packages adds to Python's search path.
Strings folders_named_by(const fs::path& file) {
  const bool is_list = file.extension() == ".pth";
  Strings folders;
  if (!is_list && !(file.filename().native().starts_with("__editable__") && file.extension() == ".py")) {
    return folders;
  }
  const std::string text = read_file(file).value_or("");
  for (const std::string_view line : split(text, '\n')) {
    if (is_list) {
      folders.emplace_back(trim(line));
    } else if (line.starts_with("MAPPING")) {
      // setuptools writes {'package': '/path/to/package'}.
      for (const std::string_view quoted : split(line, '\'')) {
        folders.push_back(fs::path(quoted).parent_path());
      }
    }
  }
  return folders;
}

Strings editable_installs(const Environment& environment, const fs::path& root, const Strings& links) {
  std::vector<fs::path> prefixes = python_prefixes(environment);
  std::ranges::transform(links, std::back_inserter(prefixes),
                         [&root](const auto& link) { return root / link; });
  Strings folders;
  for (const fs::path& prefix : prefixes) {
    for (const fs::path& packages : site_packages_of(prefix)) {
      for (const fs::path& file : list_folder(packages)) {
        append(folders, folders_named_by(file));
      }
    }
  }
  return folders;
}

}  // namespace

std::vector<fs::path> python_prefixes(const Environment& environment) {
  std::vector<fs::path> prefixes{fs::path(environment.get("HOME").value_or("")) / ".local", "/usr/local"};
  if (const auto python = environment.find_program("python3")) {
    prefixes.push_back(python->parent_path().parent_path());
  }
  return prefixes;
}

std::vector<fs::path> site_packages_of(const fs::path& prefix) {
  std::vector<fs::path> folders;
  for (const fs::path& python : list_folder(prefix / "lib")) {
    if (python.filename().native().starts_with("python")) {
      folders.insert(folders.end(), {python / "site-packages", python / "dist-packages"});
    }
  }
  return folders;
}

Environment redirect_search_paths(Environment environment, const fs::path& root, const fs::path& snapshot,
                                  const git::Tree& tree, const Strings& links) {
  const auto in_snapshot = [&](std::string_view folder) -> std::optional<std::string> {
    std::error_code unreadable;
    const fs::path relative = fs::canonical(folder, unreadable).lexically_relative(root);
    const bool is_tracked =
        folder.starts_with('/') && !relative.empty() && (relative == "." || tree.has(relative.native()));
    return is_tracked ? std::optional((snapshot / relative).native()) : std::nullopt;
  };

  for (const std::string& entry : Strings(environment.entries())) {
    const std::string_view name = std::string_view(entry).substr(0, entry.find('='));
    std::string value;
    bool redirected = false;
    for (const std::string_view folder :
         name.ends_with("PATH") ? split(environment.get(name).value_or(""), ':') : Views{}) {
      const auto moved = in_snapshot(folder);
      redirected |= moved.has_value();
      value += concat(moved.value_or(std::string(folder)), ':');
    }
    if (redirected) {
      environment.set(name, std::string_view(value).substr(0, value.size() - 1));
    }
  }
  for (const std::string& folder : editable_installs(environment, root, links)) {
    if (const auto moved = in_snapshot(folder)) {
      const std::string_view rest = environment.get("PYTHONPATH").value_or("");
      environment.set("PYTHONPATH", concat(rest, rest.empty() ? "" : ":", *moved));
    }
  }
  return environment;
}

}  // namespace gatehouse
