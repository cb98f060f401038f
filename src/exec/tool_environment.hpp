#pragma once

#include "base/environment.hpp"
#include "exec/context.hpp"

namespace gatehouse {

/// The virtual environment of a PackageSet, in the cache.
class ToolEnvironment {
 public:
  /// Only says where it is, or would be.
  ToolEnvironment(const Context& context, PackageSet packages);

  /// Whether all of its files are there. It starts no program.
  bool is_installed() const;
  /// Does nothing if it is installed. Waits while another process installs it. Throws Blocked.
  void install(const Context& context) const;
  /// The same for a check, which does not look for each file if the environment has been used lately.
  void install_for_use(const Context& context) const;

  /// The programs of the packages that were asked for, without Python and the dependencies' programs.
  fs::path programs_folder() const { return folder_ / "programs"; }
  /// Any program of the environment.
  std::optional<fs::path> find(const std::string& program) const;
  /// For a cache key: it names the version of Python and of every package.
  std::string identity() const;
  /// `variables` for a program that runs in this environment.
  Environment activate(Environment variables) const;

 private:
  fs::path virtual_environment() const { return folder_ / "env"; }
  /// Whether an installation has been completed here, for the Python that is there now.
  bool is_ready() const;
  /// Sets the folder's time, which the cache's garbage collection goes by too.
  void mark_as_used() const;
  void reinstall(const Context& context, const File& lock) const;
  /// What the environment depends on outside itself. Empty if its Python is gone.
  std::string location() const;
  /// Returns the packages that are installed.
  Strings link_programs() const;

  PackageSet packages_;
  Strings locked_;
  fs::path folder_;
};

/// `variables` with every pinned tool first on PATH, for a command that may call any of them. Installs those
/// that are missing.
Environment with_pinned_tools(const Context& context, Environment variables);

}  // namespace gatehouse
