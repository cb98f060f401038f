#include "checks/prove/prove.hpp"

#include "base/shell.hpp"
#include "checks/prove/verdict.hpp"
#include "gates/gate_snapshot.hpp"

namespace gatehouse::prove {
namespace {

/// The commands that build and run the tests, in order.
using Steps = std::vector<Gate>;

Steps steps_from_commands(const std::string& build, const std::string& test) {
  Steps steps;
  GateSettings settings;
  settings.timeout = std::chrono::minutes(10);
  if (!build.empty()) {
    settings.name = "build";
    settings.run = build;
    steps.push_back(Gate::of(settings));
  }
  settings.name = "tests";
  settings.run = test;
  Gate& tests = steps.emplace_back(Gate::of(settings));
  tests.runs_tests = true;
  tests.needs = build.empty() ? Strings{} : Strings{"build"};
  return steps;
}

Steps steps_from_gates(const Policy& policy, const Strings& names) {
  Steps steps;
  for (const Gate& gate : policy.gates) {
    const auto needs_it = [&](const std::string& name) {
      return includes(policy.gate(name).needs, gate.name);
    };
    if (includes(names, gate.name) || (gate.level != Level::off && std::ranges::any_of(names, needs_it))) {
      steps.emplace_back(gate).runs_tests |= includes(names, gate.name);
    }
  }
  return steps;
}

Steps default_steps(const Change& change, const Strings& test_paths) {
  const auto is_python = [](const std::string& path) { return path.ends_with(".py"); };
  const bool has_cmake = change.tree->has("CMakeLists.txt");
  std::string modules;
  for (const std::string& path : test_paths) {
    if (is_python(path) &&
        !tests_defined_in(path, change.repository->read_text(change.tree->find(path)->oid)).empty()) {
      modules += ' ' + shell_quote("./" + path);
    }
  }
  if (!modules.empty() ||
      (!has_cmake && std::ranges::any_of(change.tree->entries(), is_python, &git::Entry::path))) {
    return steps_from_commands("", "python3 -m pytest" + modules);
  }
  if (!has_cmake) {
    throw Blocked(
        "it is not clear how to run the tests; pass --run COMMAND, or give the rule `prove` a `run` or a "
        "`gate`");
  }
  // A build folder inside the snapshot would be kept only if .gitignore covers it.
  return steps_from_commands(
      "cmake -S . -B ../build && cmake --build ../build --parallel \"$(getconf _NPROCESSORS_ONLN)\"",
      "cd ../build && ctest --output-on-failure");
}

struct Prover {
  const Change& change;
  const SplitChange& files;
  const Context& context;
  const git::Repository& repository = *change.repository;
  Machine machine{context};
  Steps steps{};

  void choose_steps(const Policy& policy, const ProveSettings& settings) {
    if (settings.run.empty() && !settings.build.empty()) {
      settings.location.of("build").reject(
          "`build` is given without `run`; add the command that runs the tests");
    }
    Strings gates = settings.gate;
    for (const Gate& gate : policy.gates) {
      if (!settings.gate.is_set && settings.run.empty() && gate.runs_tests && gate.level != Level::off &&
          includes(gate.settings.when, context.trigger) && gate.sanitizers.empty() &&
          !machine.missing(gate, repository.root())) {
        gates.push_back(gate.name);
      }
    }
    steps = !settings.run.empty() ? steps_from_commands(settings.build, settings.run)
            : !gates.empty()      ? steps_from_gates(policy, gates)
                                  : default_steps(change, files.test_paths);
    for (Gate& step : steps) {
      step.settings.timeout = settings.timeout.value_or(step.settings.timeout);
    }
  }

  Digest key() const {
    Hasher hasher = cache_key("prove");
    hasher.add(join(files.test_paths, "\n")).add(repository.tree_of(*change.head).hex);
    for (const Gate& step : steps) {
      hasher.add(step.settings.fingerprint()).add(machine.environment_key(step, repository.root()).hex);
    }
    for (const git::FilePair& file : files.fix) {
      hasher.add(file.before.path).add(file.before.oid.hex);
    }
    return hasher.digest();
  }

