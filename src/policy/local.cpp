#include "policy/local.hpp"

#include "policy/agent.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace {

/// Read from the link that git leaves in a worktree, as asking git would slow every commit there down.
fs::path main_worktree_of(const fs::path& root) {
  const std::string link = fs::is_regular_file(root / ".git") ? read_file(root / ".git").value_or("") : "";
  const size_t start = link.find(' ') + 1;
  const size_t end = link.rfind("/.git/worktrees/");
  return end != std::string::npos && end > start ? root / link.substr(start, end - start) : root;
}

/// The index does not count, or `git add -A` would lift the file's limits. A hook's variables are about its
/// own worktree only.
bool is_committed_in(const fs::path& folder, bool is_here) {
  const auto repository =
      is_here ? std::optional(git::Repository::here(folder)) : git::Repository::open(folder);
  return repository && repository->has_object(concat("HEAD:", local_policy_file_name));
}

}  // namespace

std::optional<std::string> local_policy_text(const fs::path& root) {
  const fs::path folder = is_present(root / local_policy_file_name) ? root : main_worktree_of(root);
  auto text = is_in_ci() ? std::nullopt : read_file(folder / local_policy_file_name, max_yaml_bytes);
  if (text && is_committed_in(folder, folder == root)) {
    text.reset();
  }
  return text;
}

}  // namespace gatehouse
