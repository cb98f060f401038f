#pragma once

#include "exec/snapshot.hpp"
#include "kernels/toolkit.hpp"
#include "settings/kernels.hpp"

namespace gatehouse::kernels {

/// What the head and the bases of one run share. It must not be copied, because its members point at it.
struct Session {
  const git::Repository& repository;
  const Context& context;
  Lazy<Toolkit> toolkit{[this] { return Toolkit(context); }};
  /// Taken before any snapshot. Otherwise two runs could each hold one snapshot and wait for the other.
  Lazy<File> lock{[this] { return lock_file(slot_folder(0) / "run.lock", context.on_waiting()); }};

  /// Slot 0 is for the head, and the others are for the bases. The folders are reused between runs.
  fs::path slot_folder(size_t slot) const {
    return context.cache->snapshot_folder(repository, concat("kernels-", slot));
  }
};

/// A Snapshot with the folders that a build needs. It is separate from the snapshot of the gates, so that
/// neither disturbs the other. It is created on first use, because a run from the cache needs no files.
class Checkout {
 public:
  Checkout(const Session& session, size_t slot, Revision revision, const KernelsSettings& settings)
      : session_(session), slot_(slot), revision_(std::move(revision)), settings_(settings) {}

  const fs::path& folder() { return snapshot().folder(); }
  /// Where a CMake project is configured. It is kept between runs.
  fs::path build_folder() { return folder().parent_path() / "build"; }
  /// Emptied at the start of each run, because a compiler that is killed leaves its files behind.
  fs::path scratch_folder() { return folder().parent_path() / "scratch"; }
  const Environment& environment();

  /// Runs `tool` in folder() with the rule's timeout. `out` of the result has stdout and stderr together.
  /// `on_output` gets the output so far, many times a second. Thread-safe once the snapshot exists.
  ProcessResult run(const Tool& tool, Command command, const std::function<void(std::string_view)>& on_output,
                    const Strings& launcher = {});

  /// Replaces the placeholders in `text` with this checkout's folders.
  std::string expand(std::string_view text);
  /// The reverse, for a compiler's output. Paths in the snapshot become relative to the repository's root.
  std::string portable(std::string_view text);

 private:
  const Snapshot& snapshot();

  const Session& session_;
  size_t slot_;
  Revision revision_;
  const KernelsSettings& settings_;
  std::optional<Snapshot> snapshot_;
  Environment environment_;
};

}  // namespace gatehouse::kernels
