#include "checks/lint/invocation.hpp"

#include "gates/lint/linter_report.hpp"

namespace gatehouse::lint {
namespace {

/// From here on, a shell's exit codes mean that a program could not start or was killed.
constexpr int first_shell_error = 126;

fs::path start_folder(const Invocation& invocation) {
  return invocation.linter->start_in == Linter::StartIn::config ? invocation.config->folder.value_or("") : "";
}

Strings arguments_of(const Invocation& invocation, const Site& site) {
  const Linter& linter = *invocation.linter;
  Strings arguments = invocation.fixes ? linter.fix : linter.command;
  if (linter.is_in(site.tree)) {
    arguments.front() = (site.folder / arguments.front()).lexically_normal();
  } else {
    arguments.erase(arguments.begin());
  }
  const FoundConfig& found = *invocation.config;
  for (const Linter::Config& config :
       linter.start_in == Linter::StartIn::config ? linter.config : List<Linter::Config>()) {
    if (found.folder && find_by(found.files, (fs::path(*found.folder) / config.file).native(),
                                &git::Entry::path) != nullptr) {
      append(arguments, config.args);
    }
  }
  append(arguments, linter.args);
  for (std::string& argument : arguments) {
    for (const auto& [name, value] : site.placeholders) {
      argument = replace_all(argument, name, value);
    }
  }
  const std::string start = start_folder(invocation);
  for (const git::Entry& file : linter.takes_files() ? invocation.files : std::vector<git::Entry>()) {
    // A deleted path must not be followed through a link that has replaced its folder.
    if (file.mode == git::Mode::absent && is_present(site.folder / file.path)) {
      continue;
    }
    // Paths are plain, as scripts and lists of exceptions expect, unless they could be read as options.
    const std::string path = start.empty() || file.path.starts_with('/')
                                 ? file.path
                                 : fs::path(file.path).lexically_relative(start).native();
    const bool is_like_option =
        linter.path_prefix.empty() && (path.starts_with('-') || path.starts_with('@'));
    arguments.push_back(concat(linter.path_prefix, is_like_option ? "./" : "", path));
  }
  return arguments;
}

/// A script need not print findings, but those in a common form get their own file and line.
std::vector<Finding> findings_of_script(const Linter& linter, const std::string& output,
                                        const Site& site) try {
  std::vector<Finding> findings = resolve_findings(parse_linter_report(output, linter.name),
                                                   linter.rule_code(linter.name), site.folder, site.tree);
  std::erase_if(findings,
                [&site](const Finding& finding) { return site.tree.find(finding.path) == nullptr; });
  return findings;
} catch (const Blocked&) {
  return {};
}

bool could_not_start(const LintRun& run) {
  static const BytePattern complaint(
      R"((?m)^ModuleNotFoundError: |: (?:command )?not found$|can't open file '|^error: (?:Failed to |toolchain '.*' is not installed)|^ *\xC3\x97 )");
  return run.exit_code >= first_shell_error || (run.exit_code != 0 && complaint.occurs_in(run.output));
}

}  // namespace

LintRun invoke(const Invocation& invocation, const Site& site) {
  const Linter& linter = *invocation.linter;
  const fs::path start = (site.folder / start_folder(invocation) / "").lexically_normal().parent_path();
  Environment environment = site.environment;
  environment.set("PWD", start.native()).set("PYTHONDONTWRITEBYTECODE", "1").set("NO_COLOR", "1");
  for (const auto& [name, value] : linter.env) {
    environment.set(name, value);
  }
  const ProcessGroup group(site.lock);
  const ProcessResult process = invocation.tool->run({.arguments = arguments_of(invocation, site),
                                                      .environment = std::move(environment),
                                                      .folder = start,
                                                      .group = &group,
                                                      .timeout = site.timeout});
  const std::string output =
      without_colours(concat(process.out, process.out.empty() ? "" : "\n", process.err));
  LintRun run{.exit_code = process.exit_code, .output = replace_all(output, site.folder.native() + '/', "")};
  if (process.timed_out) {
    run.blocked = blocker(linter.rule_code("linter-failed"),
                          concat(linter.name, " did not finish in ", site.timeout.count(), " s"),
                          "raise the rule's `timeout`");
    return run;
  }
  std::vector<Finding> findings = !linter.is_script() ? parse_findings(linter, output)
                                  : process.ok()      ? std::vector<Finding>()
                                                      : findings_of_script(linter, output, site);
  for (Finding& finding : findings) {
    if (!linter.is_script() && !finding.path.empty()) {
      const std::string inside = (start / finding.path).lexically_normal().lexically_relative(site.folder);
      finding.path = escapes_root(inside) ? finding.path : inside;
      finding.message = replace_all(finding.message, site.folder.native() + '/', "");
    }
    if (!run.texts.contains(finding.path) && fs::is_regular_file(site.folder / finding.path)) {
      run.texts[finding.path] = read_file(site.folder / finding.path).value_or("");
    }
  }
  add_reported(run, std::move(findings));
  return run;
}

void finish(LintRun& run, const Invocation& invocation) {
  const Linter& linter = *invocation.linter;
  if (run.blocked) {
    return;
  }
  // Logs and backups are no fixes. A new file counts only as half of a rename, or as a generator's output.
  if (std::ranges::none_of(run.rewrites, &Rewrite::deletes) && (linter.takes_files() || invocation.fixes)) {
    std::erase_if(run.rewrites, [](const Rewrite& rewrite) { return rewrite.creates(); });
  }
  if (run.exit_code != 0 && run.problems.empty()) {
    if (linter.is_script() ? could_not_start(run) : run.rewrites.empty()) {
      run.blocked = linter_failed(linter, run);
    } else if (linter.is_script()) {
      add_output_lines(run, linter, linter.takes_files() ? invocation.paths() : Strings{});
    }
  }
  add_edits(run, linter);
}

Finding linter_failed(const Linter& linter, const LintRun& run) {
  Finding finding =
      blocker(linter.rule_code("linter-failed"),
              concat(linter.name, " could not check the files, and exited with ", run.exit_code),
              concat("fix what it reports, or skip it once with GATEHOUSE_SKIP=", linter.id()));
  finding.detail = output_tail(run);
  return finding;
}

}  // namespace gatehouse::lint
