// The command lines of all programs. No other file that they link includes CLI11.

#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "cli/output.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

class CommandLine {
 public:
  /// There are no options until one of the declare_ functions has made this a program's.
  explicit CommandLine(Actions actions) : actions_(std::move(actions)) {}
  explicit CommandLine(Action action = nullptr) : chosen_(action) {}

  const CLI::App& parser() const { return app_; }

  CommandLine& declare_gatehouse() {
    introduce("gatehouse", "Enforces a repository's contribution rules.");
    app_.require_subcommand(0, 1);
    declare_setting_up();
    declare_judging();
    declare_bench();
    declare_prove();
    declare_stage();
    declare_ci();
    declare_review();
    declare_baseline();
    CLI::App& rules = with_format("rules", "List the rules and gates, or explain one");
    takes_policy(rules);
    rules.add_option("id", options_.subject, "A rule or gate")->type_name("ID");
    with_format("cache", "Show, trim or clear the cache")
        .add_option("action", options_.subject, "What to do; the default is show")
        ->type_name("ACTION")
        ->check(CLI::IsMember({"show", "trim", "clear"}));
    return *this;
  }

  CommandLine& declare_kernels_check() {
    introduce("kernels-check",
              "Compiles the CUDA sources that a change affects, compares their registers and spills "
              "with the base's, and runs their tests.");
    gives_report(app_);
    takes_change(app_);
    text_list(app_, "--arch", options_.architectures, "ARCH,...",
              "Build just for these, whatever the policy says");
    optional_text(app_, "--shard", options_.shard, "I/N", "Build part I of N; the tests run in part 1");
    optional_text(app_, "-j,--jobs", options_.jobs, "N", "Compiles at a time");
    app_.add_flag("--no-tests", options_.no_tests, "Leave the policy's test gates out");
    app_.add_flag("--no-cache", options_.no_cache, "Configure, compile and test again");
    return *this;
  }

  CommandLine& declare_prsize() {
    introduce("prsize", "Counts the lines of source that a pull request adds, and proposes how to split it.");
    gives_report(app_);
    app_.add_option_function<std::string>(
            "base,--base", [this](const std::string& base) { options_.bases = {base}; },
            "What the pull request goes into; the default is the branch's parent, or trunk")
        ->type_name("REV");
    optional_text(app_, "head,--head", options_.head, "REV", "Where it ends; the default is HEAD");
    auto* staged = app_.add_flag("--staged", options_.staged, "Also what is staged");
    auto* uncommitted =
        app_.add_flag("--uncommitted", options_.uncommitted, "Also all edits, and untracked files")
            ->excludes(staged);
    takes_limit();
    text_list(app_, "--label", options_.labels, "NAME,...", "The pull request's labels, which may exempt it");
    optional_text(app_, "--reason", options_.reason, "TEXT", "Why it cannot be split");
    optional_text(app_, "--description", options_.description, "FILE",
                  "Its description, which may state that reason");
    app_.add_flag("--files", options_.lists_files, "List every file, and why it has its category");
    app_.add_flag("--lines", options_.lists_lines, "List the lines that were counted");
    auto* split =
        app_.add_flag("--split", options_.split, "Propose a series of pull requests under the limit");
    auto* apply = app_.add_flag("--apply", options_.apply, "Create a branch for each")
                      ->needs(split)
                      ->excludes(staged)
                      ->excludes(uncommitted);
    optional_text(app_, "--prefix", options_.prefix, "NAME",
                  "Name them NAME-1, NAME-2, ...; the default is <branch>-split")
        ->needs(apply);
    return *this;
  }

