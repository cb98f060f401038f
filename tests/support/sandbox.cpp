#include "support/sandbox.hpp"
#include "base/shell.hpp"

namespace gatehouse::test {

using testing::AllOf;
using testing::Field;

testing::Matcher<Outcome> exits(int code, const Strings& texts) {
  std::vector<testing::Matcher<Outcome>> all{Field("exit code", &Outcome::code, code)};
  for (const std::string& text : texts) {
    all.emplace_back(Field("output", &Outcome::output, HasSubstr(text)));
  }
  return testing::AllOfArray(all);
}

testing::Matcher<Outcome> accepted() {
  return exits(0);
}

testing::Matcher<Outcome> refused(const std::string& reason) {
  return AllOf(Not(accepted()), Field("output", &Outcome::output, HasSubstr(reason)));
}

void Sandbox::start(std::string_view policy, const std::string& init_options) const {
  write(".clang-format", "BasedOnStyle: LLVM\n");
  write(".gatehouse.yaml", concat("version: 1\n", policy, '\n'));
  ok(concat("git init -q ", init_options, "; git init -q --bare ", init_options, R"( ../remote.git
    git remote add origin "$SANDBOX/remote.git"
    git add -A; git commit -qm Start; git push -qu origin main
    gatehouse install)"));
}

void Sandbox::commit_unchecked(const std::string& path, std::string_view content,
                               const std::string& message) const {
  write(path, content);
  ok(concat("git add -- ", shell_quote(path), "; git commit -q --no-verify -m ", message));
}

void Sandbox::set_up_husky() const {
  write(".husky/_/.gitignore", "*\n");
  write(".husky/_/h", "own=${0%/_/*}/${0##*/}\n[ ! -f \"$own\" ] || exec sh -e \"$own\" \"$@\"\n");
  for (const char* hook : {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-push"}) {
    write_script(concat(".husky/_/", hook), ". \"${0%/*}/h\"");
  }
  ok("git config core.hooksPath .husky/_");
}

size_t Sandbox::gate_runs() const {
  return split(read_file(top() / "runs").value_or(""), '\n').size();
}

void Sandbox::signal_midway(const std::string& command, const std::string& signal) const {
  ok(concat("setsid env --default-signal=INT ", command, " > ../output 2>&1 &\n",
            "until [ -e ../pids ]; do sleep 0.02; done; kill -", signal, " -- -$!; wait $! || true"));
}

std::string Sandbox::survivors() const {
  return ok(
      R"sh(alive() { for pid in $(cat ../pids); do grep -s '^State:.[^Z]' /proc/$pid/status || true; done; }
    for _ in $(seq 200); do [ -n "$(alive)" ] || break; sleep 0.05; done; alive)sh");
}

void Sandbox::publish_release(const fs::path& page, const std::string& digest) const {
  ok(concat("source ", shell_quote(GATEHOUSE_SOURCE_DIR "/ci/packages.sh"),
            "; page=", shell_quote(page.native()), "; digest=", digest,
            "; programs=", shell_quote(GATEHOUSE_PROGRAMS_DIR), R"sh(
    /usr/bin/python3 "$root/tests/support/release.py" "$programs" \
      "$page/releases/download/v$version/gatehouse-$version-py3-none-$(wheel_platform).whl" \
      "${digest:-$("$root/ci/source-digest")}")sh"));
}

std::string Sandbox::only_on_path(const std::string& programs) const {
  ok(concat("mkdir -p ../few; for name in ", programs, "; do ln -sf \"$(type -P $name)\" ../few/; done"));
  return "PATH=\"$SANDBOX/few\":" + shell_quote(GATEHOUSE_PROGRAMS_DIR) + ' ';
}

}  // namespace gatehouse::test
