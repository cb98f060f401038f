#include "setup/init.hpp"

#include "checks/attribution/credit.hpp"
#include "engine/changes.hpp"
#include "kernels/proposal.hpp"
#include "policy/yaml.hpp"
#include "setup/init_tools.hpp"

namespace gatehouse::setup {
namespace {

void suggest_history_rules(const git::Repository& repository, Outline& rules) {
  const Strings messages = recent_messages(repository, 100);
  const auto is_common = [&messages](const Pattern& pattern) {
    const auto count = std::ranges::count_if(
        messages, [&](const std::string& message) { return pattern.occurs_in(message); });
    return messages.size() >= 10 && count * 10 >= std::ssize(messages) * 8;
  };
  const auto suggest_rule = [&rules](std::string_view id, std::string comment) -> Outline& {
    rules[id].comment = std::move(comment);
    rules[id].is_suggestion = true;
    return rules[id];
  };
  if (is_common(Pattern("(?mi)^signed-off-by:"))) {
    suggest_rule("signoff", "Most recent commits are signed off. To require it:").set("level", "error");
  }
  if (rules.find("subject") == nullptr &&
      is_common(Pattern(R"(^(?:feat|fix|build|chore|ci|docs|perf|refactor|style|test)(?:\([^)]*\))?!?: )"))) {
    suggest_rule("subject", "Most recent subjects are Conventional Commits. To require it:")
        .set("conventional", "true");
  }
}

/// The rule is on by default, which must not surprise a team that credits such tools today.
void report_credited_commits(const git::Repository& repository, Strings& report) {
  const Strings messages = recent_messages(repository, 100);
  const auto count = std::ranges::count_if(messages, [](const std::string& message) {
    return !attribution::find_credits(message, AttributionSettings()).empty();
  });
  if (count > 0) {
    report.push_back(
        concat("The `attribution` rule would have refused ", count, " of the last ",
               pluralize(messages.size(), "commit"),
               " for crediting an AI tool. If your team wants that credit, set `attribution: off`."));
  }
}

void add_kernels_rule(PolicyDraft& draft) {
  const git::Tree& tree = *draft.change.tree;
  const kernels::Proposal proposal = kernels::propose_settings(*draft.change.repository, tree);
  if (proposal.lines.empty()) {
    return;
  }
  std::set<std::string> excluded(proposal.exclude.begin(), proposal.exclude.end());
  for (const git::Entry& entry : tree.entries()) {
    const auto has_file = [&entry](const auto& language) { return language.second.contains(entry.path); };
    const bool is_gpu_code =
        entry.path.ends_with(".cu") || std::ranges::any_of(proposal.python_files, has_file);
    if (const auto folder = is_gpu_code ? vendor_folder_of(entry.path) : std::nullopt) {
      excluded.insert(*folder);
    }
  }
  Outline& rule = draft.policy["rules"]["kernels"];
  rule.comment = "Before a push, the kernels that it affects must compile, with no new register spill.";
  for (const std::string& line : proposal.lines) {
    rule.add_line(line);
  }
  rule.set_if_any("exclude", {excluded.begin(), excluded.end()});
  if (!proposal.exclude.empty()) {
    draft.messages.push_back(concat("The `kernels` rule excludes ",
                                    pluralize(proposal.exclude.size(), "source"),
                                    " for which the project generates a header at run time."));
  }
  if (proposal.has_cuda) {
    draft.messages.emplace_back(
        "The `kernels` rule needs nvcc for a push that affects CUDA code. To test its settings, run "
        "`kernels-check --all`.");
  }
  for (const auto& [language, files] : proposal.python_files) {
    draft.messages.push_back(concat(
        "There is ", language, " code in ", join_first(Strings(files.begin(), files.end()), 2), ". ",
        language == "Triton"
            ? "The `kernels` rule compiles it as it is launched, which needs Triton but no GPU. Record the "
              "launches "
              "with `kernels-check --record -- python3 -m pytest`, or with another command that makes them."
            : "Gatehouse cannot compile it, so a change to it is blocked until you add a gate that tests it "
              "and "
              "whose `paths` match those files."));
  }
}

/// Only as comments, because init cannot know whether the build works on everyone's machine.
void suggest_gates(const git::Tree& tree, Outline& gates) {
  struct Recipe {
    std::string_view marker;
    std::string_view build;
    std::string_view unit;
  };
  constexpr Recipe recipes[] = {{"CMakeLists.txt", "cmake -B build && cmake --build build",
                                 "ctest --test-dir build --no-tests=error --output-on-failure"},
                                {"Cargo.toml", "cargo build", "cargo test"},
                                {"go.mod", "go build ./...", "go test ./..."},
                                {"Makefile", "make", "make test"},
                                {"pyproject.toml", "python3 -m compileall -q .", "python3 -m pytest"},
                                {"", "make", "make test"}};
  const Recipe& recipe = *std::ranges::find_if(
      recipes, [&tree](const Recipe& one) { return one.marker.empty() || tree.find(one.marker) != nullptr; });
  const bool has_cuda = kernels::has_cuda_source(tree);
  gates.comment =
      "Commands that must pass before a push. They run in a private checkout of the pushed commit.";
  if (!gates.children.empty()) {
    return;
  }
  gates.is_suggestion = true;
  gates["build"].set("run", std::string(recipe.build));
  if (has_cuda && !recipe.build.starts_with("python")) {
    gates["build"].set_list("requires", {"nvcc"});
  }
  gates["unit"].set("run", std::string(recipe.unit));
  gates["unit"].set_list("needs", {"build"});
  if (has_cuda) {
    gates["unit"].set_list("requires", {"gpu"});
    gates["unit"].set("if-missing", "skip");
  }
}

/// The top-level keys in their order, with what the hooks have become.
Outline starting_outline(const git::Tree& tree, const PrecommitImport& imported) {
  Outline policy;
  policy.set("version", "1").comment =
      "This repository's contribution rules. `gatehouse rules` explains them.";
  policy.set_list("extends", {"recommended"});
  if (tree.find("flake.nix") != nullptr) {
    policy.add_line(concat("# To evaluate the flake and then build one output before a push, add ",
                           tree.find("build.toml") != nullptr ? "nix-kernels" : "nix-flake",
                           " to that list."));
  }
  if (imported.has_fixers) {
    Outline& fix = policy.set("fix", "on-commit");
    fix.comment =
        "`gatehouse fix` applies the fixes. To have the hook apply them and let the commit through:";
    fix.is_suggestion = true;
  }
  policy["tools"].comment = "Everyone gets these versions. `gatehouse tools update` raises them.";
  Outline& attribution = policy["rules"]["attribution"];
  attribution.comment =
      "Refuses credit to AI tools in commit messages. To permit disclosure, add `allow: [Assisted-by]`.";
  attribution.set("policy", "ai");
  for (const Outline& section : imported.policy.children) {
    append(policy[section.key].children, section.children);
  }
  const std::pair<std::string_view, std::string> comments[] = {
      {"lint", "Refuses the findings that a change introduces."},
      {"pre-commit", concat("prek runs these hooks of ", precommit_config_name, " in a private checkout.")}};
  for (const auto& [id, comment] : comments) {
    if (policy["rules"].find(id) != nullptr) {
      policy["rules"][id].comment = comment;
    }
  }
  return policy;
}

/// The short rules come first, where they are not lost between long lists of definitions.
void sort_rules(Outline& rules) {
  const auto rank = [](const Outline& rule) {
    constexpr std::string_view last[] = {"format", "lint", "pre-commit"};
    return includes(last, rule.key) ? std::ranges::find(last, rule.key) - std::begin(last) : -1;
  };
  rules.children.sort([&rank](const Outline& a, const Outline& b) { return rank(a) < rank(b); });
}

Strings tags_of_commit(const git::Repository& repository, const std::string& address,
                       const std::string& commit) {
  constexpr std::string_view prefix = "refs/tags/";
  Strings tags;
  for (const auto& [name, oid] :
       advertised_refs(repository, address).value_or(std::map<std::string, git::Oid>())) {
    if (name.starts_with(prefix) && oid.hex.starts_with(commit)) {
      tags.push_back(name.substr(prefix.size(), name.find('^') - prefix.size()));
    }
  }
  return tags;
}

}  // namespace

InitialPolicy initial_policy(const git::Repository& repository, const Context& context) {
  const Change change = change_of_whole_tree(repository, std::nullopt);
  const ProjectFiles project(transformed<Strings>(change.tree->entries(), &git::Entry::path),
                             [&](const std::string& path) {
                               const git::Entry* entry = change.tree->find(path);
                               return entry->is_file() ? repository.read_text(entry->oid) : "";
                             });
  const PrecommitImport imported = import_precommit_config(
      read_text_file(repository.root() / precommit_config_name, max_yaml_bytes).value_or(""), project,
      [&repository](const std::string& address, const std::string& commit) {
        return tags_of_commit(repository, address, commit);
      });
  PolicyDraft draft{change, project, imported, context, starting_outline(*change.tree, imported)};
  add_format_rule(draft);
  if (imported.hooks.empty()) {
    add_lint_rule(draft);
  }
  sort_rules(draft.policy["rules"]);
  add_kernels_rule(draft);
  suggest_history_rules(repository, draft.policy["rules"]);
  report_credited_commits(repository, draft.messages);
  suggest_gates(*change.tree, draft.policy["gates"]);
  draft.policy.children.remove_if(
      [](const Outline& key) { return key.key == "tools" && key.children.empty(); });
  if (project.paths().empty()) {
    draft.messages.emplace_back(
        "No file is tracked yet. To get a policy that fits your files, `git add` them and run init with "
        "--force.");
  }
  return {yaml_of(draft.policy), imported, draft.messages};
}

}  // namespace gatehouse::setup
