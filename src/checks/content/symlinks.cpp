#include "settings/symlinks.hpp"
#include "checks/content/linked_tree.hpp"
#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

bool is_broken_link(const LinkedTree& tree, const std::string& link) {
  const LinkedTree::Place place = tree.follow(link).place;
  return place == LinkedTree::Place::missing || place == LinkedTree::Place::outside;
}

Result check_symlinks(const RuleInput& input, const SymlinksSettings& settings) {
  const Change& change = input.change;
  Result result;
  // Deleting a file breaks a link that the change does not touch.
  if (std::ranges::all_of(*change.files, &git::Entry::is_file)) {
    return result;
  }
  const LinkedTree tree(*change.repository, *change.tree);
  auto broken = filtered<std::vector<git::Entry>>(change.tree->entries(), [&](const git::Entry& entry) {
    return entry.mode == git::Mode::symlink && input.rule.filter.selects(entry.path) &&
           is_broken_link(tree, entry.path);
  });
  for (size_t i = 0; i < change.bases.size() && !broken.empty(); ++i) {
    const git::Tree base(*change.repository, change.bases[i]);
    const LinkedTree old_tree(*change.repository, base);
    std::erase_if(broken, [&](const git::Entry& link) {
      return base.find(link.path) != nullptr && *base.find(link.path) == link &&
             is_broken_link(old_tree, link.path);
    });
  }
  for (const git::Entry& link : broken) {
    const bool leaves = tree.follow(link.path).place == LinkedTree::Place::outside;
    result.findings.push_back(
        {.code = leaves ? "symlinks/outside" : "symlinks/broken",
         .message = concat("the link leads to ", tree.target_of(link.path),
                           leaves ? ", outside the repository" : ", which is not there"),
         .hint = "point it at a tracked path, relative to its own folder, or delete it",
         .path = link.path});
  }
  warn_in_fixtures(result, settings.fixtures);
  return result;
}

}  // namespace

Rule symlinks_rule() {
  return make_rule(Reads::files, check_symlinks);
}

}  // namespace gatehouse
