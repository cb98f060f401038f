// gatehouse bench: compares two result files, or runs the policy's benchmark gates.

#include "base/error.hpp"
#include "bench/results.hpp"
#include "cli/choices.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "gates/benchmark/speed_report.hpp"
#include "gates/runner.hpp"
#include "policy/schema.hpp"

namespace gatehouse::cli {
namespace {

Result compare_files(const Options& options, const Node& settings) {
  const Strings& reference = options.settings.at("reference");
  const Strings& candidate = options.settings.at("candidate");
  if (candidate.empty() || (reference.empty() && !settings["reference-name"])) {
    throw UsageError(
        "one side is missing; give --reference FILE and --candidate FILE, or one --candidate FILE with "
        "--reference-name and --candidate-name");
  }
  if (!options.subject.empty() || !options.bases.empty() || options.head) {
    throw UsageError(
        "files are compared as they are; leave out the gate, --base and --head, or else the files");
  }
  const auto read = [](const Strings& files) {
    BenchmarkOutput output{join(files, ", "), {}};
    for (const std::string& file : files) {
      output.rounds.push_back(read_argument_file(file, bench::max_result_bytes));
    }
    return output;
  };
  const BenchmarkOutput ours = read(candidate);
  const bool is_one_file = reference.empty() || reference == candidate;
  if (is_one_file && settings["reference-name"].text == settings["candidate-name"].text) {
    throw UsageError(
        "both sides are the same file; name two, or pick them with --reference-name and --candidate-name");
  }
  GateSettings::Benchmark benchmark;
  benchmark.read(settings);
  Result result{.rule = "bench"};
  report_speed(is_one_file ? ours : read(reference), ours, ReferenceKind::other_implementation, benchmark, "",
               result);
  result.update_status(Level::error);
  return result;
}

Report run_benchmark_gates(const Options& options, const Node& settings) {
  const auto repository = chosen_repository(options);
  Policy policy = judging_policy(repository, options);
  const std::string name = gate_name(options.subject);
  Context context = chosen_context(options, policy);
  Strings names;
  for (Gate& gate : policy.gates) {
    if (gate.is_benchmark()) {
      names.push_back(gate.name);
      gate.settings.benchmark->read(settings);
    }
    if (gate.is_benchmark() &&
        (name.empty() ? gate.level != Level::off && !gate.settings.when.empty() : gate.name == name)) {
      context.only.push_back(gate.id());
    }
  }
  if (context.only.empty()) {
    throw UsageError(name.empty() || names.empty()
                         ? "the policy has no benchmark gate to run; give a gate the key `benchmark`, or "
                           "compare files with --reference and --candidate"
                         : concat("unknown benchmark gate '", name, "'; ", suggest(name, names)));
  }
  Report report = run_checks(chosen_commit(repository, policy, options), policy, {}, context);
  // A pass by another standard must not be taken for the gate's.
  const bool has_own_standard =
      std::ranges::any_of(settings.children, [](const Node& key) { return key.key != "rounds"; });
  for (Result& result : report.results) {
    result.rule = has_own_standard && includes(context.only, result.rule) ? "bench" : result.rule;
  }
  return report;
}

}  // namespace

ExitCode bench_command(const Options& options) {
  const Node& description = policy_schema()["keys"]["gates"]["each"]["keys"]["benchmark"];
  // Unlike those of a policy, these files may lie anywhere.
  Options keys = options;
  keys.settings.erase("reference");
  keys.settings.erase("candidate");
  Node settings = chosen_settings(keys, description);
  if (options.settings.at("reference").empty() && options.settings.at("candidate").empty()) {
    return deliver(run_benchmark_gates(options, settings), options);
  }
  return deliver({.results = {compare_files(options, settings)}}, options);
}

}  // namespace gatehouse::cli
