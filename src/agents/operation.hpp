#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse::agents {

/// Something that a tool call would do, and that a policy may restrict.
struct Operation {
  enum class Kind {
    stage,
    commit,
    push,
    pull_request,
    /// pip or uv.
    install_python,
    /// Skips the git hooks, or switches them off.
    bypass,
    /// Creates or changes one file.
    write,
    /// Deletes, moves or replaces a file, or a folder with all that it holds.
    remove,
    /// Drops the edits to a file that are not committed.
    discard,
    /// git init or clone.
    create_repository,
  };

  Kind kind;
  /// The file, or else the folder that the command runs in. It is absolute.
  fs::path path;
  /// The command or option, as it is shown to the user.
  std::string command{};
  /// The files that `git add` names, unless an option makes it stage others too.
  std::vector<fs::path> staged{};
  /// If not empty, only the files below `path` that this glob matches are meant.
  std::string glob{};

  bool is_on_file() const { return kind == Kind::write || kind == Kind::remove || kind == Kind::discard; }
};
using Operations = std::vector<Operation>;

/// Throws UsageError for a script that is too large or too deeply nested.
Operations operations_of_script(std::string_view script, const fs::path& folder);
/// For a unified diff, or the patch format of OpenAI's models.
Operations operations_of_patch(std::string_view patch, const fs::path& folder);

/// The nearest folder at or above `path` that has a .git; empty if there is none.
fs::path checkout_around(const fs::path& path);

}  // namespace gatehouse::agents
