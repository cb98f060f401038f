#include "engine/gate_run.hpp"

#include <csignal>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "engine/machine.hpp"
#include "engine/search_paths.hpp"
#include "engine/test_log.hpp"
#include "engine/test_watch.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {
namespace {

constexpr size_t tail_bytes = 8192;
constexpr size_t tail_lines = 25;
constexpr size_t logs_kept = 50;
constexpr int command_not_found = 127;
constexpr int pipe_was_closed = 128 + SIGPIPE;
/// Those of pytest and of `ctest --no-tests=error`.
constexpr int ran_no_test[] = {5, 8};
/// One that no test runner uses.
constexpr int sanitizer_found_errors = 86;

/// The end of a log as the user should read it: without colours, and with the repository's own paths.
std::string readable_tail(const std::string& tail, const fs::path& snapshot) {
  const std::string text = replace_all(without_colours(tail), snapshot.native() + '/', "");
  const Views lines = split(trim_end(text), '\n');
  return join(std::span(lines).last(std::min(lines.size(), tail_lines)), "\n");
}

/// The program that a shell or make could not find on PATH, going by its own words.
std::optional<std::string_view> program_not_found(std::string_view tail) {
  return Pattern(
             R"((?m)(?:^|: )([\w.+-]+): (?:(?:command )?not found$|No such file or directory\n.*Error 127))",
             Pattern::Encoding::bytes)
      .find(tail);
}

/// `sanitizer` is empty for a plain run.
Strings command_line(const Gate& gate, const std::string& sanitizer) {
  Strings words = gate.launcher;
  if (!sanitizer.empty()) {
    words.insert(words.end(), {"compute-sanitizer", "--tool", sanitizer, "--target-processes", "all",
                               "--error-exitcode", std::to_string(sanitizer_found_errors)});
  }
  // A failing command is hidden neither by the next one nor by a pipe. Debian's sh has no pipefail.
  words.insert(words.end(), {is_executable("/bin/bash") ? "/bin/bash" : "bash", "--posix", "-o", "pipefail",
                             "-ec", gate.command});
  return words;
}

Finding explain_failure(const Gate& gate, const std::string& sanitizer, const Completed& outcome,
                        std::string tail, const Snapshot& snapshot) {
  Finding finding{.code = "gate/failed",
                  .message = concat('`', first_line(gate.command), "` exited with ", outcome.exit_code)};
  const bool may_lack_tool = outcome.exit_code == command_not_found || contains(tail, "Error 127");
  if (outcome.timed_out) {
    finding.code = "gate/timeout";
    finding.message = concat('`', first_line(gate.command), "` timed out after ", gate.timeout.count(), " s");
    finding.hint = "make it faster, or raise the gate's `timeout`; ";
  } else if (!sanitizer.empty() && outcome.exit_code == sanitizer_found_errors) {
    finding.code = "gate/sanitizer";
    finding.message = concat("compute-sanitizer's ", sanitizer, " found errors");
  } else if (!sanitizer.empty() && contains(tail, "terminated before first instrumented API call")) {
    finding = blocker("gate/nothing-sanitized", "compute-sanitizer saw no CUDA call",
                      "check that the command reaches the GPU; ");
  } else if (const auto program = may_lack_tool ? program_not_found(tail) : std::nullopt) {
    finding = blocker("gate/missing-tool", concat("it needs ", *program, ", which is not on PATH"),
                      install_hint(*program) + "; ");
  } else if (outcome.exit_code == pipe_was_closed) {
    finding.hint =
        "a command such as `head` or `grep -q` closed its pipe early, so use one that reads all its input; ";
  } else if (!snapshot.empty_submodules().empty()) {
    finding.hint = concat("if it needs ", join(snapshot.empty_submodules(), " or "),
                          ", run `git submodule update --init --recursive`; ");
  }
  finding.detail = std::move(tail);
  return finding;
}

/// Takes secrets out of the log, and returns what is left.
std::string redact_log(const fs::path& log) {
  const std::string text = read_file(log).value_or("");
  std::string clean = secrets::redacted(text);
  if (clean != text) {
    write_file(log, clean);
  }
  return clean;
}

/// Appends what the command prints to `log`.
Completed run_logged(const Gate& gate, Command command, const fs::path& log, std::optional<TestWatch>& watch,
                     const Context& context) {
  const File log_file = File::append_to(log);
  std::string tail;
  command.on_output = [&](std::string_view output) {
    if (watch) {
      watch->set_report_aside();
    }
    log_file.write(output, log);
    tail += output;
    tail.erase(0, tail.size() - std::min(tail.size(), tail_bytes));
    const std::string_view text = trim_end(tail);
    context.progress(gate.id(), secrets::redacted(text.substr(text.find_last_of("\r\n") + 1)));
  };
  try {
    return run(command);
  } catch (const Interrupted&) {
    fs::remove(log);
    throw;
  }
}

}  // namespace

