#include "review/evidence.hpp"

#include "base/json.hpp"
#include "checks/workflow/status.hpp"
#include "policy/gate.hpp"
#include "secrets/secret.hpp"

namespace gatehouse::review {
namespace {

using secrets::redacted;

/// A stored report has none of a Finding's flags, so only the code can say that something was skipped.
bool reports_a_skip(std::string_view code) {
  return code.ends_with("/not-run") || contains(code, "skipped") || code == "bench/ignored";
}

Evidence read_result(const JsonValue& result, const std::string& source) {
  Evidence evidence{result.at("rule").text(), result.at("status").text(), redacted(result["summary"].text()),
                    redacted(result.at("data")["hardware"].text()), source};
  for (const JsonValue& test : result["data.added_tests"].items()) {
    evidence.added_tests.push_back(redacted(test.text()));
  }
  for (const JsonValue& finding : result.at("findings").items()) {
    const std::string message = redacted(finding.at("message").text());
    if (!evidence.has_run() || reports_a_skip(finding.at("code").text())) {
      evidence.not_run.push_back(message);
    } else if (evidence.summary.empty()) {
      evidence.summary = message;
    }
  }
  return evidence;
}

}  // namespace

std::vector<Evidence> evidence_from_json(std::string_view json, const std::string& source,
                                         const git::Oid& head) try {
  const JsonValue report = JsonValue::parse(json);
  if (report.at("version").number() != 1U) {
    throw UsageError(concat(source, " is a report from a later release; upgrade Gatehouse"));
  }
  // A report that compares two files, such as benchmark results, has no head.
  const std::string checked_head = report["head"].text();
  std::vector<Evidence> found;
  for (const JsonValue& result : report.at("results").items()) {
    if (const std::string rule = result.at("rule").text();
        is_gate_id(rule) || is_one_of(rule, "kernels prove bench")) {
      Evidence& evidence = found.emplace_back(read_result(result, source));
      evidence.status = checked_head == head.hex ? evidence.status
                        : checked_head.empty()   ? "unbound"
                                                 : "stale";
    }
  }
  return found;
} catch (const JsonError&) {
  throw UsageError(concat(
      source, " is not a complete Gatehouse report; write one with `--format json` or `ci --json FILE`"));
}

std::vector<Evidence> evidence_from_ledgers(const Report& report) {
  std::vector<Evidence> found;
  if (const auto* data = report.figures<workflow::WorkflowsData>()) {
    for (const workflow::GateEvidence& gate : data->evidence()) {
      found.push_back({redacted(gate.rule), gate.status, redacted(gate.summary), redacted(gate.hardware),
                       redacted(gate.source)});
    }
  }
  return found;
}

}  // namespace gatehouse::review
