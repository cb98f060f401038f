#include "engine/snapshot.hpp"

#include "base/error.hpp"
#include "git/checkout.hpp"

namespace gatehouse {

Snapshot::Snapshot(const git::Repository& repository, const git::Oid& commit, const fs::path& workspace,
                   const std::function<void()>& waiting)
    : user_root_(repository.root()),
      folder_(fs::weakly_canonical(workspace) / "tree"),
      in_use_(workspace / "in-use"),
      lock_(lock_file(workspace / "lock", waiting)) {
  // After a kill, neither the files nor a half-written build output can be trusted.
  if (fs::exists(in_use_)) {
    remove_tree(folder_);
  }
  write_file(in_use_, "");
  const bool reused = fs::exists(folder_);
  try {
    empty_submodules_ = update_checkout(repository, commit, folder_);
  } catch (const std::runtime_error&) {
    if (!reused) {
      throw;
    }
    // A gate may have damaged it, say by leaving a read-only folder in git's way.
    remove_tree(folder_);
    empty_submodules_ = update_checkout(repository, commit, folder_);
  }
}

Snapshot::~Snapshot() {
  std::error_code error;
  for (const fs::path& link : links_) {
    if (fs::remove(link, error); error) {
      return;
    }
  }
  fs::remove(in_use_, error);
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
  fs::create_symlink(user_root_ / path, link);
  links_.push_back(link);
  git::hide_in_checkout(folder_, path);
}

void Snapshot::discard(const fs::path& workspace, const std::function<void()>& waiting) {
  // The lock file stays, or two processes could each hold a lock of their own.
  const File lock = lock_file(workspace / "lock", waiting);
  write_file(workspace / "in-use", "");
  for (const char* name : {"tree", "logs", "in-use"}) {
    remove_tree(workspace / name);
  }
}

}  // namespace gatehouse
