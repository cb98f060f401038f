#include "engine/rule.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace gatehouse {
namespace {

bool applies(const Rule& rule, Change::Kind kind, bool asked_for) {
  switch (rule.reads) {
    case Rule::Reads::messages:
      return kind == Change::Kind::message || kind == Change::Kind::range;
    case Rule::Reads::finished_commits:
    case Rule::Reads::pull_request:
      return kind == Change::Kind::range;
    case Rule::Reads::files:
      return kind != Change::Kind::message;
    case Rule::Reads::builds:
      return kind != Change::Kind::message && (kind != Change::Kind::staged || asked_for);
  }
  return false;
}

std::vector<const git::Commit*> select_commits(const Change& change, const PathFilter& filter) {
  std::map<git::Oid, Strings> paths;
  if (!filter.selects_all() && change.kind == Change::Kind::message) {
    std::ranges::transform(*change.files, std::back_inserter(paths[{}]), &git::Entry::path);
  } else if (!filter.selects_all()) {
    git::Oids oids;
    std::ranges::transform(change.commits, std::back_inserter(oids),
                           [](const auto& commit) { return *commit.oid; });
    paths = paths_by_commit(*change.repository, oids);
  }
  std::vector<const git::Commit*> selected;
  for (const git::Commit& commit : change.commits) {
    // Where no path is known, none can exempt the commit.
    const Strings& touched = paths[commit.oid.value_or(git::Oid())];
    if (touched.empty() ||
        std::ranges::any_of(touched, [&](const auto& path) { return filter.selects(path); })) {
      selected.push_back(&commit);
    }
  }
  return selected;
}

Result run_rule(const Rule& rule, const Policy& whole_policy, const Change& change, const Context& context) {
  const CheckPolicy& policy = *whole_policy.rule(rule.id);
  Result result;
  try {
    RuleInput input{change, whole_policy, policy.settings, context};
    if (rule.reads == Rule::Reads::files) {
      // Each takes a git process, and the rule will want both.
      parallel_for(2, [&change](size_t task) { task == 0 ? change.files.compute() : change.tree.compute(); });
      for (const git::ChangedFile& file : *change.files) {
        if (policy.filter.selects(file.path)) {
          input.files.push_back(&file);
        }
      }
    } else if (rule.reads == Rule::Reads::messages || rule.reads == Rule::Reads::finished_commits) {
      input.commits = select_commits(change, policy.filter);
    }
    result = rule.check(input);
  } catch (const Blocked& error) {
    result.findings = {blocker(concat(rule.id, "/blocked"), error.what())};
  }
  result.rule = rule.id;
  if (result.status != Status::skipped) {
    result.settle(policy.level);
  }
  return result;
}

}  // namespace

Finding RuleInput::message_finding(const git::Commit& commit, std::string code, std::string message,
                                   std::string hint, size_t line) const {
  if (commit.oid) {
    hint += concat(", with ", change.reword_hint(commit));
  }
  return {.code = std::move(code),
          .message = std::move(message),
          .hint = std::move(hint),
          .line = line,
          .commit = commit.oid};
}

Report run_rules(const Change& change, const Policy& policy, std::span<const Rule> rules,
                 const Context& context) {
  Report report{.base = change.bases.empty() ? std::nullopt : std::optional(change.bases.front()),
                .head = change.head,
                .policy_source = policy.source,
                .policy_commit = policy.commit,
                .results = {}};
  for (const Rule& rule : rules) {
    const std::string id(rule.id);
    const CheckPolicy* settings = policy.rule(id);
    const bool asked_for = includes(context.only, id);
    if (!asked_for && !context.only.empty()) {
      continue;
    }
    if (settings == nullptr || !applies(rule, change.kind, asked_for)) {
      if (asked_for) {
        report.results.push_back(
            skipped(id, note(id + "/not-run", settings == nullptr ? "the policy has this rule off"
                                                                  : "it does not apply to what was judged")));
      }
    } else if (includes(context.skip, id)) {
      report.results.push_back(skipped(id, note(id + "/skipped", "skipped by GATEHOUSE_SKIP")));
    } else if (rule.reads == Rule::Reads::builds && context.hurried && report.refuses()) {
      report.results.push_back(skipped(id, note(id + "/not-run", "not run, as a rule has already refused")));
    } else {
      report.results.push_back(run_rule(rule, policy, change, context));
    }
  }
  return report;
}

}  // namespace gatehouse
