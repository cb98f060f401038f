#include "kernels/architecture.hpp"

#include <set>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::kernels {
namespace {

const Node& multiprocessors() {
  static const Node table = builtin_data("architectures");
  return table;
}

int64_t rounded_up(int64_t value, int64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

std::optional<Architecture> Architecture::parse(std::string_view text) {
  static const Pattern form(R"(^(?:sm_?|compute_)?([1-9]\d?)\.?(\d)([af]?)(?:\+ptx|-real|-virtual)?$)");
  const std::string spelling = lower(trim(text));
  const auto parts = form.groups(spelling);
  if (!parts) {
    return std::nullopt;
  }
  return Architecture{parse_number(concat(parts->at(0), parts->at(1))).value(), std::string(parts->at(2))};
}

bool Architecture::runs_on(const Architecture& gpu) const {
  return number == gpu.number || (suffix != "a" && number / 10 == gpu.number / 10 && number < gpu.number);
}

Architectures parse_architectures(const Strings& names) {
  std::set<Architecture> found;
  for (const std::string& name : names) {
    const auto architecture = Architecture::parse(name);
    if (!architecture) {
      throw UsageError(concat("'", name, "' is no GPU architecture; write one such as sm_80 or sm_90a"));
    }
    found.insert(*architecture);
  }
  return {found.begin(), found.end()};
}

std::string join_names(const Architectures& architectures) {
  Strings names;
  std::ranges::transform(architectures, std::back_inserter(names), &Architecture::name);
  return join(names, ", ");
}

Architectures known_architectures() {
  return parse_architectures(multiprocessors().keys());
}

std::optional<uint32_t> occupancy(const Architecture& architecture, const Launch& launch) {
  const Node& limits = multiprocessors()[concat("sm_", architecture.number)];
  if (!limits) {
    return std::nullopt;
  }
  constexpr int64_t warp_size = 32;
  constexpr int64_t register_file = 65536;
  constexpr int64_t register_unit = 256;
  const int64_t max_warps = limits["warps"].integer();
  const int64_t block_warps = rounded_up(launch.block_size, warp_size) / warp_size;
  int64_t blocks = std::min(limits["blocks"].integer(), max_warps / block_warps);

  if (const int64_t per_warp = rounded_up(launch.registers * warp_size, register_unit); per_warp > 0) {
    const auto warps_in = [per_warp](int64_t parts) { return register_file / parts / per_warp * parts; };
    // A block that would not fit into four parts launches on no GPU of the family.
    blocks = warps_in(4) < block_warps
                 ? 0
                 : std::min(blocks, warps_in(limits["parts"] ? limits["parts"].integer() : 4) / block_warps);
  }
  // From sm_80 on, the driver takes 1 KiB of each block's shared memory.
  const int64_t shared = architecture.number >= 80 ? rounded_up(launch.shared_bytes + 1024, 128)
                                                   : rounded_up(launch.shared_bytes, 256);
  if (shared > 0) {
    blocks = std::min(blocks, limits["shared"].integer() * 1024 / shared);
  }
  return static_cast<uint32_t>((blocks * block_warps * 100 + max_warps / 2) / max_warps);
}

}  // namespace gatehouse::kernels
