#include "settings/case_collisions.hpp"

#include <set>
#include <unordered_map>

#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

/// The folders of `path` that `previous` does not share, outermost first, and then `path` itself.
Views names_on(std::string_view path, std::string_view previous = "") {
  const auto shared = static_cast<size_t>(std::ranges::mismatch(path, previous).in1 - path.begin());
  Views names;
  for (size_t slash = path.find('/', shared); slash != std::string_view::npos;
       slash = path.find('/', slash + 1)) {
    names.push_back(path.substr(0, slash));
  }
  names.push_back(path);
  return names;
}

/// Whether a base has this file or folder too.
bool is_in_base(std::string_view name, const Change& change, const std::set<std::string_view>& added) {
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

Result check_case_collisions(const RuleInput& input, const CaseCollisionsSettings& settings) {
  std::set<std::string_view> added;
  // For each new name in lower case, how the tree spells it.
  std::unordered_map<std::string, Views> spellings;
  std::string_view previous;
  for (const git::ChangedFile& file : *input.change.files) {
    if (!file.is_deleted() && !file.existed_at_same_path()) {
      added.insert(file.path);
      for (const std::string_view name : names_on(file.path, std::exchange(previous, file.path))) {
        spellings[lower_unicode(name)];
      }
    }
  }
  previous = {};
  for (size_t i = 0; !added.empty() && i < input.change.tree->entries().size(); ++i) {
    const std::string_view path = input.change.tree->entries()[i].path;
    for (const std::string_view name : names_on(path, std::exchange(previous, path))) {
      if (const auto found = spellings.find(lower_unicode(name)); found != spellings.end()) {
        add_missing(found->second, {name});
      }
    }
  }
  Result result;
  for (const git::ChangedFile* file : input.files) {
    for (const std::string_view name : added.contains(file->path) ? names_on(file->path) : Views{}) {
      Views& same = spellings[lower_unicode(name)];
      if (same.size() > 1 && !is_in_base(name, input.change, added)) {
        result.findings.push_back(
            {.code = "case-collisions/found",
             .message = concat(name, " and ", same[same.front() == name ? 1 : 0],
                               " differ only in letter case, so they are one on macOS and Windows"),
             .hint = "rename one of them with `git mv`",
             .path = file->path});
        same.clear();  // Each collision is reported once.
      }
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
