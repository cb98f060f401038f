// Has the setup.py of a PyTorch extension say how its sources are compiled.

#include "code/imports.hpp"
#include "kernels/project/compile_commands.hpp"
#include "kernels/project/configuration.hpp"
#include "scripts/setup_commands.hpp"

namespace gatehouse::kernels {
namespace {

/// Every module that an import in `text` could mean, such as "a" and "a.b" for `from a import b`.
Strings imported_modules(std::string_view text) {
  Strings modules;
  for (const code::Import& import : code::imports_in(text, *code::language_named("python"))) {
    const std::string module =
        import.name.substr(std::min(import.name.find_first_not_of('.'), import.name.size()));
    for (size_t end = module.size(); end != std::string::npos && end > 0; end = module.rfind('.', end - 1)) {
      modules.push_back(module.substr(0, end));
    }
  }
  return modules;
}

class SetupPy {
 public:
  explicit SetupPy(ProjectRevision& revision) : revision_(revision) {}

  std::optional<Project> cached_project() const { return configuration_.cached_project(); }

  Project configure() {
    remove_tree(checkout_.build_folder());
    configuration_.start();
    Project project{.units = {}, .error_scope = Project::ErrorScope::folder};
    for (const std::string& folder : settings_.source) {
      run(folder, project);
    }
    configuration_.finish(project);
    if (project.errors.empty()) {
      configuration_.store(project, {});
    }
    return project;
  }

 private:
  const Python& python_with_torch() const {
    if (revision_.python()->torch.empty()) {
      throw MissingPrerequisite("kernels/no-torch", "setup.py needs torch, which is not installed",
                                install_torch_hint);
    }
    return *revision_.python();
  }

  /// Without a GPU, torch takes the architectures from this variable.
  std::string architecture_list() const {
    Architectures architectures = parse_architectures(revision_.settings().arch);
    std::erase_if(architectures, [this](const Architecture& one) { return !toolkit_.supports(one); });
    return architectures.empty()
               ? "8.0"
               : join(transformed<Strings>(architectures,
                                           [](const Architecture& one) {
                                             return concat(one.number / 10, '.', one.number % 10, one.suffix);
                                           }),
                      ";");
  }

  Hasher hash_inputs() const {
    return cache_key("setup.py")
        .add(setup_commands_script)
        .add(python_.program->identity())
        .add(shallow_identity(fs::path(python_.torch).parent_path()))
        .add(toolkit_.identity())
        .add(toolkit_.home().native())
        .add(settings_.fingerprint())
        .add(architecture_list())
        .add(env_value("CC"));
  }

  Environment environment() const {
    Environment variables = checkout_.environment();
    variables.set("CUDA_HOME", toolkit_.home().native())
        .set("TORCH_CUDA_ARCH_LIST", architecture_list())
        .set("FORCE_CUDA", "1")
        .set("PYTHONDONTWRITEBYTECODE", "1")
        .unset("PYTORCH_NVCC")
        .set("PATH",
             concat(python_.program->path().parent_path().native(), ':', variables.get("PATH").value_or("")));
    for (const auto& [name, value] : settings_.env) {
      variables.set(name, value);
    }
    return variables;
  }

  void run(const std::string& folder, Project& project) {
    const std::string script = revision_.tree().resolve(folder + "/setup.py");
    const fs::path build = checkout_.build_folder() / std::to_string(runs_++);
    const ProcessResult result = checkout_.run(
        *python_.program,
        {{"-c", std::string(setup_commands_script), folder, build, toolkit_.version()}, environment()},
        [&](std::string_view) { revision_.session().context.progress("kernels: reading " + script, ""); });
    if (!result.ok() || !fs::exists(build / "compile_commands.json")) {
      project.errors.push_back(explain(script, result));
      return;
    }
    for (Unit& unit : read_database(build / "compile_commands.json",
                                    {checkout_.folder(), checkout_.build_folder()}, revision_.tree())
                          .units) {
      append(unit.flags, python_.extra_torch_flags());
      unit.adapts_to_toolkit = true;
      project.units.push_back(std::move(unit));
    }
  }

  Finding explain(const std::string& script, const ProcessResult& result) const {
    const std::string output = checkout_.portable(trim(result.out));
    const std::string last_line = output.substr(output.rfind('\n') + 1);
    const bool lacks_package = last_line.starts_with("ModuleNotFoundError");
    Finding error{.code = "kernels/setup-py",
                  .message = result.timed_out ? "it timed out" : "it failed: " + last_line,
                  .hint = lacks_package
                              ? concat("install that package for ", python_.program->path().native(),
                                       ", or add it to `with` if torch is pinned under `tools`")
                              : "fix the script, or set the variables that it needs in `setup-py.env`",
                  .path = script,
                  .blocks = lacks_package || result.timed_out};
    for (const Views& found : BytePattern(R"(File "setup\.py", line (\d+))").all_groups(output)) {
      error.line = parse_number(found[0]).value_or(0);
    }
    return error;
  }

  ProjectRevision& revision_;
  const KernelsSettings::SetupPy& settings_ = *revision_.settings().setup_py;
  Checkout& checkout_ = revision_.checkout();
  const Toolkit& toolkit_ = *revision_.session().toolkit;
  const Python& python_ = python_with_torch();
  Configuration configuration_{revision_, hash_inputs()};
  size_t runs_ = 0;
};

}  // namespace

Project read_setup_py(ProjectRevision& revision, bool may_reuse) {
  SetupPy setup(revision);
  auto cached = may_reuse ? setup.cached_project() : std::nullopt;
  return cached ? std::move(*cached) : setup.configure();
}

Paths named_setup_inputs(const KernelsSettings::SetupPy& settings, const SourceTree& tree) {
  static const BytePattern file_name(R"(([\w.-]+\.[A-Za-z]\w*)["'])");
  // These give the package its description and version, and nearly every setup.py reads them.
  static const Pattern metadata(R"(^(?:__init__\.py|_?version\.\w+|requirements.*\.txt|.*\.(?:md|rst))$)");
  const auto scripts = transformed<Strings>(
      settings.source, [&tree](auto& folder) { return tree.resolve(folder + "/setup.py"); });
  return reachable_from(scripts, [&](const std::string& path) {
    const std::string_view text = path.ends_with(".py") ? tree.read({path}).front() : "";
    Strings named;
    for (const std::string& module : imported_modules(text)) {
      for (const std::string& script : scripts + Strings{path}) {
        const std::string stem = concat(parent_of(script), '/', replace_all(module, ".", "/"));
        append(named, {tree.resolve(stem + ".py"), tree.resolve(stem + "/__init__.py")});
      }
    }
    for (const Views& found : file_name.all_groups(text)) {
      for (const std::string_view file : metadata.occurs_in(found[0]) ? Views{} : tree.named(found[0])) {
        named.emplace_back(file);
      }
    }
    return named;
  });
}

}  // namespace gatehouse::kernels
