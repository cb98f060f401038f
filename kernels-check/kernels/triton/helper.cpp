#include "kernels/triton/helper.hpp"

#include "scripts/gatehouse_compile.hpp"
#include "scripts/gatehouse_gpu.hpp"
#include "scripts/gatehouse_launch.hpp"
#include "scripts/gatehouse_record.hpp"

namespace gatehouse::kernels::triton {
namespace {

constexpr std::pair<std::string_view, std::string_view> scripts[] = {
    {"gatehouse_compile.py", gatehouse_compile_script},
    {"gatehouse_gpu.py", gatehouse_gpu_script},
    {"gatehouse_launch.py", gatehouse_launch_script},
    {"gatehouse_record.py", gatehouse_record_script}};

}  // namespace

void write_helper(const fs::path& folder, const JsonObject& request) {
  for (const auto& [name, text] : scripts) {
    write_file(folder / name, text);
  }
  write_file(folder / "request.json", JsonText(request).str());
  fs::create_directory(folder / "out");
}

Digest helper_digest() {
  Hasher hasher;
  std::ranges::for_each(scripts, [&hasher](const auto& script) { hasher.add(script.second); });
  return hasher.digest();
}

JsonObject describe_gpu(const Architecture& architecture) {
  return {{"architecture", architecture.number},
          {"shared_bytes", max_shared_bytes(architecture).value_or(0)}};
}

}  // namespace gatehouse::kernels::triton
