#pragma once

#include <compare>
#include <tuple>

#include "base/text.hpp"

namespace gatehouse::kernels {

/// A real GPU architecture, such as sm_90a.
struct Architecture {
  uint32_t number = 0;
  /// "a", "f" or empty.
  std::string suffix{};

  /// Accepts every usual spelling: sm_90a, compute_90, 90-real, 9.0+PTX.
  static std::optional<Architecture> parse(std::string_view text);

  std::string name() const { return concat("sm_", number, suffix); }
  std::string virtual_name() const { return concat("compute_", number, suffix); }
  /// Whether code that is compiled for this one runs on `gpu`.
  bool runs_on(const Architecture& gpu) const;
  auto operator<=>(const Architecture&) const = default;
  static auto members(auto& self) { return std::tie(self.number, self.suffix); }
};
using Architectures = std::vector<Architecture>;

/// Sorted and without duplicates. Throws UsageError for a name that is not an architecture.
Architectures parse_architectures(const Strings& names);
/// For example "sm_80, sm_90".
std::string join_names(const Architectures& architectures);
/// Those in rules/architectures.yaml.
Architectures known_architectures();

/// The shared memory that one block may ask for. Nothing for an unknown architecture.
std::optional<uint32_t> max_shared_bytes(const Architecture& architecture);

struct Launch {
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;
  uint32_t block_size = 0;
};

/// The percentage of a multiprocessor's warps that can be resident. Nothing for an unknown architecture.
std::optional<uint32_t> occupancy(const Architecture& architecture, const Launch& launch);

}  // namespace gatehouse::kernels
