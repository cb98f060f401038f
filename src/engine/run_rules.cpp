#include "engine/run_rules.hpp"

#include "base/error.hpp"
#include "engine/baseline.hpp"
#include "engine/redaction.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse {
namespace {

bool applies(const Rule& rule, const Change& change, bool asked_for) {
  const Change::Kind kind = change.kind;
  switch (rule.reads) {
    case Reads::messages:
      return kind == Change::Kind::message || kind == Change::Kind::range;
    case Reads::finished_commits:
    case Reads::branch:
      return kind == Change::Kind::range;
    case Reads::pull_request:
      return change.pull_request.has_value();
    case Reads::files:
    case Reads::records:
      return kind != Change::Kind::message;
    case Reads::builds:
      return kind != Change::Kind::message && (kind != Change::Kind::staged || asked_for);
  }
  return false;
}

std::vector<const git::Commit*> select_commits(const Change& change, const PathFilter& filter) {
  std::map<git::Oid, Strings> paths;
  if (!filter.selects_all() && change.kind == Change::Kind::message) {
    std::ranges::transform(*change.files, std::back_inserter(paths[{}]), &git::Entry::path);
  } else if (!filter.selects_all()) {
    auto oids = transformed<git::Oids>(change.commits, [](const auto& commit) { return *commit.oid; });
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
                const Lazy<ScanResults>& text_scan) {
  const CheckPolicy& policy = *whole_policy.rule(rule.id);
  Result result;
  try {
    RuleInput input{change, whole_policy, policy, context, text_scan};
    if (rule.reads == Reads::files || rule.reads == Reads::pull_request) {
      for (const git::ChangedFile& file : *change.files) {
        if (policy.filter.selects(file.path, file.interpreter)) {
          input.files.push_back(&file);
        }
      }
    } else if (rule.reads == Reads::messages || rule.reads == Reads::finished_commits) {
      input.commits = select_commits(change, policy.filter);
    }
    if (rule.reads == Reads::pull_request && input.files.empty() && !policy.filter.selects_all()) {
      return {.rule = std::string(rule.id), .status = Status::skipped};
    }
    result = rule.check(input);
    if (context.applies_baseline && (rule.reads == Reads::files || rule.reads == Reads::builds)) {
      apply_baseline(result, change, whole_policy);
    }
  } catch (const Untrusted&) {
    return skipped_as_untrusted(policy.name, context);
  } catch (const git::ObjectTooLarge& error) {
    result.findings = {too_large_to_check(rule.id, path_of_object(error.name, change))};
  } catch (const Blocked& error) {
    result.findings = {blocker(concat(rule.id, "/blocked"), error.what())};
  }
  result.rule = rule.id;
  if (result.status != Status::skipped) {
    result.update_status(policy.level);
  }
  redact(result);
  return result;
}

std::string reason_not_to_copy(const Report& report, const Change& change) {
  const auto has_secret = [](const Result& result) {
    return result.status == Status::fail && std::ranges::any_of(result.findings, &Finding::is_secret);
  };
  return change.kind != Change::Kind::whole_tree && std::ranges::any_of(report.results, has_secret)
             ? "not run, as that would copy the secret into the cache"
             : "";
}

}  // namespace

std::string reason_not_to_build(const Report& report, const Change& change, const Context& context) {
  if (context.fail_fast && report.refuses()) {
    return "not run, as a rule has already refused";
  }
  return reason_not_to_copy(report, change);
}

Report run_rules(const Change& change, const Policy& policy, std::span<const Rule> rules, Context context) {
  context.pins = change.kind == Change::Kind::message ? policy.pins : context.pins_for(policy);
  Report report{.base = change.bases.empty() ? std::nullopt : std::optional(change.bases.front()),
                .head = change.head,
                .policy_source = policy.source,
                .policy_commit = policy.commit};
  const Lazy<ScanResults> text_scan([&] { return scan_texts(change, policy, rules, context); });
  for (const Rule& rule : rules) {
    const std::string id(rule.id);
    const CheckPolicy* settings = policy.rule(id);
    const bool asked_for = !context.only.empty();
    if (!context.wants(id)) {
      continue;
    }
    if (settings == nullptr || !applies(rule, change, asked_for)) {
      if (asked_for) {
        report.results.push_back(
            skipped(id, not_run(id, settings == nullptr ? "the policy has this rule off"
                                                        : "this rule does not apply to what was checked")));
      }
    } else if (includes(context.skip, id)) {
      report.results.push_back(skipped(id, note(id + "/skipped", "skipped by " + context.skipped_by)));
    } else if (rule.reads == Reads::builds && !context.is_trusted()) {
      report.results.push_back(skipped_as_untrusted(id, context));
    } else if (const std::string reason = rule.reads == Reads::builds
                                              ? reason_not_to_build(report, change, context)
                                          : rule.copies_files ? reason_not_to_copy(report, change)
                                                              : "";
               !reason.empty()) {
      report.results.push_back(skipped(id, not_run(id, reason)));
    } else {
      report.results.push_back(run_rule(rule, policy, change, context, text_scan));
    }
  }
  hide_details_near_secrets(report);
  return report;
}

}  // namespace gatehouse
