#pragma once

#include "engine/rule.hpp"
#include "exec/snapshot.hpp"
#include "kernels/toolkit.hpp"

namespace gatehouse::kernels {

/// What the commits of one run share. Each part is set up on first use.
struct Session {
  Session(const git::Repository& judged, const Context& run_context);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const git::Repository& repository;
  const Context& context;
  Lazy<Toolkit> toolkit;
  /// Taken before any snapshot, or two runs could each hold one and wait for the other's.
  Lazy<File> lock;
};

/// One commit's files on disk, apart from the gates' snapshot so that neither disturbs the other's build.
/// Nothing is written until a folder is asked for, as a run from the cache needs none.
class Checkout {
 public:
  /// Each `slot` is a folder that is reused from run to run. With no `commit`, the index.
  Checkout(const Session& session, size_t slot, std::optional<git::Oid> commit, Lazy<git::Tree> tree,
           Strings links);

  const Session& session() const { return session_; }
  const Strings& links() const { return links_; }
  const fs::path& folder();
  /// Where a CMake project is configured. It is kept between runs.
  fs::path build_folder() { return folder().parent_path() / "build"; }
  /// Emptied at the start of each run, as a compiler that is killed leaves its files behind.
  fs::path scratch_folder() { return folder().parent_path() / "scratch"; }
  const Environment& environment();

  /// `text` with this checkout's folders in place of the marks.
  std::string expand(std::string_view text);
  /// The reverse, for a compiler's output: paths in the snapshot become the repository's own.
  std::string portable(std::string_view text);

 private:
  void create();

  const Session& session_;
  size_t slot_;
  std::optional<git::Oid> commit_;
  Lazy<git::Tree> tree_;
  Strings links_;
  std::optional<Snapshot> snapshot_;
  Environment environment_;
};

}  // namespace gatehouse::kernels
