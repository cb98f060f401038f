#include "agents/call.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "engine/baseline.hpp"

namespace gatehouse::agents {
namespace {

/// Whether a request to GitHub's API opens or merges a pull request.
bool is_pull_request_call(const Arguments& arguments, bool has_body) {
  static const BytePattern route(
      R"(repos/(?:[^/]+/[^/]+|\x01)/pulls(?:/[^/]+/(?:merge(?:-async)?|update-branch))?/?$|projects/[^/]+/merge_requests(?:/[^/]+/merge)?/?$)");
  const Strings methods = arguments.values("-X --method --request");
  const bool changes = methods.empty() ? has_body : lower(methods.back()) != "get";
  return changes && std::ranges::any_of(arguments.operands(),
                                        [](const std::string& word) { return route.occurs_in(word); });
}

/// Whether the text of a request to GitHub's GraphQL API opens or merges a pull request, now or later.
bool has_pull_request_mutation(const std::string& query) {
  static const BytePattern mutation(
      R"(\b(?:(?:create|merge|enqueue|reopen|revert)PullRequest|enablePullRequestAutoMerge|markPullRequestReadyForReview)\s*\()");
  return mutation.occurs_in(query);
}

/// The subcommands of `gh stack` that change commits.
void read_stack_commits(const Call& call, const std::string& what) {
  const Arguments arguments(call.arguments, {"-m --message --remote"});
  const std::string_view subcommand = arguments.operand(1);
  const bool stages = subcommand == "add" && arguments.has("-A --all -u --update");
  if (stages || (subcommand == "add" && arguments.has("-m --message")) ||
      (is_one_of(subcommand, "rebase modify sync") && !arguments.has("--abort"))) {
    call.add(Operation::Kind::commit, what);
  }
  if (stages) {
    call.add(Operation::Kind::stage, what);
  }
}

void read_forge_call(const Call& call) {
  constexpr std::string_view body = "-f -F --field --raw-field --input";
  const Arguments arguments(
      call.arguments,
      {"-R -X -H -q -t -b -f -F --repo --method --header --jq --title --body --field --raw-field --input"});
  const std::string_view group = arguments.operand(0);
  const std::string_view subcommand = arguments.operand(1);
  if (arguments.has("-h --help --dry-run --undo --disable-auto")) {
    return;
  }
  const std::string what = concat(call.program, ' ', group,
                                  is_one_of(group, "pr mr stack repo git") ? concat(' ', subcommand) : "");
  const std::string query = group == "api" ? join(arguments.values(body), " ") + call.input : "";
  const bool submits = (call.program == "gt" && is_one_of(group, "submit ss s")) ||
                       (group == "stack" && is_one_of(subcommand, "submit link"));
  if (submits || (is_one_of(group, "stack git") && is_one_of(subcommand, "push sync")) ||
      (group == "repo" && arguments.has("--push")) || group == "push") {
    call.add(Operation::Kind::push, what);
  }
  if (is_one_of(call.program, "jj gt") && is_one_of(group, "commit create modify restack")) {
    call.add(Operation::Kind::commit, what);
  }
  if (group == "stack") {
    read_stack_commits(call, what);
  }
  if (submits || is_one_of(group, "pull-request merge") || (group == "stack" && subcommand == "merge") ||
      (is_one_of(group, "pr mr") &&
       is_one_of(subcommand, "create new merge accept ready reopen revert update-branch")) ||
      (group == "api" && is_pull_request_call(arguments, arguments.has(body))) ||
      has_pull_request_mutation(query)) {
    call.add(Operation::Kind::pull_request, what);
  }
}

void read_hook_tool_call(const Call& call) {
  const Arguments arguments(call.arguments, {"--policy --format --agent"});
  const std::string_view subcommand = arguments.operand(0);
  const fs::path root = checkout_around(call.state.folder);
  if (arguments.has("-h --help")) {
    return;
  }
  if (call.program == "prsize" && arguments.has("--apply")) {
    call.add(Operation::Kind::commit, "prsize --split --apply");
  } else if (subcommand == "uninstall" ||
             (subcommand == "install" && arguments.has("-f --force --overwrite"))) {
    call.add(Operation::Kind::bypass, concat(call.program, ' ', subcommand));
  } else if (call.program == "gatehouse" && subcommand == "fix") {
    call.add(Operation::Kind::stage, "gatehouse fix");
  } else if (call.program == "gatehouse" &&
             (subcommand == "init" || (subcommand == "baseline" && !arguments.has("--prune")))) {
    call.add_file(Operation::Kind::write,
                  root / (subcommand == "init" ? policy_file_name : baseline_file_name));
  }
}

bool installs_python(const Call& call) {
  const std::string name = call.program.substr(0, call.program.find_first_of("0123456789"));
  const Strings modules =
      name == "python"
          ? Arguments(call.arguments, {.with_value = "-m -c -W -X", .stops_at_operand = true}).values("-m")
          : Strings{};
  return is_one_of(name, "pip pipx uv uvx") || (!modules.empty() && is_one_of(modules.front(), "pip uv"));
}

}  // namespace

void read_tool_call(const Call& call) {
  const bool runs_extension = call.program == "gh" && call.arguments.size() > 2 &&
                              is_one_of(call.arguments[0], "extension extensions ext") &&
                              call.arguments[1] == "exec";
  if (runs_extension) {
    call.run_script("gh " + shell_line(call.arguments.subspan(2)), call.state);
  } else if (call.program == "gh-stack") {
    call.run_script("gh stack " + shell_line(call.arguments), call.state);
  } else if (is_one_of(call.program, "gh glab hub gt jj")) {
    read_forge_call(call);
  } else if (is_one_of(call.program, "gatehouse prsize pre-commit prek lefthook")) {
    read_hook_tool_call(call);
  } else if (installs_python(call) && !includes(call.arguments, "--version")) {
    call.add(Operation::Kind::install_python, call.program);
  } else if (call.program == "curl") {
    const Arguments arguments(call.arguments,
                              {"-X -H -d -u -o --request --header --data --json --data-raw --data-binary"});
    if (is_pull_request_call(arguments, arguments.has("-d --data --json --data-raw --data-binary") &&
                                            !arguments.has("-G --get")) ||
        (contains(join(arguments.operands(), " "), "/graphql") &&
         has_pull_request_mutation(join(call.arguments, " ") + call.input))) {
      call.add(Operation::Kind::pull_request, "curl");
    }
  }
}

}  // namespace gatehouse::agents
