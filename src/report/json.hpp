#pragma once

#include <string>

#include "model/result.hpp"

namespace gatehouse {

/// The shape that docs/commands.md describes. Bytes that are not UTF-8 become U+FFFD.
std::string render_json(const Report& report);
/// With one more object.
std::string render_json(const Report& report, const std::string& name, const Record& record);

/// For the commands that judge nothing: {"version": 1, "<name>": ...}.
std::string render_json(const std::string& name, const Record& record);
std::string render_json(const std::string& name, const std::vector<Record>& records);

}  // namespace gatehouse