Environment environment_in(const Snapshot& snapshot, const Gate& gate, const fs::path& root,
                           const git::Tree& tree) {
  return redirect_search_paths(Machine::environment(gate, root), root, snapshot.folder(), tree, gate.links);
}

void remove_old_output(const Snapshot& snapshot, const std::string& path) {
  if (!is_within((snapshot.folder() / path).parent_path(), snapshot.folder())) {
    throw Blocked(concat("the report ", path, " lies behind a link; have it written elsewhere"));
  }
  fs::remove(snapshot.folder() / path);
}

void pass_paths(const Strings& paths, const fs::path& folder, std::string_view variable,
                Environment& environment) {
  std::string list;
  for (const std::string& path : paths) {
    // "./" keeps a name that starts with "-" from being read as an option.
    list += concat("./", path, '\0');
  }
  write_file(folder / variable, list);
  environment.set(variable, (folder / variable).native());
}

GateRun run_gate(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
                 const fs::path& log, const Context& context) {
  write_file(log, "");
  const auto start = std::chrono::steady_clock::now();
  GateRun done{.result = {.rule = gate.id()}, .tests = std::nullopt};
  std::vector<Finding>& findings = done.result.findings;
  for (const std::string& sanitizer : gate.sanitizers.empty() ? Strings{""} : gate.sanitizers) {
    std::optional<TestWatch> watch =
        gate.runs_tests ? std::optional(TestWatch(gate, snapshot.folder())) : std::nullopt;
    const size_t logged = fs::file_size(log);
    const ProcessGroup group(&snapshot.lock());
    const Completed outcome =
        run_logged(gate,
                   {.arguments = command_line(gate, sanitizer),
                    .environment = (watch ? watch->asking_for_reports(environment) : Environment(environment))
                                       .set("PWD", snapshot.folder().native()),
                    .folder = snapshot.folder(),
                    .group = &group,
                    .timeout = gate.timeout},
                   log, watch, context);
    const std::string output = redact_log(log).erase(0, logged);
    const std::string tail = output.substr(output.size() - std::min(output.size(), tail_bytes));
    done.exit_code = outcome.exit_code;
    if (!outcome.ok()) {
      findings = {
          explain_failure(gate, sanitizer, outcome, readable_tail(tail, snapshot.folder()), snapshot)};
      findings[0].hint += concat("the whole log is in ",
                                 context.place_of_logs.empty() ? log.native() : context.place_of_logs);
    }
    try {
      done.tests = watch ? watch->collect(output) : outcome.ok() ? tests_if_none_ran(output) : std::nullopt;
    } catch (const Blocked& error) {
      // A command that failed has said why.
      if (outcome.ok()) {
        findings = {blocker("gate/no-report", error.what())};
      }
    }
    // The account of the tests says more than these exit codes do.
    if (includes(ran_no_test, outcome.exit_code) && TestAccount{done.tests, {}}.nothing_ran()) {
      findings.clear();
      break;
    }
    if (!findings.empty()) {
      break;
    }
  }
  done.result.data["log"] = log.native();
  done.result.record_time(start);
  return done;
}

fs::path new_log(const fs::path& folder, const Gate& gate, const git::Oid& commit) {
  fs::create_directories(folder);
  std::multimap<fs::file_time_type, fs::path> logs;
  for (const auto& entry : fs::directory_iterator(folder)) {
    logs.emplace(entry.last_write_time(), entry.path());
  }
  for (; logs.size() >= logs_kept; logs.erase(logs.begin())) {
    fs::remove(logs.begin()->second);
  }
  return folder / concat(gate.name, '-', commit.brief(), ".log");
}

}  // namespace gatehouse
