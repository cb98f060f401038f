#include "agents/operation.hpp"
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

TEST(FuzzSeeds, ANulByteHidesNoCommand) {
  using namespace std::string_view_literals;
  const TemporaryFolder folder;
  EXPECT_THAT(agents::operations_of_script("cd .\0\0\0\0\0\0\0\0; ls *; gi\0t push"sv, folder.path()),
              testing::ElementsAre(testing::Field(&agents::Operation::kind, agents::Operation::Kind::push)));
}

}  // namespace
}  // namespace gatehouse::test
