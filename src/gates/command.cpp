#include "gates/command.hpp"

#include <csignal>

#include "exec/tool.hpp"
#include "gates/tests/report_collector.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {
namespace {

constexpr size_t tail_bytes = 8192;
constexpr size_t tail_lines = 25;
constexpr int command_not_found = 127;
constexpr int pipe_was_closed = 128 + SIGPIPE;
/// The codes of pytest and of `ctest --no-tests=error`.
constexpr int no_test_exit_codes[] = {5, 8};
/// A code that no test runner uses.
constexpr int sanitizer_found_errors = 86;

/// The end of a log as the user should read it: without colours, and with the repository's own paths.
std::string readable_tail(const std::string& tail, const fs::path& snapshot) {
  const std::string text = replace_all(without_colours(tail), snapshot.native() + '/', "");
  const Views lines = split(trim_end(text), '\n');
  return join(std::span(lines).last(std::min(lines.size(), tail_lines)), "\n");
}

/// The program that a shell or make could not find on PATH, according to its error message.
std::optional<std::string_view> program_not_found(std::string_view tail) {
  return BytePattern(
             R"((?m)(?:^|: )([\w.+-]+): (?:(?:command )?not found$|No such file or directory\n.*Error 127))")
      .find(tail);
}

/// `sanitizer` is empty for a plain run.
Strings launcher_of(const Gate& gate, const std::string& sanitizer) {
  Strings words = gate.launcher;
  if (!sanitizer.empty()) {
    words.insert(words.end(), {"compute-sanitizer", "--tool", sanitizer, "--target-processes", "all",
                               "--error-exitcode", std::to_string(sanitizer_found_errors)});
  }
  return words;
}

std::string likely_cause(int exit_code, const Snapshot& snapshot) {
  if (exit_code == pipe_was_closed) {
    return "a command such as `head` or `grep -q` closed its pipe early, so use one that reads all its "
           "input; ";
  }
  return snapshot.empty_submodules().empty()
             ? ""
             : concat("if it needs ", join(snapshot.empty_submodules(), " or "),
                      ", run `git submodule update --init --recursive`; ");
}

void explain_failure(const GateJob& job, const std::string& sanitizer, const ProcessResult& process,
                     std::string tail, GateRun& run) {
  const Gate& gate = job.gate;
  run.status = CommandStatus::other_problem;
  Finding finding{.code = "gate/failed",
                  .message = concat('`', first_line(gate.settings.run), "` exited with ", process.exit_code)};
  const bool may_lack_tool = process.exit_code == command_not_found || contains(tail, "Error 127");
  if (process.timed_out) {
    run.status = CommandStatus::timed_out;
    finding.code = "gate/timeout";
    finding.message =
        concat('`', first_line(gate.settings.run), "` timed out after ", gate.settings.timeout.count(), " s");
    finding.hint = "make it faster, or raise the gate's `timeout`; ";
  } else if (!sanitizer.empty() && process.exit_code == sanitizer_found_errors) {
    finding.code = "gate/sanitizer";
    finding.message = concat("compute-sanitizer's ", sanitizer, " found errors");
  } else if (!sanitizer.empty() && contains(tail, "terminated before first instrumented API call")) {
    finding = blocker("gate/nothing-sanitized", "compute-sanitizer saw no CUDA call",
                      "check that the command reaches the GPU; ");
  } else if (const auto program = may_lack_tool ? program_not_found(tail) : std::nullopt) {
    finding = blocker("gate/missing-tool", concat("it needs ", *program, ", which is not on PATH"),
                      install_hint(*program) + "; ");
  } else {
    run.status = CommandStatus::failed;
    finding.hint = likely_cause(process.exit_code, job.snapshot);
  }
  finding.hint += concat("the whole log is in ",
                         job.context.log_location.empty() ? job.log.native() : job.context.log_location);
  finding.detail = std::move(tail);
  run.result.findings = {std::move(finding)};
}

/// Removes secrets from the log, and returns its text.
std::string redact_log(const fs::path& log) {
  const std::string text = read_file(log).value_or("");
  std::string clean = secrets::redacted(text);
  if (clean != text) {
    write_file(log, clean);
  }
  return clean;
}

/// Appends what the command prints to the job's log.
ProcessResult run_logged(const GateJob& job, const std::string& sanitizer,
                         std::optional<ReportCollector>& reports) {
  const Tool shell = Tool::require(job.context, {.name = is_executable("/bin/bash") ? "/bin/bash" : "bash",
                                                 .environment = job.environment});
  const ProcessGroup group(&job.snapshot.lock());
  // Neither the next command nor a pipe may hide a failure. This needs bash, as Debian's sh has no pipefail.
  Command command{.arguments = {"--posix", "-o", "pipefail", "-ec", job.gate.settings.run},
                  .environment = reports ? reports->request_reports(job.environment) : job.environment,
                  .folder = job.snapshot.folder(),
                  .group = &group,
                  .timeout = job.gate.settings.timeout};
  const File log_file = File::append_to(job.log);
  std::string tail;
  command.on_output = [&](std::string_view output) {
    if (reports) {
      reports->save_pytest_report();
    }
    log_file.write(output, job.log);
    tail += output;
    tail.erase(0, tail.size() - std::min(tail.size(), tail_bytes));
    const std::string_view text = trim_end(tail);
    job.context.progress(gate_id(job.label), secrets::redacted(text.substr(text.find_last_of("\r\n") + 1)));
  };
  try {
    return shell.run(std::move(command), launcher_of(job.gate, sanitizer));
  } catch (const Interrupted&) {
    fs::remove(job.log);
    throw;
  }
}

}  // namespace

