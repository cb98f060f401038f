#include "cli/hook.hpp"

#include "engine/baseline.hpp"
#include "engine/changes.hpp"
#include "policy/schema.hpp"
#include "report/actions_log.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"
#include "settings/lint.hpp"
#include "settings/protected.hpp"

namespace gatehouse::cli {
namespace {

/// Without this check, one commit could remove every limit for the next.
std::vector<Finding> policy_edits(const git::Repository& repository, const std::string& agent) try {
  const std::optional<Policy> committed =
      repository.head() ? std::optional(policy_at(repository, *repository.head())) : std::nullopt;
  std::vector<Finding> findings;
  if (!committed || !limits_agents(*committed)) {
    return findings;
  }
  const Change change = change_of_index(repository);
  for (const git::ChangedFile& file : *change.files) {
    if (includes(committed->files, file.path) || file.path == baseline_file_name) {
      findings.push_back({.code = "agents/policy-change",
                          .message = "only people may change the policy, and this commit is by " + agent,
                          .hint = hint_for_agent(),
                          .path = file.path});
    }
  }
  return findings;
} catch (const UsageError&) {
  return {};
}

}  // namespace

void check_message_size(std::string_view stored_message) {
  if (stored_message.size() > max_message_bytes) {
    throw UsageError("the message is larger than 1 MiB; shorten it");
  }
}

Strings resolve_ids(const Strings& typed, const Policy& policy,
                    const std::function<void(std::string)>& unknown) {
  if (typed.empty()) {
    return {};
  }
  Strings known = policy_schema()["keys"]["rules"]["keys"].keys();
  std::ranges::transform(policy.gates, std::back_inserter(known), &Gate::id);
  for (const CheckPolicy& rule : policy.rules) {
    const Strings parts =
        rule.name == LintSettings::id ? rule.yaml["define"].keys() : rule.yaml["hooks"].texts();
    std::ranges::transform(parts, std::back_inserter(known),
                           [&rule](const std::string& part) { return concat(rule.name, ':', part); });
  }
  Strings ids;
  for (const std::string& word : typed) {
    const std::string id(trim(word));
    const Strings spellings{id, gate_id(id), lower(id), "lint:" + id, "pre-commit:" + id};
    if (const auto found = std::ranges::find_first_of(spellings, known); found != spellings.end()) {
      ids.push_back(*found);
    } else if (!id.empty()) {
      unknown(concat("unknown rule or gate '", id, "'; ", suggest(id, known)));
    }
  }
  return ids;
}

int run_hook(int argc, char** argv, const std::function<ExitCode(const Strings& arguments)>& body) {
  return run_main(argc, argv, [&body](const Strings& arguments) {
    const std::string_view probe = env_value("GATEHOUSE_PROBE");
    if (probe.empty()) {
      return body(arguments);
    }
    print(stdout, printable(probe) + '\n');
    throw Blocked("nothing was checked, because GATEHOUSE_PROBE is set; unset it");
  });
}

Context hook_context(const std::string& called_as, const Policy& policy, Trigger trigger) {
  Context context = user_context(called_as);
  context.trigger = trigger;
  context.fail_fast = true;
  const Views skipped = split(env_value("GATEHOUSE_SKIP"), ',');
  context.skip = resolve_ids({skipped.begin(), skipped.end()}, policy, [](const std::string& problem) {
    print(stderr, concat("gatehouse: GATEHOUSE_SKIP names an ", printable(problem), '\n'));
  });
  if (!context.agent.empty()) {
    std::erase(context.skip, ProtectedSettings::id);
  }
  return context;
}

std::optional<Report> check_agent_limits(AgentAction action) {
  const std::string agent = running_agent();
  if (agent.empty()) {
    return std::nullopt;
  }
  const auto repository = git::Repository::discover();
  const Policy policy = policy_for_agent(repository);
  const auto is_denied = [&policy](AgentAction one) {
    return permission_for(policy.agents, one) == Permission::deny;
  };
  const bool commits = action == AgentAction::commit;
  // `git commit -a` also stages files.
  const AgentAction checked =
      commits && !is_denied(action) && git::index_is_temporary() ? AgentAction::stage : action;
  Result result{.rule = "agents", .status = Status::fail};
  if (is_denied(checked)) {
    result.findings.push_back(
        {.code = concat("agents/", name_of(checked)),
         .message = concat("agents may not ", name_of(checked), " in this repository, and this is ", agent),
         .hint = "leave that to the user, and tell them what to run in their own terminal"});
  } else if (commits) {
    result.findings = policy_edits(repository, agent);
  }
  if (result.findings.empty()) {
    return std::nullopt;
  }
  Report report;
  report.results.push_back(std::move(result));
  return report;
}

ExitCode report_from_hook(const Report& report, std::string_view action) {
  std::string text = render_text(report, {.colour = wants_colour(stderr)});
  if (report.refuses()) {
    text += concat("gatehouse: ", printable(action),
                   report.status() == Status::fail ? " refused\n" : " blocked, as a check could not run\n");
  } else {
    for (const std::string& line : passed_gates(report)) {
      text += concat("gatehouse: ", line, '\n');
    }
  }
  print(stderr, guarded_for_actions(text));
  return exit_code_for(report.status());
}

}  // namespace gatehouse::cli
