#include "gates/lint/linter_gate.hpp"

#include "base/error.hpp"

namespace gatehouse {
namespace {

bool ran_to_its_end(const Gate& gate, const GateRun& run) {
  const List<int64_t>& codes = gate.settings.exit_codes;
  return run.outcome == GateRun::Outcome::succeeded ||
         (run.outcome == GateRun::Outcome::failed &&
          (codes.is_set ? includes(codes, run.exit_code) : run.exit_code == 1));
}

}  // namespace

GateRun run_linter(const GateJob& job) {
  const Gate& gate = job.gate;
  const Snapshot& snapshot = job.snapshot;
  const std::string& named = gate.settings.findings;
  const bool is_in_log = lower(named) == "output";
  const fs::path report = is_in_log ? job.log : snapshot.folder() / named;
  if (!is_in_log) {
    job.remove_old_output(named);
  }
  GateRun run = run_gate(job);
  if (!ran_to_its_end(gate, run)) {
    return run;
  }
  // A command that failed and reports no finding has failed for another reason, and has said which.
  const bool has_failed = !run.result.findings.empty();
  try {
    const auto text = read_text_file(report, max_linter_report_bytes);
    if (!text) {
      throw Blocked(concat("the command wrote no ", named, "; correct the gate's `findings`"));
    }
    std::vector<Finding> found = adopt_findings(parse_linter_report(*text, is_in_log ? "its output" : named),
                                                gate.name, snapshot.folder(), snapshot.tree());
    if (!has_failed || !found.empty()) {
      run.lint = std::move(found);
    }
  } catch (const Blocked& error) {
    if (!has_failed) {
      run.result.findings = {blocker("gate/no-report", error.what())};
    } else {
      run.result.findings.push_back(note("gate/no-report", error.what()));
    }
  }
  return run;
}

}  // namespace gatehouse
