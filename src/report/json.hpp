#pragma once

// The formats that other programs read. Bytes that are not UTF-8 become U+FFFD.

#include "model/result.hpp"

namespace gatehouse {

/// The shape that docs/commands.md describes.
std::string render_json(const Report& report);
/// The same with one more object, under the key `name`.
std::string render_json(const Report& report, const std::string& name, const Record& record);
/// For the commands that check nothing: {"version": 1, "<name>": ...}.
std::string render_json(const std::string& name, const Record& record);
std::string render_json(const std::string& name, const Records& records);

/// The errors and warnings as SARIF 2.1.0, within the limits of GitHub's code scanning.
std::string render_sarif(const Report& report);
/// The errors and warnings in reviewdog's format.
std::string render_rdjson(const Report& report);

}  // namespace gatehouse
