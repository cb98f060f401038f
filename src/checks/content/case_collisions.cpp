#include <set>
#include <unordered_map>

#include "engine/rule.hpp"
#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

/// Calls `visit` on the folders of `path` that `previous` does not share, outermost first, and then on it.
template <typename Visit>
void each_name_on(std::string_view path, std::string_view previous, const Visit& visit) {
  const auto shared = static_cast<size_t>(std::ranges::mismatch(path, previous).in1 - path.begin());
  for (size_t slash = path.find('/', shared); slash != std::string_view::npos;
       slash = path.find('/', slash + 1)) {
    visit(path.substr(0, slash));
  }
  visit(path);
}

/// Whether a base has this file or folder too.
bool is_older(std::string_view name, const Change& change, const std::set<std::string_view>& added) {
  const auto& entries = change.tree->entries();
  const std::string inside = concat(name, '/');
  for (auto entry = std::ranges::lower_bound(entries, inside, {}, &git::Entry::path);
       entry != entries.end() && entry->path.starts_with(inside); ++entry) {
    if (!added.contains(entry->path)) {
      return true;
    }
  }
  return (change.tree->find(name) != nullptr && !added.contains(name)) ||
         std::ranges::any_of(*change.files, [&inside](const git::ChangedFile& file) {
           return file.is_deleted() && file.path.starts_with(inside);
         });
}

}  // namespace

Result check_case_collisions(const RuleInput& input) {
  std::set<std::string_view> added;
  for (const git::ChangedFile& file : *input.change.files) {
    if (!file.is_deleted() && !file.had_its_path()) {
      added.insert(file.path);
    }
  }
  std::unordered_map<std::string, Views> spellings;
  std::string_view previous;
  for (const std::string_view path : added) {
    each_name_on(path, std::exchange(previous, path),
                 [&spellings](std::string_view name) { spellings[lower_unicode(name)]; });
  }
  previous = {};
  for (size_t i = 0; !added.empty() && i < input.change.tree->entries().size(); ++i) {
    const std::string_view path = input.change.tree->entries()[i].path;
    each_name_on(path, std::exchange(previous, path), [&spellings](std::string_view name) {
      if (const auto found = spellings.find(lower_unicode(name)); found != spellings.end()) {
        add_missing(found->second, {name});
      }
    });
  }
  Result result;
  std::set<std::string_view> reported;
  for (const git::ChangedFile* file : input.files) {
    each_name_on(
        file->path, added.contains(file->path) ? "" : std::string_view(file->path),
        [&](std::string_view name) {
          const auto found =
              added.contains(file->path) ? spellings.find(lower_unicode(name)) : spellings.end();
          if (found == spellings.end() || found->second.size() < 2 || reported.contains(found->first) ||
              is_older(name, input.change, added)) {
            return;
          }
          reported.insert(found->first);
          result.findings.push_back(
              {.code = "case-collisions/found",
               .message = concat(name, " and ", found->second[found->second.front() == name ? 1 : 0],
                                 " differ only in letter case, so they are one on macOS and Windows"),
               .hint = "rename one with `git mv`",
               .path = file->path});
        });
  }
  content::warn_in_fixtures(result, input.yaml["fixtures"].texts());
  return result;
}

Rule case_collisions_rule() {
  return {"case-collisions", Reads::files, check_case_collisions};
}

}  // namespace gatehouse
