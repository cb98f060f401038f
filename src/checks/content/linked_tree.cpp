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
  // As many as Linux follows.
  size_t links_left = 40;
  std::string reached;
  for (std::string rest(path); !rest.empty();) {
    const std::string name = rest.substr(0, rest.find('/'));
    rest.erase(0, name.size() + 1);
    if (name == ".." && reached.empty()) {
      return {Place::outside, rest};
    }
    if (name.empty() || name == "." || name == "..") {
      reached = name == ".." ? fs::path(reached).parent_path().native() : reached;
      continue;
    }
    const std::string next = concat(reached, reached.empty() ? "" : "/", name);
    const git::Entry* entry = tree_.find(next);
    if (entry != nullptr && entry->mode == git::Mode::symlink) {
      if (target_of(next).starts_with('/') || links_left-- == 0) {
        return {target_of(next).starts_with('/') ? Place::outside : Place::missing, next};
      }
      rest = concat(target_of(next), '/', rest);
    } else if (entry != nullptr && entry->mode == git::Mode::submodule && !rest.empty() &&
               !rest.starts_with("..")) {
      return {Place::unknown, next};
    } else {
      reached = next;
    }
  }
  return {reached.empty() || tree_.has(reached) ? Place::present
          : ignored_->holds(reached)            ? Place::unknown
                                                : Place::missing,
          reached};
}

}  // namespace gatehouse::content
