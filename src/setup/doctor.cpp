#include "setup/doctor.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "checks/format/formatter.hpp"
#include "engine/changes.hpp"
#include "exec/tool.hpp"
#include "gates/machine.hpp"
#include "git/config.hpp"
#include "git/text_diff.hpp"
#include "kernels/proposal.hpp"
#include "kernels/toolkit.hpp"
#include "setup/agent_hooks.hpp"
#include "setup/hook_scripts.hpp"
#include "setup/managers.hpp"

namespace gatehouse::setup {
namespace {

using Findings = std::vector<Finding>;

Findings examine_git() {
  const std::string version = concat("git ", git::version());
  return {git::version_at_least(2, 39)
              ? note("git/version", version)
              : blocker("git/too-old", version + " is too old", "install git 2.39 or later"),
          note("git/libgit2", "libgit2 " + git::content_library_version())};
}

Finding examine_hooks_of(const git::Repository& worktree, const Context& context) {
  const fs::path folder = worktree.git_path("hooks");
  const std::string remedy = concat("run `", *context.program, " install`");
  Views managed;
  for (const std::string_view name : own_hooks) {
    const fs::path script = folder / name;
    if (is_left_to_manager(worktree, script)) {
      managed.push_back(name);
      continue;
    }
    if (!is_own_script(script) || !is_executable(script)) {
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
    if (!reaches_program(script, worktree.root())) {
      return blocker(
          "hooks/missing-program",
          concat(script.native(), " does not get to Gatehouse: its program is gone, or it was edited"),
          remedy);
    }
  }
  return note("hooks/installed",
              concat("installed for ", worktree.root().native(),
                     managed.empty() ? "" : ", with a hook manager calling ", join(managed, ", ")));
}

Findings examine_hooks(const git::Repository& repository, const Context& context) {
  Findings findings;
  for (const git::Repository& worktree : git::worktrees(repository)) {
    findings.push_back(examine_hooks_of(worktree, context));
  }
  return findings;
}

Findings examine_formatters(const git::Repository& repository, const Policy& policy, const Context& context) {
  const CheckPolicy* rule = policy.rule("format");
  if (rule == nullptr) {
    return {note("format/none", "the policy has the format rule off")};
  }
  const Change change = change_of_whole_tree(repository, std::nullopt);
  const auto settings = rule->parse<FormatSettings>();
  format::FormatterSelector selector(settings, repository, change.tree);
  std::map<const format::Formatter*, size_t> file_counts;
  for (const git::Entry& file : change.tree->entries()) {
    file_counts[rule->filter.selects(file.path) ? selector.select(file).first : nullptr] += 1;
  }
  Findings findings;
  for (const format::Formatter& formatter : selector.formatters()) {
    if (!formatter.always_runs && file_counts[&formatter] == 0) {
      continue;
    }
    const auto found = formatter.find_tool(context, repository.root());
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
        note("format/none", "the policy's `without` leaves out " + join(settings.without, ", ")));
  }
  return findings.empty() ? Findings{note("format/none", "no tracked file has a formatter's config above it")}
                          : findings;
}

Findings examine_toolchain() {
  Findings findings;
  const Environment environment = Environment::for_tools();
  for (const std::string name : {"c++", "nvcc"}) {
    if (const auto path = environment.find_program(name)) {
      const ProcessResult reply =
          run_process({.arguments = {*path, "--version"}, .environment = environment});
      const std::string_view version =
          Pattern(R"(\d+\.\d+\.\d+)").find(reply.out).value_or("of unknown version");
      findings.push_back(note("toolchain/found", concat(name, ' ', version, " at ", path->native())));
    } else {
      findings.push_back(
          note("toolchain/missing", name + " is not on PATH", "if a gate needs it, " + install_hint(name)));
    }
  }
  return findings;
}

Findings examine_kernels(const Node& settings, const Context& context) {
  Findings findings;
  try {
    const kernels::Toolkit toolkit(context);
    Strings names = settings["arch"].texts();
    add_missing(names, settings["push-arch"].texts());
    for (const kernels::Architecture& architecture : kernels::parse_architectures(names)) {
      if (!toolkit.supports(architecture)) {
        findings.push_back(toolkit.unsupported_error(architecture));
      }
    }
    findings.push_back(note("kernels/toolkit", concat("nvcc ", toolkit.version(), " builds for ",
                                                      join_names(toolkit.architectures()))));
  } catch (const kernels::MissingPrerequisite& missing) {
    findings.push_back(missing.finding);
  }
  const Strings launcher = settings["launcher"].words();
  for (const std::string& program :
       Strings{settings["cmake"] ? "cmake" : "", launcher.empty() ? "" : launcher.front()}) {
    if (!program.empty() && !contains(program, "/") && !Environment::for_tools().find_program(program)) {
      findings.push_back(blocker("kernels/missing-tool", program + " is not on PATH", install_hint(program)));
    }
  }
  for (Finding& finding : findings) {
    finding.blocks &= settings["if-missing"].text != "skip";
    finding.level = finding.blocks ? finding.level : std::min(finding.level, Level::warn);
  }
  return findings;
}

Findings examine_gates(const Machine& machine, const Policy& policy, const git::Repository& repository) {
  const git::Tree tree(repository, std::nullopt);
  Findings findings;
  for (const Gate& gate : policy.gates) {
    if (gate.level == Level::off) {
      continue;
    }
    Finding finding =
        machine.missing(gate, repository.root()).value_or(note("gate/ready", "it has what it requires"));
    finding.message = concat(gate.id(), ": ", finding.message);
    // A gate that this machine skips, or that only CI or a release runs, stops no one here.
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
  return findings.empty() ? Findings{note("gate/none", "the policy has no gates")} : findings;
}

Findings examine_gpu(const Machine& machine) {
  if (machine.gpus().empty()) {
    return {note("gpu/none", "nvidia-smi finds no GPU",
                 "for gates that require one, install the NVIDIA driver and check CUDA_VISIBLE_DEVICES")};
  }
  return {note("gpu/found", replace_all(machine.gpus(), "\n", "; "))};
}

}  // namespace

Report examine_machine(const git::Repository& repository, const Policy& policy, const Context& context) {
  const Machine machine(context);
  Report report;
  report.policy_source = policy.source;
  const auto add = [&report](const std::string& name, const std::function<Findings()>& examine) {
    Result result{.rule = name};
    try {
      result.findings = examine();
    } catch (const Blocked& error) {
      result.findings = {blocker(name + "/blocked", error.what())};
    }
    result.update_status(Level::error);
    if (result.findings.front().code.ends_with("/none")) {
      result.status = Status::skipped;
    }
    report.results.push_back(std::move(result));
  };
  add("git", examine_git);
  add("hooks", [&] { return examine_hooks(repository, context); });
  if (const Findings findings = examine_agents(repository.root(), policy); !findings.empty()) {
    add("agents", [&findings] { return Findings(findings); });
  }
  add("formatters", [&] { return examine_formatters(repository, policy, context); });
  add("toolchain", examine_toolchain);
  if (const CheckPolicy* rule = policy.rule("kernels")) {
    add("kernels", [&] { return examine_kernels(rule->yaml, context); });
  } else if (!policy.has_switched_off("kernels") &&
             kernels::has_cuda_source(git::Tree(repository, std::nullopt))) {
    add("kernels", [] {
      return Findings{note("kernels/none", "there are .cu files, but the policy has no `kernels` rule",
                           "add one to have them compiled before a push")};
    });
  }
  add("gpu", [&] { return examine_gpu(machine); });
  add("gates", [&] { return examine_gates(machine, policy, repository); });
  return report;
}

}  // namespace gatehouse::setup