  CommandLine& declare_stack_check() {
    introduce("stack-check",
              "Verifies a series of stacked pull requests. It changes no branch and no pull request.");
    gives_report(app_);
    app_.add_option("branch", options_.branches,
                    "The slices, bottom first; the default is the current branch's stack")
        ->type_name("BRANCH");
    optional_text(app_, "--trunk", options_.trunk, "REV", "What the stack goes into");
    auto* pull =
        optional_text(app_, "--pr", options_.pull, "N", "The stack of this pull request, as GitHub has it");
    auto* asks =
        app_.add_flag("--github", options_.asks_github, "Also check the pull requests of the local branches");
    auto* project =
        optional_text(app_, "--repo", options_.project, "OWNER/NAME", "Ask GitHub about this repository");
    optional_text(app_, "--pulls", options_.pulls, "FILE",
                  "Read the pull requests from `gh pr list --json` instead; - is standard input")
        ->excludes(asks)
        ->excludes(project);
    optional_text(app_, "--reference", options_.reference, "N|BRANCH",
                  "The pull request or branch that holds the whole change");
    takes_limit();
    auto* builds = app_.add_flag("--build", options_.builds,
                                 "Run the gates on each slice, and name the first that breaks");
    app_.add_flag("--no-cache", options_.no_cache, "Run them even where they have passed before")
        ->needs(builds);
    auto* block =
        app_.add_flag("--block", options_.prints_block, "Only print the merge order, for the descriptions")
            ->excludes(builds);
    app_.add_flag("--description", options_.prints_description,
                  "Only print the description of --pr, with that block in it")
        ->needs(pull)
        ->excludes(block)
        ->excludes(builds);
    return *this;
  }

  ExitCode run(const Strings& arguments) {
    options_.called_as = arguments.front();
    if (!names_.empty() && arguments.size() > 1 && !arguments[1].starts_with('-') &&
        !includes(names_, arguments[1])) {
      throw UsageError(concat("unknown command '", arguments[1], "'; ", suggest(arguments[1], names_)));
    }
    try {
      app_.parse(Strings(arguments.rbegin(), arguments.rend() - 1));
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return ExitCode::passed;
    } catch (const CLI::ParseError& error) {
      std::string called = app_.get_name();
      for (auto chosen = app_.get_subcommands(); !chosen.empty(); chosen = chosen[0]->get_subcommands()) {
        called += ' ' + chosen[0]->get_name();
      }
      throw UsageError(concat(error.what(), "; see `", called, " --help`"));
    }
    if (chosen_ == nullptr) {
      print(stderr, app_.help());
      return ExitCode::usage;
    }
    try {
      return chosen_(options_);
    } catch (const Blocked& error) {
      // "Blocked" is a verdict, so a script that asked for JSON gets it as JSON.
      if (options_.format != "text") {
        deliver(report_of(error), options_);
      }
      throw;
    }
  }

 private:
  void introduce(const std::string& name, const std::string& purpose) {
    app_.name(name)->description(purpose)->footer(
        "Exit codes: 0 passed, 1 failed, 2 bad usage or policy, 3 blocked.");
    app_.set_version_flag("--version", name + " " GATEHOUSE_VERSION);
  }

  CLI::App& command(const std::string& name, const std::string& help) {
    names_.push_back(name);
    return *app_.add_subcommand(name, help)->callback([this, name] { chosen_ = actions_.at(name); });
  }

  static CLI::Option* optional_text(CLI::App& command, const std::string& name,
                                    std::optional<std::string>& target, const std::string& placeholder,
                                    const std::string& help) {
    return command
        .add_option_function<std::string>(
            name, [&target](const std::string& text) { target = text; }, help)
        ->type_name(placeholder);
  }

  static void text_list(CLI::App& command, const std::string& name, Strings& target,
                        const std::string& placeholder, const std::string& help) {
    command.add_option(name, target, help)->delimiter(',')->allow_extra_args(false)->type_name(placeholder);
  }

  CLI::App& with_format(const std::string& name, const std::string& help) {
    CLI::App& added = command(name, help);
    added.add_option("--format", options_.format, "The form of the output")
        ->check(CLI::IsMember({"text", "json"}));
    return added;
  }

  void takes_policy(CLI::App& command) {
    optional_text(command, "--policy", options_.policy, "FILE",
                  "Read this policy instead of .gatehouse.yaml");
  }

  void gives_report(CLI::App& command) {
    command.add_option("--format", options_.format, "The form of the output")
        ->check(CLI::IsMember({"text", "json", "markdown", "github", "sarif", "rdjson"}));
    takes_policy(command);
  }

  CLI::App& with_policy(const std::string& name, const std::string& help) {
    CLI::App& added = command(name, help);
    gives_report(added);
    return added;
  }