void GateJob::pass_paths(std::string_view variable, const Strings& paths) {
  std::string list;
  for (const std::string& path : paths) {
    // "./" keeps a name that starts with "-" from being read as an option.
    list += concat("./", path, '\0');
  }
  const fs::path file = (scratch ? *scratch : scratch.emplace()).path() / variable;
  write_file(file, list);
  environment.set(variable, file.native());
}

void GateJob::remove_old_output(const std::string& path) const {
  if (!is_within((snapshot.folder() / path).parent_path(), snapshot.folder())) {
    throw Blocked(concat("the report ", path, " is inside a linked folder; have it written elsewhere"));
  }
  fs::remove(snapshot.folder() / path);
}

GateRun run_gate(const GateJob& job) {
  const Gate& gate = job.gate;
  write_file(job.log, "");
  const auto start = std::chrono::steady_clock::now();
  GateRun run{.result = {.rule = gate_id(job.label), .log = job.log}};
  for (const std::string& sanitizer : gate.sanitizers.empty() ? Strings{""} : gate.sanitizers) {
    std::optional<ReportCollector> reports =
        gate.runs_tests ? std::optional(ReportCollector(gate, job.snapshot.folder())) : std::nullopt;
    const size_t logged = fs::file_size(job.log);
    const ProcessResult process = run_logged(job, sanitizer, reports);
    const std::string output = redact_log(job.log).erase(0, logged);
    const std::string tail = output.substr(output.size() - std::min(output.size(), tail_bytes));
    run.exit_code = process.exit_code;
    if (!process.ok()) {
      explain_failure(job, sanitizer, process, readable_tail(tail, job.snapshot.folder()), run);
    }
    try {
      run.output.tests = reports        ? reports->collect(output)
                         : process.ok() ? tests_if_none_ran(output)
                                        : std::nullopt;
    } catch (const Blocked& error) {
      // If the command failed, that is the better explanation.
      if (process.ok()) {
        run.status = CommandStatus::other_problem;
        run.result.findings = {blocker("gate/no-report", error.what())};
      }
    }
    // The test results explain these exit codes better.
    if (includes(no_test_exit_codes, process.exit_code) && ran_no_test(run.output.tests)) {
      run.status = CommandStatus::succeeded;
      run.result.findings.clear();
      break;
    }
    if (run.status != CommandStatus::succeeded) {
      break;
    }
  }
  run.result.record_time(start);
  run.result.update_status(Level::error);
  return run;
}

}  // namespace gatehouse
