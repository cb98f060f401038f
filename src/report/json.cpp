#include "report/json.hpp"

#include <set>

#include "base/json.hpp"
#include "engine/baseline.hpp"
#include "report/wording.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {
namespace {

constexpr int json_version = 1;
constexpr size_t max_sarif_results = 25'000;
constexpr size_t max_sarif_text_bytes = 1000;

std::string json_document(const JsonObject& object) {
  // The GitHub Actions runner would take "##[" for a command. It can only occur within a string.
  return replace_all(JsonText(object).str(), "##[", "##\\u005b") + '\n';
}

JsonText or_null(const std::string& text) {
  return text.empty() ? JsonText() : text;
}

JsonText or_null(const std::optional<git::Oid>& oid) {
  return oid ? oid->hex : JsonText();
}

/// Converts a Record, or any value that it can hold. Secrets in its texts are redacted.
template <typename Value>
JsonText figures_json(const Value& value) {
  if constexpr (std::same_as<Value, Record>) {
    JsonObject object;
    for (const auto& [key, member] : value) {
      object.emplace_back(key, std::visit([](const auto& held) { return figures_json(held); }, member));
    }
    return object;
  } else if constexpr (std::same_as<Value, std::string>) {
    return secrets::redacted(value);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    JsonArray array;
    for (const auto& item : value) {
      array.push_back(figures_json(item));
    }
    return array;
  }
}

JsonObject finding_json(const Finding& finding) {
  return {{"code", finding.code},
          {"level", name_of(finding.level)},
          {"message", finding.message},
          {"hint", or_null(finding.hint)},
          {"path", or_null(finding.path)},
          {"line", finding.line > 0 ? finding.line : JsonText()},
          {"commit", or_null(finding.commit)},
          {"part", or_null(finding.part)},
          {"detail", or_null(finding.detail)}};
}

JsonObject report_json(const Report& report) {
  JsonArray results;
  for (const Result& result : report.results) {
    auto findings = transformed<JsonArray>(result.findings, finding_json);
    results.emplace_back(JsonObject{{"rule", result.rule},
                                    {"status", name_of(result.status)},
                                    {"cached", result.cached},
                                    {"summary", or_null(result.summary)},
                                    {"data", figures_json(result.record())},
                                    {"findings", findings}});
  }
  return {{"version", json_version},
          {"status", name_of(report.status())},
          {"base", or_null(report.base)},
          {"head", or_null(report.head)},
          {"policy",
           JsonObject{{"source", or_null(report.policy_source)}, {"commit", or_null(report.policy_commit)}}},
          {"results", results}};
}

JsonObject sarif_text(std::string_view text) {
  return {{"text", abridged(text, max_sarif_text_bytes)}};
}

/// In a message, SARIF reads braces as placeholders and brackets as links.
JsonObject sarif_message(std::string_view raw) {
  std::string text;
  for (const char c : abridged(raw, max_sarif_text_bytes)) {
    text += c == '{' || c == '}' ? concat(c, c) : c == '[' || c == ']' ? concat('\\', c) : concat(c);
  }
  return {{"text", text}};
}

JsonObject sarif_rule(const Result& result, const Finding& finding) {
  return {{"id", finding.code},
          {"shortDescription", sarif_text(finding.code)},
          {"fullDescription", sarif_text(concat("Found by the check ", result.rule, '.'))},
          {"help", sarif_text(finding.hint.empty() ? finding.message : finding.hint)}};
}

JsonObject sarif_result(const Finding& finding) {
  // Code scanning drops a result that has no file, so a finding in a commit or a title points at the policy.
  const bool is_in_file = !finding.path.empty();
  const JsonObject location{
      {"artifactLocation",
       JsonObject{{"uri", percent_encoded(is_in_file ? finding.path : policy_file_name)}}},
      {"region", JsonObject{{"startLine", is_in_file ? std::max<size_t>(finding.line, 1) : 1}}}};
  return {{"ruleId", finding.code},
          {"level", severity_of(finding.level)},
          {"message", sarif_message(message_with_hint(finding))},
          {"locations", JsonArray{JsonObject{{"physicalLocation", location}}}},
          {"partialFingerprints", JsonObject{{"gatehouse/v1", Baseline::entry_for(finding).fingerprint}}}};
}

JsonObject sarif_notification(Level level, std::string_view text) {
  return {{"level", severity_of(level)}, {"message", sarif_message(text)}};
}

JsonObject rdjson_diagnostic(const Finding& finding) {
  JsonObject diagnostic{{"message", message_with_hint(finding)},
                        {"severity", finding.level == Level::error ? "ERROR" : "WARNING"},
                        {"code", JsonObject{{"value", finding.code}}}};
  JsonObject location{{"path", finding.path}};
  if (finding.line > 0) {
    location.emplace_back("range", JsonObject{{"start", JsonObject{{"line", finding.line}}}});
  }
  if (!finding.path.empty()) {
    diagnostic.emplace_back("location", location);
  }
  return diagnostic;
}

}  // namespace

std::string render_json(const Report& report) {
  return json_document(report_json(report));
}

std::string render_json(const Report& report, const std::string& name, const Record& record) {
  JsonObject object = report_json(report);
  object.emplace_back(name, figures_json(record));
  return json_document(object);
}

std::string render_json(const std::string& name, const Record& record) {
  return json_document({{"version", json_version}, {name, figures_json(record)}});
}

std::string render_json(const std::string& name, const Records& records) {
  return json_document({{"version", json_version}, {name, figures_json(records)}});
}

std::string render_sarif(const Report& report) {
  std::set<std::string> codes;
  JsonArray rules;
  JsonArray results;
  JsonArray notifications;
  size_t omitted = 0;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.blocks) {
        notifications.emplace_back(
            sarif_notification(Level::error, concat(result.rule, ": ", message_with_hint(finding))));
      }
      if (finding.level != Level::note && results.size() == max_sarif_results) {
        ++omitted;
      } else if (finding.level != Level::note) {
        results.emplace_back(sarif_result(finding));
        if (codes.insert(finding.code).second) {
          rules.emplace_back(sarif_rule(result, finding));
        }
      }
    }
  }
  if (omitted > 0) {
    notifications.emplace_back(
        sarif_notification(Level::warn, concat(pluralize(omitted, "more finding"), " left out for length")));
  }
  const JsonObject driver{{"name", "Gatehouse"}, {"version", GATEHOUSE_VERSION}, {"rules", rules}};
  // Code scanning rejects an unsuccessful run, so a check that was blocked is a result like any other.
  const JsonObject invocation{{"executionSuccessful", true}, {"toolExecutionNotifications", notifications}};
  const JsonObject run{
      {"tool", JsonObject{{"driver", driver}}}, {"invocations", JsonArray{invocation}}, {"results", results}};
  return json_document({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                        {"version", "2.1.0"},
                        {"runs", JsonArray{run}}});
}

std::string render_rdjson(const Report& report) {
  JsonArray diagnostics;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.level != Level::note) {
        diagnostics.emplace_back(rdjson_diagnostic(finding));
      }
    }
  }
  return json_document({{"source", JsonObject{{"name", "gatehouse"}}}, {"diagnostics", diagnostics}});
}

}  // namespace gatehouse
