#include "kernels/compile/compiler.hpp"

#include "base/shell.hpp"

namespace gatehouse::kernels {
namespace {

/// `codes` is what nvcc should generate, such as "sm_80" or "[sm_80,compute_80]".
Strings gencode(const Architecture& architecture, std::string_view codes) {
  return {"-gencode", concat("arch=", architecture.virtual_name(), ",code=", codes)};
}

}  // namespace

bool is_unsafe_for_nvcc(std::string_view path) {
  return path.find_first_of("$`\"\\\n") != std::string::npos ||
         contains(is_header(path) ? path : file_name_of(path), ",");
}

std::optional<KernelFinding> check_prerequisites(const CompileTask& task) {
  constexpr auto missing = KernelFinding::Kind::missing_prerequisite;
  const Unit& unit = task.unit;
  const Session& session = task.revision->session();
  const Toolkit& toolkit = *session.toolkit;
  if (is_unsafe_for_nvcc(unit.file)) {
    return Finding{
        .code = "kernels/file-name",
        .message = "nvcc cannot compile a file whose path contains $, a comma, a backslash or quotes",
        .hint = "rename the file, or add it to `exclude`",
        .path = unit.file,
        .blocks = true};
  }
  if (!is_version_at_least(toolkit.version(), unit.minimum_toolkit)) {
    return KernelFinding(
        {.code = "kernels/old-toolkit",
         .message = concat("it needs CUDA ", unit.minimum_toolkit, ", and nvcc is ", toolkit.version()),
         .hint = "put a newer CUDA Toolkit first on PATH",
         .path = unit.file,
         .blocks = true},
        missing);
  }
  if (!toolkit.supports(task.architecture)) {
    return KernelFinding(toolkit.unsupported_error(task.architecture), missing);
  }
  // The launcher may also be a script of the repository.
  const Strings launcher = program_arguments(task.revision->settings().launcher);
  if (!launcher.empty() && !Tool::find(session.context, {.name = launcher[0]}) &&
      task.revision->content_id(launcher[0]).empty()) {
    return KernelFinding(
        blocker("kernels/missing-tool", concat("the launcher ", launcher[0], " is not on PATH"),
                install_hint(launcher[0])),
        missing);
  }
  return std::nullopt;
}

Compiler::Compiler(const CompileTask& task, const std::string& scratch_name, std::function<void()> tick)
    : task_(task),
      checkout_(task.revision->checkout_for(task.unit)),
      tick_(std::move(tick)),
      nvcc_(task.revision->session().toolkit->nvcc()),
      scratch_(checkout_.scratch_folder() / scratch_name) {
  fs::create_directories(scratch_);
  if (task.unit.wrapper) {
    write_file(source(), concat("#line 1 \"", wrapper_name, "\"\n", *task.unit.wrapper, '\n'));
  }
}

fs::path Compiler::source() const {
  const std::string& file = task_.unit.file;
  return task_.unit.wrapper ? scratch_ / "header.cu" : fs::path(file.starts_with('-') ? "./" + file : file);
}

Compiler::~Compiler() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

ProcessResult Compiler::run_nvcc(const Strings& options, Strings launcher) const {
  const Strings header = task_.unit.wrapper ? Strings{"-include", "./" + task_.unit.file} : Strings{};
  Command command{task_.unit.flags + options + header + Strings{source()}, checkout_.environment()};
  for (std::string& argument : command.arguments) {
    argument = checkout_.expand(argument);
  }
  // A launcher keeps its own TMPDIR: sccache starts a server, which would outlive the scratch folder.
  if (launcher.empty()) {
    command.environment.set("TMPDIR", scratch_.native());
  } else if (contains(launcher[0], "/")) {
    launcher[0] = checkout_.folder() / launcher[0];
  }
  return checkout_.run(
      nvcc_, std::move(command), [this](std::string_view) { tick_(); }, launcher);
}

std::optional<Inputs> Compiler::read_inputs() const {
  Strings paths = read_dependencies(read_file(scratch_ / "unit.d").value_or(""));
  // A #line directive can name a file that was never read.
  std::erase_if(paths, [this](const std::string& path) {
    return !fs::exists(checkout_.folder() / path) || is_in_folder(path, scratch_.native());
  });
  for (std::string& path : paths) {
    // A build folder may hold links to the sources.
    const bool is_in_build = is_in_folder(path, checkout_.build_folder().native());
    path = checkout_.portable(is_in_build ? fs::weakly_canonical(path).native() : path);
  }
  return paths.empty() ? std::nullopt : std::optional(Inputs{paths});
}

std::optional<Inputs> Compiler::scan() const {
  const Strings target = gencode(task_.architecture, task_.architecture.name());
  return run_nvcc(target + Strings{"-M", "-MF", scratch_ / "unit.d"}).ok() ? read_inputs() : std::nullopt;
}

/// Compiles again with -lineinfo. The first compile must not use it, so that it measures the project's flags.
std::string Compiler::locate_ptx_errors(const std::string& output) const {
  const ProcessResult again = run_nvcc(
      gencode(task_.architecture, task_.architecture.name()) +
      Strings{"-cubin", "-lineinfo", "--keep", "--keep-dir", scratch_, "-o", scratch_ / "unit.cubin"});
  const auto ptx = read_file(scratch_ / source().filename().replace_extension(".ptx"));
  return ptx && has_ptx_error(again.out) ? with_source_lines(again.out, *ptx, checkout_.folder().native())
                                         : output;
}

CompileResult Compiler::compile() const {
  const Architecture& target = task_.architecture;
  // The PTX lists the kernels and their launch bounds. It is left uncompressed in the object file, because a
  // compiler cache restores that, but not the files that --keep leaves.
  const Strings mode = task_.unit.stops_at_ptx()
                           ? Strings{"-arch=" + target.virtual_name()}
                           : gencode(target, concat('[', target.name(), ',', target.virtual_name(), ']')) +
                                 Strings{"-c", "-Xptxas=-v", "--no-compress"};
  const ProcessResult nvcc =
      run_nvcc(mode + Strings{"-MD", "-MF", scratch_ / "unit.d", "-o", scratch_ / "unit.o"},
               program_arguments(task_.revision->settings().launcher));
  const auto object = nvcc.ok() ? read_file(scratch_ / "unit.o") : std::nullopt;
  CompileResult result{
      .succeeded = object.has_value(), .output = checkout_.portable(nvcc.out), .inputs = read_inputs()};
  if (object) {
    result.object = ObjectFile::parse(*object, target.number);
  } else if (nvcc.timed_out) {
    result.blocked_by = blocker("kernels/timeout", "nvcc timed out", "raise the rule's `timeout`");
  } else if (nvcc.ok() || nvcc.exit_code == 137 || is_machine_failure(nvcc.out)) {
    result.blocked_by =
        blocker("kernels/compiler",
                nvcc.ok() ? "nvcc wrote no object file" : "nvcc was killed or ran out of resources",
                "check the launcher, the free memory and the disk space, or lower `jobs`");
    result.blocked_by->detail = result.output;
  } else if (has_ptx_error(nvcc.out)) {
    result.output = checkout_.portable(locate_ptx_errors(nvcc.out));
  }
  return result;
}

}  // namespace gatehouse::kernels
