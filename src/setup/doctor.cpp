#include "setup/doctor.hpp"

#include "base/shell.hpp"
#include "checks/format/formatter.hpp"
#include "checks/lint/linter.hpp"
#include "engine/changes.hpp"
#include "gates/machine.hpp"
#include "git/config.hpp"
#include "git/text_diff.hpp"
#include "kernels/proposal.hpp"
#include "kernels/toolkit.hpp"
#include "settings/kernels.hpp"
#include "setup/agent_hooks.hpp"
#include "setup/hook_scripts.hpp"
#include "setup/tools.hpp"

namespace gatehouse::setup {
namespace {

using Findings = std::vector<Finding>;

/// A note that there is nothing to check. If it comes first, the section is reported as skipped.
Finding nothing_to_check(std::string code, std::string message, std::string hint = {}) {
  Finding finding = note(std::move(code), std::move(message), std::move(hint));
  finding.is_not_run = true;
  return finding;
}

Findings check_git() {
  const std::string version = concat("git ", git::version());
  return {git::version_at_least(2, 34)
              ? note("git/version", version)
              : blocker("git/too-old", version + " is too old", "install git 2.34 or later"),
          note("git/libgit2", "libgit2 " + git::libgit2_version())};
}

bool calls_gatehouse(const std::string& command, std::string_view hook) {
  return contains(command, concat("gatehouse-", hook));
}

/// git runs these beside the script of the same name, and no `install` moves them.
Findings check_configured_hooks(const git::Repository& worktree) {
  Findings findings;
  for (const std::string_view name : checking_hooks) {
    for (const std::string& command : git::configured_hooks(worktree, name)) {
      const bool runs_twice =
          calls_gatehouse(command, name) && is_gatehouse_script(worktree.git_path("hooks") / name);
      findings.push_back({.code = "hooks/configured",
                          .message = concat("git's config defines the ", name, " hook `", command, '`',
                                            runs_twice ? ", so Gatehouse's hook runs twice" : ""),
                          .hint = runs_twice ? "remove that entry from git's config" : "",
                          .level = runs_twice ? Level::warn : Level::note});
    }
  }
  return findings;
}

Finding check_hooks_of(const git::Repository& worktree, const Context& context) {
  const fs::path folder = worktree.git_path("hooks");
  const std::string remedy = concat("run `", *context.program, " install`");
  Views managed;
  for (const std::string_view name : checking_hooks) {
    const fs::path script = folder / name;
    if (std::ranges::any_of(git::configured_hooks(worktree, name),
                            [name](const std::string& command) { return calls_gatehouse(command, name); })) {
      continue;
    }
    if (is_called_by_manager(worktree, script)) {
      managed.push_back(name);
      continue;
    }
    if (!is_gatehouse_script(script) || !is_executable(script)) {
      return blocker("hooks/not-installed",
                     concat("git does not run Gatehouse's ", name, " hook in ", worktree.root().native()),
                     remedy);
    }
    if (is_old_script(script)) {
      return {.code = "hooks/old-scripts",
              .message = concat("an earlier release wrote the hooks of ", worktree.root().native(),
                                ", so they cannot be tested, and another tool can replace them unnoticed"),
              .hint = remedy,
              .level = Level::warn};
    }
    if (!reaches_program(script, worktree.root(), context)) {
      return blocker(
          "hooks/missing-program",
          concat(script.native(),
                 " does not reach Gatehouse, because the program is gone or the script was edited"),
          remedy);
    }
  }
  return note("hooks/installed",
              concat("installed for ", worktree.root().native(),
                     managed.empty() ? "" : ", with a hook manager calling ", join(managed, ", ")));
}

Findings check_hooks(const git::Repository& repository, const Context& context) {
  Findings findings;
  for (const git::Repository& worktree : git::worktrees(repository)) {
    findings.push_back(check_hooks_of(worktree, context));
  }
  append(findings, check_configured_hooks(repository));
  return findings;
}

Findings check_formatters(const Change& change, const Policy& policy, const Context& context) {
  const git::Repository& repository = *change.repository;
  const CheckPolicy* rule = policy.rule(FormatSettings::id);
  if (rule == nullptr) {
    return {nothing_to_check("format/none", "the policy switches the `format` rule off")};
  }
  const auto settings = rule->parse<FormatSettings>();
  format::FormatterSelector selector(settings, repository, change.tree);
  std::map<const format::Formatter*, size_t> file_counts;
  std::map<const format::Formatter*, const format::FormatterConfig*> first_configs;
  for (const git::ChangedFile& file : *change.files) {
    if (rule->filter.selects(file.path, file.interpreter)) {
      for (const auto& [formatter, config] : selector.select_all(file)) {
        ++file_counts[formatter];
        first_configs.emplace(formatter, config);
      }
    }
  }
  Findings findings;
  for (const format::Formatter& formatter : selector.formatters()) {
    if (!formatter.always_runs && file_counts[&formatter] == 0) {
      continue;
    }
    const auto found = formatter.find_tool(context, repository.root(), first_configs[&formatter]);
    if (const auto* tool = std::get_if<Tool>(&found)) {
      const std::string version = tool->version();
      findings.push_back(note("format/formatter", concat(formatter.name, version.empty() ? "" : " ", version,
                                                         " at ", tool->path().native(), ", for ",
                                                         pluralize(file_counts[&formatter], "file"))));
    } else {
      findings.push_back(std::get<Finding>(found));
    }
  }
  if (!settings.without.empty()) {
    findings.push_back(
        nothing_to_check("format/none", "the policy's `without` leaves out " + join(settings.without, ", ")));
  }
  return findings.empty() ? Findings{nothing_to_check("format/none",
                                                      "no formatter's config file applies to a tracked file")}
                          : findings;
}

Findings check_tools(const Policy& policy, const Context& context) {
  Findings findings;
  for (const auto& [name, packages, is_optional] : environments_of(policy)) {
    try {
      if (!is_optional) {
        ToolEnvironment(context, packages).install(context);
        findings.push_back(note("tools/installed", concat(name, ": ", packages.description())));
      }
    } catch (const Blocked& error) {
      findings.push_back(blocker("tools/not-installed", error.what()));
    }
  }
  return findings;
}

Findings check_linters(const Change& change, const Policy& policy, const Context& context) {
  const git::Repository& repository = *change.repository;
  const std::vector<lint::Linter> linters = lint::linters_of(policy.settings_for<LintSettings>());
  lint::LinterSelector selector(repository, change.tree);
  Findings findings;
  for (const lint::Linter& linter : linters) {
    const auto count = std::ranges::count_if(*change.files, [&](const git::ChangedFile& file) {
      return policy.rule(LintSettings::id)->filter.selects(file.path, file.interpreter) &&
             selector.select(linter, file) != nullptr;
    });
    if ((count == 0 && !linter.always_runs) ||
        !(includes(linter.when, Trigger::commit) || includes(linter.when, Trigger::push))) {
      continue;
    }
    try {
      const Tool tool = linter.find_tool(context, repository.root(), *change.tree);
      const std::string program = linter.is_in(*change.tree) ? linter.command.front() : tool.path().native();
      findings.push_back(note("lint/linter", concat(linter.name, " at ", program, ", for ",
                                                    pluralize(static_cast<size_t>(count), "file"))));
    } catch (const Blocked& error) {
      findings.push_back(linter.missing_finding(error));
    }
  }
  return findings.empty()
             ? Findings{nothing_to_check("lint/none", "no linter's config file applies to a tracked file")}
             : findings;
}

Findings check_toolchain(const Context& context) {
  Findings findings;
  for (const std::string name : {"c++", "nvcc"}) {
    if (const auto tool = Tool::find(context, {.name = name})) {
      // Tool::version() would give nvcc's release, which lacks the patch number.
      const ProcessResult reply =
          tool->run({.arguments = {"--version"}, .environment = Environment::for_tools()});
      const std::string_view version =
          Pattern(R"(\d+\.\d+\.\d+)").find(reply.out).value_or("of unknown version");
      findings.push_back(note("toolchain/found", concat(name, ' ', version, " at ", tool->path().native())));
    } else {
      findings.push_back(
          note("toolchain/missing", name + " is not on PATH", "if a gate needs it, " + install_hint(name)));
    }
  }
  return findings;
}

Findings check_kernels(const KernelsSettings& settings, const git::Tree& tree, const Context& context) {
  Findings findings;
  try {
    const kernels::Toolkit toolkit(context);
    Strings names = settings.arch;
    add_missing<Strings>(names, settings.push_arch);
    for (const kernels::Architecture& architecture : kernels::parse_architectures(names)) {
      if (!toolkit.supports(architecture)) {
        findings.push_back(toolkit.unsupported_error(architecture));
      }
    }
    findings.push_back(note("kernels/toolkit", concat("nvcc ", toolkit.version(), " builds for ",
                                                      join_names(toolkit.architectures()))));
  } catch (const kernels::MissingPrerequisite& missing) {
    findings.push_back(
        kernels::has_cuda_source(tree)
            ? missing.finding
            : note("kernels/toolkit", "nvcc is not needed, because there is no .cu or .cuh file"));
  }
  const Strings launcher = program_arguments(settings.launcher);
  for (const std::string& program :
       Strings{settings.cmake ? "cmake" : "", launcher.empty() ? "" : launcher.front()}) {
    if (!program.empty() && !contains(program, "/") && !Tool::find(context, {.name = program})) {
      findings.push_back(blocker("kernels/missing-tool", program + " is not on PATH", install_hint(program)));
    }
  }
  for (Finding& finding : findings) {
    finding.blocks &= settings.if_missing != IfMissing::skip;
    finding.level = finding.blocks ? finding.level : std::min(finding.level, Level::warn);
  }
  return findings;
}

Findings check_gates(const Machine& machine, const Policy& policy, const git::Repository& repository,
                     const git::Tree& tree) {
  Findings findings;
  for (const Gate& gate : policy.gates) {
    if (gate.level == Level::off) {
      continue;
    }
    Finding finding =
        machine.missing(gate, repository.root()).value_or(note("gate/ready", "it has what it requires"));
    finding.message = concat(gate.id(), ": ", finding.message);
    // A gate that this machine skips, or that only CI or a release runs, blocks nobody here.
    const bool runs_here =
        includes(gate.settings.when, Trigger::push) || includes(gate.settings.when, Trigger::commit);
    if (finding.blocks && (gate.skips_if_missing() || !runs_here)) {
      finding.blocks = false;
      finding.level = Level::warn;
      finding.hint = gate.skips_if_missing() ? "it is reported as not run on this machine" : finding.hint;
    }
    findings.push_back(std::move(finding));
    const auto is_selected = [&gate](const git::Entry& file) { return gate.filter.selects(file.path); };
    if (!gate.filter.selects_all() && std::ranges::none_of(tree.entries(), is_selected)) {
      findings.push_back(
          {.code = "gate/no-files",
           .message = concat(gate.id(), ": its paths match no tracked file, so pushes will not run it"),
           .hint = "correct its `paths` or `exclude`",
           .level = Level::warn});
    }
  }
  return findings.empty() ? Findings{nothing_to_check("gate/none", "the policy has no gates")} : findings;
}

Findings check_gpu(const Machine& machine) {
  if (machine.gpus().empty()) {
    return {nothing_to_check(
        "gpu/none", "nvidia-smi finds no GPU",
        "for gates that require one, install the NVIDIA driver and check CUDA_VISIBLE_DEVICES")};
  }
  return {note("gpu/found", replace_all(machine.gpus(), "\n", "; "))};
}

}  // namespace

Report run_doctor(const git::Repository& repository, const Policy& policy, Context context) {
  context.pins = policy.pins;
  const Machine machine(context);
  const Change change = change_of_whole_tree(repository, std::nullopt);
  const Lazy<git::Tree>& tree = change.tree;
  Report report;
  report.policy_source = policy.source;
  const auto add = [&report](const std::string& name, const std::function<Findings()>& check) {
    Result result{.rule = name};
    try {
      result.findings = check();
    } catch (const Blocked& error) {
      result.findings = {blocker(name + "/blocked", error.what())};
    }
    result.update_status(Level::error);
    if (result.findings.front().is_not_run) {
      result.status = Status::skipped;
    }
    report.results.push_back(std::move(result));
  };
  add("git", check_git);
  add("hooks", [&] { return check_hooks(repository, context); });
  if (const Findings findings = check_agents(repository.root(), policy); !findings.empty()) {
    add("agents", [&findings] { return Findings(findings); });
  }
  if (const Findings findings = check_tools(policy, context); !findings.empty()) {
    add("tools", [&findings] { return Findings(findings); });
  }
  add("formatters", [&] { return check_formatters(change, policy, context); });
  if (policy.is_on<LintSettings>()) {
    add("linters", [&] { return check_linters(change, policy, context); });
  }
  add("toolchain", [&] { return check_toolchain(context); });
  if (policy.is_on<KernelsSettings>()) {
    add("kernels", [&] { return check_kernels(policy.settings_for<KernelsSettings>(), *tree, context); });
  } else if (!policy.has_switched_off(KernelsSettings::id) && kernels::has_cuda_source(*tree)) {
    add("kernels", [] {
      return Findings{nothing_to_check("kernels/none",
                                       "there are .cu files, but the policy has no `kernels` rule",
                                       "add one to have them compiled before a push")};
    });
  }
  add("gpu", [&] { return check_gpu(machine); });
  add("gates", [&] { return check_gates(machine, policy, repository, *tree); });
  return report;
}

}  // namespace gatehouse::setup
