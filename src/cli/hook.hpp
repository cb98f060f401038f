#pragma once

#include "cli/entry.hpp"

namespace gatehouse::cli {

constexpr size_t max_message_bytes = size_t{1024} * 1024;
/// `commit -v` puts the whole diff into the file.
constexpr size_t max_message_file_bytes = 256 * max_message_bytes;

/// Throws UsageError for a message past the limit.
void require_sane_size(std::string_view stored_message);

/// Rule and gate ids as the engine knows them: "build" becomes "gate:build". `unknown` gets any other, and a
/// suggestion.
Strings resolve_ids(const Strings& typed, const Policy& policy,
                    const std::function<void(std::string)>& unknown);

/// The body of a git hook's main(). It answers the probe of `gatehouse doctor` in place of judging.
int run_hook(int argc, char** argv, const std::function<ExitCode(const Strings& arguments)>& body);

/// The context of a git hook, which honours GATEHOUSE_SKIP.
Context hook_context(const std::string& called_as, const Policy& policy, Trigger trigger);

/// Prints the findings, if any, and says that `action` is refused if it is.
ExitCode conclude_hook(const Report& report, std::string_view action);

}  // namespace gatehouse::cli
