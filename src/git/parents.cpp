#include "git/parents.hpp"

#include "base/json.hpp"
#include "base/shell.hpp"
#include "git/config.hpp"

namespace gatehouse::git {
namespace {

void add_gh_stack(const fs::path& file, DeclaredParents& declarations) try {
  const std::string text = read_file(file).value_or("");
  if (trim(text).empty()) {
    return;
  }
  const JsonValue state = JsonValue::parse(text);
  if (const uint64_t version = state["schemaVersion"].number().value_or(1); version > 1) {
    throw Blocked(concat(file.native(), " has format ", version,
                         ", which this release does not know; upgrade Gatehouse, or name the branches"));
  }
  for (const JsonValue& stack : state.at("stacks").items()) {
    DeclaredParent next{.parent = stack.at("trunk.branch").text(), .tool = "gh-stack", .is_bottom = true};
    for (const JsonValue& entry : stack.at("branches").items()) {
      const std::string branch = entry.at("branch").text();
      const std::string base = entry["base"].text();
      next.base = base.empty() ? std::nullopt : std::optional(Oid(base));
      next.is_merged = entry["pullRequest.merged"].flag() == true;
      declarations.emplace(branch, next);
      next = {.parent = branch, .tool = next.tool};
    }
  }
} catch (const JsonError&) {
  throw Blocked(
      concat(file.native(), " is not a state file of gh-stack; repair or delete it, or name the branches"));
}

/// A branch is indented under its parent, and may be followed by an annotation.
void add_machete(const fs::path& file, DeclaredParents& declarations) {
  const std::string text = read_text_file(file).value_or("");
  std::vector<std::pair<size_t, std::string>> above;
  for (const std::string_view line : split(text, '\n')) {
    const Views words = split_words(line);
    if (words.empty() || words.front().starts_with('#')) {
      continue;
    }
    const size_t indent = line.find_first_not_of(" \t");
    std::erase_if(above, [indent](const auto& entry) { return entry.first >= indent; });
    if (!above.empty()) {
      declarations.emplace(words.front(), DeclaredParent{.parent = above.back().second,
                                                         .tool = "git-machete",
                                                         .is_bottom = above.size() == 1});
    }
    above.emplace_back(indent, words.front());
  }
}

void add_settings(const std::vector<Setting>& settings, std::string_view prefix, std::string_view suffix,
                  const std::string& tool, DeclaredParents& declarations) {
  DeclaredParents latest;
  for (const auto& [key, value] : settings) {
    if (key.starts_with(prefix) && key.ends_with(suffix) && !value.empty()) {
      latest[key.substr(prefix.size(), key.size() - prefix.size() - suffix.size())] = {value, tool};
    }
  }
  declarations.merge(latest);
}

}  // namespace

std::string DeclaredParent::reparent_hint(const std::string& branch, const std::string& new_parent) const {
  if (tool == "gh-stack") {
    return "run `gh stack modify`";
  }
  if (tool == "git-machete") {
    return concat("run `git machete edit` and put ", branch, " under ", new_parent);
  }
  const std::string key = tool == "gh" ? concat("branch.", branch, ".gh-merge-base")
                                       : concat("git-town-branch.", branch, ".parent");
  return concat("run `git config ", shell_quote(key), ' ', shell_quote(new_parent), '`');
}

DeclaredParents declared_parents(const Repository& repository) {
  const std::vector<Setting> settings = settings_matching(
      repository,
      R"(^git-town-branch\..+\.parent$|^branch\..+\.gh-merge-base$|^machete\.worktree\.usetoplevelmachetefile$)");
  const bool has_own_machete = std::ranges::any_of(settings, [](const Setting& setting) {
    return setting.key.starts_with("machete.") && !setting.is_on();
  });
  DeclaredParents declarations;
  // Older versions of gh-stack keep a file for each worktree, and newer ones share one.
  add_gh_stack(repository.git_dir() / "gh-stack", declarations);
  if (repository.git_dir() != repository.common_dir()) {
    add_gh_stack(repository.common_dir() / "gh-stack", declarations);
  }
  add_settings(settings, "git-town-branch.", ".parent", "git-town", declarations);
  add_machete((has_own_machete ? repository.git_dir() : repository.common_dir()) / "machete", declarations);
  add_settings(settings, "branch.", ".gh-merge-base", "gh", declarations);
  return declarations;
}

}  // namespace gatehouse::git
