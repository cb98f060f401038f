#include "checks/content/linked_tree.hpp"

#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

std::map<std::string, std::string> link_targets(const git::Repository& repository, const git::Tree& tree) {
  auto links = filtered<std::vector<git::Entry>>(
      tree.entries(), [](const git::Entry& entry) { return entry.mode == git::Mode::symlink; });
  const Strings contents = repository.read(oids_of(links));
  std::map<std::string, std::string> targets;
  for (size_t i = 0; i < links.size(); ++i) {
    targets[links[i].path] = contents[i];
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
  return {tree_.enclosing_submodule(reached) != nullptr || ignored_->matches(reached) ? Place::unknown
                                                                                      : Place::missing,
          reached};
}

}  // namespace gatehouse