  GateRun run_step(GateJob& job) const {
    job.pass_paths("GATEHOUSE_TESTS", files.test_paths);
    // This makes pytest print the name of a test that hangs.
    job.environment.set("PYTEST_ADDOPTS",
                        concat("-o faulthandler_timeout=", (job.gate.settings.timeout.count() + 1) / 2, ' ',
                               job.environment.get("PYTEST_ADDOPTS").value_or("")));
    return run_gate(job);
  }

  /// `side` is added to the name of each step in the progress line and in its log's file name.
  TestRun run_tests(const git::Oid& commit, std::string_view side) const {
    return repeat_if_stale(context, [&](const Context& attempt) {
      GateSnapshot snapshot(attempt, Revision::at(repository, commit), "prove", steps, machine);
      TestRun all;
      for (const Gate& step : steps) {
        GateRun run =
            snapshot.run(step, concat(step.name, '-', side), [this](GateJob& job) { return run_step(job); });
        all.status = run.status;
        all.log = replace_all(without_colours(read_file(run.result.log).value_or("")),
                              snapshot.folder().native() + '/', "");
        if (run.output.tests && step.runs_tests) {
          append(all.tests ? *all.tests : all.tests.emplace(), std::move(*run.output.tests));
        }
        if (!run.passed()) {
          all.failure = run.result.findings.front();
          all.failed_to_build = !step.runs_tests;
          break;
        }
        all.was_built |= !step.runs_tests;
      }
      context.progress("", "");
      return all;
    });
  }

  Proof run_both_sides() const {
    std::vector<git::FilePair> as_new_files = files.tests;
    for (git::FilePair& file : as_new_files) {
      file.before.mode = git::Mode::absent;
    }
    const RunComparison runs(
        {files.test_paths, tests_added_by(repository, as_new_files), tests_added_by(repository, files.tests)},
        run_tests(*change.head, "with-fix"));
    if (auto proof = runs.check_run_with_fix()) {
      return std::move(*proof);
    }
    const git::Oids commits = commits_without_fix(repository, *change.head, files);
    Proof first = runs.compare(run_tests(commits.front(), "without-fix"));
    // Reverting more helps only if the tests did not build. Otherwise they could fail just for lack of data.
    if (first.verdict != Verdict::not_built || commits.size() == 1) {
      return first;
    }
    // Reverting the build files may remove the new test, so only a proof replaces the first verdict.
    Proof second = runs.compare(run_tests(commits.back(), "without-any-change"));
    return second.verdict == Verdict::proved ? std::move(second) : std::move(first);
  }
};

}  // namespace

Result prove_fix(const Change& change, const SplitChange& files, const Policy& policy,
                 const ProveSettings& settings, const Context& context) {
  if (files.fix.empty()) {
    return Proof{Verdict::no_fix,
                 blocker("", "the change has only tests and documentation, so there is no fix to revert",
                         "commit the fix, or pass --base with a commit before it")}
        .result();
  }
  if (files.test_paths.empty()) {
    return Proof{
        Verdict::no_test,
        {"", "the change does not add or edit any test",
         "add one that fails without the fix; if it is in an unusual place, list that under `tests`"}}
        .result();
  }
  Prover prover{change, files, context};
  prover.choose_steps(policy, settings);
  for (const Gate& step : prover.steps) {
    if (const auto missing = prover.machine.missing(step, change.repository->root())) {
      return prover.steps.back().skips_if_missing()
                 ? skipped(std::string(ProveSettings::id),
                           not_run(ProveSettings::id, "not run: " + missing->message))
                 : Proof{Verdict::not_run, *missing}.result();
    }
  }
  const Digest key = prover.key();
  const auto start = std::chrono::steady_clock::now();
  const auto cached = context.results().get<Proof>(key);
  if (!cached) {
    context.results().erase(key);
  }
  Proof proof = cached ? *cached : prover.run_both_sides();
  if (!cached && proof.verdict == Verdict::proved) {
    context.results().put(key, proof, context.starts_clean ? Build::clean : Build::incremental);
  }
  proof.hardware = prover.machine.hardware(prover.steps.back());
  Result result = proof.result();
  result.cached = cached.has_value();
  result.record_time(start);
  return result;
}

}  // namespace gatehouse::prove
