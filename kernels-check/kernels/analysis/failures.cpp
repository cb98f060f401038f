#include "kernels/analysis/failures.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "kernels/compile/diagnostics.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t max_errors_of_one_compile = 5;

std::vector<CompileError> errors_of(const CompileTask& task) {
  return task.has_succeeded() ? std::vector<CompileError>{}
                              : read_errors(task.build->output, task.unit.file, task.revision.tree());
}

/// What stays the same when the lines around an error move.
std::string gist_of(const CompileError& error) {
  static const Pattern line_number(R"(line \d+)");
  return line_number.replace_all(error.message, "");
}

Finding about(const CompileError& error, const CompileTask& task, std::string code, std::string hint) {
  return {.code = std::move(code),
          .message = error.message,
          .hint = std::move(hint),
          .path = error.path.empty() ? task.unit.file : error.path,
          .line = error.line,
          .detail = error.detail};
}

/// The folder from which `header` would be found, if the repository has such a file.
std::optional<std::string> folder_holding(const SourceTree& tree, const std::string& header) {
  for (const std::string_view path : tree.named(file_name_of(header))) {
    if (path == header || path.ends_with('/' + header)) {
      return path == header ? "." : std::string(path.substr(0, path.size() - header.size() - 1));
    }
  }
  return std::nullopt;
}

std::optional<std::string> absent_submodule_for(const CompileTask& task, const std::string& header) {
  for (const std::string& path : task.revision.graph().reach(task.unit).paths) {
    if (auto submodule = task.revision.tree().absent_submodule(path);
        submodule && file_name_of(path) == file_name_of(header)) {
      return submodule;
    }
  }
  return std::nullopt;
}

/// Whether the repository used this header before, without having it.
bool is_old_dependency(const std::string& header, const BaseRevision& baseline) {
  const ProjectRevision& base = baseline.revision();
  return base.tree().named(file_name_of(header)).empty() &&
         std::ranges::any_of(base.graph().lines(), [&header](const auto& file) {
           return std::ranges::any_of(file.second,
                                      [&header](const auto& line) { return line.header == header; });
         });
}

std::string how_to_get(const std::string& header, const Unit& unit) {
  const std::string top = header.substr(0, header.find('/'));
  if (unit.visible && includes(Views{"torch", "ATen", "c10"}, top)) {
    return "install torch with CUDA for python3, or name its virtual environment in the rule's `link`";
  }
  if (unit.visible && includes(Views{"cutlass", "cute"}, top)) {
    return "set CUTLASS_SRC_DIR to a checkout of CUTLASS";
  }
  return "install it and add its folder to the rule's `include` or to CPATH, or `exclude` the source";
}

/// Whether the source compiled although it named this header, under a condition that the change has lifted.
bool did_without(const std::string& header, const CompileTask* base) {
  return base->has_succeeded() &&
         std::ranges::any_of(base->revision.graph().reach(base->unit).paths, [&header](const auto& path) {
           return file_name_of(path) == file_name_of(header);
         });
}

Finding judge_missing_header(const CompileError& error, bool base_lacks_it, const CompilePair& pair,
                             const BaseRevisions& bases) {
  const CompileTask& task = *pair.head;
  const std::string& header = error.missing_header;
  const auto folder = folder_holding(task.revision.tree(), header);
  const auto submodule = folder ? std::nullopt : absent_submodule_for(task, header);
  const bool looks_own = contains(error.detail, concat('"', header, '"')) && !contains(header, "/");
  const bool was_needed =
      std::ranges::any_of(bases, [&](const BaseRevision& one) { return is_old_dependency(header, one); }) &&
      std::ranges::none_of(pair.bases, [&](const CompileTask* base) { return did_without(header, base); });
  const bool is_machines_fault =
      base_lacks_it || submodule || (bases.empty() ? folder || !looks_own : was_needed);
  std::string hint =
      folder              ? concat("correct the line, or add ", *folder, " to the rule's `include`")
      : submodule         ? concat("run `git submodule update --init --recursive` to fetch ", *submodule)
      : is_machines_fault ? how_to_get(header, task.unit)
      : looks_own         ? "commit the header, or correct the line"
                          : "correct the line or, if the header is meant, " + how_to_get(header, task.unit);
  Finding finding =
      about(error, task, is_machines_fault ? "kernels/missing-header" : "kernels/compile", std::move(hint));
  finding.message = concat(header, " is not found", base_lacks_it ? ", nor was it at the base" : "");
  finding.blocks = is_machines_fault;
  finding.detail.clear();
  return finding;
}