  CLI::Option* takes_base(CLI::App& command, const std::string& help) {
    return command.add_option("--base", options_.bases, help)
        ->expected(1)
        ->allow_extra_args(false)
        ->type_name("REV");
  }

  void takes_change(CLI::App& command) {
    auto* staged = command.add_flag("--staged", options_.staged, "What is staged, against HEAD");
    auto* all =
        command.add_flag("--all", options_.all, "Every file of the index, or of --head")->excludes(staged);
    takes_base(command, "Where the range starts; the default is trunk")->excludes(staged)->excludes(all);
    optional_text(command, "--head", options_.head, "REV", "Where it ends; the default is HEAD")
        ->excludes(staged);
  }

  void takes_range(CLI::App& command) {
    takes_base(command, "What to compare with; the default is where the branch left trunk");
    optional_text(command, "--head", options_.head, "REV", "The commit; the default is HEAD");
  }

  /// An option that stands for the policy's key of that name.
  CLI::Option* setting(CLI::App& command, const std::string& key, const std::string& placeholder,
                       const std::string& help) {
    return command.add_option("--" + key, options_.settings[key], help)
        ->allow_extra_args(false)
        ->type_name(placeholder);
  }

  void declare_bench() {
    CLI::App& bench =
        with_policy("bench", "Check that every shape of a benchmark is as fast as its reference");
    bench
        .add_option("gate", options_.subject, "Without files: the benchmark gate to run; the default is all")
        ->type_name("GATE");
    setting(bench, "reference", "FILE", "The results to reach: Google Benchmark or NVBench JSON, or a table");
    setting(bench, "candidate", "FILE", "The results to judge; give either again for more rounds");
    setting(bench, "min-ratio", "R", "The share of the reference's speed to exceed; the default is 0.99");
    setting(bench, "metric", "NAME", "The column, counter or summary to compare");
    setting(bench, "unit", "UNIT", "Its unit, where a table does not say");
    setting(bench, "better", "lower|higher", "Its direction, where the unit does not say");
    setting(bench, "decimal", "point|comma", "The decimal mark, where a table leaves it open");
    setting(bench, "shape", "COLUMN,...", "The columns that tell shapes apart")->delimiter(',');
    setting(bench, "ignore", "PATTERN", "Leave these shapes out");
    setting(bench, "reference-name", "NAME", "The reference, in a file with several implementations");
    setting(bench, "candidate-name", "NAME", "The candidate, in such a file");
    takes_range(bench);
    setting(bench, "rounds", "N", "How often a gate's command runs on each side");
    bench.add_flag("--no-cache", options_.no_cache, "Measure even where the gate has passed before");
  }

  void declare_prove() {
    CLI::App& prove = with_policy("prove", "Show that the change's tests fail without its fix");
    takes_range(prove);
    setting(prove, "run", "COMMAND", "What runs the tests; the default is the policy's");
    setting(prove, "build", "COMMAND", "What builds them first");
    setting(prove, "timeout", "TIME", "For each of the two, as in 90s or 10m");
    setting(prove, "tests", "GLOB", "More files that are tests, and so are not reverted");
    prove.add_flag("--no-cache", options_.no_cache, "Run them even where the proof is known");
  }

