#include "support/stack_sandbox.hpp"
#include "base/shell.hpp"

namespace gatehouse::test {

using nlohmann::json;

void StackSandbox::push_stack(const std::string& branches, std::string_view policy) const {
  const std::string stand_in =
      concat("exec /usr/bin/python3 -IS ", shell_quote(GATEHOUSE_SOURCE_DIR "/tests/support/github.py"));
  write_script("../bin/github", stand_in + " serve \"$@\"");
  write_script("../bin/gh", stand_in + " gh \"$@\"");
  write_script("../bin/slice", R"(mkdir -p tests; echo "$1_$2 = 1" | tee -a "$1.py" >> "tests/test_$1.py"
    git add -A; git commit -qnm "Work on $1 $2")");
  start(policy);
  ok(concat("for name in ", branches,
            "; do git checkout -qb $name; slice $name; done; git push -q --no-verify origin ", branches));
}

void StackSandbox::set_pull(int number, const json& fields) const {
  json pulls = json::parse(read_file(top() / "pulls.json").value_or("[]"));
  auto pull = std::find_if(pulls.begin(), pulls.end(),
                           [number](const json& other) { return other["number"] == number; });
  if (pull == pulls.end()) {
    pull = pulls.insert(pulls.end(), json{{"number", number},
                                          {"title", "Other"},
                                          {"body", ""},
                                          {"state", "OPEN"},
                                          {"isDraft", false},
                                          {"baseRefName", "main"}});
  }
  if (fields.contains("headRefName") && !fields.contains("headRefOid")) {
    (*pull)["headRefOid"] = ok("git rev-parse " + fields["headRefName"].get<std::string>());
  }
  pull->update(fields);
  write("../pulls.json", pulls.dump());
}

void StackSandbox::open_pulls(const Strings& branches) const {
  std::string body = "Merge order:\r\n";
  for (size_t i = 1; i <= branches.size(); ++i) {
    body += concat(i, ". #", i, "\r\n");
  }
  for (size_t i = 0; i < branches.size(); ++i) {
    set_pull(static_cast<int>(i + 1),
             {{"headRefName", branches[i]},
              {"baseRefName", i > 0 ? branches[i - 1] : "main"},
              {"title", concat('[', i + 1, '/', branches.size(), "] Add ", branches[i])},
              {"body", body}});
  }
}

void StackSandbox::land(const std::string& branch, const std::string& how) const {
  ok(concat("git checkout -q main; git commit -qn --allow-empty -m Meanwhile; ",
            how == "merge" ? "git merge -q --no-verify --no-ff -m Land " + branch
            : how == "rebase"
                ? "git cherry-pick $(git rev-list --reverse --cherry-pick --right-only main..." + branch + ")"
                : concat("git merge -q --squash -X theirs ", branch, "; git commit -qnm Land"),
            "; git push -q --no-verify origin main; git checkout -q -"));
}

json StackSandbox::result_of(const std::string& command) const {
  const Outcome outcome = sh(command + " --format json");
  if (!json::accept(outcome.output)) {
    throw std::runtime_error(concat(command, " gave no JSON: ", outcome.output));
  }
  return json::parse(outcome.output).at("results").at(0);
}

Strings StackSandbox::problems(const std::string& command) const {
  Strings found;
  const json result = result_of(command);
  for (const json& finding : result.at("findings")) {
    const std::string message = finding["message"];
    if (finding["level"] != "note") {
      found.push_back(concat(message.substr(0, message.find(' ')), ' ',
                             replace_all(finding["code"].get<std::string>(), "stack/", ""),
                             finding["level"] == "warn" ? " (warn)" : ""));
    }
  }
  return found;
}

Strings StackSandbox::slices(const std::string& command) const {
  Strings found;
  const json result = result_of(command);
  for (const json& slice : result.at("data").at("slices")) {
    const std::string state = slice["state"];
    found.push_back(slice["branch"].get<std::string>() +
                    (state == "open" ? ':' + slice["parent"].get<std::string>() : '=' + state));
  }
  return found;
}

void StackSandbox::follow_hint(const std::string& command) const {
  const json findings = result_of(command).at("findings");
  const std::string hint = std::find_if(findings.begin(), findings.end(), [](const json& finding) {
                             return finding["level"] != "note";
                           })->at("hint");
  const size_t start = hint.rfind("run `") + 5;
  ok(concat(command.starts_with("github") ? "github " : "", "env GIT_EDITOR=true bash -c ",
            shell_quote(hint.substr(start, hint.rfind('`') - start))));
}

}  // namespace gatehouse::test
