// The man pages, completions and JSON Schema, as the real man, shells and a validator read them.

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Reference : public Sandbox {
 protected:
  void SetUp() override {
    environment().set("SHARE", GATEHOUSE_PROGRAMS_DIR "/../share").set("SOURCE", GATEHOUSE_SOURCE_DIR);
    start("gates: {build: 'true'}");
    ok("git branch 'topic$(touch${IFS}ran)'");
  }

  /// The options that start a line of its --help, by what a user types.
  std::map<std::string, Strings> options_by_call() const {
    std::map<std::string, Strings> options;
    Strings calls{"gatehouse", "kernels-check", "prsize", "stack-check"};
    for (size_t i = 0; i < calls.size(); ++i) {
      const std::string help = ok(calls[i] + " --help");
      for (const Views& flag : Pattern(R"((?m)^ {2,10}(?:-\w, *)?(--[a-z-]+))").all_groups(help)) {
        options[calls[i]].emplace_back(flag.front());
      }
      const std::string commands = help.substr(std::min(lower(help).find("subcommands:"), help.size()));
      for (const Views& command : Pattern(R"((?m)^  ([a-z]+)  )").all_groups(commands)) {
        calls.push_back(concat(calls[i], ' ', command.front()));
      }
    }
    EXPECT_THAT(options["gatehouse stage verify"], testing::Contains("--rerun"));
    return options;
  }

  /// `complete` gives what a shell offers at the end of a line.
  void expect_completions(const std::function<std::string(const std::string&)>& complete) const {
    for (const auto& [call, flags] : options_by_call()) {
      const std::string offered = complete(call + " --");
      EXPECT_THAT(Pattern("--[a-z-]+").matches(offered), testing::IsSupersetOf(flags)) << call;
    }
    for (const auto& [line, word] : {std::pair("gatehouse doc", "doctor"),
                                     {"gatehouse stage sub", "submit"},
                                     {"gatehouse check --all --format sa", "sarif"},
                                     {"gatehouse cache tr", "trim"},
                                     {"gatehouse rules conf", "conflict-markers"},
                                     {"gatehouse run bu", "build"},
                                     {"prsize --base to", "topic"}}) {
      EXPECT_THAT(complete(line), HasSubstr(word)) << line;
    }
    EXPECT_FALSE(fs::exists(repo() / "ran"));
  }
};

TEST_F(Reference, ManPagesAndTheManualHaveEveryOption) {
  REQUIRE_PROGRAM("man");
  const auto page_of = [this](const std::string& name) {
    return ok(concat("MANWIDTH=200 man --warnings -M \"$SHARE/man\" ", name, " 2>> ../warnings"));
  };
  const std::string manual = ok("cat \"$SOURCE\"/docs/*.md");
  std::map<std::string, std::string> pages;
  for (const auto& [call, flags] : options_by_call()) {
    const std::string program = call.substr(0, call.find(' '));
    const std::string& page = pages.contains(program) ? pages[program] : pages[program] = page_of(program);
    EXPECT_TRUE(contains(page, call)) << call;
    for (const std::string& flag : flags) {
      EXPECT_TRUE(contains(page.substr(flag == "--help" ? 0 : page.find(call)), flag)) << call << ' ' << flag;
      // Some options stand for keys of the policy.
      EXPECT_TRUE(contains(manual, flag) || contains(manual, concat('`', flag.substr(2), '`')))
          << "docs/ lacks " << call << ' ' << flag;
    }
  }
  EXPECT_THAT(page_of("5 gatehouse.yaml"),
              testing::AllOf(HasSubstr("max-kib: integer"), HasSubstr("kernel-port")));
  EXPECT_EQ(read("../warnings"), "");
}

TEST_F(Reference, BashCompletes) {
  write("../complete", R"sh(read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    source "$SHARE/bash-completion/completions/$COMP_WORDS"
    "$(complete -p "$COMP_WORDS" | cut -d ' ' -f 3)" "$COMP_WORDS" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[@]}")sh");
  expect_completions([this](const std::string& line) { return ok("bash ../complete " + shell_quote(line)); });
}

TEST_F(Reference, FishCompletes) {
  REQUIRE_PROGRAM("fish");
  expect_completions([this](const std::string& line) {
    return ok("fish -N -c 'set fish_complete_path $SHARE/fish/vendor_completions.d; complete -C $argv[1]' " +
              shell_quote(line));
  });
}

TEST_F(Reference, ZshCompletes) {
  REQUIRE_PROGRAM("zsh");
  // zsh completes only on a terminal.
  write("../home/.zshrc", R"sh(fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -uC
    LISTMAX=999; zstyle ':completion:*' verbose no; stty rows 200 cols 200
    list_and_leave() { zle list-choices; zle -R; zle -I; exit }
    zle -N list_and_leave; bindkey '^X' list_and_leave; PS1=ready)sh");
  write("../complete", R"sh(zmodload zsh/zpty; zpty shell TERM=vt100 zsh -di
    zpty -r shell text '*ready*'; zpty -wn shell "$1"$'\C-x'; zpty -r shell; true)sh");
  expect_completions(
      [this](const std::string& line) { return ok("zsh -f ../complete " + shell_quote(line)); });
}

TEST_F(Reference, JsonSchemaAgreesWithThePrograms) {
  write("../validate.py", R"py(import json, os, sys, jsonschema, yaml
schema = json.load(open(os.environ["SHARE"] + "/gatehouse/policy.schema.json"))
jsonschema.Draft7Validator.check_schema(schema)
for name in sys.argv[1:]:
    print("valid" if jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(open(name))) else "invalid")
)py");
  Strings policies{"rules: {signoff: warn, format: off, size: {limit: 10}}",
                   "gates: {a: {run: b, timeout: 10m, when: ci}}",
                   "rules: {kernels: {arch: [sm_80, 90], cmake: .}}", "rules: {subject: }"};
  const std::string manual = ok("cat \"$SOURCE\"/README.md \"$SOURCE\"/docs/*.md");
  for (const Views& block :
       Pattern("(?s)```yaml\n((?:version|extends|rules|gates|agents):.*?)```").all_groups(manual)) {
    policies.emplace_back(block.front());
  }
  for (const auto& pack : fs::directory_iterator(GATEHOUSE_SOURCE_DIR "/rules/packs")) {
    policies.push_back(read_file(pack).value());
  }
  const size_t valid = policies.size();
  add_missing(
      policies,
      {"rulez: {}", "rules: {format: {colour: 1}}", "rules: {signoff: loud}", "rules: {size: {limit: -1}}",
       "rules: {size: {limit: many}}", "gates: {a: {run: b, timeout: soon}}", "gates: {a: {run: [b]}}",
       "rules: {kernels: {arch: [ampere]}}", "agents: {push: maybe}", "rules: {subject: {conventional: 2}}"});
  std::string files;
  for (size_t i = 0; i < policies.size(); ++i) {
    write(std::to_string(i), policies[i]);
    files += concat(' ', i);
  }
  const std::string output = ok("/usr/bin/python3 ../validate.py" + files);
  const Views verdicts = split(output, '\n');
  for (size_t i = 0; i < policies.size(); ++i) {
    EXPECT_EQ(verdicts.at(i), i < valid ? "valid" : "invalid") << policies[i];
    EXPECT_THAT(sh(concat("gatehouse rules --policy ", i)), exits(i < valid ? 0 : 2)) << policies[i];
  }
}

}  // namespace
}  // namespace gatehouse::test