  void declare_stage() {
    names_.emplace_back("stage");
    CLI::App& stage = *app_.add_subcommand("stage", "Take a piece of work through the stages of a workflow")
                           ->require_subcommand(1);
    const auto action = [&](const std::string& name, const std::string& help) -> CLI::App& {
      CLI::App& added = *stage.add_subcommand(name, help)->callback([this, name] {
        chosen_ = actions_.at("stage " + name);
      });
      added.add_option("work", options_.subject, "The work's name")
          ->type_name("WORK")
          ->required(name == "start" || name == "variant");
      gives_report(added);
      return added;
    };
    CLI::App& start = action("start", "Begin a work and its ledger");
    optional_text(start, "--workflow", options_.workflow, "NAME", "Which one, if the policy has several");
    action("status", "Show where the work stands, and the next command");
    CLI::App& submit = action("submit", "Hand the commit in for the present stage, and run its gates");
    CLI::App& review = action("review", "Record a review of what was submitted");
    review.add_flag("--reject", options_.rejects, "Send it back")
        ->excludes(review.add_flag("--approve", options_.approves, "Let it pass"));
    optional_text(review, "--note", options_.remark, "TEXT", "What was found; a rejection needs it");
    CLI::App& variant = action("variant", "Begin a tuning variant");
    variant.add_option("name", options_.variant, "The variant's name")->type_name("NAME")->required();
    optional_text(variant, "--strategy", options_.remark, "TEXT", "What it tries");
    optional_text(variant, "--parent", options_.parent, "NAME",
                  "The variant that it builds on; the default is the one checked out");
    CLI::App& verify = action("verify", "Check the committed ledgers against the commit");
    takes_range(verify);
    verify.add_flag("--complete", options_.needs_complete, "Fail unless every stage has passed");
    verify.add_flag("--rerun", options_.reruns, "Run the final gates again, instead of trusting the ledger");
    for (CLI::App* move : {&start, &submit, &review, &variant}) {
      optional_text(*move, "--as", options_.identity, "WHO",
                    "The default is the coding agent, or git's user.email");
    }
    for (CLI::App* move : {&submit, &review}) {
      optional_text(*move, "--stage", options_.stage, "NAME", "Refuse unless the work is at this stage");
    }
    submit.add_flag("--no-cache", options_.no_cache, "Run gates even where they have passed before");
  }

  void takes_limit() {
    optional_text(app_, "--limit", options_.limit, "N", "Added lines of source, whatever the policy says");
    app_.add_flag("--strict", options_.strict, "Fail when clearly over the limit, instead of warning");
  }

  void takes_only(CLI::App& command) {
    text_list(command, "--only", options_.only, "ID,...", "Run just these rules or gates");
  }

  void takes_reports(CLI::App& command) {
    command
        .add_option("--from", options_.linter_reports,
                    "Another linter's findings, as SARIF or a compiler's lines")
        ->allow_extra_args(false)
        ->type_name("[NAME=]FILE");
  }

  void takes_pull_request(CLI::App& command) {
    takes_base(command, "What the change goes into, and whose policy counts; the default is the event's");
    optional_text(command, "--head", options_.head, "REV",
                  "Where it ends; the default is the event's, or HEAD");
    optional_text(command, "--title-file", options_.title, "FILE", "The pull request's title");
    optional_text(command, "--body-file,--description", options_.description, "FILE", "Its description");
    text_list(command, "--label", options_.labels, "NAME,...", "Its labels");
    optional_text(command, "--author", options_.author, "LOGIN", "Who opened it");
    takes_reports(command);
  }

  void declare_ci() {
    CLI::App& ci = with_policy("ci", "Judge a pull request or a push by the policy of its base");
    takes_pull_request(ci);
    takes_only(ci);
    text_list(ci, "--skip", options_.skip, "ID,...", "Leave these rules or gates to another job");
    optional_text(ci, "--when", options_.trigger, "OCCASION",
                  "With release, run the release gates on the head")
        ->check(CLI::IsMember({"ci", "release"}));
    optional_text(ci, "--shard", options_.shard, "I/N", "Build part I of N of the kernels");
    ci.add_flag("--no-cache", options_.no_cache, "Run gates and compiles even where they have passed before");
    optional_text(ci, "--name", options_.name, "TEXT", "Tells this job's comment from those of others");
    ci.add_flag("--no-comment", options_.no_comment, "Write no comment on the pull request");
    ci.add_flag("--no-size-label", options_.no_size_label, "Set no label for its size");
    for (const std::string format : {"sarif", "json", "rdjson"}) {
      optional_text(ci, "--" + format, options_.copies[format], "FILE",
                    "Also write the report to FILE in this format");
    }
  }

  void declare_review() {
    CLI::App& review = command("review", "Gather what a reviewer needs, as it stands at the base");
    review.add_option("--format", options_.format, "The form of the output; the default is markdown")
        ->check(CLI::IsMember({"markdown", "json"}));
    takes_policy(review);
    takes_pull_request(review);
    optional_text(review, "--pr", options_.pull, "N", "Take the base, the head and the text from GitHub");
    optional_text(review, "--repo", options_.project, "OWNER/NAME", "Ask GitHub about this repository");
    review.add_flag("--threads", options_.lists_threads, "List the review threads that wait for a reply");
    optional_text(review, "--recorded", options_.recorded, "FILE|REV",
                  "Say whether this earlier review still holds");
    review.add_option("--evidence", options_.evidence, "A JSON report of a run on the same head")
        ->allow_extra_args(false)
        ->type_name("FILE");
  }

