// Decides whether a problem in a compile comes from the change, from older code or from the machine.

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "engine/subtract.hpp"
#include "kernels/analysis/build_findings.hpp"
#include "kernels/compile/compiler.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t max_errors_per_compile = 5;
constexpr const char* header_hint =
    "no source includes this header, so it is compiled alone; include what it needs, or add it to `exclude`";
constexpr auto missing_prerequisite = KernelFinding::Kind::missing_prerequisite;

/// What stays the same when the lines around an error move.
std::string error_key(const CompileError& error) {
  static const Pattern line_number(R"(line \d+)");
  return line_number.replace_all(error.message, "");
}

Finding finding_for(const CompileError& error, const CompileTask& task, std::string code,
                    std::string hint = {}) {
  return {.code = std::move(code),
          .message = error.message,
          .hint = std::move(hint),
          .path = error.path.empty() ? task.unit.file : error.path,
          .line = error.line,
          .detail = error.detail};
}

/// The paths at which a compile could have looked for a header with this file name.
Paths searched_paths(const CompileTask& task, const std::string& header) {
  Paths paths = task.revision->graph().reachable(task.unit).paths;
  std::erase_if(paths,
                [&header](const std::string& path) { return file_name_of(path) != file_name_of(header); });
  return paths;
}

/// The unavailable submodule that could have the header, or an empty string.
std::string absent_submodule_for(const CompileTask& task, const std::string& header) {
  for (const std::string& path : header.empty() ? Paths{} : searched_paths(task, header)) {
    if (std::string submodule = task.revision->tree().absent_submodule(path); !submodule.empty()) {
      return submodule;
    }
  }
  return "";
}

/// Whether the repository already included this header without having it.
bool is_old_dependency(const std::string& header, const CompilePair& pair, const BaseRevisions& bases) {
  const auto includes_header = [&header](const auto& file) {
    return std::ranges::any_of(file.second, [&header](const auto& line) { return line.header == header; });
  };
  const auto needs_it = [&](const BaseRevision& base) {
    return base.tree().named(file_name_of(header)).empty() &&
           std::ranges::any_of(base.graph().lines(), includes_header);
  };
  // If the source named the header and still compiled, the change has removed a condition around it.
  const auto did_without = [&header](const CompileTask* base) {
    return base->has_succeeded() && !searched_paths(*base, header).empty();
  };
  return std::ranges::any_of(bases, needs_it) && std::ranges::none_of(pair.bases, did_without);
}

std::string install_header_hint(const std::string& header, const Unit& unit) {
  const std::string library = header.substr(0, header.find('/'));
  if (is_one_of(library, "torch ATen c10")) {
    return install_torch_hint;
  }
  if (is_one_of(library, "tvm dlpack")) {
    return replace_all(install_torch_hint, "torch", "apache-tvm-ffi");
  }
  if (unit.visible_files && is_one_of(library, "cutlass cute")) {
    return "set CUTLASS_SRC_DIR to a checkout of CUTLASS";
  }
  return "install it and add its folder to the rule's `include` or to CPATH, or add the source to `exclude`";
}

KernelFinding explain_missing_header(const CompileError& error, bool is_missing_at_base,
                                     const CompilePair& pair, const BaseRevisions& bases) {
  const CompileTask& task = *pair.head;
  const std::string& header = error.missing_header;
  const Strings folders = task.revision->tree().folders_providing(header);
  const std::string submodule = folders.empty() ? absent_submodule_for(task, header) : "";
  const bool looks_local = contains(error.detail, concat('"', header, '"')) && !contains(header, "/");
  const bool is_prerequisite =
      is_missing_at_base || !submodule.empty() ||
      (bases.empty() ? !folders.empty() || !looks_local : is_old_dependency(header, pair, bases));
  const std::string install = install_header_hint(header, task.unit);
  std::string hint =
      !folders.empty() ? concat("correct the #include, or add ", folders.front(), " to the rule's `include`")
      : !submodule.empty() ? concat("run `git submodule update --init --recursive` to fetch ", submodule)
      : is_prerequisite    ? install
      : looks_local        ? "commit the header, or correct the #include"
                           : "correct the #include or, if you do need that header, " + install;
  Finding finding = finding_for(error, task, is_prerequisite ? "kernels/missing-header" : "kernels/compile",
                                std::move(hint));
  finding.message = concat(header, " is not found", is_missing_at_base ? ", nor was it at the base" : "");
  finding.blocks = is_prerequisite;
  finding.detail.clear();
  return {finding, is_prerequisite ? missing_prerequisite : KernelFinding::Kind::other};
}

