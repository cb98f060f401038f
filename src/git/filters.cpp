#include "git/filters.hpp"

#include "git/index.hpp"

namespace gatehouse::git {

std::set<std::string> filtered_paths(const Repository& repository, const Strings& paths) {
  const std::string reply =
      repository.run({"check-attr", "--stdin", "-z", "filter", "ident", "working-tree-encoding"},
                     join(paths, std::string(1, '\0')) + '\0');
  const Views fields = split(reply, '\0');
  std::set<std::string> filtered;
  for (size_t i = 0; i + 2 < fields.size(); i += 3) {
    if (fields[i + 2] != "unspecified" && fields[i + 2] != "unset") {
      filtered.emplace(fields[i]);
    }
  }
  return filtered;
}

std::string cleaned(const Repository& repository, const std::string& path, std::string_view working) {
  const Oid object(trim(repository.run(
      {"-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", "--path=" + path}, working)));
  return repository.read({object}).front();
}

std::string smudged(const Repository& repository, const std::string& path, std::string_view stored) {
  return repository.run({"cat-file", "--filters", "--path=" + path, store_blob(repository, stored).hex});
}

}  // namespace gatehouse::git
