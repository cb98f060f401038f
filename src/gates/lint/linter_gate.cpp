#include "gates/lint/linter_gate.hpp"

#include "engine/baseline.hpp"
#include "gates/lint/linter_report.hpp"

namespace gatehouse {

GateRun run_linter(const GateJob& job) {
  const GateSettings& gate = job.gate.settings;
  const fs::path& folder = job.snapshot.folder();
  const bool is_in_log = lower(gate.findings) == "output";
  if (!is_in_log) {
    job.remove_old_output(gate.findings);
  }
  GateRun run = run_gate(job);
  const bool has_failed = run.status != CommandStatus::succeeded;
  const bool is_expected_code =
      gate.exit_codes.is_set ? includes(gate.exit_codes, run.exit_code) : run.exit_code == 1;
  if (has_failed && (run.status != CommandStatus::failed || !is_expected_code)) {
    return run;
  }
  try {
    const auto text = read_text_file(is_in_log ? job.log : folder / gate.findings, max_linter_report_bytes);
    if (!text) {
      throw Blocked(concat("the command did not write ", gate.findings, "; correct the gate's `findings`"));
    }
    auto findings = resolve_findings(parse_linter_report(*text, is_in_log ? "its output" : gate.findings),
                                     job.gate.name, folder, job.snapshot.tree());
    // A command that fails without any finding has failed for another reason.
    if (!has_failed || !findings.empty()) {
      run.output.lint = std::move(findings);
    }
  } catch (const Blocked& error) {
    run.result.findings.push_back((has_failed ? note : blocker)("gate/no-report", error.what(), ""));
  }
  return run;
}

void accept_old_findings(Result& result, const Change& change, const Policy& policy, const Context& context,
                         std::string_view baseline_options) {
  if (context.applies_baseline) {
    apply_baseline(result, change, policy);
  }
  for (Finding& finding : result.findings) {
    finding.hint = concat("fix it or, if it is old, accept it with `", *context.program, " baseline",
                          baseline_options, "` in a separate change");
  }
}

}  // namespace gatehouse
