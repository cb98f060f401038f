// Recognises pre-commit, prek, lefthook and husky.

#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

/// Whether one of `files` has `text` outside a comment, and before any line that ends a script.
bool mentions(const git::Repository& worktree, const Strings& files, std::string_view text) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    const std::string content = read_file(worktree.root() / file).value_or("");
    for (const std::string_view line : split(content, '\n')) {
      if (contains(line.substr(0, line.find('#')), text)) {
        return true;
      }
      if (line.starts_with("exec ") || is_one_of(trim_end(line.substr(0, line.find(' '))), "exit")) {
        break;
      }
    }
    return false;
  });
}

bool is_switched_off(const char* name) {
  return is_one_of(env_value(name), "0 false");
}

}  // namespace

bool is_called_by_manager(const git::Repository& worktree, const fs::path& script) {
  if (!is_executable(script) || is_gatehouse_script(script)) {
    return false;
  }
  const std::string hook = script.filename();
  const std::string program = "gatehouse-" + hook;
  const std::string text = read_file(script).value_or("");
  if (is_within(script, worktree.root() / ".husky")) {
    return !is_switched_off("HUSKY") && mentions(worktree, {".husky/" + hook}, program);
  }
  if (contains(text, "hook-impl")) {
    return !includes(split(env_value("SKIP"), ','), program) &&
           mentions(worktree, {".pre-commit-config.yaml", "prek.toml"}, program);
  }
  const Strings configs{"lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml"};
  // For the other two hooks, lefthook skips a command when it sees no changed file.
  return contains(text, "lefthook") && !is_switched_off("LEFTHOOK") &&
         (hook == "commit-msg"
              ? mentions(worktree, configs, program)
              : mentions(worktree, {concat(".lefthook/", hook, "/gatehouse.sh")}, "gatehouse-") &&
                    mentions(worktree, configs, hook == "pre-push" ? "use_stdin: true" : "gatehouse.sh"));
}

}  // namespace gatehouse::setup
