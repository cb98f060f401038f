#include "setup/hook_scripts.hpp"

#include "base/shell.hpp"
#include "exec/tool.hpp"

namespace gatehouse::setup {
namespace {

constexpr std::string_view header = "#!/bin/sh\n# Written by Gatehouse (hook format ";
constexpr std::string_view format_version = "5";

// Users commit these scripts, so their text changes only with `format_version`. No script may contain the
// word lefthook, because `lefthook uninstall` deletes every hook that does.

// An upgrade or a new virtual environment may have taken the programs away. A relative folder on PATH could
// be the repository's own.
constexpr std::string_view find_moved_programs = R"sh([ -x "$programs/gatehouse-pre-commit" ] ||
  for found in "$(command -v gatehouse-pre-commit)" copy; do
    [ "$found" != copy ] ||
      found=$(git rev-parse --path-format=absolute --git-common-dir)/gatehouse-programs/bin/gatehouse-pre-commit
    case $found in /*) [ ! -x "$found" ] || { programs=${found%/*}; break; } ;; esac
  done
)sh";

// This runs at every commit, so it uses only shell builtins unless there is something to repair.
constexpr std::string_view watch_body = R"sh(  for hook in pre-commit commit-msg pre-push; do
    line=
    [ ! -f "${0%/*}/$hook" ] || { read -r line; read -r line; } <"${0%/*}/$hook"
    case $line in "# Written by Gatehouse"*) ;; *) outdated=1 ;; esac
  done
  [ -z "$outdated" ] || [ ! -x "$programs/gatehouse" ] || "$programs/gatehouse" install --repair </dev/null >&2
  return 0
}
)sh";

constexpr std::string_view missing_program_check = R"sh(if [ ! -x "$program" ]; then
  printf '%s\n' "gatehouse: blocked, as ${program:-gatehouse-${0##*/} on PATH} is missing." \
    "To mend the hooks, run \`gatehouse install\` from where Gatehouse is now." \
    "To remove them, run: $removal" >&2
  exit 3
fi
[ -z "$GATEHOUSE_PROBE" ] || exec "$program" "$@"
)sh";

// pre-commit and prek rename a script that they replace, and call it. It must not call them back, not even
// through the script of another installation, which pre-commit would refuse to run.
constexpr std::string_view avoid_calling_back =
    R"sh([ "${0##*/}" = "${earlier##*/}" ] ||
  ! { cmp -s "$earlier" "${0%/*}/${earlier##*/}" || grep -qs hook-impl "$earlier"; } || earlier=
)sh";

// Once Gatehouse has replaced pre-commit or prek, their config is deleted, and their hook would fail.
constexpr std::string_view call_earlier =
    R"sh(call_earlier() { PRE_COMMIT_ALLOW_NO_CONFIG=1 PREK_ALLOW_NO_CONFIG=1 "$earlier" "$@"; }
)sh";

// The earlier hook goes first, as it may still change the index or the message. It may also reinstall itself.
constexpr std::string_view commit_body = R"sh(if [ -x "$earlier" ]; then
  call_earlier "$@"
  status=$?
  watch
  [ $status = 0 ] || exit $status
fi
run "$@"
)sh";

// At a push the earlier hook goes last, as it may upload. git-lfs cannot install its own hook once this one
// is in its place.
constexpr std::string_view push_body = R"sh(uses_lfs() {
  command -v git-lfs >/dev/null || return
  [ -d .git ] && [ -z "$GIT_DIR" ] && common=.git || common=$(git rev-parse --git-common-dir)
  [ -d "$common/lfs/objects" ] || git config lfs.storage >/dev/null
}
[ -x "$earlier" ] || uses_lfs || run "$@"
trap watch EXIT
refs=$(cat)
replay() { [ -z "$refs" ] || printf '%s\n' "$refs"; }
replay | run "$@" || exit
if [ -x "$earlier" ]; then
  replay | call_earlier "$@"
else
  replay | git lfs pre-push "$@"
fi
)sh";

// git runs these before a commit or after a push, and hook managers seldom use them.
constexpr std::string_view repair_hooks[] = {"post-index-change", "prepare-commit-msg",
                                             "reference-transaction"};
// Forwarded even if the other folder does not have them yet.
constexpr std::string_view common_hooks[] = {"applypatch-msg",   "pre-applypatch",     "post-applypatch",
                                             "pre-merge-commit", "prepare-commit-msg", "post-commit",
                                             "pre-rebase",       "post-checkout",      "post-merge",
                                             "post-rewrite",     "pre-auto-gc"};
// Forwarded only if it has them, because their mere presence slows git down or changes what it does.
constexpr std::string_view rare_hooks[] = {"reference-transaction", "post-index-change", "sendemail-validate",
                                           "push-to-checkout",      "pre-receive",       "update",
                                           "proc-receive",          "post-receive",      "post-update",
                                           "p4-pre-submit",         "p4-changelist",     "p4-post-changelist",
                                           "p4-prepare-changelist"};

}  // namespace

std::set<std::string_view> hooks_to_forward(const fs::path& earlier, bool include_common) {
  std::set<std::string_view> names(checking_hooks.begin(), checking_hooks.end());
  const auto exists = [&earlier](std::string_view name) { return is_executable(earlier / name); };
  std::ranges::copy_if(common_hooks, std::inserter(names, names.end()),
                       [&](std::string_view name) { return include_common || exists(name); });
  std::ranges::copy_if(rare_hooks, std::inserter(names, names.end()), exists);
  return names;
}

std::string hook_script(std::string_view hook, const ScriptOptions& options) {
  const std::string watch =
      options.is_outdated.empty()
          ? "watch() { :; }\n"
          : concat("watch() {\n  outdated=\n  ! ", options.is_outdated, " || outdated=1\n", watch_body);
  const std::string start =
      concat(header, format_version, "). `gatehouse uninstall` removes it.\nprograms=", options.programs,
             '\n', find_moved_programs, watch);
  if (options.earlier_hooks.empty()) {
    // git calls this one for each step of a transaction.
    return concat(start, hook == "reference-transaction" ? "[ \"$1\" = committed ] || exit 0\n" : "",
                  "watch\n");
  }
  const std::string chained = concat(start, "earlier=", options.earlier_hooks, '/', hook, '\n');
  if (!includes(checking_hooks, hook)) {
    return concat(chained, includes(repair_hooks, hook) ? "watch\n" : "",
                  "[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n");
  }
  // Going past the launcher saves a process. Committed scripts may meet an earlier release, which lacks --as.
  const bool is_direct = hook != "commit-msg" && !options.is_outdated.empty();
  const std::string run =
      concat("run() { exec ", is_direct ? "\"$programs/gatehouse\" --as " : "", "\"$program\" \"$@\"; }\n");
  return concat(chained, "program=${programs:+$programs/gatehouse-", hook,
                "}\nremoval=", shell_quote(options.removal), '\n', missing_program_check, avoid_calling_back,
                call_earlier, run, hook == "pre-push" ? push_body : commit_body);
}

AtomicFile prepare_script(const fs::path& file, const ScriptOptions& options) {
  constexpr auto executable = static_cast<fs::perms>(0755);
  fs::create_directories(file.parent_path());
  return {file, hook_script(file.filename().native(), options), executable};
}

void write_repair_hooks(const fs::path& folder, const fs::path& programs, const std::string& is_outdated) {
  // They forward nothing, because looking up the earlier folder would slow down every `git add`.
  for (const std::string_view name : repair_hooks) {
    if (!is_present(folder / name)) {
      prepare_script(folder / name, {shell_quote(programs.native()), "", "", is_outdated}).commit();
    }
  }
}

Strings advice_on_pre_commit(const fs::path& earlier) {
  Strings scripts;
  for (const std::string_view name : checking_hooks) {
    if (is_executable(earlier / name) && !is_gatehouse_script(earlier / name) &&
        contains(read_file(earlier / name).value_or(""), "hook-impl")) {
      scripts.push_back(earlier / name);
    }
  }
  if (scripts.empty()) {
    return {};
  }
  return {
      concat("pre-commit or prek still runs too, so any hook that `gatehouse init` has imported runs twice. "
             "Gatehouse does not need it, even for the `pre-commit` rule. To stop it, run: rm ",
             shell_line(scripts))};
}

bool is_gatehouse_script(const fs::path& file) {
  return fs::is_regular_file(fs::symlink_status(file)) &&
         read_file(file, header.size()).value_or("").starts_with(header);
}

std::string back_up_hook(const fs::path& older) {
  fs::path backup = older;
  for (int number = 1; is_present(backup); ++number) {
    backup = concat(older.native(), ".replaced-", number);
  }
  fs::rename(older, backup);
  return concat("An older hook no longer runs; it is saved as ", backup.native(), '.');
}

void remove_folder_if_empty(const fs::path& folder, std::string_view contents, Strings& messages) {
  if (!list_folder(folder).empty()) {
    messages.push_back(concat(contents, " remain in ", folder.native(), '.'));
  } else if (fs::is_directory(folder)) {
    fs::remove(folder);
  }
}

bool reaches_program(const fs::path& script, const fs::path& work_tree, const Context& context) try {
  const std::string question = concat("probe of ", script.filename().native());
  const ProcessResult reply =
      Tool::require(context, {.name = fs::absolute(script)})
          .run({.arguments = {},
                .environment = Environment::current().set("GATEHOUSE_PROBE", question),
                .folder = work_tree,
                .timeout = std::chrono::seconds(30)});
  return trim(reply.out) == question;
} catch (const Blocked&) {
  return false;
}

bool is_old_script(const fs::path& script) {
  return read_file(script).value_or("").starts_with(concat(header, "1)"));
}

}  // namespace gatehouse::setup
