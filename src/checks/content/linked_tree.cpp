#include "checks/content/linked_tree.hpp"

namespace gatehouse::content {
namespace {

std::map<std::string, std::string> link_targets(const git::Repository& repository, const git::Tree& tree) {
  Strings paths;
  git::Oids objects;
  for (const git::Entry& entry : tree.entries()) {
    if (entry.mode == git::Mode::symlink) {
      paths.push_back(entry.path);
      objects.push_back(entry.oid);
    }
  }
  const Strings contents = repository.read(objects);
  std::map<std::string, std::string> targets;
  for (size_t i = 0; i < paths.size(); ++i) {
    targets[paths[i]] = contents[i];
  }
  return targets;
}

}  // namespace

LinkedTree::LinkedTree(const git::Repository& repository, const git::Tree& tree)
    : tree_(tree),
      targets_([&repository, &tree] { return link_targets(repository, tree); }),
      ignored_([&repository, &tree] { return git::Ignored(repository, tree); }) {}

LinkedTree::Destination LinkedTree::follow(std::string_view path) const {
  const auto has_mode = [this](std::string_view name, git::Mode mode) {
    const git::Entry* entry = tree_.find(name);
    return entry != nullptr && entry->mode == mode;
  };
  const std::string reached = follow_links(
      path.substr(std::min(path.find_first_not_of('/'), path.size())), [&](const std::string& step) {
        return has_mode(step, git::Mode::symlink) ? &target_of(step) : nullptr;
      });
  if (escapes_root(reached)) {
    return {Place::outside, reached};
  }
  if (reached == ".") {
    return {Place::present, ""};
  }
  if (tree_.has(reached)) {
    return {has_mode(reached, git::Mode::symlink) ? Place::missing : Place::present, reached};
  }
  return {tree_.submodule_around(reached) != nullptr || ignored_->holds(reached) ? Place::unknown
                                                                                 : Place::missing,
          reached};
}

}  // namespace gatehouse::content
