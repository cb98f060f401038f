#include "git/submodule.hpp"

namespace gatehouse::git {
namespace {

std::string submodule_name(const Repository& source, const Tree& tree, const std::string& path) {
  constexpr std::string_view section = "submodule.";
  const Entry* list = tree.find(".gitmodules");
  const std::string reply =
      list != nullptr ? source.try_run({"config", "-z", "--blob", list->oid.hex, "--list"}).out : "";
  const std::string ending = concat(".path\n", path);
  for (const std::string_view record : split(reply, '\0')) {
    if (record.starts_with(section) && record.ends_with(ending) && !contains(record, "..")) {
      return std::string(record.substr(section.size(), record.size() - section.size() - ending.size()));
    }
  }
  return path;
}

}  // namespace

SubmoduleClone find_clone(const Repository& source, const fs::path& user_root, const Tree& tree,
                          const Entry& submodule) {
  const fs::path stored = fs::path("modules") / submodule_name(source, tree, submodule.path);
  SubmoduleClone found;
  for (const fs::path& git_dir :
       {user_root / submodule.path / ".git", source.git_dir() / stored, source.common_dir() / stored}) {
    // Only objects are read, so any folder that exists will do as the working tree.
    if (auto clone = fs::exists(git_dir) ? Repository::open(git_dir, source.root()) : std::nullopt) {
      if (clone->find_commit(submodule.oid.hex)) {
        return {.repository = std::move(clone)};
      }
      found.is_stale = true;
    }
  }
  return found;
}

}  // namespace gatehouse::git
