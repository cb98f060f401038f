#include "exec/snapshot.hpp"

#include <map>

#include "base/error.hpp"
#include "exec/search_paths.hpp"
#include "git/index.hpp"

namespace gatehouse {

namespace {

constexpr size_t max_logs = 50;

fs::path trusted_folder(const Context& context, const git::Repository& repository, std::string_view purpose) {
  context.require_trust();
  return fs::weakly_canonical(context.cache->snapshot_folder(repository, purpose)) / "tree";
}

/// A link beside the snapshot shares its folder with the lock, the logs and the gates' stored outputs. The
/// garbage collection takes every name there that ends in "lock" for a lock.
void check_sibling(const std::string& path, const fs::path& root) {
  const std::string_view name = file_name_of(path);
  if (const std::string folded = lower(name);
      is_one_of(folded, "tree in-use logs") || folded.ends_with("lock") || folded.starts_with("outputs-v")) {
    throw Blocked(
        concat("cannot link ", path,
               ", because the snapshot keeps a file of its own under that name; link it under another name"));
  }
  if (is_within(root, root / path)) {
    throw Blocked(concat("cannot link ", path,
                         ", which holds the working files of this checkout; remove it from `link`"));
  }
}

}  // namespace

Revision Revision::at(const git::Repository& repository, const git::Oid& commit) {
  const auto shared = Lazy<git::Repository>::of(repository);
  return {shared, commit, Lazy<git::Tree>([shared, commit] { return git::Tree(*shared, commit); })};
}

Snapshot::Snapshot(const Context& context, Revision revision, const SnapshotOptions& options)
    : revision_(std::move(revision)),
      stale_(options.stale),
      folder_(trusted_folder(context, repository(), options.purpose)),
      commit_(revision_.commit ? *revision_.commit : commit_index(repository())),
      in_use_(folder_.parent_path() / "in-use"),
      lock_(lock_file(folder_.parent_path() / "lock", context.on_waiting())) {
  // After a kill, neither the files nor a half-written build output can be trusted.
  const bool was_killed = fs::exists(in_use_);
  if (was_killed) {
    remove_tree(folder_);
  }
  write_file(in_use_, "");
  options.before_update(folder_, was_killed);
  const bool reused = fs::exists(folder_);
  try {
    empty_submodules_ = update_checkout(repository(), commit_, folder_, git::Keep::nothing, stale_);
  } catch (const std::runtime_error&) {
    if (!reused) {
      throw;
    }
    // A gate may have damaged it, say by leaving a read-only folder in git's way.
    remove_tree(folder_);
    empty_submodules_ = update_checkout(repository(), commit_, folder_, git::Keep::nothing, stale_);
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

void Snapshot::restore() {
  remove_links();
  update_checkout(repository(), commit_, folder_, git::Keep::untracked, stale_);
}

void Snapshot::link_all(const Strings& paths) {
  for (const std::string& path : paths) {
    if (tree().has(path)) {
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
  const bool is_sibling = folder_of(path) == "../";
  if (is_sibling) {
    check_sibling(path, repository().root());
  } else if (!is_within(link.parent_path(), folder_)) {
    // Through another link, what is removed below would be the user's own file.
    throw Blocked(concat("cannot link ", path, ", which lies below another link; name only the outer path"));
  }
  remove_tree(link);
  fs::create_directories(link.parent_path());
  fs::create_symlink(repository().root() / path, link);
  links_.push_back(link);
  if (!is_sibling) {
    git::exclude_in_checkout(folder_, path);
  }
}

Environment Snapshot::redirect(Environment environment, const Strings& links) const {
  return redirect_search_paths(std::move(environment), repository().root(), folder_, tree(), links)
      .set("PWD", folder_.native());
}

fs::path Snapshot::new_log(std::string_view name) const {
  const fs::path folder = folder_.parent_path() / "logs";
  fs::create_directories(folder);
  std::multimap<fs::file_time_type, fs::path> logs;
  for (const auto& entry : fs::directory_iterator(folder)) {
    logs.emplace(entry.last_write_time(), entry.path());
  }
  for (; logs.size() >= max_logs; logs.erase(logs.begin())) {
    fs::remove(logs.begin()->second);
  }
  return folder / concat(name, '-', commit_.abbreviated(), ".log");
}

}  // namespace gatehouse
