#include "exec/workspace.hpp"

namespace gatehouse {

std::vector<WorkspaceFile> load_files(const git::Repository& repository,
                                      std::span<const git::FoundFile> files) {
  git::Oids objects;
  for (const git::FoundFile& file : files) {
    if (!file.external_content) {
      objects.push_back(file.oid);
    }
  }
  Strings contents = repository.read(objects);
  auto next = contents.begin();
  std::vector<WorkspaceFile> loaded;
  for (const git::FoundFile& file : files) {
    loaded.push_back({file.path,
                      file.external_content ? std::string(*file.external_content) : std::move(*next++),
                      file.mode == git::Mode::executable});
  }
  return loaded;
}

fs::path Workspace::path_of(const std::string& path) const {
  // git refuses such a path in its index, but a commit made by other means can hold one.
  if (escapes_root(path)) {
    throw Blocked(concat("the path ", path, " leaves the repository; run `git fsck`"));
  }
  return folder() / path;
}

void Workspace::write(std::span<const WorkspaceFile> files) const {
  for (const WorkspaceFile& file : files) {
    for (const std::string& link : links_) {
      if (is_in_folder(file.path, link)) {
        throw Blocked(concat(file.path, " cannot be written, because ", link, " is a link to the checkout"));
      }
    }
    const fs::path path = path_of(file.path);
    write_file(path, file.content);
    if (file.is_executable) {
      fs::permissions(path, fs::perms::owner_all);
    }
  }
}

void Workspace::link(const fs::path& checkout, const std::string& path) {
  const fs::path link = folder() / path;
  if (!fs::exists(link)) {
    fs::create_directories(link.parent_path());
    fs::create_symlink(checkout / path, link);
    links_.push_back(path);
  }
}

std::optional<std::string> Workspace::read(const std::string& path) const {
  return read_file(path_of(path));
}

Command Workspace::command(Strings arguments, const fs::path& subfolder) const {
  const fs::path start = subfolder.empty() ? folder() : folder() / subfolder;
  return {.arguments = std::move(arguments),
          .environment = Environment::for_tools().set("PWD", start.native()),
          .folder = start};
}

std::string Workspace::with_relative_paths(std::string_view output) const {
  return replace_all(output, folder().native() + '/', "");
}

}  // namespace gatehouse
