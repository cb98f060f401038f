#pragma once

#include "policy/node.hpp"

namespace gatehouse {

/// rules/schema.yaml: the description of a whole policy.
const Node& policy_schema();
/// As much of it as `policy` needs: no help, and only the name of a rule or section that the policy lacks.
Node partial_schema(const Node& policy);

/// Checks one file's value against its description, and gives keys, choices, booleans and durations their one
/// spelling. Throws UsageError.
void validate(Node& value, const Node& description);

/// Fills in the defaults of a merged policy, and checks what spans files: required keys and references.
void complete(Node& policy);

}  // namespace gatehouse
