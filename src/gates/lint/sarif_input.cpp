// Reads the SARIF reports of other linters.

#include <nlohmann/json.hpp>

#include "base/pattern.hpp"
#include "gates/lint/linter_report.hpp"

namespace gatehouse {
namespace {

using Json = nlohmann::json;

/// Returns a JSON null if there is no such value.
const Json& at(const Json& value, const std::string& pointer) {
  static const Json nothing;
  const Json::json_pointer path(pointer);
  return value.contains(path) ? value.at(path) : nothing;
}

std::string text_at(const Json& value, const std::string& pointer) {
  const Json& found = at(value, pointer);
  return found.is_string() ? found.get<std::string>() : found.is_number() ? found.dump() : "";
}

std::string path_of(const Json& run, const Json& location) {
  const Json& artifact = location.contains("uri")
                             ? location
                             : at(run, concat("/artifacts/", text_at(location, "/index"), "/location"));
  std::string uri = text_at(artifact, "/uri");
  std::string base = text_at(artifact, "/uriBaseId");
  for (int depth = 0; depth < 8 && !uri.starts_with("file:") && !uri.starts_with('/'); ++depth) {
    const Json& bases = at(run, "/originalUriBaseIds");
    // An absolute base is the folder in which the linter ran, which may be on another machine.
    if (!bases.contains(base) || text_at(bases.at(base), "/uri").starts_with("file:")) {
      break;
    }
    uri.insert(0, text_at(bases.at(base), "/uri"));
    base = text_at(bases.at(base), "/uriBaseId");
  }
  static const Pattern scheme("^file:(?://[^/]*)?");
  return percent_decoded(scheme.replace_all(uri, ""));
}

bool is_problem(const Json& result) {
  const Json& suppressions = at(result, "/suppressions");
  return includes(Views{"", "fail", "open", "review"}, text_at(result, "/kind")) &&
         text_at(result, "/baselineState") != "absent" &&
         !includes(Views{"note", "none"}, text_at(result, "/level")) &&
         std::none_of(suppressions.begin(), suppressions.end(), [](const Json& suppression) {
           return includes(Views{"", "accepted"}, text_at(suppression, "/status"));
         });
}

Finding read_result(const Json& run, const Json& result) {
  const Json& place = at(result, "/locations/0/physicalLocation");
  Finding finding{.code = text_at(result, "/ruleId"),
                  .message = text_at(result, "/message/text"),
                  .path = place.is_null() ? "" : path_of(run, at(place, "/artifactLocation")),
                  .line = parse_number(text_at(place, "/region/startLine")).value_or(0)};
  if (finding.code.empty()) {
    finding.code = result.contains("ruleIndex")
                       ? text_at(run, concat("/tool/driver/rules/", text_at(result, "/ruleIndex"), "/id"))
                       : text_at(result, "/rule/id");
  }
  finding.message = finding.message.empty() ? finding.code : finding.message;
  return finding;
}

}  // namespace

LinterReport parse_sarif(std::string_view json, const std::string& source) try {
  const Json log = Json::parse(json);
  if (!at(log, "/runs").is_array()) {
    throw Blocked(
        concat(source, " is JSON, but not SARIF; have the linter write SARIF 2.1.0 or plain lines"));
  }
  LinterReport report{text_at(log, "/runs/0/tool/driver/name"), {}};
  for (const Json& run : log.at("runs")) {
    const Json& results = at(run, "/results");
    // Without results, as opposed to an empty list of them, the tool has not analysed anything.
    if (!results.is_array() || (results.empty() && at(run, "/invocations/0/executionSuccessful") == false)) {
      throw Blocked(concat(source, " says that the linter did not finish; fix what it reports"));
    }
    for (const Json& result : results) {
      if (is_problem(result)) {
        report.findings.push_back(read_result(run, result));
      }
    }
  }
  return report;
} catch (const Json::exception&) {
  throw Blocked(
      concat(source, " is damaged or incomplete JSON; have the linter write its SARIF to a file of its own"));
}

}  // namespace gatehouse
