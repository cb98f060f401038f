#pragma once

#include "exec/tool.hpp"

namespace gatehouse {

/// uv, which resolves and installs every pinned tool. It takes only wheels, so no package's code runs.
/// Each call throws Blocked with uv's reason and a remedy.
class Uv {
 public:
  /// A `lock` stays held until uv has ended, even if this process is killed.
  explicit Uv(const Context& context, const File* lock = nullptr);

  /// The exact version of every package in `set` and of its dependencies, for all platforms.
  Strings resolve(const PackageSet& set) const;
  /// The highest version that `requirement` allows.
  std::string newest_version(const std::string& requirement) const;
  /// Creates a virtual environment. Without `locked` versions, the dependencies are those that were current
  /// when the pinned packages were published. Returns false if the index does not say when that was.
  bool install(const PackageSet& set, const Strings& locked, const fs::path& folder) const;

 private:
  ProcessResult try_run(Strings arguments, const Strings& requirements) const;
  /// The output of a run that has succeeded.
  std::string output_of(const ProcessResult& result) const;
  std::string run(const Strings& arguments, const Strings& requirements) const;
  /// Options that hide what was published after the exact pins of `set`.
  Strings cutoff_options(const PackageSet& set, const fs::path& folder) const;

  const Context& context_;
  const File* lock_;
  Tool tool_;
};

}  // namespace gatehouse
