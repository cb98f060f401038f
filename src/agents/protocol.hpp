#pragma once

#include "agents/agent_settings.hpp"

namespace gatehouse::agents {

constexpr size_t max_request_bytes = size_t{64} << 20;

/// The standard output for one call of an agent's pre-tool hook. Throws UsageError for a request that cannot
/// be read.
std::string answer_hook(Agent::Kind agent, std::string_view request);

}  // namespace gatehouse::agents
