// gatehouse bench: compares two result files, or runs the policy's benchmark gates.

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "gates/benchmark/speed_report.hpp"
#include "gates/runner.hpp"
#include "policy/schema.hpp"

namespace gatehouse::cli {
namespace {

struct BenchOptions : CheckOptions {
  std::string gate;
  /// Unlike the files that a policy names, these may be outside the repository.
  Strings reference;
  Strings candidate;
  SettingOptions settings;
};

Result compare_files(const BenchOptions& options, const Node& overrides) {
  bench::BenchSettings settings;
  settings.read(overrides);
  const Strings& reference = options.reference;
  const Strings& candidate = options.candidate;
  if (candidate.empty() || (reference.empty() && settings.reference_name.empty())) {
    throw UsageError(
        "one side is missing; give --reference FILE and --candidate FILE, or one --candidate FILE with "
        "--reference-name and --candidate-name");
  }
  if (!options.gate.empty() || options.base || options.head) {
    throw UsageError(
        "result files cannot be combined with a gate, --base or --head; leave out one or the other");
  }
  const auto read = [](const Strings& files) {
    BenchmarkOutput output{join(files, ", "), {}};
    for (const std::string& file : files) {
      output.rounds.push_back(read_argument_text(file, bench::max_result_bytes));
    }
    return output;
  };
  const BenchmarkOutput ours = read(candidate);
  const bool is_one_file = reference.empty() || reference == candidate;
  if (is_one_file && settings.reference_name == settings.candidate_name) {
    throw UsageError(
        "both sides are the same file; name two, or pick them with --reference-name and --candidate-name");
  }
  Result result{.rule = "bench"};
  report_speed(is_one_file ? ours : read(reference), ours, bench::ReferenceKind::other_implementation,
               settings, "", result);
  result.update_status(Level::error);
  return result;
}

Report run_benchmark_gates(const BenchOptions& options, const Node& overrides) {
  const auto repository = resolve_repository(options);
  Policy policy = resolve_policy(repository, options);
  const std::string name = gate_name(options.gate);
  Context context = resolve_context(options, policy);
  Strings names;
  for (Gate& gate : policy.gates) {
    if (gate.is_benchmark()) {
      names.push_back(gate.name);
      gate.settings.benchmark->read(overrides);
      gate.settings.benchmark->location = {std::string(command_line_source)};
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
  Report report = run_checks(resolve_commit(repository, policy, options), policy, {}, context);
  // A pass under other criteria must not be mistaken for a pass of the gate.
  const bool has_other_criteria = std::ranges::any_of(options.settings, [](const auto& option) {
    return option.first != "rounds" && !option.second.empty();
  });
  for (Result& result : report.results) {
    result.rule = has_other_criteria && includes(context.only, result.rule) ? "bench" : result.rule;
  }
  return report;
}

ExitCode bench_command(const BenchOptions& options) {
  const Node& description = policy_schema()["keys"]["gates"]["each"]["keys"]["benchmark"];
  const Node overrides = resolve_settings(options.settings, description);
  if (options.reference.empty() && options.candidate.empty()) {
    return print_report(run_benchmark_gates(options, overrides), options.format);
  }
  return print_report({.results = {compare_files(options, overrides)}}, options.format);
}

}  // namespace

void declare_bench(const Parser& program) {
  const Parser parser =
      program.command("bench", "Check that a benchmark is as fast as its reference for every shape");
  BenchOptions& options = parser.runs(bench_command);
  const auto setting = std::bind_front(add_setting_option, parser, std::ref(options.settings));
  add_report_options(parser, options);
  parser.option("gate", options.gate, "GATE",
                "The benchmark gate to run if no files are given; the default is all of them");
  parser.option("--reference", options.reference, "FILE",
                "The results to compare with, as Google Benchmark JSON, NVBench JSON or a table");
  parser.option("--candidate", options.candidate, "FILE",
                "The results to check; repeat either option to add more rounds");
  setting("min-ratio", "R", "The share of the reference's speed that must be exceeded; the default is 0.99");
  setting("metric", "NAME", "The column, counter or summary to compare");
  setting("unit", "UNIT", "The metric's unit, if the table does not state it");
  setting("better", "lower|higher", "Which values are better, if the unit does not tell");
  setting("decimal", "point|comma", "The decimal mark, if the table is ambiguous");
  setting("shape", "COLUMN,...", "The columns that identify a shape").comma_separated();
  setting("ignore", "PATTERN", "Ignore the shapes that match this pattern");
  setting("reference-name", "NAME", "The name of the reference, in a file that has several implementations");
  setting("candidate-name", "NAME", "The name of the candidate, in a file that has several implementations");
  add_commit_options(parser, options);
  setting("rounds", "N", "How many times a gate's command runs on each side");
  parser.flag("--no-cache", options.no_cache, "Measure again even if the gate has passed before");
}

}  // namespace gatehouse::cli
