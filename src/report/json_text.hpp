#pragma once

// For the sources of this layer only, as the JSON library is slow to compile.

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace gatehouse {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json) {
  // The runner of GitHub Actions would take "##[" for a command. It can occur only within a string.
  return replace_all(json.dump(2, ' ', false, Json::error_handler_t::replace), "##[", "##\\u005b") + '\n';
}

}  // namespace gatehouse
