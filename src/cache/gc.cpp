#include "cache/gc.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/cache_folder.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/pattern.hpp"

namespace gatehouse {
namespace {

using FileClock = fs::file_time_type::clock;

constexpr int64_t default_cache_limit = int64_t{10} << 30;
constexpr std::chrono::hours trim_interval{1};
constexpr std::chrono::days longest_unused{30};
constexpr std::chrono::days longest_scratch_life{1};

/// An entry, or a snapshot or a tool with all that it holds.
struct Stored {
  enum class Kind { entry, snapshot, tool };

  fs::path path;
  fs::file_time_type last_use;
  int64_t bytes = 0;
  Kind kind = Kind::entry;
};

// Other runs add and remove files meanwhile, so what cannot be read counts as gone.

fs::file_time_type last_change_of(const fs::path& path) {
  std::error_code gone;
  return fs::last_write_time(path, gone);
}

int64_t bytes_on_disk(const fs::path& path) {
  constexpr int64_t block_bytes = 512;
  throw_if_interrupted();
  struct stat status {};
  int64_t bytes = ::lstat(path.c_str(), &status) == 0 ? status.st_blocks * block_bytes : 0;
  for (const fs::path& child : S_ISDIR(status.st_mode) ? list_folder(path) : std::vector<fs::path>()) {
    bytes += bytes_on_disk(child);
  }
  return bytes;
}

bool is_lock(const fs::path& path) {
  return path.native().ends_with("lock");
}

/// Only Gatehouse's own folders: GATEHOUSE_CACHE_DIR may name one that holds more.
std::vector<Stored> inventory_of(const Cache& cache) {
  std::vector<Stored> stored;
  for (const fs::path& folder : list_folder(cache.entries_folder())) {
    for (const fs::path& entry : list_folder(folder)) {
      stored.push_back({entry, last_change_of(entry), bytes_on_disk(entry), Stored::Kind::entry});
    }
  }
  for (const auto& [parent, kind] : {std::pair(cache.snapshots_folder(), Stored::Kind::snapshot),
                                     std::pair(cache.tools_folder(), Stored::Kind::tool)}) {
    for (const fs::path& folder : list_folder(parent)) {
      // Each use sets the folder's time.
      if (!std::ranges::all_of(list_folder(folder), is_lock)) {
        stored.push_back({folder, last_change_of(folder), bytes_on_disk(folder), kind});
      }
    }
  }
  return stored;
}

/// In the order in which a run takes them: the snapshot's own comes last.
std::vector<fs::path> locks_of(const fs::path& snapshot) {
  std::vector<fs::path> locks = list_folder(snapshot);
  std::erase_if(locks, [](const fs::path& path) { return path.extension() != ".lock"; });
  locks.push_back(snapshot / "lock");
  return locks;
}

/// Removes a tool, or a snapshot with its logs and builds. The caller holds its locks.
void discard_snapshot(const fs::path& snapshot) {
  // The lock files stay, or two processes could each hold a lock of their own.
  write_file(snapshot / "in-use", "");
  for (const auto& entry : fs::directory_iterator(snapshot)) {
    if (const std::string name = entry.path().filename(); !name.ends_with("lock") && name != "in-use") {
      remove_tree(entry.path());
    }
  }
  fs::remove(snapshot / "in-use");
}

/// False if it is in use.
bool try_to_remove(const Stored& stored) {
  if (stored.kind == Stored::Kind::entry) {
    fs::remove(stored.path);
    return true;
  }
  auto locks = transformed<std::vector<File>>(locks_of(stored.path), try_lock_file);
  if (!std::ranges::all_of(locks, &File::is_open)) {
    return false;
  }
  discard_snapshot(stored.path);
  return true;
}

void sweep_scratch_folders() {
  for (const fs::path& path : list_folder(fs::temp_directory_path())) {
    struct stat status {};
    if (path.filename().native().starts_with(scratch_prefix) && ::lstat(path.c_str(), &status) == 0 &&
        status.st_uid == ::geteuid() && last_change_of(path) < FileClock::now() - longest_scratch_life) {
      remove_tree(path);
    }
  }
}

void trim_to(int64_t limit, const Cache& cache, fs::file_time_type spared_since) {
  std::vector<Stored> inventory = inventory_of(cache);
  std::ranges::sort(inventory, {}, &Stored::last_use);
  int64_t total = 0;
  for (const Stored& stored : inventory) {
    total += stored.bytes;
  }
  const auto expiry = FileClock::now() - longest_unused;
  for (const Stored& stored : inventory) {
    // A tool cannot be had again without a network, so only disuse removes it.
    if (((total > limit && stored.kind != Stored::Kind::tool) || stored.last_use < expiry) &&
        stored.last_use < spared_since && try_to_remove(stored)) {
      total -= stored.bytes;
    }
  }
  sweep_scratch_folders();
}

}  // namespace

CacheUsage usage_of(const Cache& cache) {
  CacheUsage usage;
  for (const Stored& stored : inventory_of(cache)) {
    const bool is_tool = stored.kind == Stored::Kind::tool;
    const bool is_entry = stored.kind == Stored::Kind::entry;
    ++(is_tool ? usage.tools : is_entry ? usage.entries : usage.snapshots);
    (is_tool ? usage.tool_bytes : is_entry ? usage.entry_bytes : usage.snapshot_bytes) += stored.bytes;
  }
  return usage;
}

int64_t cache_limit() {
  const std::string_view given = trim(env_value("GATEHOUSE_CACHE_LIMIT"));
  if (given.empty()) {
    return default_cache_limit;
  }
  const auto parts = Pattern(R"((?i)^(\d{1,6}(?:\.\d{1,6})?) ?([kmgt])(?:i?b)?$)").groups(given);
  if (!parts) {
    throw UsageError(concat("GATEHOUSE_CACHE_LIMIT is '", given, "'; set it to a size such as 500M or 20G"));
  }
  const size_t power = std::string_view("kmgt").find(lower(parts->back())) + 1;
  return static_cast<int64_t>(std::stod(std::string(parts->front())) *
                              static_cast<double>(int64_t{1} << (10 * power)));
}

void clear_cache(const Cache& cache, const std::function<void()>& waiting) {
  remove_tree(cache.entries_folder());
  remove_tree(cache.folder() / cached_policies_folder);
  std::vector<fs::path> folders = list_folder(cache.snapshots_folder());
  append(folders, list_folder(cache.tools_folder()));
  for (const fs::path& snapshot : folders) {
    if (fs::is_directory(snapshot)) {
      std::vector<File> locks;
      for (const fs::path& path : locks_of(snapshot)) {
        locks.push_back(lock_file(path, waiting));
      }
      discard_snapshot(snapshot);
    }
  }
}

void trim_cache(const Cache& cache) {
  trim_to(cache_limit(), cache, fs::file_time_type::max());
}

void trim_cache_if_due(const Cache& cache, int64_t limit) try {
  const fs::path stamp = cache.folder() / "last-trim";
  const auto an_hour_ago = FileClock::now() - trim_interval;
  if (fs::exists(cache.folder()) && last_change_of(stamp) < an_hour_ago) {
    write_file(stamp, "\n");
    trim_to(limit, cache, an_hour_ago);
  }
} catch (const std::runtime_error&) {
  // A cache that cannot be trimmed changes no verdict.
  return;
}

}  // namespace gatehouse
