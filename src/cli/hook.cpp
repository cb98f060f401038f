#include "cli/hook.hpp"

#include "base/error.hpp"
#include "policy/schema.hpp"
#include "report/actions_log.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace gatehouse::cli {

void require_sane_size(std::string_view stored_message) {
  if (stored_message.size() > max_message_bytes) {
    throw UsageError("the message is larger than 1 MiB; shorten it");
  }
}

Strings resolve_ids(const Strings& typed, const Policy& policy,
                    const std::function<void(std::string)>& unknown) {
  Strings known = policy_schema()["keys"]["rules"]["keys"].keys();
  std::ranges::transform(policy.gates, std::back_inserter(known), &Gate::id);
  Strings ids;
  for (const std::string& word : typed) {
    const std::string id(trim(word));
    const Strings spellings{id, gate_id(id), lower(id)};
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
    throw Blocked("nothing was judged, as GATEHOUSE_PROBE is set; unset it");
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
    std::erase(context.skip, "protected");
  }
  return context;
}

ExitCode conclude_hook(const Report& report, std::string_view action) {
  std::string text = render_text(report, {.colour = wants_colour(stderr)});
  if (report.refuses()) {
    text += concat("gatehouse: ", printable(action),
                   report.status() == Status::fail ? " refused\n" : " blocked, as a check could not run\n");
  } else {
    for (const std::string& line : passed_gates(report)) {
      text += concat("gatehouse: ", line, '\n');
    }
  }
  print(stderr, for_any_log(text));
  return exit_code_for(report.status());
}

}  // namespace gatehouse::cli
