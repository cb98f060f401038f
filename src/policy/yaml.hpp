#pragma once

#include "policy/node.hpp"

namespace gatehouse {

constexpr size_t max_yaml_bytes = size_t{256} * 1024;

/// Parses one YAML document, with aliases and `<<` resolved. `source` names it in errors. Throws UsageError.
Node parse_yaml(std::string_view text, const std::string& source);

/// YAML for exactly this text, on one line. It is quoted only where it has to be.
std::string yaml_text(std::string_view text);
std::string yaml_list(Strings items);

}  // namespace gatehouse
