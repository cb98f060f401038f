#include "kernels/toolkit.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "exec/tool.hpp"
#include "gates/machine.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {
namespace {

constexpr const char* steering_variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH",
                                              "CPLUS_INCLUDE_PATH"};

fs::path find_nvcc() {
  const Strings chosen = shell_words(env_value("CUDACXX"));
  if (const auto path = Environment::for_tools().find_program(chosen.empty() ? "nvcc" : chosen.front())) {
    return *path;
  }
  throw chosen.empty()
      ? MissingPrerequisite("kernels/no-nvcc", "nvcc is not on PATH", install_hint("nvcc"))
      : MissingPrerequisite("kernels/no-nvcc",
                            concat("CUDACXX names ", chosen.front(), ", which is no program"),
                            "point it at nvcc, or unset it");
}

std::vector<uint32_t> numbers_in(std::string_view version) {
  std::vector<uint32_t> numbers;
  for (const std::string_view digits : runs_of(version, is_digit)) {
    numbers.push_back(parse_number(digits).value_or(0));
  }
  return numbers;
}

}  // namespace

bool version_reaches(std::string_view version, std::string_view least) {
  return numbers_in(version) >= numbers_in(least);
}

Toolkit::Toolkit(const Context& context)
    : context_(context), nvcc_(find_nvcc()), banner_(ask(nvcc_, "--version")) {
  version_ = Pattern(R"(release [\d.]+, V([\d.]+))").find(banner_).value_or("");
  if (version_.empty()) {
    throw MissingPrerequisite("kernels/no-nvcc",
                              concat(nvcc_.native(), " does not answer --version as nvcc does"),
                              "put the CUDA Toolkit's nvcc first on PATH, or name it in CUDACXX");
  }
  const std::string codes = ask(nvcc_, "--list-gpu-code");
  for (const std::string_view line : split(codes, '\n')) {
    if (const auto architecture = Architecture::parse(line)) {
      architectures_.push_back(*architecture);
    }
  }
  std::ranges::sort(architectures_);
}

std::string Toolkit::ask(const fs::path& program, const std::string& question) const {
  // A wrapper script stays as it is when the toolkit that it calls is replaced.
  const auto ptxas = Environment::for_tools().find_program("ptxas");
  const Digest key = cache_key("compiler")
                         .add(file_identity(program))
                         .add(ptxas ? file_identity(*ptxas) : "")
                         .add(question)
                         .digest();
  if (auto known = context_.reuse_results ? context_.cache->get(key) : std::nullopt) {
    return std::move(*known);
  }
  const ProcessResult reply = run_process({.arguments = {program, question},
                                           .environment = Environment::for_tools().set("LC_ALL", "C"),
                                           .timeout = std::chrono::seconds(60)});
  if (!reply.ok()) {
    throw Blocked(
        concat('`', program.native(), ' ', question, "` failed (", first_line(reply.err), "); repair it"));
  }
  context_.cache->put(key, reply.out);
  return reply.out;
}

bool Toolkit::is_at_least(std::string_view version) const {
  return version_reaches(version_, version);
}

bool Toolkit::supports(const Architecture& architecture) const {
  // The list leaves the variants out.
  const bool has_variant = architecture.suffix.empty() ||
                           (architecture.suffix == "a" && architecture.number >= 90 && is_at_least("12.0")) ||
                           (architecture.suffix == "f" && architecture.number >= 100 && is_at_least("12.9"));
  return has_variant && includes(architectures_, Architecture{architecture.number});
}

Finding Toolkit::unsupported_error(const Architecture& unsupported) const {
  return blocker("kernels/unsupported-arch",
                 concat("nvcc ", version_, " cannot build for ", unsupported.name()),
                 concat("use a toolkit that can, or choose from ", join_names(architectures_)));
}

std::string Toolkit::identity(const Strings& flags) const {
  const Strings named = values_of(flags, "-ccbin");
  const std::string host = named.empty() ? std::string(env_value("NVCC_CCBIN")) : named.back();
  if (!host_versions_.contains(host)) {
    const bool is_folder = fs::is_directory(host);
    const auto program = Environment::for_tools().find_program(host.empty() ? "gcc"
                                                               : is_folder  ? host + "/gcc"
                                                                            : host);
    host_versions_[host] = program ? ask(*program, "--version") : "";
  }
  Hasher hasher;
  hasher.add(banner_).add(host_versions_[host]);
  for (const char* name : steering_variables) {
    hasher.add(env_value(name));
  }
  return hasher.digest().hex;
}

}  // namespace gatehouse::kernels
