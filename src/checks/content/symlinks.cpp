#include "checks/content/linked_tree.hpp"
#include "engine/rule.hpp"
#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

using content::LinkedTree;

bool leads_nowhere(const LinkedTree& tree, const std::string& link) {
  const LinkedTree::Place place = tree.follow(link).place;
  return place == LinkedTree::Place::missing || place == LinkedTree::Place::outside;
}

}  // namespace

Result check_symlinks(const RuleInput& input) {
  const Change& change = input.change;
  Result result;
  // Deleting a file breaks a link that the change does not touch.
  if (std::ranges::all_of(*change.files, &git::Entry::is_file)) {
    return result;
  }
  const LinkedTree tree(*change.repository, *change.tree);
  std::vector<git::Entry> broken;
  std::ranges::copy_if(change.tree->entries(), std::back_inserter(broken), [&](const git::Entry& entry) {
    return entry.mode == git::Mode::symlink && input.policy.rule("symlinks")->filter.selects(entry.path) &&
           leads_nowhere(tree, entry.path);
  });
  for (size_t i = 0; i < change.bases.size() && !broken.empty(); ++i) {
    const git::Tree base(*change.repository, change.bases[i]);
    const LinkedTree old_tree(*change.repository, base);
    std::erase_if(broken, [&](const git::Entry& link) {
      return base.find(link.path) != nullptr && *base.find(link.path) == link &&
             leads_nowhere(old_tree, link.path);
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
  content::warn_in_fixtures(result, input.yaml["fixtures"].texts());
  return result;
}

Rule symlinks_rule() {
  return {"symlinks", Reads::files, check_symlinks};
}

}  // namespace gatehouse
