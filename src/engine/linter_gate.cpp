#include "engine/linter_gate.hpp"

#include "base/error.hpp"

namespace gatehouse {
namespace {

bool ran_to_its_end(const Gate& gate, const GateRun& run) {
  if (run.result.findings.empty()) {
    return true;
  }
  const Node& given = gate.settings["exit-codes"];
  return run.result.findings.front().code == "gate/failed" &&
         (given ? includes(given.texts(), concat(run.exit_code)) : run.exit_code == 1);
}

}  // namespace

GateRun run_linter(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
                   const fs::path& log, const Context& context, const git::Tree& tree) {
  const std::string& named = gate.settings["findings"].text;
  const bool is_in_log = lower(named) == "output";
  const fs::path report = is_in_log ? log : snapshot.folder() / named;
  if (!is_in_log) {
    remove_old_output(snapshot, named);
  }
  GateRun run = run_gate(gate, snapshot, environment, log, context);
  if (!ran_to_its_end(gate, run)) {
    return run;
  }
  // A command that failed and reports no finding has failed for another reason, and has said which.
  const bool has_failed = !run.result.findings.empty();
  try {
    const auto text = read_file(report, most_linter_report_bytes);
    if (!text) {
      throw Blocked(concat("the command wrote no ", named, "; correct the gate's `findings`"));
    }
    std::vector<Finding> found = adopt_findings(parse_linter_report(*text, is_in_log ? "its output" : named),
                                                gate.name, snapshot.folder(), tree);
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