KernelFindings explain_errors(const CompilePair& pair, const BaseRevisions& bases, bool hides_edit) {
  const CompileTask& task = *pair.head;
  const std::vector<CompileError>& errors = task.result->errors;
  // Each error as often as the base that has it most often.
  std::vector<CompileError> old;
  for (const CompileTask* base : pair.bases) {
    append(old, subtract_old(base->result->errors, old, error_key));
  }
  for (const CompileError& error : errors) {
    if (!error.missing_header.empty()) {
      return {explain_missing_header(error, subtract_old(std::vector{error}, old, error_key).empty(), pair,
                                     bases)};
    }
  }
  const bool has_location = std::ranges::any_of(errors, [](auto& error) { return !error.path.empty(); });
  if (errors.empty() || (!has_location && !pair.base_compiles())) {
    const CompileError unknown{.message = "nvcc failed", .detail = task.result->output};
    Finding finding = finding_for(errors.empty() ? unknown : errors.front(), task, "kernels/compiler",
                                  "check the flags, the launcher and the host compiler");
    finding.blocks = !pair.base_compiles();
    return {finding};
  }
  KernelFindings findings;
  for (const CompileError& error : pair.is_new ? errors : subtract_old(errors, old, error_key)) {
    if (findings.size() < max_errors_per_compile) {
      findings.emplace_back(
          finding_for(error, task, "kernels/compile", task.unit.wrapper == "" ? header_hint : ""));
    }
  }
  if (findings.empty()) {
    KernelFinding& warning = findings.emplace_back(finding_for(
        errors.front(), task, "kernels/already-broken",
        task.unit.wrapper == ""
            ? header_hint
            : "fix the error, add the `flags` that the source needs, or add the source to `exclude`"));
    warning.message = concat(warning.path == task.unit.file ? "" : display_path(task.unit.file) + " is ",
                             "not checked, as the base does not compile either: ", warning.message);
    for (const std::string& folder : task.unit.search_folders()) {
      if (const std::string submodule = task.revision->tree().absent_submodule(folder); !submodule.empty()) {
        warning.hint = concat("the submodule ", submodule,
                              " is not checked out; run `git submodule update --init --recursive`");
        break;
      }
    }
    warning.level = hides_edit ? Level::error : Level::warn;
    warning.blocks = hides_edit;
    warning.kind = hides_edit ? missing_prerequisite : warning.kind;
  }
  return findings;
}

/// The tracked files that a compile has read although the real build of its build.toml would not see them.
Strings unlisted_inputs(const CompileTask& task) {
  const auto& visible = task.unit.visible_files;
  Strings paths = visible && task.result->inputs ? task.revision->tracked(*task.result->inputs) : Strings{};
  // `src` may also name a folder.
  std::erase_if(paths, [&visible](const std::string& path) {
    return visible->contains(path) ||
           std::ranges::any_of(*visible, [&path](auto& listed) { return is_in_folder(path, listed); });
  });
  return paths;
}

}  // namespace

KernelFindings explain_failure(const CompilePair& pair, const BaseRevisions& bases, bool hides_edit) {
  const auto& blocked_by = pair.head->result->blocked_by;
  KernelFindings findings =
      blocked_by ? KernelFindings{*blocked_by} : explain_errors(pair, bases, hides_edit);
  // Many headers were never meant to be compiled alone.
  const bool is_lone_header = pair.head->unit.wrapper == "";
  if (is_lone_header && bases.empty() && !blocked_by) {
    findings.erase(findings.begin() + 1, findings.end());
    findings.front().level = Level::warn;
    findings.front().blocks = false;
    return findings;
  }
  const bool is_unrelated = (pair.is_unconfirmed || (is_lone_header && !bases.empty())) && !hides_edit &&
                            !pair.base_compiles() && std::ranges::none_of(findings, &Finding::is_error);
  return is_unrelated ? KernelFindings{} : findings;
}

void check_successful_compile(const CompilePair& pair, FindingCollector& findings) {
  const Unit& unit = pair.head->unit;
  Strings unlisted = unlisted_inputs(*pair.head);
  for (const CompileTask* base : pair.bases) {
    // The verdict needs the base's figures. An unsafe file name is the exception, as renaming it is the
    // remedy.
    if (auto blocked_by = base->result->blocked_by; blocked_by && !is_unsafe_for_nvcc(base->unit.file)) {
      blocked_by->message = "at the base, " + blocked_by->message;
      findings.add(*blocked_by, {pair.head->architecture});
    }
    for (const CompileError& error : base->result->errors) {
      if (const std::string submodule = absent_submodule_for(*base, error.missing_header);
          !submodule.empty()) {
        findings.add({blocker("kernels/missing-header",
                              concat("the base needs a commit of ", submodule, " that is not here"),
                              concat("run `git -C ", shell_quote(submodule),
                                     " fetch`, with --unshallow if that is a shallow clone")),
                      missing_prerequisite});
      }
    }
    std::ranges::for_each(unlisted_inputs(*base), [&unlisted](auto& old) { std::erase(unlisted, old); });
  }
  for (const std::string& path : Paths(unlisted.begin(), unlisted.end())) {
    findings.add(
        Finding{.code = "kernels/unlisted-header",
                .message = concat(path, " is included, but the real build sees only the files in `src`"),
                .hint = "add it to the kernel's `src`",
                .path = unit.target.substr(0, unit.target.rfind(':'))});
  }
  if (const CompileResult& result = *pair.head->result;
      !result.resources.kernels.empty() && result.object.code.empty()) {
    findings.add(Finding{
        .code = "kernels/no-machine-code",
        .message = "the machine code was not compared, because the object file has none that can be read",
        .hint = "leave out flags that compress it or put it off until link time",
        .path = unit.file,
        .level = Level::warn,
        .is_not_run = true});
  }
  if (includes(unit.flags, "-G") || includes(unit.flags, "--device-debug")) {
    findings.add(Finding{
        .code = "kernels/debug-build",
        .message = "under -G nothing is optimised, so the figures do not show the spills of a real build",
        .hint = "take the flags from a build without -G",
        .level = Level::warn});
  }
}

}  // namespace gatehouse::kernels
