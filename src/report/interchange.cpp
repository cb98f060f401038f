#include "report/interchange.hpp"

#include "engine/baseline.hpp"
#include "report/json_text.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

constexpr size_t max_sarif_results = 25'000;
constexpr size_t longest_sarif_text = 1000;

Json sarif_text(std::string_view text) {
  return {{"text", abridged(text, longest_sarif_text)}};
}

/// SARIF reads braces as placeholders, and brackets as links.
Json sarif_message(std::string_view raw) {
  std::string text;
  for (const char c : abridged(raw, longest_sarif_text)) {
    text += c == '{' || c == '}' ? concat(c, c) : c == '[' || c == ']' ? concat('\\', c) : concat(c);
  }
  return {{"text", text}};
}

Json sarif_rule(const Result& result, const Finding& finding) {
  return {{"id", finding.code},
          {"shortDescription", sarif_text(finding.code)},
          {"fullDescription", sarif_text(concat("Found by the check ", result.rule, '.'))},
          {"help", sarif_text(finding.hint.empty() ? finding.message : finding.hint)}};
}

Json sarif_result(const Finding& finding) {
  // Code scanning drops a result without a file, so one in a commit or a title points at the policy.
  const bool is_in_file = !finding.path.empty();
  const Json location{
      {"artifactLocation", {{"uri", percent_encoded(is_in_file ? finding.path : policy_file_name)}}},
      {"region", {{"startLine", is_in_file ? std::max<size_t>(finding.line, 1) : 1}}}};
  return {{"ruleId", finding.code},
          {"level", finding.level == Level::error ? "error" : "warning"},
          {"message", sarif_message(whole_message(finding))},
          {"locations", Json::array({{{"physicalLocation", location}}})},
          {"partialFingerprints", {{"gatehouse/v1", Baseline::entry_for(finding).fingerprint}}}};
}

Json sarif_notice(std::string_view level, std::string_view text) {
  return {{"level", level}, {"message", sarif_message(text)}};
}

}  // namespace

std::string render_sarif(const Report& report) {
  std::map<std::string, Json> rules;
  Json results = Json::array();
  Json notices = Json::array();
  bool is_whole = true;
  size_t left_out = 0;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.blocks) {
        is_whole = false;
        notices.push_back(sarif_notice("error", concat(result.rule, ": ", whole_message(finding))));
      } else if (finding.level != Level::note && results.size() == max_sarif_results) {
        ++left_out;
      } else if (finding.level != Level::note) {
        rules.emplace(finding.code, sarif_rule(result, finding));
        results.push_back(sarif_result(finding));
      }
    }
  }
  if (left_out > 0) {
    notices.push_back(
        sarif_notice("warning", concat(pluralize(left_out, "more finding"), " left out for length")));
  }
  Json driver{{"name", "Gatehouse"}, {"version", GATEHOUSE_VERSION}, {"rules", Json::array()}};
  for (auto& [code, rule] : rules) {
    driver["rules"].push_back(std::move(rule));
  }
  const Json invocation{{"executionSuccessful", is_whole},
                        {"toolExecutionNotifications", std::move(notices)}};
  const Json run{{"tool", {{"driver", std::move(driver)}}},
                 {"invocations", Json::array({invocation})},
                 {"results", std::move(results)}};
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}});
}

std::string render_rdjson(const Report& report) {
  Json diagnostics = Json::array();
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.level == Level::note) {
        continue;
      }
      Json diagnostic{{"message", whole_message(finding)},
                      {"severity", finding.level == Level::error ? "ERROR" : "WARNING"},
                      {"code", {{"value", finding.code}}}};
      if (!finding.path.empty()) {
        diagnostic["location"]["path"] = finding.path;
      }
      if (!finding.path.empty() && finding.line > 0) {
        diagnostic["location"]["range"]["start"]["line"] = finding.line;
      }
      diagnostics.push_back(std::move(diagnostic));
    }
  }
  return dump({{"source", {{"name", "gatehouse"}}}, {"diagnostics", std::move(diagnostics)}});
}

}  // namespace gatehouse
