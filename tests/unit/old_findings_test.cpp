#include "engine/baseline.hpp"
#include "engine/subtract.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

TEST(OldFindings, EachEarlierItemAccountsForOneThatHasNotGrown) {
  using Item = std::pair<std::string, int>;
  struct Case {
    std::vector<Item> before;
    std::vector<Item> now;
    std::vector<Item> added;
  };
  const std::vector<Case> cases{
      {{}, {{"a", 1}}, {{"a", 1}}},
      {{{"a", 1}}, {}, {}},
      {{{"a", 1}}, {{"b", 1}, {"a", 1}}, {{"b", 1}}},
      {{{"a", 1}}, {{"a", 1}, {"a", 1}}, {{"a", 1}}},
      {{{"a", 5}}, {{"a", 4}}, {}},
      {{{"a", 5}}, {{"a", 6}}, {{"a", 6}}},
      {{{"a", 9}, {"a", 2}}, {{"a", 1}, {"a", 8}}, {}},
  };
  for (const auto& [before, now, added] : cases) {
    EXPECT_EQ(subtract_old(now, before, &Item::first, &Item::second), added);
  }
}

TEST(OldFindings, ABaselineEntryAcceptsOneFindingOfItsFile) {
  const Finding old{
      .code = "tidy/x", .message = "bad", .path = "a.c", .line = 7, .fingerprint_key = "int a = 1;"};
  const auto changed = [&old](const std::function<void(Finding&)>& change) {
    Finding finding = old;
    change(finding);
    return finding;
  };
  const Finding in_other_file = changed([](Finding& f) { f.path = "b.c"; });
  struct Case {
    std::string what;
    std::vector<Finding> findings;
    std::string tracked_file;
    std::vector<bool> accepted;
  };
  const std::vector<Case> cases{
      {"moved down", {changed([](Finding& f) { f.line = 70; })}, "a.c", {true}},
      {"indented", {changed([](Finding& f) { f.fingerprint_key = "\tint a=1;\r"; })}, "a.c", {true}},
      {"edited", {changed([](Finding& f) { f.fingerprint_key = "int a = 2;"; })}, "a.c", {false}},
      {"another check", {changed([](Finding& f) { f.code = "tidy/y"; })}, "a.c", {false}},
      {"blocked", {changed([](Finding& f) { f.blocks = true; })}, "a.c", {false}},
      {"duplicated", {old, old}, "a.c", {true, false}},
      {"copied to another file", {in_other_file}, "a.c", {false}},
      {"renamed", {in_other_file}, "b.c", {true}},
  };
  const Baseline baseline = Baseline::parse(Baseline({Baseline::entry_for(old)}).text());
  for (const auto& [what, findings, tracked_file, accepted] : cases) {
    std::vector<bool> matched;
    for (const auto* entry :
         baseline.match(findings, git::Tree().with({{tracked_file, git::Mode::file, {}}}))) {
      matched.push_back(entry != nullptr);
    }
    EXPECT_EQ(matched, accepted) << what;
  }
}

}  // namespace
}  // namespace gatehouse
