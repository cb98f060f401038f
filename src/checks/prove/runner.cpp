#include "checks/prove/runner.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "gates/tests/test_names.hpp"

namespace gatehouse::prove {
namespace {

Gate step_of(const std::string& name, const std::string& command) {
  GateSettings settings;
  settings.name = name;
  settings.run = command;
  settings.timeout = std::chrono::minutes(10);
  return Gate::of(settings);
}

/// This has pytest name a test that hangs.
void ask_pytest_for_hangs(const Gate& gate, Environment& environment) {
  environment.set("PYTEST_ADDOPTS",
                  concat("-o faulthandler_timeout=", (gate.settings.timeout.count() + 1) / 2, ' ',
                         environment.get("PYTEST_ADDOPTS").value_or("")));
}

}  // namespace

Runner::Runner(const Change& change, const Policy& policy, const Node& settings, const Context& context,
               Strings changed_tests)
    : change_(change),
      repository_(*change.repository),
      context_(context),
      changed_tests_(std::move(changed_tests)) {
  Strings names = settings["gate"].texts();
  for (const Gate& gate : policy.gates) {
    if (!settings["gate"] && gate.runs_tests && gate.level != Level::off &&
        includes(gate.settings.when, context.trigger) && gate.sanitizers.empty() &&
        !machine_.missing(gate, repository_.root())) {
      names.push_back(gate.name);
    }
  }
  if (settings["run"]) {
    take_commands(settings["build"].text, settings["run"].text);
  } else if (settings["build"]) {
    settings["build"].reject("`build` is given without `run`; say what runs the tests");
  } else if (!names.empty()) {
    take_gates(policy, names);
  } else {
    take_usual_commands();
  }
  for (Gate& step : steps_) {
    step.settings.timeout =
        settings["timeout"] ? std::chrono::seconds(settings["timeout"].integer()) : step.settings.timeout;
  }
}

void Runner::take_commands(const std::string& build, const std::string& test) {
  if (!build.empty()) {
    steps_.push_back(step_of("build", build));
  }
  Gate& tests = steps_.emplace_back(step_of("tests", test));
  tests.runs_tests = true;
  tests.needs = build.empty() ? Strings{} : Strings{"build"};
}

void Runner::take_gates(const Policy& policy, const Strings& names) {
  const auto is_needed = [&](const Gate& gate) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return includes(policy.gate(name).needs, gate.name); });
  };
  for (const Gate& gate : policy.gates) {
    if (includes(names, gate.name) || (gate.level != Level::off && is_needed(gate))) {
      steps_.emplace_back(gate).runs_tests |= includes(names, gate.name);
    }
  }
}

void Runner::take_usual_commands() {
  const auto is_python = [](const std::string& path) { return path.ends_with(".py"); };
  const bool has_cmake = change_.tree->has("CMakeLists.txt");
  std::string modules;
  for (const std::string& path : changed_tests_) {
    if (is_python(path) &&
        !tests_defined_in(path, change_.tree->find_file(repository_, path).value().read(repository_))
             .empty()) {
      modules += ' ' + shell_quote("./" + path);
    }
  }
  if (!modules.empty() ||
      (!has_cmake && std::ranges::any_of(change_.tree->entries(), is_python, &git::Entry::path))) {
    take_commands("", "python3 -m pytest" + modules);
  } else if (has_cmake) {
    // Inside the snapshot, the build would be kept only where .gitignore covers it.
    take_commands(
        "cmake -S . -B ../build && cmake --build ../build --parallel \"$(getconf _NPROCESSORS_ONLN)\"",
        "cd ../build && ctest --output-on-failure");
  } else {
    throw Blocked(
        "nothing says how to run the tests; pass --run COMMAND, or give the rule `prove` a `run` or a "
        "`gate`");
  }
}

std::optional<Finding> Runner::missing() const {
  for (const Gate& step : steps_) {
    if (auto lack = machine_.missing(step, repository_.root())) {
      return lack;
    }
  }
  return std::nullopt;
}

std::string Runner::identity() const {
  std::string text;
  for (const Gate& step : steps_) {
    text += concat(step.settings.fingerprint(), machine_.environment_key(step, repository_.root()).hex);
  }
  return text;
}

TestRun Runner::run(const git::Oid& commit, const std::string& side) const {
  return repeat_if_stale(context_, [&](const Context& context) { return run_steps(commit, side, context); });
}

TestRun Runner::run_steps(const git::Oid& commit, const std::string& side, const Context& context) const {
  GateSnapshot snapshot(context, Revision::at(repository_, commit), "prove", steps_, machine_);
  TestRun done;
  for (const Gate& step : steps_) {
    GateRun run;
    const auto work = [&](GateJob& job) {
      job.pass_paths("GATEHOUSE_TESTS", changed_tests_);
      ask_pytest_for_hangs(step, job.environment);
      run = run_gate(job);
      return run.result.findings.empty();
    };
    snapshot.run(step, work, concat(step.name, '-', side));
    done.log = replace_all(without_colours(read_file(run.result.log).value_or("")),
                           snapshot.folder().native() + '/', "");
    if (run.tests && step.runs_tests) {
      std::ranges::move(*run.tests, std::back_inserter(done.tests ? *done.tests : done.tests.emplace()));
    }
    if (!run.result.findings.empty()) {
      done.failure = std::move(run.result.findings.front());
      done.failed_to_build = !step.runs_tests;
      break;
    }
    done.was_built |= !step.runs_tests;
  }
  context_.progress("", "");
  return done;
}

}  // namespace gatehouse::prove
