#include "engine/rule.hpp"

#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "engine/baseline.hpp"

namespace gatehouse {
namespace {

bool applies(const Rule& rule, const Change& change, bool asked_for) {
  const Change::Kind kind = change.kind;
  switch (rule.reads) {
    case Rule::Reads::messages:
      return kind == Change::Kind::message || kind == Change::Kind::range;
    case Rule::Reads::finished_commits:
    case Rule::Reads::pull_request:
      return kind == Change::Kind::range;
    case Rule::Reads::proposal:
      return change.proposal.has_value();
    case Rule::Reads::files:
    case Rule::Reads::records:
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

/// Empty unless `name` is a version of a changed file.
std::string path_of_object(const std::string& name, const Change& change) {
  const auto found = std::ranges::find_if(*change.files, [&name](const git::ChangedFile& file) {
    return file.oid.hex == name || includes(file.previous, git::Oid(name)) || name.ends_with(':' + file.path);
  });
  return found != change.files->end() ? found->path : "";
}

Result run_rule(const Rule& rule, const Policy& whole_policy, const Change& change, const Context& context,
                std::any& shared) {
  const CheckPolicy& policy = *whole_policy.rule(rule.id);
  Result result;
  try {
    RuleInput input{change, whole_policy, policy.settings, context};
    input.shared = &shared;
    if (rule.reads == Rule::Reads::files || rule.reads == Rule::Reads::proposal) {
      // Each takes a git process, and the rule will want both.
      parallel_for(change.files.is_computed() ? 0 : 2,
                   [&change](size_t task) { task == 0 ? change.files.compute() : change.tree.compute(); });
      for (const git::ChangedFile& file : *change.files) {
        if (policy.filter.selects(file.path)) {
          input.files.push_back(&file);
        }
      }
    } else if (rule.reads == Rule::Reads::messages || rule.reads == Rule::Reads::finished_commits) {
      input.commits = select_commits(change, policy.filter);
    }
    if (rule.reads == Rule::Reads::proposal && input.files.empty() && !policy.filter.selects_all()) {
      return {.rule = std::string(rule.id), .status = Status::skipped};
    }
    result = rule.check(input);
    if (context.applies_baseline && (rule.reads == Rule::Reads::files || rule.reads == Rule::Reads::builds)) {
      excuse_accepted(result, change, whole_policy);
    }
  } catch (const git::Oversized& error) {
    result.findings = {too_large_to_check(rule.id, path_of_object(error.name, change))};
  } catch (const Blocked& error) {
    result.findings = {blocker(concat(rule.id, "/blocked"), error.what())};
  }
  result.rule = rule.id;
  if (result.status != Status::skipped) {
    result.settle(policy.level);
  }
  result.redact();
  return result;
}

Digest incremental_key(const Digest& key) {
  return cache_key("incremental").add(key.hex).digest();
}

/// A parser's complaint may quote a line from the middle of a key, which nothing can tell from other text.
void hide_lines_near_secrets(Report& report) {
  std::set<std::string> paths;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.is_secret && !finding.path.empty()) {
        paths.insert(finding.path);
      }
    }
  }
  for (Result& result : report.results) {
    for (Finding& finding : result.findings) {
      finding.detail = paths.contains(finding.path) ? "" : std::move(finding.detail);
    }
  }
}

}  // namespace

const Cache* Context::cache_if_any() const try { return &*cache; } catch (const Blocked&) {
  return nullptr;
}

std::optional<std::string> Context::recall_pass(const Digest& key) const {
  auto pass = reuse_passes ? cache->recall(key) : std::nullopt;
  return pass || !reuse_passes || starts_clean ? pass : cache->recall(incremental_key(key));
}

void Context::remember_pass(const Digest& key, std::string_view value, bool was_clean) const {
  cache->remember(was_clean ? key : incremental_key(key), value);
}

void Context::forget_pass(const Digest& key) const {
  cache->forget(key);
  cache->forget(incremental_key(key));
}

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

Finding too_large_to_check(std::string_view rule, std::string path) {
  Finding finding = blocker(concat(rule, "/too-large-to-check"), git::Oversized(path).what());
  finding.path = std::move(path);
  return finding;
}

Result withheld(const std::string& id, const Context& context) {
  const std::string code = id.substr(0, id.find(':')) + "/not-run";
  const std::string message = "not run, as " + context.distrust;
  if (!includes(context.only, id)) {
    return skipped(id, note(code, message));
  }
  return {.rule = id,
          .status = Status::blocked,
          .findings = {blocker(code, message, "run it under the event `pull_request`")}};
}

std::string reason_not_to_build(const Report& report, const Change& change, const Context& context) {
  if (context.hurried && report.refuses()) {
    return "not run, as a rule has already refused";
  }
  const auto has_secret = [](const Result& result) {
    return result.status == Status::fail && std::ranges::any_of(result.findings, &Finding::is_secret);
  };
  return change.kind != Change::Kind::whole_tree && std::ranges::any_of(report.results, has_secret)
             ? "not run, as that would copy the secret into the cache"
             : "";
}

Report run_rules(const Change& change, const Policy& policy, std::span<const Rule> rules,
                 const Context& context) {
  Report report{.base = change.bases.empty() ? std::nullopt : std::optional(change.bases.front()),
                .head = change.head,
                .policy_source = policy.source,
                .policy_commit = policy.commit};
  std::any shared;
  for (const Rule& rule : rules) {
    const std::string id(rule.id);
    const CheckPolicy* settings = policy.rule(id);
    const bool asked_for = includes(context.only, id);
    if (!context.wants(id)) {
      continue;
    }
    if (settings == nullptr || !applies(rule, change, asked_for)) {
      if (asked_for) {
        report.results.push_back(
            skipped(id, note(id + "/not-run", settings == nullptr ? "the policy has this rule off"
                                                                  : "it does not apply to what was judged")));
      }
    } else if (includes(context.skip, id)) {
      report.results.push_back(skipped(id, note(id + "/skipped", "skipped by " + context.skipped_by)));
    } else if (rule.reads == Rule::Reads::builds && !context.distrust.empty()) {
      report.results.push_back(withheld(id, context));
    } else if (const std::string reason =
                   rule.reads == Rule::Reads::builds ? reason_not_to_build(report, change, context) : "";
               !reason.empty()) {
      report.results.push_back(skipped(id, note(id + "/not-run", reason)));
    } else {
      report.results.push_back(run_rule(rule, policy, change, context, shared));
    }
  }
  hide_lines_near_secrets(report);
  return report;
}

}  // namespace gatehouse
