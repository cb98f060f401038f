#include "setup/hook_scripts.hpp"

#include "base/process.hpp"
#include "base/shell.hpp"

namespace gatehouse::setup {
namespace {

constexpr std::string_view header = "#!/bin/sh\n# Written by Gatehouse (hook format ";
constexpr std::string_view format_version = "1";

// As the earlier hook, lefthook would put its own scripts back whenever its config has changed.
constexpr std::string_view hold_lefthook_back = "export LEFTHOOK_NO_AUTO_INSTALL=1\n";

constexpr std::string_view refuse_without_program = R"sh(if [ ! -x "$program" ]; then
  printf '%s\n' "gatehouse: blocked, as ${program:-gatehouse-${0##*/} on PATH} is missing." \
    "To mend the hooks, run \`gatehouse install\` from where Gatehouse is now." \
    "To remove them, run: $removal" >&2
  exit 3
fi
)sh";

// The earlier hook goes first, as it may still change the index or the message.
constexpr std::string_view commit_body = R"sh(if [ -x "$earlier" ]; then
  "$earlier" "$@" || exit
fi
exec "$program" "$@"
)sh";

// Here it goes last, as it may upload. git-lfs cannot install its own hook once this one is in its place.
constexpr std::string_view push_body = R"sh(uses_lfs() {
  command -v git-lfs >/dev/null || return
  [ -d .git ] && [ -z "$GIT_DIR" ] && common=.git || common=$(git rev-parse --git-common-dir)
  [ -d "$common/lfs/objects" ] || git config lfs.storage >/dev/null
}
[ -x "$earlier" ] || uses_lfs || exec "$program" "$@"
refs=$(cat)
replay() { [ -z "$refs" ] || printf '%s\n' "$refs"; }
replay | "$program" "$@" || exit
if [ -x "$earlier" ]; then
  replay | "$earlier" "$@"
else
  replay | git lfs pre-push "$@"
fi
)sh";

}  // namespace

std::string hook_script(std::string_view hook, const Wiring& wiring) {
  const std::string start = concat(header, format_version, "). `gatehouse uninstall` removes it.\n",
                                   hold_lefthook_back, "earlier=", wiring.earlier_hooks, '/', hook, '\n');
  if (!includes(own_hooks, hook)) {
    return start + "[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n";
  }
  return concat(start, "programs=", wiring.programs, "\nprogram=${programs:+$programs/gatehouse-", hook,
                "}\nremoval=", shell_quote(wiring.removal), '\n', refuse_without_program,
                hook == "pre-push" ? push_body : commit_body);
}

Replacement draft_script(const fs::path& file, const Wiring& wiring) {
  constexpr auto executable = static_cast<fs::perms>(0755);
  fs::create_directories(file.parent_path());
  return {file, hook_script(file.filename().native(), wiring), executable};
}

bool is_own_script(const fs::path& file) {
  return fs::is_regular_file(fs::symlink_status(file)) &&
         read_file(file, header.size()).value_or("").starts_with(header);
}

std::string set_aside(const fs::path& older) {
  fs::path backup = older;
  for (int number = 1; is_present(backup); ++number) {
    backup = concat(older.native(), ".replaced-", number);
  }
  fs::rename(older, backup);
  return concat("An older hook no longer runs; it is saved as ", backup.native(), '.');
}

std::optional<fs::path> program_of(const fs::path& script, const fs::path& work_tree) {
  const std::string text = read_file(script).value_or("");
  const std::string assignments = text.substr(0, text.find("\nremoval="));
  const Completed reply =
      run({.arguments = {"/bin/sh", "-c", assignments + "\nprintf %s \"$program\"", script},
           .folder = work_tree});
  return is_executable(reply.out) ? std::optional(fs::path(reply.out)) : std::nullopt;
}

}  // namespace gatehouse::setup
