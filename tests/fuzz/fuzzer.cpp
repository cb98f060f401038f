// libFuzzer's entry. Run it with ci/fuzz.

#include "base/environment.hpp"
#include "fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace gatehouse;
  static const auto targets = test::fuzz_targets();
  static const auto target = std::ranges::find(targets, env_value("FUZZ_TARGET"), &test::FuzzTarget::name);
  if (target == targets.end()) {
    throw std::invalid_argument("FUZZ_TARGET names no target; see tests/fuzz/seeds");
  }
  target->run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
