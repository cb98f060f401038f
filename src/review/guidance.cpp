#include "review/guidance.hpp"

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pattern.hpp"
#include "checks/pull_request/template.hpp"
#include "git/text_diff.hpp"
#include "secrets/secret.hpp"

namespace gatehouse::review {
namespace {

constexpr size_t max_guide_bytes = size_t{256} << 10;

/// Only what is an object of this repository is the same on every machine.
const git::Entry* file_behind(const git::Repository& repository, const git::Tree& tree,
                              const std::string& path) try {
  const git::Entry* entry = tree.find(tree.resolve(repository, path));
  return entry != nullptr && entry->is_file() ? entry : nullptr;
} catch (const Blocked&) {
  return nullptr;
}

std::string content_of(const git::Repository& repository, const git::Entry* file) {
  return file != nullptr ? std::string(without_bom(repository.read({file->oid}).front())) : "";
}

/// Ends `text` after a whole line within the limit. Returns whether it was longer.
bool shorten(std::string& text) {
  if (text.size() <= max_guide_bytes) {
    return false;
  }
  const size_t line_end = text.rfind('\n', max_guide_bytes - 1);
  text.resize(line_end != std::string::npos ? line_end + 1 : max_guide_bytes);
  return true;
}

}  // namespace

Strings guidance_paths(const git::Tree& tree, const Strings& touched, const Strings& named) {
  static const Pattern for_agents(R"((?i)(?:AGENTS|CLAUDE)\.md)");
  static const Pattern for_all(
      R"((?i)(?:\.github/|docs/)?CONTRIBUTING(?:\.(?:md|rst|txt|adoc))?|\.claude/CLAUDE\.md|\.github/copilot-instructions\.md)");
  std::set<std::string_view> folders = folders_above(touched);
  folders.insert("");
  const Globs wanted(named);
  std::multimap<std::string_view, std::string> by_folder;
  Strings further;
  for (const git::Entry& entry : tree.entries()) {
    const std::string_view folder = folder_of(entry.path);
    if (folders.contains(folder) && for_agents.matches_all_of(file_name_of(entry.path))) {
      by_folder.emplace(folder, entry.path);
    } else if (for_all.matches_all_of(entry.path) || wanted.matches(entry.path)) {
      further.push_back(entry.path);
    }
  }
  Strings paths;
  for (const auto& [folder, path] : by_folder) {
    paths.push_back(path);
  }
  add_missing(paths, further);
  add_missing(paths, pull_request::template_paths(tree));
  // A plain name may lie behind a link to a folder, or be missing, which is worth saying.
  for (const std::string& name : named) {
    const Globs own({name});
    if (name.find_first_of("*?[!") == std::string::npos &&
        std::ranges::none_of(paths, [&own](const std::string& path) { return own.matches(path); })) {
      paths.push_back(name.substr(name.starts_with('/') ? 1 : 0));
    }
  }
  return paths;
}

std::vector<Guide> read_guides(const git::Repository& repository, const git::Tree& tree,
                               const Strings& paths) {
  std::vector<Guide> guides;
  for (const std::string& path : paths) {
    const git::Entry* file = file_behind(repository, tree, path);
    if (file == nullptr) {
      guides.push_back({.path = path, .gap = "it is no file of the repository, and leads to none"});
      continue;
    }
    auto guide = std::ranges::find(guides, file->path, &Guide::path);
    if (guide == guides.end()) {
      guide = guides.insert(guide, {.path = file->path, .text = content_of(repository, file)});
      if (contains(guide->text, {"\0", 1})) {
        *guide = {.path = file->path, .gap = "it is not text"};
      } else if (shorten(guide->text)) {
        guide->gap = "it is cut after 256 KiB";
      }
    }
    if (path != file->path) {
      guide->aliases.push_back(path);
    }
  }
  return guides;
}

std::vector<GuideEdit> edits_to(const git::Repository& repository, const git::Tree& before,
                                const git::Tree& after, const Strings& paths) {
  std::vector<GuideEdit> edits;
  std::set<std::pair<const git::Entry*, const git::Entry*>> seen;
  for (const std::string& path : paths) {
    const git::Entry* old_file = file_behind(repository, before, path);
    const git::Entry* new_file = file_behind(repository, after, path);
    const bool is_in_both = old_file != nullptr && new_file != nullptr;
    if (old_file == new_file || (is_in_both && old_file->oid == new_file->oid) ||
        !seen.emplace(old_file, new_file).second) {
      continue;
    }
    std::string diff = git::unified_diff(secrets::redacted(content_of(repository, old_file)),
                                         secrets::redacted(content_of(repository, new_file)));
    diff += shorten(diff) ? "(cut after 256 KiB)\n" : "";
    edits.push_back({is_in_both && old_file->path == new_file->path ? new_file->path : path,
                     is_in_both            ? "changed"
                     : old_file == nullptr ? "added"
                                           : "deleted",
                     std::move(diff)});
  }
  return edits;
}

}  // namespace gatehouse::review
