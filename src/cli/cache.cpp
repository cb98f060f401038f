#include "cli/commands.hpp"

#include "engine/snapshot.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

struct Usage {
  int64_t files = 0;
  int64_t bytes = 0;
};

Usage usage_of(const fs::path& folder) {
  Usage usage;
  if (fs::exists(folder)) {
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (fs::is_regular_file(entry.symlink_status())) {
        usage = {usage.files + 1, usage.bytes + static_cast<int64_t>(entry.file_size())};
      }
    }
  }
  return usage;
}

std::vector<fs::path> workspaces(const Cache& cache) {
  if (!fs::exists(cache.snapshots_folder())) {
    return {};
  }
  return {fs::directory_iterator(cache.snapshots_folder()), fs::directory_iterator()};
}

}  // namespace

ExitCode cache_command(const Options& options) {
  const Context context = user_context(options.called_as);
  const Cache& cache = *context.cache;
  if (options.subject == "clear") {
    // Only Gatehouse's own folders go: GATEHOUSE_CACHE_DIR may name a folder that holds more.
    remove_tree(cache.entries_folder());
    for (const fs::path& workspace : workspaces(cache)) {
      Snapshot::discard(workspace, [&context] { context.progress("waiting for a running gate", ""); });
    }
    context.progress("", "");
  }
  constexpr int64_t mebibyte = int64_t{1024} * 1024;
  const int64_t entries = usage_of(cache.entries_folder()).files;
  const int64_t bytes = usage_of(cache.snapshots_folder()).bytes;
  const int64_t snapshots =
      std::ranges::count_if(workspaces(cache), [](const fs::path& one) { return fs::exists(one / "tree"); });
  if (options.format == "json") {
    print(stdout, render_json("cache", Record{{"folder", cache.folder().native()},
                                              {"entries", entries},
                                              {"snapshots", snapshots},
                                              {"snapshot_bytes", bytes}}));
  } else {
    print(stdout, concat("folder:    ", printable(cache.folder().native()), "\nentries:   ", entries,
                         "\nsnapshots: ", snapshots, " (", (bytes + mebibyte - 1) / mebibyte, " MiB)\n"));
  }
  return ExitCode::passed;
}

}  // namespace gatehouse::cli
