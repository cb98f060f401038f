#include "fuzz/targets.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

TEST(FuzzSeeds, EveryTargetHoldsOnItsSeedsAndOnWhatOnceBrokeIt) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const auto& seed :
         fs::directory_iterator(fs::path(GATEHOUSE_SOURCE_DIR) / "tests/fuzz/seeds" / target.name)) {
      EXPECT_NO_THROW(target.run(read_file(seed).value())) << seed.path();
    }
  }
}

}  // namespace
}  // namespace gatehouse::test
