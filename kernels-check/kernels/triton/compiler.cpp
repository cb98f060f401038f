#include "kernels/triton/compiler.hpp"

#include "git/index.hpp"
#include "kernels/compile/ptxas.hpp"
#include "kernels/triton/helper.hpp"

namespace gatehouse::kernels::triton {
namespace {

[[noreturn]] void throw_unsupported(const Python& python, std::string_view reason) {
  throw MissingPrerequisite("kernels/unsupported-triton",
                            concat("the Triton in ", python.triton, " cannot be used: ", reason),
                            "pin a release from 3.3 to 3.9 under `tools`, or upgrade Gatehouse");
}

uint32_t figure_at(const JsonValue& report, std::string_view key) {
  return static_cast<uint32_t>(report[key].number().value_or(0));
}

CompileFailure read_failure(const JsonValue& error, const python::Excerpt& excerpt) {
  const Strings kinds{"code", "rejected", "outdated", "missing-module", "timeout"};
  const size_t line = figure_at(error, "line");
  const auto position = excerpt.position_of(error["file"].text(), line);
  return {static_cast<CompileFailure::Kind>(std::ranges::find(kinds, error["kind"].text()) - kinds.begin()),
          std::string(trim(error["message"].text())), position,
          position ? line - excerpt.lines()[*position].line->first : 0};
}

/// Throws Blocked.
void read_figures(const JsonValue& report, const Job& job, const std::string& stem, Variant& variant) {
  // Triton brings a second ptxas for newer GPUs, which starts its lines with its own name.
  static const BytePattern program(R"((?m)^ptxas\S+)");
  const Resources resources =
      read_resources(program.replace_all(read_file(stem + ".ptxas").value_or(""), "ptxas"), {});
  const std::string bytes = read_file(stem + ".cubin").value_or("");
  const auto cubin = Elf::parse(bytes);
  if (resources.kernels.size() != 1 || !cubin) {
    throw Blocked("it has not written one kernel to a cubin");
  }
  const Kernel& kernel = resources.kernels.front();
  variant.code = read_machine_code(*cubin, read_file(stem + ".ptx").value_or(""),
                                   job.architecture.number)[kernel.symbol];
  variant.dynamic_shared = figure_at(report, "shared");
  variant.tensor_memory = figure_at(report, "tensor_memory");
  variant.usage = kernel.usage;
  variant.usage.shared += variant.dynamic_shared;
  variant.usage.max_threads = figure_at(report, "threads");
  for (const JsonValue& place : report["reached"].items()) {
    if (const auto position = job.excerpt->position_of(place["file"].text(), figure_at(place, "line"))) {
      variant.reached.insert(*position);
    }
  }
}

/// Writes each excerpt to a folder of its own, and returns the jobs as the helper wants them.
JsonArray write_jobs(const std::vector<Job*>& jobs, const fs::path& folder) {
  JsonArray requests;
  std::map<const python::Excerpt*, size_t> numbers;
  for (const Job* job : jobs) {
    const auto [number, is_new] = numbers.try_emplace(job->excerpt, numbers.size());
    const std::string sources = concat("sources/", number->second);
    for (const auto& [path, text] : is_new ? job->excerpt->texts() : std::map<std::string, std::string>()) {
      if (escapes_root(path)) {
        throw Blocked(concat("the path ", path, " leads out of the repository; remove it from the commit"));
      }
      write_file(folder / sources / path, text);
    }
    JsonObject request = describe_gpu(job->architecture);
    append(request, {{"sources", sources},
                     {"roots", JsonObject(job->excerpt->roots().begin(), job->excerpt->roots().end())},
                     {"kernel", concat(job->launch->kernel.file, ':', job->launch->kernel.name)},
                     {"launch", job->launch->arguments},
                     {"may_have_more", job->may_have_more}});
    requests.emplace_back(request);
  }
  return requests;
}

/// Triton's own variables are for debugging, or would have it interpret the kernels. Those for paths and
/// defaults stay.
Environment environment_for_triton() {
  Environment variables = Environment::for_tools();
  for (const std::string& entry : Strings(variables.entries())) {
    const std::string name = entry.substr(0, entry.find('='));
    if (Pattern("(?:TRITON|MLIR|LLVM_IR|NVPTX|PTXAS|DISABLE_(?:LLVM|PTXAS|MMA))_.*").matches_all_of(name) &&
        !name.ends_with("_PATH") && !name.starts_with("TRITON_DEFAULT_")) {
      variables.unset(name);
    }
  }
  return variables.set("PYTHONHASHSEED", "0");
}

}  // namespace

Compiler::Compiler(const Session& session, const KernelsSettings& settings)
    : session_(session),
      settings_(settings),
      python_(Python::with_triton(session, settings)),
      environment_(environment_for_triton()) {
  if (python_.triton.empty()) {
    throw MissingPrerequisite(
        "kernels/no-triton", "Triton is not installed",
        "activate an environment that has it, add one to the rule's `link`, or pin triton under `tools`");
  }
  // The names in the folder of packages have their versions, and are the same on every machine.
  Paths packages;
  for (const fs::path& package : list_folder(fs::path(python_.triton).parent_path())) {
    packages.insert(package.extension() == ".dist-info" ? package.filename() : "");
  }
  identity_ = cache_key("triton").add(helper_digest().hex).add(join(packages, " "));
  identity_.add(python_.triton_version.empty() ? shallow_identity(python_.triton + "/_C") : "");
  identity_.add(join(
      filtered<Strings>(environment_.entries(), [](auto& entry) { return entry.starts_with("TRITON_"); }),
      " "));
}

Digest Compiler::key_of(const Job& job) const {
  Hasher hasher = identity_;
  hasher.add(job.excerpt->digest().hex)
      .add(job.launch->kernel.file)
      .add(job.launch->kernel.name)
      .add(job.launch->arguments)
      .add(concat(job.architecture.number, job.may_have_more ? "+" : ""));
  // The code may read any variable whose name it has in quotes.
  for (const std::string_view name : job.excerpt->strings()) {
    hasher.add(environment_.get(name).value_or(""));
  }
  return hasher.digest();
}

void Compiler::run(const std::vector<Job*>& jobs, size_t processes,
                   std::optional<std::chrono::seconds> time_budget) const {
  const ResultCache cache = session_.context.results();
  std::vector<Job*> due;
  std::map<std::string, const Job*> first_with_key;
  for (Job* job : jobs) {
    const Digest key = key_of(*job);
    job->variants = cache.get<Variants>(key);
    job->was_cached = job->variants || !first_with_key.try_emplace(key.hex, job).second;
    if (!job->was_cached) {
      due.push_back(job);
    }
  }
  if (due.empty()) {
    return;
  }
  if (due.size() > 4 * processes) {
    session_.context.announce(
        concat("kernels: ", due.size(), " Triton launches to compile, each under all its autotune configs"));
  }
  const TemporaryFolder temporary;
  const fs::path folder = fs::canonical(temporary.path());
  JsonObject request{
      {"jobs", write_jobs(due, folder)},
      {"processes", processes},
      {"timeout", settings_.timeout.count()},
      {"root", session_.repository.root().native()},
      {"imports_torch", std::ranges::any_of(due, [](auto* job) { return job->excerpt->imports("torch"); })}};
  if (time_budget) {
    request.emplace_back("seconds", time_budget->count());
  }
  write_helper(folder, request);
  start_helper(folder);
  for (size_t i = 0; i < due.size(); ++i) {
    const auto& variants = due[i]->variants = read_variants(*due[i], folder / "out" / concat(i, '-'));
    const auto is_repeatable = [](const Variant& one) {
      return !one.failure || one.failure->is_repeatable();
    };
    if (variants && std::ranges::all_of(*variants, is_repeatable)) {
      cache.put(key_of(*due[i]), *variants);
    }
  }
  for (Job* job : jobs) {
    job->variants = job->variants ? job->variants : first_with_key.at(key_of(*job).hex)->variants;
  }
}

void Compiler::start_helper(const fs::path& folder) const {
  std::string output;
  const auto last_line = [&output] { return trim(output).substr(trim(output).rfind('\n') + 1); };
  const ProcessResult result =
      python_.program->run({.arguments = {folder / "gatehouse_compile.py"},
                            .environment = Environment(environment_).set("TMPDIR", folder.native()),
                            .folder = folder,
                            .on_output = [&](std::string_view text) {
                              output += text;
                              session_.context.progress("kernels: compiling with Triton", last_line());
                            }});
  if (!result.ok()) {
    throw_unsupported(python_, last_line());
  }
}

std::optional<Variants> Compiler::read_variants(const Job& job, const std::string& stem) const {
  Variants variants;
  while (const auto text = read_file(concat(stem, variants.size(), ".json"))) {
    const std::string own_stem = concat(stem, variants.size());
    const JsonValue report = JsonValue::parse(*text);
    Variant& variant = variants.emplace_back(Variant{report["label"].text()});
    const auto files = transformed<Strings>(report["working_files"].items(), &JsonValue::text);
    if (const Strings tracked = files.empty() ? files : git::tracked_paths(session_.repository, files);
        !tracked.empty()) {
      variant.failure = {
          CompileFailure::Kind::machine,
          concat("Python imports ", tracked.front(), " from your working tree instead of the commit")};
    } else if (report["error"]) {
      variant.failure = read_failure(report["error"], *job.excerpt);
    } else {
      try {
        read_figures(report, job, own_stem, variant);
      } catch (const Blocked& error) {
        throw_unsupported(python_, error.what());
      }
    }
  }
  return variants.empty() ? std::nullopt : std::optional(variants);
}

}  // namespace gatehouse::kernels::triton
