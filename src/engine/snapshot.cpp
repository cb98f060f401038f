#include "engine/snapshot.hpp"

#include "base/error.hpp"

namespace gatehouse {

Snapshot::Snapshot(const git::Repository& repository, git::Oid commit, const fs::path& workspace,
                   const std::function<void()>& waiting, git::Stale stale)
    : repository_(repository),
      commit_(std::move(commit)),
      stale_(stale),
      folder_(fs::weakly_canonical(workspace) / "tree"),
      in_use_(workspace / "in-use"),
      lock_(lock_file(workspace / "lock", waiting)) {
  // After a kill, neither the files nor a half-written build output can be trusted.
  if (fs::exists(in_use_)) {
    remove_tree(folder_);
    outputs_.drop_all();
  }
  write_file(in_use_, "");
  outputs_.set_aside();
  const bool reused = fs::exists(folder_);
  try {
    empty_submodules_ = update_checkout(repository_, commit_, folder_, git::Keep::nothing, stale_);
  } catch (const std::runtime_error&) {
    if (!reused) {
      throw;
    }
    // A gate may have damaged it, say by leaving a read-only folder in git's way.
    remove_tree(folder_);
    empty_submodules_ = update_checkout(repository_, commit_, folder_, git::Keep::nothing, stale_);
  }
}

Snapshot::~Snapshot() {
  std::error_code ignored;
  if (remove_links()) {
    fs::remove(in_use_, ignored);
  }
}

bool Snapshot::remove_links() {
  std::erase_if(links_, [](const fs::path& link) {
    std::error_code error;
    fs::remove(link, error);
    return !error;
  });
  return links_.empty();
}

void Snapshot::expect(std::span<const Gate> gates, const Machine& machine, bool starts_clean) {
  outputs_.plan(repository_, commit_, gates, machine, starts_clean);
}

void Snapshot::run(const Gate& gate, const git::Tree& tree, const fs::path& log,
                   const std::function<bool()>& run) {
  link_all(gate.links, tree);
  outputs_.track(gate, tree, links_, log, run);
}

void Snapshot::restore() {
  remove_links();
  update_checkout(repository_, commit_, folder_, git::Keep::untracked, stale_);
}

void Snapshot::link_all(const Strings& paths, const git::Tree& tree) {
  for (const std::string& path : paths) {
    if (tree.has(path)) {
      throw Blocked(concat("cannot link ", path, ", which the commit tracks; link only ignored paths"));
    }
    link(path);
  }
}

void Snapshot::link(const std::string& path) {
  const fs::path link = folder_ / path;
  if (includes(links_, link)) {
    return;
  }
  // Through another link, what is removed below would be the user's own file.
  if (!is_within(link.parent_path(), folder_)) {
    throw Blocked(concat("cannot link ", path, ", which lies below another link; name only the outer path"));
  }
  remove_tree(link);
  fs::create_directories(link.parent_path());
  fs::create_symlink(repository_.root() / path, link);
  links_.push_back(link);
  git::hide_in_checkout(folder_, path);
}

void Snapshot::discard(const fs::path& workspace) {
  // The lock files stay, or two processes could each hold a lock of their own.
  write_file(workspace / "in-use", "");
  for (const auto& entry : fs::directory_iterator(workspace)) {
    if (const std::string name = entry.path().filename(); !name.ends_with("lock") && name != "in-use") {
      remove_tree(entry.path());
    }
  }
  fs::remove(workspace / "in-use");
}

}  // namespace gatehouse
