#include "support/shell.hpp"

#include <csignal>
#include <ostream>

namespace gatehouse::test {

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.code << " and output:\n" << outcome.output;
}

Shell::Shell() : top_(fs::canonical(folder_.path())) {
  // A command may end before it has read its input.
  std::signal(SIGPIPE, SIG_IGN);
  for (const char* name : {"repo", "bin", "tmp"}) {
    fs::create_directory(top_ / name);
  }
  write_file(
      top_ / "home/.gitconfig",
      "[user]\nname = Alice Example\nemail = alice@example.com\n[init]\ndefaultBranch = main\n"
      "[protocol \"file\"]\nallow = always\n[advice]\ndetachedHead = false\n[maintenance]\nauto = false\n");
  environment_
      .set("PATH",
           concat(top_.native(), "/bin:" GATEHOUSE_PROGRAMS_DIR ":" GATEHOUSE_SOURCE_DIR "/.cache/tools/bin:",
                  env_value("PATH")))
      .set("HOME", (top_ / "home").native())
      .set("TMPDIR", (top_ / "tmp").native())
      .set("SANDBOX", top_.native())
      .set("GIT_CONFIG_NOSYSTEM", "1")
      .set("LANG", "C.UTF-8");
  // For setting a test up with a command that the oldest supported git lacks.
  const fs::path new_git = GATEHOUSE_SOURCE_DIR "/.cache/tools/conda/bin/git";
  environment_.set("NEW_GIT", fs::exists(new_git) ? new_git.native() : "git");
  // A sanitizer's own exit code would read as a refusal.
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    environment_.set(name, "exitcode=99:halt_on_error=1");
  }
  // rustup keeps rustfmt under the real home.
  const std::string_view rustup = env_value("RUSTUP_HOME");
  environment_.set("RUSTUP_HOME",
                   rustup.empty() ? concat(env_value("HOME"), "/.rustup") : std::string(rustup));
}

Outcome Shell::sh(const std::string& script) const {
  Outcome outcome;
  const ProcessGroup group;
  outcome.code = run_process({.arguments = {"bash", "-ec", script},
                              .environment = environment_,
                              .folder = repo(),
                              .group = &group,
                              .timeout = std::chrono::seconds(240),
                              .on_output = [&outcome](std::string_view text) { outcome.output += text; }})
                     .exit_code;
  return outcome;
}

std::string Shell::ok(const std::string& script) const {
  const Outcome outcome = sh(script);
  if (outcome.code != 0) {
    throw std::runtime_error(
        concat("exit code ", outcome.code, " from:\n", script, "\nwith output:\n", outcome.output));
  }
  return std::string(trim(outcome.output));
}

double Shell::milliseconds_for(const Strings& command, std::string_view input, const fs::path& folder) const {
  const auto start = std::chrono::steady_clock::now();
  const ProcessResult outcome = run_process({.arguments = command,
                                             .environment = environment_,
                                             .folder = folder.empty() ? repo() : folder,
                                             .input = input});
  if (!outcome.ok()) {
    throw std::runtime_error(concat(join(command, " "), " failed: ", outcome.out, outcome.err));
  }
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void Shell::write(const std::string& path, std::string_view content) const {
  write_file(repo() / path, content);
}

std::string Shell::read(const std::string& path) const {
  return read_file(repo() / path).value_or("(no such file)");
}

void Shell::write_script(const std::string& path, std::string_view body) const {
  write(path, concat("#!/bin/sh\n", body, '\n'));
  fs::permissions(repo() / path, fs::perms::owner_all);
}

}  // namespace gatehouse::test
