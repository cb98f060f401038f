#pragma once

#include "base/error.hpp"
#include "base/process.hpp"
#include "exec/context.hpp"
#include "exec/tool_environment.hpp"

namespace gatehouse {

/// A program that a check needs, and where it may be.
struct ToolRequest {
  /// A name to look for on PATH, or a path.
  std::string name;
  /// The checkout, where relative paths start and where the program is asked for its version.
  fs::path root{};
  /// Folders of the checkout to search before PATH.
  Strings folders{};
  /// What its version must start with, such as "18" or "0.14.2"; empty for any.
  std::string version{};
  /// The arguments that make it print its version; empty if it cannot.
  Strings version_arguments{"--version"};
  /// The file may stay the same while the version behind it changes. Scripts and shims are known as such.
  bool is_proxy = false;
  /// The packages of an environment of its own, in which it then runs.
  std::optional<PackageSet> packages{};
  bool may_be_pinned = true;
  /// False only for a program that loads no code from what it is given. It may then run on an untrusted
  /// change, and is never taken from the checkout.
  bool runs_project_code = true;
  Environment environment = Environment::for_tools();
};

/// No program fits a request. The text says why.
struct MissingTool : Blocked {
  MissingTool(const std::string& problem, bool wrong_version)
      : Blocked(problem), has_wrong_version(wrong_version) {}
  /// One was found, but of another version.
  bool has_wrong_version;
};

/// A program that has been found and has passed the trust check. It is the only way for a check to run one.
class Tool {
 public:
  /// A pinned program is installed if it has to be. Throws Untrusted, MissingTool, or Blocked if the
  /// installation fails.
  static Tool require(const Context& context, const ToolRequest& request);
  /// The same, with nothing in place of MissingTool.
  static std::optional<Tool> find(const Context& context, const ToolRequest& request);

  const fs::path& path() const { return path_; }
  /// Whether it runs in an environment that Gatehouse has installed.
  bool is_pinned() const { return pinned_.has_value(); }
  /// For a cache key: it changes whenever the program does.
  const std::string& identity() const;
  /// Such as "14.0.6"; empty if it cannot tell. Throws Blocked if it fails when asked.
  std::string version() const;
  /// What it prints when given `arguments`. The answer is cached until its file or `other_inputs` changes.
  /// Throws Blocked if it fails.
  std::string query(const Strings& arguments, std::string_view other_inputs = {}) const;

  /// `command.arguments` follow the program, and `launcher` goes before it. Unless the command names a
  /// process group, it gets one of its own. May be called from several threads.
  ProcessResult run(Command command, const Strings& launcher = {}) const;

 private:
  Tool(const Context& context, ToolRequest request, fs::path path, std::optional<ToolEnvironment> pinned);
  std::string ask(const Strings& arguments) const;
  /// What a proxy says of its version, which is asked once in a run and never cached. Nothing for a plain
  /// file.
  const std::optional<std::string>& proxy_reply() const;

  ResultCache cache_;
  ToolRequest request_;
  fs::path path_;
  std::optional<ToolEnvironment> pinned_;
  mutable std::optional<std::optional<std::string>> proxy_reply_;
  mutable std::string identity_;
};

/// How to get a program that is not on PATH.
std::string install_hint(std::string_view program);

}  // namespace gatehouse
