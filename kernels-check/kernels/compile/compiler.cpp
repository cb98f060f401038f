#include "kernels/compile/compiler.hpp"

#include "base/pattern.hpp"
#include "exec/tool.hpp"
#include "gates/machine.hpp"
#include "kernels/compile/diagnostics.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t max_output_bytes = size_t{64} * 1024 * 1024;

Strings real_code(const Architecture& architecture) {
  return {"-gencode", concat("arch=", architecture.virtual_name(), ",code=", architecture.name())};
}

Strings operator+(Strings left, const Strings& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

}  // namespace

std::optional<Finding> unfit_for_nvcc(const CompileTask& task, const Toolkit& toolkit) {
  const Unit& unit = task.unit;
  const auto about_file = [&unit](Finding finding) {
    finding.path = unit.file;
    return finding;
  };
  // nvcc pastes the name into commands for a shell.
  if (unit.file.find_first_of("$`\"\\\n") != std::string::npos || contains(file_name_of(unit.file), ",")) {
    return about_file(blocker("kernels/file-name",
                              "nvcc cannot take a path with $, a comma, a backslash or quotes",
                              "rename the file, or `exclude` it"));
  }
  if (!toolkit.is_at_least(unit.least_toolkit)) {
    return about_file(
        blocker("kernels/old-toolkit",
                concat("it needs CUDA ", unit.least_toolkit, ", and nvcc is ", toolkit.version()),
                "put a newer toolkit first on PATH"));
  }
  if (!toolkit.supports(task.architecture)) {
    return toolkit.unsupported_error(task.architecture);
  }
  const Strings launcher = task.revision.settings()["launcher"].words();
  if (!launcher.empty() && !Environment::for_tools().find_program(launcher.front()) &&
      task.revision.identity(launcher.front()).empty()) {
    return blocker("kernels/missing-tool", concat("the launcher ", launcher.front(), " is not on PATH"),
                   install_hint(launcher.front()));
  }
  return std::nullopt;
}

Compiler::Compiler(const CompileTask& task, const std::string& scratch_name, std::function<void()> tick)
    : task_(task),
      checkout_(task.revision.checkout_for(task.unit)),
      tick_(std::move(tick)),
      nvcc_(checkout_.session().toolkit->nvcc()),
      scratch_(checkout_.scratch_folder() / scratch_name) {
  fs::create_directories(scratch_);
}

Compiler::~Compiler() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

ProcessResult Compiler::call(const Strings& launcher, const Strings& options) const {
  Strings words = launcher + Strings{nvcc_} + task_.unit.flags + options;
  words.push_back(task_.unit.file.starts_with('-') ? "./" + task_.unit.file : task_.unit.file);
  std::ranges::transform(words, words.begin(),
                         [this](const std::string& word) { return checkout_.expand(word); });
  if (contains(words.front(), "/")) {
    words.front() = checkout_.folder() / words.front();
  }
  Environment environment = checkout_.environment();
  // sccache starts a server, which would go on using the folder after it is gone.
  if (launcher.empty()) {
    environment.set("TMPDIR", scratch_.native());
  }
  std::string output;
  const ProcessGroup group(&*checkout_.session().lock);
  ProcessResult outcome =
      run_process({.arguments = std::move(words),
                   .environment = std::move(environment),
                   .folder = checkout_.folder(),
                   .group = &group,
                   .timeout = std::chrono::seconds(task_.revision.settings()["timeout"].integer()),
                   .on_output = [&](std::string_view text) {
                     output += output.size() < max_output_bytes ? text : "";
                     tick_();
                   }});
  outcome.out = without_colours(output);
  return outcome;
}

std::optional<Strings> Compiler::dependencies() const {
  Strings paths = read_dependencies(read_file(scratch_ / "unit.d").value_or(""));
  // A #line directive can name a file that was never read.
  std::erase_if(paths, [this](const std::string& path) { return !fs::exists(checkout_.folder() / path); });
  for (std::string& path : paths) {
    // A build folder may hold links to the sources.
    const bool is_in_build = is_in_folder(path, checkout_.build_folder().native());
    path = checkout_.portable(is_in_build ? fs::weakly_canonical(path).native() : path);
  }
  return paths.empty() ? std::nullopt : std::optional(paths);
}

std::optional<Strings> Compiler::scan() const {
  const bool ok = call({}, real_code(task_.architecture) + Strings{"-M", "-MF", scratch_ / "unit.d"}).ok();
  return ok ? dependencies() : std::nullopt;
}

/// Only now with -lineinfo: the figures are to be those of the project's own flags.
std::string Compiler::locate_ptx_errors(const std::string& output) const {
  const ProcessResult again =
      call({}, real_code(task_.architecture) + Strings{"-cubin", "-lineinfo", "--keep", "--keep-dir",
                                                       scratch_, "-o", scratch_ / "unit.cubin"});
  const auto ptx = read_file(scratch_ / fs::path(task_.unit.file).filename().replace_extension(".ptx"));
  return ptx && blames_ptx(again.out) ? with_source_lines(again.out, *ptx, checkout_.folder()) : output;
}

Build Compiler::compile() const {
  const Architecture& architecture = task_.architecture;
  // The PTX, left readable in the object, lists the kernels and their launch bounds. Unlike a file that
  // --keep leaves, it also comes out of a compiler cache.
  const Strings mode = task_.unit.stops_at_ptx()
                           ? Strings{"-arch=" + architecture.virtual_name()}
                           : Strings{"-c", "-gencode",
                                     concat("arch=", architecture.virtual_name(), ",code=[",
                                            architecture.name(), ',', architecture.virtual_name(), ']'),
                                     "-Xptxas=-v", "--no-compress"};
  const ProcessResult outcome =
      call(task_.revision.settings()["launcher"].words(),
           mode + Strings{"-MD", "-MF", scratch_ / "unit.d", "-o", scratch_ / "unit.o"});
  Build build{.succeeded = outcome.ok(), .output = outcome.out};
  if (auto files = dependencies()) {
    build.inputs = {std::move(*files)};
  }
  const auto object = build.succeeded ? read_file(scratch_ / "unit.o") : std::nullopt;
  if (object) {
    build.entries = read_ptx_entries(*object);
  } else if (outcome.timed_out) {
    build.obstacle = blocker("kernels/timeout", "nvcc timed out", "raise the rule's `timeout`");
  } else if (build.succeeded || outcome.exit_code == 137 || is_mishap(build.output)) {
    build.obstacle =
        blocker("kernels/compiler", build.succeeded ? "nvcc wrote no object file" : "nvcc was cut short",
                "check the launcher, the memory and the disk space, or lower `jobs`");
    build.obstacle->detail = checkout_.portable(build.output);
  } else if (blames_ptx(build.output)) {
    build.output = locate_ptx_errors(build.output);
  }
  if (build.obstacle) {
    build.succeeded = false;
    build.obstacle->path = task_.unit.file;
  }
  build.output = checkout_.portable(build.output);
  return build;
}

}  // namespace gatehouse::kernels
