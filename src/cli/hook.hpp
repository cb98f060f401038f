#pragma once

#include "cli/entry.hpp"
#include "policy/agent.hpp"

namespace gatehouse::cli {

constexpr size_t max_message_bytes = size_t{1024} * 1024;
/// `commit -v` puts the whole diff into the file.
constexpr size_t max_message_file_bytes = 256 * max_message_bytes;

/// Throws UsageError for a message that is too large.
void check_message_size(std::string_view stored_message);

/// Rule and gate ids as the engine knows them: "build" becomes "gate:build". For any other word, `unknown`
/// gets an error message.
Strings resolve_ids(const Strings& typed, const Policy& policy,
                    const std::function<void(std::string)>& unknown);

/// The body of a git hook's main(). It answers the probe of `gatehouse doctor` instead of checking anything.
int run_hook(int argc, char** argv, const std::function<ExitCode(const Strings& arguments)>& body);

/// The context of a git hook, which honours GATEHOUSE_SKIP.
Context hook_context(const std::string& called_as, const Policy& policy, Trigger trigger);

/// A failing report if a coding agent started git and the policy denies it this action. Only `deny` counts,
/// because a git hook cannot ask the user.
std::optional<Report> check_agent_limits(AgentAction action);

/// Prints the findings, if any, and says so if they refuse or block `action`.
ExitCode report_from_hook(const Report& report, std::string_view action);

}  // namespace gatehouse::cli
