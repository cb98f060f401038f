#include "git/ignored.hpp"

namespace gatehouse::git {

Ignored::Ignored(const Repository& repository, const Tree& tree) {
  Strings folders;
  Oids objects;
  for (const Entry& entry : tree.entries()) {
    if (entry.is_file() && file_name_of(entry.path) == ".gitignore") {
      folders.emplace_back(folder_of(entry.path));
      objects.push_back(entry.oid);
    }
  }
  repository.read_texts(objects, [&](size_t index, std::string_view text) {
    Strings lines;
    for (const std::string_view line : split(text, '\n')) {
      if (!trim(line).empty() && !line.starts_with('#')) {
        // Globs would take a leading "re:" for a regular expression, which git does not have.
        lines.push_back(replace_all(trim_end(line), regex_prefix, "re\\:"));
      }
    }
    patterns_.emplace(folders[index], Globs(lines));
  });
}

bool Ignored::matches(const std::string& path) const {
  return std::ranges::any_of(patterns_, [&path](const auto& file) {
    return path.starts_with(file.first) && file.second.matches(path.substr(file.first.size()) + "/-");
  });
}

bool is_ignored(const Repository& repository, std::string_view path) {
  return repository.try_run({"check-ignore", "--quiet", "--", std::string(path)}).ok();
}

}  // namespace gatehouse::git