std::vector<Finding> explain_failure(const CompilePair& pair, const BaseRevisions& bases) {
  const CompileTask& task = *pair.head;
  if (task.build->obstacle) {
    return {*task.build->obstacle};
  }
  // How often some base has each error.
  std::map<std::string, size_t> allowed;
  for (const CompileTask* base : pair.bases) {
    std::map<std::string, size_t> counts;
    for (const CompileError& error : errors_of(*base)) {
      size_t& most = allowed[gist_of(error)];
      most = std::max(most, ++counts[gist_of(error)]);
    }
  }
  const std::vector<CompileError> errors = errors_of(task);
  const bool base_compiles = std::ranges::any_of(pair.bases, &CompileTask::has_succeeded);
  if (const auto missing =
          std::ranges::find_if(errors, [](const auto& one) { return !one.missing_header.empty(); });
      missing != errors.end()) {
    return {judge_missing_header(*missing, allowed.contains(gist_of(*missing)), pair, bases)};
  }
  if (std::ranges::all_of(errors, [](const CompileError& error) { return error.path.empty(); }) &&
      (errors.empty() || !base_compiles)) {
    Finding finding =
        about(errors.empty() ? CompileError{.message = "nvcc failed", .detail = task.build->output}
                             : errors.front(),
              task, "kernels/compiler", "check the flags, the launcher and the host compiler");
    finding.blocks = !base_compiles;
    return {finding};
  }

  std::vector<Finding> findings;
  for (const CompileError& error : errors) {
    if (size_t& left = allowed[gist_of(error)]; left > 0 && !pair.is_new) {
      left -= 1;
    } else if (findings.size() < max_errors_of_one_compile) {
      findings.push_back(about(error, task, "kernels/compile", ""));
    }
  }
  if (findings.empty()) {
    findings = {about(errors.front(), task, "kernels/already-broken",
                      "mend it, or give the rule the `flags` that it needs, or `exclude` the source")};
    findings[0].message =
        concat(findings[0].path == task.unit.file ? "" : shown_path(task.unit.file) + " is ",
               "not checked, as the base does not compile either: ", errors.front().message);
    findings[0].level = Level::warn;
  }
  return findings;
}

}  // namespace

std::vector<Finding> judge_failure(const CompilePair& pair, const BaseRevisions& bases) {
  std::vector<Finding> findings = explain_failure(pair, bases);
  const auto is_new_error = [](const Finding& finding) {
    return !finding.blocks && finding.level == Level::error;
  };
  if (pair.is_doubtful && std::ranges::none_of(findings, is_new_error) &&
      std::ranges::none_of(pair.bases, &CompileTask::has_succeeded)) {
    findings.clear();
  }
  return findings;
}

std::vector<Finding> unread_bases(const CompilePair& pair) {
  std::vector<Finding> findings;
  for (const CompileTask* base : pair.bases) {
    // Renaming the file is the remedy for that one.
    if (base->build->obstacle && base->build->obstacle->code != "kernels/file-name") {
      Finding& finding = findings.emplace_back(*base->build->obstacle);
      finding.message = "at the base, " + finding.message;
    }
    for (const CompileError& error : errors_of(*base)) {
      const auto submodule =
          error.missing_header.empty() ? std::nullopt : absent_submodule_for(*base, error.missing_header);
      if (submodule) {
        findings.push_back(blocker("kernels/missing-header",
                                   concat("the base needs a commit of ", *submodule, " that is not here"),
                                   concat("run `git -C ", shell_quote(*submodule),
                                          " fetch`, with --unshallow if that is a shallow clone")));
      }
    }
  }
  return findings;
}

}  // namespace gatehouse::kernels
