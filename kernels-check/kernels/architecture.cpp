#include "kernels/architecture.hpp"

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::kernels {
namespace {

/// What one multiprocessor can hold at a time.
struct Multiprocessor {
  int64_t warps = 0;
  int64_t blocks = 0;
  int64_t shared_bytes = 0;
  /// The register file is divided into this many partitions.
  int64_t partitions = 0;
};

const std::map<Architecture, Multiprocessor>& multiprocessors() {
  static const auto table = [] {
    std::map<Architecture, Multiprocessor> parsed;
    for (const Node data = builtin_data("architectures"); const Node& row : data.children) {
      parsed[Architecture::parse(row.key).value()] = {row["warps"].integer(), row["blocks"].integer(),
                                                      row["shared"].integer() * 1024,
                                                      row["partitions"] ? row["partitions"].integer() : 4};
    }
    return parsed;
  }();
  return table;
}

/// What the driver takes of each block's shared memory.
int64_t reserved_shared_bytes(const Architecture& architecture) {
  return architecture.number >= 80 ? 1024 : 0;
}

int64_t round_up(int64_t value, int64_t unit) {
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
      throw UsageError(concat("'", name, "' is not a GPU architecture; use a name such as sm_80 or sm_90a"));
    }
    found.insert(*architecture);
  }
  return {found.begin(), found.end()};
}

std::string join_names(const Architectures& architectures) {
  auto names = transformed<Strings>(architectures, &Architecture::name);
  return join(names, ", ");
}

Architectures known_architectures() {
  return transformed<Architectures>(multiprocessors(), [](const auto& row) { return row.first; });
}

std::optional<uint32_t> max_shared_bytes(const Architecture& architecture) {
  const auto row = multiprocessors().find({architecture.number});
  return row != multiprocessors().end()
             ? std::optional<uint32_t>(row->second.shared_bytes - reserved_shared_bytes(architecture))
             : std::nullopt;
}

std::optional<uint32_t> occupancy(const Architecture& architecture, const Launch& launch) {
  const auto row = multiprocessors().find({architecture.number});
  if (row == multiprocessors().end()) {
    return std::nullopt;
  }
  const Multiprocessor& limits = row->second;
  constexpr int64_t warp_size = 32;
  constexpr int64_t register_file = 65536;
  constexpr int64_t register_unit = 256;
  const int64_t block_warps = round_up(launch.block_size, warp_size) / warp_size;
  int64_t blocks = std::min(limits.blocks, limits.warps / block_warps);

  if (const int64_t per_warp = round_up(launch.registers * warp_size, register_unit); per_warp > 0) {
    const auto warps_in = [per_warp](int64_t parts) { return register_file / parts / per_warp * parts; };
    // The driver refuses a block that would not fit into four partitions, even on a GPU that has two.
    blocks = warps_in(4) < block_warps ? 0 : std::min(blocks, warps_in(limits.partitions) / block_warps);
  }
  const int64_t shared = round_up(launch.shared_bytes + reserved_shared_bytes(architecture),
                                  architecture.number >= 80 ? 128 : 256);
  if (shared > 0) {
    blocks = std::min(blocks, limits.shared_bytes / shared);
  }
  return static_cast<uint32_t>((blocks * block_warps * 100 + limits.warps / 2) / limits.warps);
}

}  // namespace gatehouse::kernels
