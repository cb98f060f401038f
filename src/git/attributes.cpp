#include "git/attributes.hpp"

#include <set>

#include "git/tree.hpp"

namespace gatehouse::git {

Strings attribute_files_for(const Strings& paths) {
  Strings files;
  for (const std::string_view folder : folders_above(paths)) {
    files.push_back(concat(folder, ".gitattributes"));
  }
  std::erase_if(files, escapes_root);
  return files;
}

std::vector<Attributes> resolve_attributes(const Repository& repository,
                                           const std::map<std::string, std::string>& files,
                                           const Strings& paths) {
  const TemporaryFolder scratch;
  for (const auto& [path, content] : files) {
    write_file(scratch.path() / "tree" / path, content);
  }
  std::string request;
  std::map<std::string_view, size_t> positions;
  for (size_t i = 0; i < paths.size(); ++i) {
    request += concat(paths[i], '\0');
    positions[paths[i]] = i;
  }
  const std::string reply = repository.with("GIT_DIR", repository.git_dir().native())
                                .with("GIT_WORK_TREE", (scratch.path() / "tree").native())
                                .with("GIT_INDEX_FILE", (scratch.path() / "no-index").native())
                                .with("GIT_ATTR_NOSYSTEM", "1")
                                .run({"-c", "core.attributesFile=/dev/null", "-c", "core.fsmonitor=false",
                                      "-C", scratch.path() / "tree", "check-attr", "--all", "--stdin", "-z"},
                                     request);
  std::vector<Attributes> attributes(paths.size());
  const Views fields = split(reply, '\0');
  for (size_t i = 0; i + 2 < fields.size(); i += 3) {
    attributes[positions.at(fields[i])].emplace(fields[i + 1], fields[i + 2]);
  }
  return attributes;
}

}  // namespace gatehouse::git
