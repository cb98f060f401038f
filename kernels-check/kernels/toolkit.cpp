#include "kernels/toolkit.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::kernels {
namespace {

Tool find_nvcc(const Context& context) {
  const Strings chosen = context.pins.find("nvcc") == nullptr ? shell_words(env_value("CUDACXX")) : Strings{};
  if (auto nvcc = Tool::find(context, {.name = chosen.empty() ? "nvcc" : chosen.front()})) {
    return std::move(*nvcc);
  }
  if (chosen.empty()) {
    throw MissingPrerequisite("kernels/no-nvcc", "nvcc is not on PATH", install_hint("nvcc"));
  }
  throw MissingPrerequisite("kernels/no-nvcc",
                            concat("CUDACXX names ", chosen.front(), ", which is not a program"),
                            "set CUDACXX to the path of nvcc, or unset it");
}

}  // namespace

bool is_version_at_least(std::string_view version, std::string_view minimum) {
  return !std::ranges::lexicographical_compare(runs_of(version, is_digit), runs_of(minimum, is_digit), {},
                                               parse_number, parse_number);
}

Toolkit::Toolkit(const Context& context)
    : context_(context),
      nvcc_(find_nvcc(context)),
      banner_(query(nvcc_, "--version")),
      version_(Pattern(R"(release [\d.]+, V([\d.]+))").find(banner_).value_or("")) {
  if (version_.empty()) {
    throw MissingPrerequisite("kernels/no-nvcc",
                              concat(nvcc_.path().native(), " does not print nvcc's version"),
                              "put the CUDA Toolkit's nvcc first on PATH, or name it in CUDACXX");
  }
  for (const std::string codes = query(nvcc_, "--list-gpu-code"); const auto line : split(codes, '\n')) {
    if (const auto architecture = Architecture::parse(line)) {
      architectures_.push_back(*architecture);
    }
  }
  std::ranges::sort(architectures_);
}

std::string Toolkit::query(const Tool& compiler, const std::string& option) const try {
  // A wrapper script does not change when the toolkit behind it is replaced, but ptxas does.
  const auto ptxas = Tool::find(context_, {.name = "ptxas", .version_arguments = {}});
  return compiler.query({option}, ptxas ? ptxas->identity() : "");
} catch (const Blocked& error) {
  throw Blocked(concat(error.what(), "; repair or reinstall that compiler"));
}

fs::path Toolkit::home() const {
  // The nvcc on PATH may be a script that starts the real one.
  const std::string steps = nvcc_.query({"--dryrun", "-E", "-x", "cu", "/dev/null"}, banner_);
  return fs::path(Pattern(R"(#\$ _HERE_=(.*))").find(steps).value_or("")).parent_path();
}

bool Toolkit::supports(const Architecture& architecture) const {
  // nvcc does not list the variants that have a suffix.
  const auto& [number, suffix] = architecture;
  const bool has_variant = suffix.empty() ||
                           (suffix == "a" && number >= 90 && is_version_at_least(version_, "12.0")) ||
                           (suffix == "f" && number >= 100 && is_version_at_least(version_, "12.9"));
  return has_variant && includes(architectures_, Architecture{number});
}

Finding Toolkit::unsupported_error(const Architecture& architecture) const {
  return blocker("kernels/unsupported-arch",
                 concat("nvcc ", version_, " cannot build for ", architecture.name()),
                 concat("use a CUDA Toolkit that supports it, or choose from ", join_names(architectures_)));
}

std::string Toolkit::identity(std::string host_compiler) const {
  std::string& known = identities_[host_compiler];
  if (known.empty()) {
    std::string host =
        host_compiler.empty() ? std::string(env_value("NVCC_CCBIN")) : std::move(host_compiler);
    host += host.empty() ? "gcc" : fs::is_directory(host) ? "/gcc" : "";
    const auto compiler = Tool::find(context_, {.name = host});
    Hasher hasher = Hasher().add(banner_).add(compiler ? query(*compiler, "--version") : "");
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"}) {
      hasher.add(env_value(name));
    }
    known = hasher.digest().hex;
  }
  return known;
}

}  // namespace gatehouse::kernels
