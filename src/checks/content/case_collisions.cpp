#include "settings/case_collisions.hpp"

#include <set>
#include <unordered_map>

#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

std::string_view without_slash(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with('/') ? 1 : 0));
}

/// The names in a tree that are one on a system that ignores letter case. A folder's name ends in a slash.
class Spellings {
 public:
  explicit Spellings(const git::Tree& tree) : tree_(tree) {}

  /// The other files and folders that `name` collides with.
  Views others_like(std::string_view name) {
    Collisions& collisions = collisions_in(folder_above(name));
    const auto found = collisions.empty() ? collisions.end() : collisions.find(folded(name));
    Views others = found != collisions.end() ? found->second : Views{};
    std::erase(others, name);
    return others;
  }

  void mark_reported(std::string_view name) { reported_.insert(folded(name)); }
  bool is_reported(std::string_view name) const { return reported_.contains(folded(name)); }

 private:
  /// By folded name, and only where there is more than one spelling.
  using Collisions = std::unordered_map<std::string, Views>;

  static std::string folded(std::string_view name) { return lower_unicode(without_slash(name)); }

  /// Among the names in `folder`, and in the other spellings of that folder.
  Collisions& collisions_in(std::string_view folder) {
    const std::string key = folded(folder);
    if (const auto known = folders_.find(key); known != folders_.end()) {
      return known->second;
    }
    Views spellings = folder.empty() ? Views{} : others_like(folder);
    std::erase_if(spellings, [](std::string_view name) { return !name.ends_with('/'); });
    spellings.push_back(folder);
    std::ranges::sort(spellings);
    Collisions all;
    for (const std::string_view spelling : spellings) {
      for (const std::string_view name : tree_.paths_in(spelling)) {
        all[folded(name)].push_back(name);
      }
    }
    Collisions& collisions = folders_[key];
    std::ranges::copy_if(all, std::inserter(collisions, collisions.end()),
                         [](const auto& entry) { return entry.second.size() > 1; });
    return collisions;
  }

  const git::Tree& tree_;
  /// By folded name.
  std::unordered_map<std::string, Collisions> folders_;
  std::set<std::string> reported_;
};

bool is_added(const git::ChangedFile& file) {
  return !file.is_deleted() && !file.existed_at_same_path();
}

/// Whether a base has this folder too.
bool is_old_folder(std::string_view folder, const Change& change) {
  ptrdiff_t added = 0;
  for (const git::ChangedFile& file : *change.files) {
    if (file.path.starts_with(folder) && !is_added(file)) {
      return true;
    }
    added += file.path.starts_with(folder) ? 1 : 0;
  }
  return std::ranges::count_if(change.tree->entries(), [folder](const git::Entry& file) {
           return file.path.starts_with(folder);
         }) > added;
}

Result check_case_collisions(const RuleInput& input, const CaseCollisionsSettings& settings) {
  Spellings spellings(*input.change.tree);
  std::set<std::string_view> old_folders;
  Result result;
  for (const git::ChangedFile* file : input.files) {
    const std::string_view path = file->path;
    // Each folder above the file, and then the file itself.
    for (size_t end = 0; is_added(*file) && end < path.size();) {
      end = std::min(path.find('/', end), path.size() - 1) + 1;
      const std::string_view name = path.substr(0, end);
      const Views others = spellings.others_like(name);
      if (others.empty() || spellings.is_reported(name) || old_folders.contains(name)) {
        continue;
      }
      if (name.ends_with('/') && is_old_folder(name, input.change)) {
        old_folders.insert(name);
        continue;
      }
      spellings.mark_reported(name);
      result.findings.push_back(
          {.code = "case-collisions/found",
           .message = concat(without_slash(name), " and ", without_slash(others.front()),
                             " differ only in letter case, so they are one on macOS and Windows"),
           .hint = "rename one of them with `git mv`",
           .path = file->path});
    }
  }
  warn_in_fixtures(result, settings.fixtures);
  return result;
}

}  // namespace

Rule case_collisions_rule() {
  return make_rule(Reads::files, check_case_collisions);
}

}  // namespace gatehouse
