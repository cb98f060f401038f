#include "review/evidence.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace gatehouse::review {
namespace {

std::string text_or_empty(const nlohmann::json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<std::string>() : "";
}

Evidence evidence_of(const nlohmann::json& result, const std::string& source) {
  const nlohmann::json& data = result.at("data");
  Evidence evidence{result.at("rule"),
                    result.at("status"),
                    text_or_empty(result, "summary"),
                    text_or_empty(data, "hardware"),
                    source,
                    data.value("added_tests", Strings{})};
  for (const nlohmann::json& finding : result.at("findings")) {
    const std::string code = finding.at("code");
    if (!evidence.has_run() || code.ends_with("/not-run") || contains(code, "skipped") ||
        code == "bench/ignored") {
      evidence.not_run.push_back(finding.at("message"));
    } else if (evidence.summary.empty()) {
      evidence.summary = finding.at("message");
    }
  }
  return evidence;
}

}  // namespace

std::vector<Evidence> evidence_in(std::string_view json, const std::string& source,
                                  const git::Oid& head) try {
  const auto report = nlohmann::json::parse(json);
  if (report.at("version") != 1) {
    throw UsageError(concat(source, " is a report of a later release; upgrade Gatehouse"));
  }
  std::vector<Evidence> found;
  for (const nlohmann::json& result : report.at("results")) {
    const std::string rule = result.at("rule");
    if (is_gate_id(rule) || includes(Views{"kernels", "prove", "bench"}, rule)) {
      Evidence& evidence = found.emplace_back(evidence_of(result, source));
      // Two files that were compared say nothing of a commit.
      const std::string judged = text_or_empty(report, "head");
      evidence.status = judged == head.hex ? evidence.status : judged.empty() ? "unbound" : "stale";
    }
  }
  return found;
} catch (const nlohmann::json::exception&) {
  throw UsageError(
      concat(source,
             " is no whole report of Gatehouse's; write one with `--format json`, or with `ci --json FILE`"));
}

std::vector<Evidence> evidence_in(const Report& report) {
  std::vector<Evidence> found;
  for (const Result& result : report.results) {
    const Record all = result.record();
    for (const Record& record :
         all.contains("evidence") ? std::get<Records>(all.at("evidence")) : Records{}) {
      const auto text = [&record](const char* key) { return std::get<std::string>(record.at(key)); };
      found.push_back({text("rule"), text("status"), text("summary"), text("hardware"), text("source")});
    }
  }
  return found;
}

}  // namespace gatehouse::review