  void declare_baseline() {
    CLI::App& baseline =
        with_policy("baseline", "Accept the findings that there are, so that only new ones count");
    baseline.add_flag("--prune", options_.prunes, "Only drop the entries whose findings are gone");
    takes_only(baseline);
    takes_reports(baseline);
  }

  void declare_setting_up() {
    command("init", "Look at the repository and write a policy for it")
        .add_flag("--force", options_.force, "Replace an existing policy");
    CLI::App& install = command("install", "Wire the hooks into this repository");
    optional_text(install, "--hooks-path", options_.hooks_path, "DIR",
                  "Write hooks that can be committed to DIR, and set core.hooksPath");
    install.add_flag("--repair", options_.repairs,
                     "Take the hooks back from a tool that has replaced them; the hooks run this themselves");
    text_list(install, "--agent", options_.agents, "NAME,...",
              "Also add the hook of claude, cursor, codex, gemini or copilot");
    text_list(command("uninstall", "Remove the hooks and restore the earlier ones"), "--agent",
              options_.agents, "NAME,...", "Remove only these agents' hooks");
    with_policy("doctor", "Say what is missing on this machine");
  }

  void declare_judging() {
    CLI::App& check =
        with_policy("check", "Judge this branch against trunk, a range, the index or a whole tree");
    takes_change(check);
    takes_only(check);
    takes_reports(check);

    CLI::App& message = with_policy("message", "Judge one commit message as git would store it");
    message.add_option("file", options_.subject, "The message; - is standard input")
        ->type_name("FILE")
        ->required();
    optional_text(message, "--cleanup", options_.cleanup, "MODE", "As for git commit")
        ->check(CLI::IsMember({"strip", "whitespace", "verbatim", "scissors"}));
    takes_only(message);

    CLI::App& fix = with_policy("fix", "Format what is staged, in the index and in the working files");
    auto* everything = fix.add_flag("--all", options_.all, "Every tracked file, old lines too");
    fix.add_flag("--staged", options_.staged, "What is staged; this is the default")->excludes(everything);
    fix.add_option("--base", options_.bases, "Also what has been committed since REV")
        ->allow_extra_args(false)
        ->type_name("REV")
        ->excludes(everything);
    takes_only(fix);

    CLI::App& gate = with_policy("run", "Run one gate, and those it needs, on a commit");
    gate.add_option("gate", options_.subject, "Its name in the policy")->type_name("GATE")->required();
    optional_text(gate, "--head", options_.head, "REV", "The commit; the default is HEAD")
        ->excludes(gate.add_flag("--staged", options_.staged, "Run it on the index"));
    gate.add_flag("--no-cache", options_.no_cache, "Run it even if it has passed before");
  }

  CLI::App app_;
  Options options_;
  Strings names_;
  Actions actions_;
  Action chosen_ = nullptr;
};

}  // namespace

ExitCode run_gatehouse(const Strings& arguments, const Actions& actions) {
  return CommandLine(actions).declare_gatehouse().run(arguments);
}

ExitCode run_kernels_check(const Strings& arguments, Action action) {
  return CommandLine(action).declare_kernels_check().run(arguments);
}

ExitCode run_prsize(const Strings& arguments, Action action) {
  return CommandLine(action).declare_prsize().run(arguments);
}

ExitCode run_stack_check(const Strings& arguments, Action action) {
  return CommandLine(action).declare_stack_check().run(arguments);
}

void visit_parsers(const std::function<void(const CLI::App&)>& visit) {
  visit(CommandLine().declare_gatehouse().parser());
  visit(CommandLine().declare_kernels_check().parser());
  visit(CommandLine().declare_prsize().parser());
  visit(CommandLine().declare_stack_check().parser());
}

}  // namespace gatehouse::cli
