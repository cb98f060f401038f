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

/// One that an earlier run left, or that was committed, would be taken for this run's.
void remove_old_report(const fs::path& report, const fs::path& snapshot) {
  if (!is_within(report.parent_path(), snapshot)) {
    throw Blocked("the linter's report lies behind a link; have it written elsewhere");
  }
  fs::remove(report);
}

}  // namespace

GateRun run_linter(const Gate& gate, const Snapshot& snapshot, Environment environment, const fs::path& log,
                   const Context& context, const Strings& sources, const git::Tree& tree) {
  const std::string& named = gate.settings["findings"].text;
  const bool is_in_log = lower(named) == "output";
  const fs::path report = is_in_log ? log : snapshot.folder() / named;
  if (!is_in_log) {
    remove_old_report(report, snapshot.folder());
  }
  std::string list;
  for (const std::string& source : sources) {
    // "./" keeps a name that starts with "-" from being read as an option.
    list += concat("./", source, '\0');
  }
  const TemporaryFolder scratch;
  write_file(scratch.path() / "sources", list);
  environment.set("GATEHOUSE_SOURCES", (scratch.path() / "sources").native());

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
    std::vector<Finding> found =
        adopt_findings(parse_linter_report(*text, is_in_log ? "its output" : named).findings, gate.name,
                       snapshot.folder(), tree);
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
