#include "agents/call.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "git/config.hpp"
#include "policy/agent.hpp"

namespace gatehouse::agents {
namespace {

/// git subcommands that are an operation, unless they are given one of `harmless_options`.
struct GitCommand {
  std::string_view names;
  Operation::Kind kind;
  std::string_view harmless_options{};
  OptionSyntax syntax{};
};

constexpr OptionSyntax commit_syntax{
    "-m -F -C -c -t --message --file --author --date --template --trailer --fixup --squash --cleanup "
    "--reuse-message --reedit-message --pathspec-from-file",
    "-u -S"};
constexpr OptionSyntax merge_syntax{
    "-m -F -s -X -x --message --file --strategy --strategy-option --onto --exec --mainline", "-S"};

constexpr GitCommand subcommands[] = {
    {"add stage rm mv", Operation::Kind::stage, "-n --dry-run"},
    {"update-index", Operation::Kind::stage, "--refresh --really-refresh"},
    {"commit", Operation::Kind::commit, "--dry-run --short --porcelain --long", commit_syntax},
    {"commit-tree replay filter-branch filter-repo", Operation::Kind::commit},
    {"history", Operation::Kind::commit, "--dry-run"},
    {"merge", Operation::Kind::commit, "--abort --quit --ff-only --no-commit --squash", merge_syntax},
    {"cherry-pick revert", Operation::Kind::commit, "--abort --quit -n --no-commit", merge_syntax},
    {"rebase am", Operation::Kind::commit, "--abort --quit --show-current-patch", merge_syntax},
    {"pull", Operation::Kind::commit, "--dry-run --ff-only", merge_syntax},
    {"push send-pack",
     Operation::Kind::push,
     "-n --dry-run",
     {"-o --push-option --repo --receive-pack --exec"}}};

/// No alias can have one of these names, so there is no need to ask git.
constexpr std::string_view builtin_subcommands =
    "status diff log show branch fetch switch reset stash tag remote rev-parse rev-list ls-files "
    "ls-tree ls-remote grep blame "
    "cat-file describe clone init worktree merge-base reflog shortlog clean help version config apply "
    "checkout restore submodule bisect";

/// Whether `text`, in lower case, names a setting of git that can switch the hooks off.
bool names_hook_switch(std::string_view text) {
  static const BytePattern setting(R"(core\.hookspath|\bhook\.\S+\.enabled)");
  return setting.occurs_in(text);
}

bool skips_hooks(std::string_view subcommand, const Arguments& arguments) {
  // git accepts any unambiguous prefix of an option.
  return arguments.has("--no-verify --no-verif --no-veri") ||
         (is_one_of(subcommand, "commit am") && arguments.has("-n")) || subcommand == "send-pack";
}

void read_config(const Call& call, Words words) {
  const Arguments arguments(words, {"-f -t --file --blob --type --default --value"});
  const bool has_subcommand =
      is_one_of(arguments.operand(0), "set unset get list edit remove-section rename-section");
  const std::string key = lower(arguments.operand(has_subcommand ? 1 : 0));
  const bool reads =
      arguments.has("--get --get-all --get-regexp -l --list") || is_one_of(arguments.operand(0), "get list");
  const bool drops_section =
      arguments.has("--remove-section --rename-section") || arguments.operand(0).ends_with("-section");
  if ((names_hook_switch(key) && !reads &&
       (has_subcommand || arguments.operands().size() > 1 || arguments.has("--unset --unset-all"))) ||
      (key == "core" && drops_section)) {
    call.add(Operation::Kind::bypass, "git config " + (key.starts_with("hook.") ? key : "core.hooksPath"));
  }
  // The same script may use the alias, and git does not know it yet.
  if (key.starts_with("alias.") && !reads && contains(join(arguments.operands(), " "), "--no-verify")) {
    call.add(Operation::Kind::bypass, "--no-verify");
  }
}

void read_file_changes(const Call& call, std::string_view subcommand, Words words) {
  const Arguments arguments(words, {"-b -B -s -e -o -c -j --source --orphan --branch --depth --origin "
                                    "--reference --template --initial-branch"});
  const Strings& operands = arguments.operands();
  if (subcommand == "apply" && !arguments.has("--check --stat --numstat --summary")) {
    if (arguments.has("--cached --index -3 --3way")) {
      call.add(Operation::Kind::stage, "git apply");
    }
    read_patch_files(call, operands);
  } else if (is_one_of(subcommand, "rm mv") && !arguments.has("-n --dry-run")) {
    Call plain = call;
    plain.program = subcommand;
    plain.arguments = words;
    read_writing_call(plain);
  } else if (subcommand == "checkout" ||
             (subcommand == "restore" && (!arguments.has("-S --staged") || arguments.has("-W --worktree")))) {
    const size_t first =
        subcommand == "checkout"
            ? arguments.dashes().value_or(
                  operands.size() > 1 && !is_present(call.state.folder / operands[0]) ? 1 : 0)
            : 0;
    const Strings sources = first > 0 ? Strings{operands[0]} : arguments.values("-s --source");
    for (size_t i = first; i < operands.size(); ++i) {
      call.add_file(
          sources.empty() || sources[0] == "HEAD" ? Operation::Kind::discard : Operation::Kind::remove,
          operands[i]);
    }
  } else if (subcommand == "clean" && arguments.has("-x -X") && !arguments.has("-n --dry-run -e --exclude") &&
             operands.empty()) {
    if (is_present(call.state.folder / local_policy_file_name)) {
      call.add_file(Operation::Kind::remove, std::string(local_policy_file_name));
    }
  } else if (subcommand == "init" || (subcommand == "clone" && !operands.empty())) {
    const std::string name = subcommand == "clone" && operands.size() == 1
                                 ? fs::path(operands[0]).stem().native()
                             : operands.empty() ? "."
                                                : operands.back();
    call.add_file(Operation::Kind::create_repository, name);
  }
}

void read_subcommand(const Call& call, const GitCommand& known, const std::string& subcommand, Words words) {
  const Arguments arguments(words, known.syntax);
  if (arguments.has(known.harmless_options) || arguments.has("-h --help")) {
    return;
  }
  // A plain pull that cannot fast-forward either stops or runs the commit-msg hook.
  if (subcommand != "pull" || arguments.has("-r --rebase --no-rebase --no-ff")) {
    call.add(known.kind, "git " + subcommand);
  }
  if (is_one_of(subcommand, "add stage") &&
      !arguments.has("-A --all -u --update -p --patch -i --interactive -e --edit --pathspec-from-file")) {
    for (const std::string& name : arguments.operands()) {
      call.operations.back().staged.push_back((call.state.folder / name).lexically_normal());
    }
  }
  if (subcommand == "commit" && (arguments.has("-a --all -p --patch --interactive --pathspec-from-file") ||
                                 !arguments.operands().empty())) {
    call.add(Operation::Kind::stage, "git commit, with files that are not staged");
  }
  for (const std::string& script : subcommand == "rebase" ? arguments.values("-x --exec") : Strings{}) {
    call.run_script(script, call.state);
  }
  if (known.kind == Operation::Kind::stage) {
    return;
  }
  if (skips_hooks(subcommand, arguments)) {
    call.add(Operation::Kind::bypass,
             subcommand == "send-pack" ? "git send-pack" : concat("git ", subcommand, " --no-verify"));
  }
  for (const auto& [name, value] : call.state.variables) {
    if (bypasses_hooks(name, call.state)) {
      call.add(Operation::Kind::bypass, concat(value ? "setting " : "unsetting ",
                                               name == "GIT_CONFIG_PARAMETERS" ? "core.hooksPath" : name));
    }
  }
}

std::string alias_named(const std::string& subcommand, const Call& call, const Strings& settings) {
  const std::string start = concat("alias.", lower(subcommand), '=');
  for (const std::string& setting : settings) {
    if (lower(setting).starts_with(start)) {
      return setting.substr(start.size());
    }
  }
  const fs::path root = checkout_around(call.state.folder);
  return std::string(trim(git::alias_in(root.empty() ? "/" : root, subcommand)));
}

}  // namespace

bool bypasses_hooks(const std::string& name, const ShellState& state) {
  const auto found = state.variables.find(name);
  if (found == state.variables.end()) {
    return false;
  }
  const std::string value = lower(found->second.value_or(""));
  const bool is_off = includes(Views{"0", "false"}, value);
  if (std::ranges::any_of(agent_markers, [&name](const AgentMarker& marker) {
        return marker.variable == name && name != "AGENT";
      })) {
    return value.empty() || is_off;
  }
  return (is_one_of(name, "GATEHOUSE_SKIP SKIP LEFTHOOK_EXCLUDE") && !value.empty()) ||
         (is_one_of(name, "HUSKY LEFTHOOK") && is_off) ||
         (name.starts_with("GIT_CONFIG_") && names_hook_switch(value));
}

void read_git_call(Call call) {
  const Arguments global(
      call.arguments,
      {.with_value = "-C -c --git-dir --work-tree --namespace --config-env", .stops_at_operand = true});
  const bool is_dashed = call.program != "git";
  if (!is_dashed && (global.operands().empty() || global.has("-h --help --version"))) {
    return;
  }
  const std::string subcommand = is_dashed ? call.program.substr(4) : global.operands().front();
  const Words words = is_dashed ? call.arguments : Words(global.operands()).subspan(1);
  for (const std::string& folder : is_dashed ? Strings{} : global.values("-C --work-tree --git-dir")) {
    call.state.folder = is_known(folder)
                            ? (call.state.folder /
                               (folder.ends_with(".git") ? fs::path(folder).parent_path() : fs::path(folder)))
                                  .lexically_normal()
                            : call.state.folder;
  }
  const Strings settings = global.values("-c --config-env");
  if (names_hook_switch(lower(join(settings, " ")))) {
    call.state.variables["GIT_CONFIG_PARAMETERS"] = "core.hooksPath";
  }
  read_file_changes(call, subcommand, words);
  const auto* const known = std::ranges::find_if(
      subcommands, [&subcommand](const GitCommand& one) { return is_one_of(subcommand, one.names); });
  const auto inner =
      std::ranges::find_if(words, [](const std::string& word) { return is_one_of(word, "foreach run"); });
  if (known != std::end(subcommands)) {
    read_subcommand(call, *known, subcommand, words);
  } else if (subcommand == "config") {
    read_config(call, words);
  } else if (is_one_of(subcommand, "lfs subtree") && !words.empty() && words[0] == "push" &&
             !includes(words, "--dry-run")) {
    call.add(Operation::Kind::push, concat("git ", subcommand, " push"));
  } else if (is_one_of(subcommand, "submodule bisect") && inner != words.end()) {
    const Strings command = Arguments({inner + 1, words.end()}, {.stops_at_operand = true}).operands();
    call.run_script(command.size() == 1 ? command[0] : shell_line(command), call.state);
  } else if (!is_one_of(subcommand, builtin_subcommands) && is_known(subcommand)) {
    if (const std::string alias = alias_named(subcommand, call, settings); !alias.empty()) {
      call.run_script(
          concat(alias.starts_with('!') ? alias.substr(1) : "git " + alias, ' ', shell_line(words)),
          call.state);
    }
  }
}

}  // namespace gatehouse::agents
