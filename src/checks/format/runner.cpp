#include "checks/format/runner.hpp"

#include "git/index.hpp"

namespace gatehouse::format {
namespace {

using Sources = std::span<const WorkspaceFile>;

void fill_workspace(Workspace& workspace, const Runner& runner, Sources sources) {
  // The imported files come first, so that a config or a source of the same path replaces them.
  if (const ImportedFiles* imported = runner.imported) {
    for (const WorkspaceFile& source : sources) {
      workspace.write(imported->of(runner.formatter.imports, source));
    }
  }
  workspace.write(runner.config_files);
  workspace.write(sources);
  // black, isort and prettier take the folder that has a .git as the root of the project.
  workspace.write(std::array{WorkspaceFile{".git/HEAD", "ref: refs/heads/main\n"}});
  for (const std::string& path : runner.config.links) {
    workspace.link(runner.repository.root(), path);
  }
}

/// A formatter makes many small allocations, and these settings of glibc save clang-format a tenth of its
/// time.
void tune_allocator(Environment& environment, size_t file_count) {
  // Before glibc 2.30, the count must fit into a char.
  Views tunables{"glibc.malloc.top_pad=8000000", "glibc.malloc.tcache_count=127"};
  constexpr size_t files_worth_huge_pages = 32;
  if (file_count >= files_worth_huge_pages) {
    tunables.emplace_back("glibc.malloc.hugetlb=1");
  }
  // The user's own settings come last, and so win.
  if (const auto own = environment.get("GLIBC_TUNABLES")) {
    tunables.push_back(*own);
  }
  environment.set("GLIBC_TUNABLES", join(tunables, ":"));
}

/// Why a run failed.
std::string error_of(const ProcessResult& run, const Workspace& workspace, bool is_verbose) {
  std::string output = workspace.with_relative_paths(run.err + run.out);
  if (const size_t start = output.find("\nerror: "); is_verbose && start != std::string::npos) {
    output.erase(0, start);
  }
  return trim(output).empty() ? concat("exit code ", run.exit_code) : std::string(trim(output));
}

/// rustfmt accepts a file that has a BOM or, unless `newline_style` is set, CRLF. But it drops both from what
/// it reads on standard input.
std::string as_rustfmt_leaves_a_file(const Runner& runner, std::string_view source, std::string output) {
  static const BytePattern sets_style(R"((?im)^[^#\n]*\bnewline_style\s*=\s*["']?(unix|windows|native))");
  const bool has_style = sets_style.occurs_in(join(runner.formatter.command, "\n")) ||
                         sets_style.occurs_in(join(runner.formatter.args, "\n")) ||
                         std::ranges::any_of(runner.config_files, [](const WorkspaceFile& file) {
                           return sets_style.occurs_in(file.content);
                         });
  if (!has_style && source.substr(0, source.find('\n')).ends_with('\r')) {
    output = replace_all(replace_all(output, "\r\n", "\n"), "\n", "\r\n");
  }
  return concat(source.substr(0, source.size() - without_bom(source).size()), without_bom(output));
}

/// If the run fails, every result has the same error.
std::vector<Formatted> run_formatter(const Runner& runner, Sources sources) {
  const Formatter& formatter = runner.formatter;
  Workspace workspace;
  fill_workspace(workspace, runner, sources);
  Command command = command_for(formatter, runner.config, workspace, sources);
  command.timeout = runner.timeout;
  tune_allocator(command.environment, sources.size());
  const ProcessResult run = runner.tool.run(std::move(command));
  if (run.timed_out) {
    throw Blocked(concat(formatter.name, " did not finish in ", runner.timeout.count(),
                         " s; raise the rule's `timeout`"));
  }
  const bool is_black_on_notebooks =
      formatter.program() == "black" && kind_of(formatter, sources.front().path) == FileKind::notebook;
  if (!run.ok()) {
    return std::vector(sources.size(),
                       Formatted{std::nullopt, error_of(run, workspace, is_black_on_notebooks)});
  }
  if (is_black_on_notebooks && contains(run.err, "Jupyter dependencies are not installed")) {
    return transformed<std::vector<Formatted>>(sources, [](const WorkspaceFile& source) {
      return Formatted{source.content, "",
                       "black needs its jupyter extra for notebooks; install `black[jupyter]`"};
    });
  }
  std::vector<Formatted> results;
  for (const WorkspaceFile& source : sources) {
    std::string content =
        formatter.input == Formatter::Input::stdin_ ? run.out : workspace.read(source.path).value_or("");
    // A formatter that is set to CRLF accepts a working file which git stores with LF.
    if (contains(content, "\r\n") && !contains(source.content, "\r\n") &&
        stores_crlf_as_lf(runner.repository, source.path)) {
      content = replace_all(content, "\r\n", "\n");
    }
    // Otherwise `gatehouse fix` would empty the user's file.
    if (trim(content).empty() && !trim(without_bom(source.content)).empty()) {
      throw Blocked(concat(formatter.name, " produced no output for ", source.path,
                           "; check its `command` and `input`, and that the disk is not full"));
    }
    if (formatter.program() == "rustfmt" && formatter.input == Formatter::Input::stdin_) {
      content = as_rustfmt_leaves_a_file(runner, source.content, std::move(content));
    }
    results.push_back({std::move(content)});
  }
  return results;
}

}  // namespace

std::string Runner::empty_file(std::string_view path) const {
  if (kind_of(formatter, path) == FileKind::notebook) {
    return R"({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})";
  }
  return formatter.empty_file.empty() ? "\n" : formatter.empty_file;
}

std::vector<Formatted> Runner::format(Sources sources) const {
  if (sources.empty()) {
    return {};
  }
  std::vector<Formatted> results;
  if (sources.size() == 1 || formatter.input != Formatter::Input::stdin_) {
    results = run_formatter(*this, sources);
  }
  // Bisect, to find the files that made the run fail.
  if (sources.size() > 1 && (results.empty() || !results.front().content)) {
    results = format(sources.first(sources.size() / 2));
    append(results, format(sources.subspan(sources.size() / 2)));
  } else if (!results.front().content) {
    // If it cannot even format an empty file, the cause is the formatter or its config.
    const std::string& path = sources.front().path;
    const WorkspaceFile empty{path_beside(path, "empty" + fs::path(path).extension().native()),
                              empty_file(path)};
    if (const Formatted probe = run_formatter(*this, {&empty, 1}).front(); !probe.content) {
      throw BrokenFormatter(probe.error);
    }
  }
  return results;
}

}  // namespace gatehouse::format
