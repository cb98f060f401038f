#include "agents/call.hpp"
#include "base/shell.hpp"
#include "git/config.hpp"
#include "policy/policy.hpp"

namespace gatehouse::agents {
namespace {

/// A command of git that is an act, unless it has one of some options.
struct Verb {
  std::string_view names;
  Act::Kind kind;
  std::string_view harmless{};
  Syntax syntax{};
};

constexpr Syntax commit_syntax{
    "-m -F -C -c -t --message --file --author --date --template --trailer --fixup --squash --cleanup "
    "--reuse-message --reedit-message --pathspec-from-file",
    "-u -S"};
constexpr Syntax merge_syntax{
    "-m -F -s -X -x --message --file --strategy --strategy-option --onto --exec --mainline", "-S"};

constexpr Verb verbs[] = {
    {"add stage rm mv", Act::Kind::stage, "-n --dry-run"},
    {"update-index", Act::Kind::stage, "--refresh --really-refresh"},
    {"commit", Act::Kind::commit, "--dry-run --short --porcelain --long", commit_syntax},
    {"commit-tree", Act::Kind::commit},
    {"merge", Act::Kind::commit, "--abort --quit --ff-only --no-commit --squash", merge_syntax},
    {"cherry-pick revert", Act::Kind::commit, "--abort --quit -n --no-commit", merge_syntax},
    {"rebase am", Act::Kind::commit, "--abort --quit --show-current-patch", merge_syntax},
    {"pull", Act::Kind::commit, "--dry-run --ff-only", merge_syntax},
    {"push send-pack", Act::Kind::push, "-n --dry-run", {"-o --push-option --repo --receive-pack --exec"}}};

/// No alias can have one of these names, so there is no need to ask git.
constexpr std::string_view common_verbs =
    "status diff log show branch fetch switch reset stash tag remote rev-parse rev-list ls-files "
    "ls-tree ls-remote grep blame "
    "cat-file describe clone init worktree merge-base reflog shortlog clean help version config apply "
    "checkout restore submodule bisect";

bool skips_hooks(std::string_view verb, const Arguments& arguments) {
  // git takes any start of an option that is not ambiguous.
  return arguments.has("--no-verify --no-verif --no-veri") ||
         (is_one_of(verb, "commit am") && arguments.has("-n")) || verb == "send-pack";
}

void read_config(const Call& call, Words words) {
  const Arguments arguments(words, {"-f -t --file --blob --type --default --value"});
  const bool has_verb =
      is_one_of(arguments.operand(0), "set unset get list edit remove-section rename-section");
  const std::string key = lower(arguments.operand(has_verb ? 1 : 0));
  const bool reads =
      arguments.has("--get --get-all --get-regexp -l --list") || is_one_of(arguments.operand(0), "get list");
  const bool drops_section =
      arguments.has("--remove-section --rename-section") || arguments.operand(0).ends_with("-section");
  if ((key == "core.hookspath" && !reads &&
       (has_verb || arguments.operands().size() > 1 || arguments.has("--unset --unset-all"))) ||
      (key == "core" && drops_section)) {
    call.add(Act::Kind::bypass, "git config core.hooksPath");
  }
  // The alias may be used before git could be asked about it.
  if (key.starts_with("alias.") && !reads && contains(join(arguments.operands(), " "), "--no-verify")) {
    call.add(Act::Kind::bypass, "--no-verify");
  }
}

void read_file_changes(const Call& call, std::string_view verb, Words words) {
  const Arguments arguments(words, {"-b -B -s -e -o -c -j --source --orphan --branch --depth --origin "
                                    "--reference --template --initial-branch"});
  const Strings& operands = arguments.operands();
  if (verb == "apply" && !arguments.has("--check --stat --numstat --summary")) {
    if (arguments.has("--cached --index -3 --3way")) {
      call.add(Act::Kind::stage, "git apply");
    }
    read_patch_files(call, operands);
  } else if (is_one_of(verb, "rm mv") && !arguments.has("-n --dry-run")) {
    Call plain = call;
    plain.program = verb;
    plain.arguments = words;
    read_writing_call(plain);
  } else if (verb == "checkout" ||
             (verb == "restore" && (!arguments.has("-S --staged") || arguments.has("-W --worktree")))) {
    const size_t first =
        verb == "checkout" ? arguments.dashes().value_or(
                                 operands.size() > 1 && !is_present(call.state.folder / operands[0]) ? 1 : 0)
                           : 0;
    const Strings sources = first > 0 ? Strings{operands[0]} : arguments.values("-s --source");
    for (size_t i = first; i < operands.size(); ++i) {
      call.add_file(sources.empty() || sources[0] == "HEAD" ? Act::Kind::discard : Act::Kind::remove,
                    operands[i]);
    }
  } else if (verb == "clean" && arguments.has("-x -X") && !arguments.has("-n --dry-run -e --exclude") &&
             operands.empty()) {
    if (is_present(call.state.folder / local_policy_file_name)) {
      call.add_file(Act::Kind::remove, std::string(local_policy_file_name));
    }
  } else if (verb == "init" || (verb == "clone" && !operands.empty())) {
    const std::string name = verb == "clone" && operands.size() == 1 ? fs::path(operands[0]).stem().native()
                             : operands.empty()                      ? "."
                                                                     : operands.back();
    call.add_file(Act::Kind::create_repository, name);
  }
}

void read_verb(const Call& call, const Verb& known, const std::string& verb, Words words) {
  const Arguments arguments(words, known.syntax);
  if (arguments.has(known.harmless) || arguments.has("-h --help")) {
    return;
  }
  // Where it cannot fast-forward, a plain pull stops or runs commit-msg.
  if (verb != "pull" || arguments.has("-r --rebase --no-rebase --no-ff")) {
    call.add(known.kind, "git " + verb);
  }
  if (is_one_of(verb, "add stage") &&
      !arguments.has("-A --all -u --update -p --patch -i --interactive -e --edit --pathspec-from-file")) {
    for (const std::string& name : arguments.operands()) {
      call.acts.back().staged.push_back((call.state.folder / name).lexically_normal());
    }
  }
  if (verb == "commit" && (arguments.has("-a --all -p --patch --interactive --pathspec-from-file") ||
                           !arguments.operands().empty())) {
    call.add(Act::Kind::stage, "git commit, with files that are not staged");
  }
  for (const std::string& script : verb == "rebase" ? arguments.values("-x --exec") : Strings{}) {
    call.run_script(script, call.state);
  }
  if (known.kind == Act::Kind::stage) {
    return;
  }
  if (skips_hooks(verb, arguments)) {
    call.add(Act::Kind::bypass, verb == "send-pack" ? "git send-pack" : concat("git ", verb, " --no-verify"));
  }
  for (const auto& [name, value] : call.state.variables) {
    if (evades_hooks(name, call.state)) {
      call.add(Act::Kind::bypass, concat(value ? "setting " : "unsetting ",
                                         name == "GIT_CONFIG_PARAMETERS" ? "core.hooksPath" : name));
    }
  }
}

std::string alias_named(const std::string& verb, const Call& call, const Strings& settings) {
  const std::string start = concat("alias.", lower(verb), '=');
  for (const std::string& setting : settings) {
    if (lower(setting).starts_with(start)) {
      return setting.substr(start.size());
    }
  }
  const fs::path root = checkout_around(call.state.folder);
  return std::string(trim(git::alias_in(root.empty() ? "/" : root, verb)));
}

}  // namespace

void read_git_call(Call call) {
  const Arguments global(
      call.arguments, {.valued = "-C -c --git-dir --work-tree --namespace --config-env", .is_ordered = true});
  const bool is_dashed = call.program != "git";
  if (!is_dashed && (global.operands().empty() || global.has("-h --help --version"))) {
    return;
  }
  const std::string verb = is_dashed ? call.program.substr(4) : global.operands().front();
  const Words words = is_dashed ? call.arguments : Words(global.operands()).subspan(1);
  for (const std::string& folder : is_dashed ? Strings{} : global.values("-C --work-tree --git-dir")) {
    call.state.folder = is_known(folder)
                            ? (call.state.folder /
                               (folder.ends_with(".git") ? fs::path(folder).parent_path() : fs::path(folder)))
                                  .lexically_normal()
                            : call.state.folder;
  }
  const Strings settings = global.values("-c --config-env");
  if (contains(lower(join(settings, " ")), "core.hookspath")) {
    call.state.variables["GIT_CONFIG_PARAMETERS"] = "core.hooksPath";
  }
  read_file_changes(call, verb, words);
  const auto* const known =
      std::ranges::find_if(verbs, [&verb](const Verb& one) { return is_one_of(verb, one.names); });
  const auto inner =
      std::ranges::find_if(words, [](const std::string& word) { return is_one_of(word, "foreach run"); });
  if (known != std::end(verbs)) {
    read_verb(call, *known, verb, words);
  } else if (verb == "config") {
    read_config(call, words);
  } else if (is_one_of(verb, "lfs subtree") && !words.empty() && words[0] == "push" &&
             !includes(words, "--dry-run")) {
    call.add(Act::Kind::push, concat("git ", verb, " push"));
  } else if (is_one_of(verb, "submodule bisect") && inner != words.end()) {
    const Strings command = Arguments({inner + 1, words.end()}, {.is_ordered = true}).operands();
    call.run_script(command.size() == 1 ? command[0] : shell_line(command), call.state);
  } else if (!is_one_of(verb, common_verbs) && is_known(verb)) {
    if (const std::string alias = alias_named(verb, call, settings); !alias.empty()) {
      call.run_script(
          concat(alias.starts_with('!') ? alias.substr(1) : "git " + alias, ' ', shell_line(words)),
          call.state);
    }
  }
}

}  // namespace gatehouse::agents
