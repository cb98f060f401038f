#include "kernels/kernel.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace gatehouse::kernels {
namespace {

/// `name` without the bracketed part that ends it.
std::string_view without_last_group(std::string_view name, char open, char close) {
  int depth = 0;
  for (size_t i = name.size(); name.ends_with(close) && i-- > 0;) {
    depth += name[i] == close ? 1 : name[i] == open ? -1 : 0;
    if (depth == 0) {
      return name.substr(0, i);
    }
  }
  return name;
}

/// For separate compilation, a static function becomes __nv_static_<length>_<that much>_<its name>.
std::string_view without_static_prefix(std::string_view symbol) {
  static const Pattern prefix(R"(^__nv_static_(\d+)_(.*))");
  const auto parts = prefix.groups(symbol);
  const size_t length = parts ? parse_number(parts->at(0)).value_or(0) : 0;
  return parts && length < parts->at(1).size() ? parts->at(1).substr(length + 1) : symbol;
}

/// Names are compared without spaces, so that nobody has to copy those of the demangler.
std::string without_spaces(std::string_view name) {
  return replace_all(name, " ", "");
}

}  // namespace

KernelName KernelName::demangle(std::string_view symbol) {
  // nvcc puts a hash of the source's path into the namespaces that it generates.
  static const Pattern generated(R"(_INTERNAL_[0-9a-f]{8}_\w+::|^void )");
  static const Pattern hashed(R"(\d+_(?:GLOBAL__N_|INTERNAL)_[0-9a-f]{8}_\d+_\w*?_[0-9a-f]{8})");
  // ptxas numbers its copies of a device function.
  const std::string mangled(without_static_prefix(symbol.substr(0, symbol.rfind('$'))));
  const std::unique_ptr<char, void (*)(void*)> readable(
      mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return {readable ? generated.replace_all(readable.get(), "")
                   : hashed.replace_all(mangled, "12_GLOBAL__N_1")};
}

std::string KernelName::abbreviated() const {
  const std::string name = replace_all(without_last_group(full, '(', ')'), "(anonymous namespace)::", "");
  // A template's name starts with its return type, such as enable_if<...>::type.
  const size_t space = without_last_group(name, '<', '>').rfind(' ');
  return space == std::string::npos ? name : name.substr(space + 1);
}

std::string KernelName::qualified() const {
  return std::string(without_last_group(abbreviated(), '<', '>'));
}

std::string KernelName::instance() const {
  return identifier() + abbreviated().substr(qualified().size());
}

std::string KernelName::identifier() const {
  const std::string name = qualified();
  return name.substr(name.rfind(':') + 1);
}

KernelPattern::KernelPattern(std::string_view text)
    : pattern_(replace_all(Pattern::literal(without_spaces(text)), "\\*", ".*")) {}

bool KernelPattern::matches(const KernelName& name) const {
  return std::ranges::any_of(
      Strings{name.full, name.abbreviated(), name.instance(), name.qualified(), name.identifier()},
      [this](const std::string& form) { return pattern_.matches_all_of(without_spaces(form)); });
}

}  // namespace gatehouse::kernels
