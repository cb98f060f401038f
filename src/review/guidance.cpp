#include "review/guidance.hpp"

#include <map>
#include <set>

#include "base/glob.hpp"
#include "base/pattern.hpp"
#include "checks/pull_request/template.hpp"
#include "git/text_diff.hpp"
#include "secrets/secret.hpp"

namespace gatehouse::review {
namespace {

constexpr size_t max_guidance_bytes = size_t{256} << 10;

/// Null unless `path` leads to a file of this repository, because only those are the same on every machine.
const git::Entry* resolve_file(const git::Repository& repository, const git::Tree& tree,
                               const std::string& path) try {
  const git::Entry* entry = tree.find(tree.resolve(repository, path));
  return entry != nullptr && entry->is_file() ? entry : nullptr;
} catch (const Blocked&) {
  return nullptr;
}

std::string text_of(const git::Repository& repository, const git::Entry* file) {
  return file != nullptr ? repository.read_text(file->oid) : "";
}

/// Cuts `text` after the last whole line within the limit. Returns whether anything was cut.
bool truncate_guidance(std::string& text) {
  if (text.size() <= max_guidance_bytes) {
    return false;
  }
  const size_t line_end = text.rfind('\n', max_guidance_bytes - 1);
  text.resize(line_end != std::string::npos ? line_end + 1 : max_guidance_bytes);
  return true;
}

}  // namespace

Strings guidance_paths(const git::Tree& tree, const Strings& changed, const Strings& patterns) {
  static const Pattern for_agents(R"((?i)(?:AGENTS|CLAUDE)\.md)");
  static const Pattern for_all(
      R"((?i)(?:\.github/|docs/)?CONTRIBUTING(?:\.(?:md|rst|txt|adoc))?|\.claude/CLAUDE\.md|\.github/copilot-instructions\.md)");
  std::set<std::string_view> folders = folders_above(changed);
  folders.insert("");
  const Globs wanted(patterns);
  std::multimap<std::string_view, std::string> by_folder;
  Strings others;
  for (const git::Entry& entry : tree.entries()) {
    const std::string_view folder = folder_of(entry.path);
    if (folders.contains(folder) && for_agents.matches_all_of(file_name_of(entry.path))) {
      by_folder.emplace(folder, entry.path);
    } else if (for_all.matches_all_of(entry.path) || wanted.matches(entry.path)) {
      others.push_back(entry.path);
    }
  }
  Strings paths;
  for (const auto& [folder, path] : by_folder) {
    paths.push_back(path);
  }
  add_missing(paths, others);
  add_missing(paths, pull_request::template_paths(tree));
  // A path without wildcards is kept even if nothing matched: it may be behind a link to a folder, and if it
  // is missing, the bundle should say so.
  for (const std::string& name : patterns) {
    const Globs own({name});
    if (name.find_first_of("*?[!") == std::string::npos &&
        std::ranges::none_of(paths, [&own](const std::string& path) { return own.matches(path); })) {
      paths.push_back(name.substr(name.starts_with('/') ? 1 : 0));
    }
  }
  return paths;
}

std::vector<GuidanceFile> read_guidance(const git::Repository& repository, const git::Tree& tree,
                                        const Strings& paths) {
  std::vector<GuidanceFile> guides;
  for (const std::string& path : paths) {
    const git::Entry* file = resolve_file(repository, tree, path);
    if (file == nullptr) {
      guides.push_back({.path = path, .gap = "it is not a file in the repository, or a link to one"});
      continue;
    }
    auto guide = std::ranges::find(guides, file->path, &GuidanceFile::path);
    if (guide == guides.end()) {
      guide = guides.insert(guide, {.path = file->path, .text = text_of(repository, file)});
      if (contains(guide->text, {"\0", 1})) {
        *guide = {.path = file->path, .gap = "it is not text"};
      } else if (truncate_guidance(guide->text)) {
        guide->gap = "it is truncated after 256 KiB";
      }
    }
    if (path != file->path) {
      guide->aliases.push_back(path);
    }
  }
  return guides;
}

std::vector<GuidanceEdit> guidance_edits(const git::Repository& repository, const git::Tree& before,
                                         const git::Tree& after, const Strings& paths) {
  std::vector<GuidanceEdit> edits;
  std::set<std::pair<const git::Entry*, const git::Entry*>> seen;
  for (const std::string& path : paths) {
    const git::Entry* old_file = resolve_file(repository, before, path);
    const git::Entry* new_file = resolve_file(repository, after, path);
    const bool is_in_both = old_file != nullptr && new_file != nullptr;
    if (old_file == new_file || (is_in_both && old_file->oid == new_file->oid) ||
        !seen.emplace(old_file, new_file).second) {
      continue;
    }
    std::string diff = git::unified_diff(secrets::redacted(text_of(repository, old_file)),
                                         secrets::redacted(text_of(repository, new_file)));
    diff += truncate_guidance(diff) ? "(truncated after 256 KiB)\n" : "";
    edits.push_back({is_in_both && old_file->path == new_file->path ? new_file->path : path,
                     is_in_both            ? "changed"
                     : old_file == nullptr ? "added"
                                           : "deleted",
                     std::move(diff)});
  }
  return edits;
}

}  // namespace gatehouse::review
