#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "report/terminal.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

TEST(Paths, LinksAreFollowedAsTheSystemWould) {
  const std::map<std::string, std::string> links{{"a/up", "../b/c"}, {"out", "../x"},  {"abs", "/etc"},
                                                 {"root", "/"},      {"loop", "loop"}, {"here", "."}};
  const auto end_of = [&links](std::string_view path) {
    return follow_links(
        path, [&links](const std::string& step) { return links.contains(step) ? &links.at(step) : nullptr; });
  };
  EXPECT_EQ(end_of("a/up/d"), "b/c/d");
  EXPECT_EQ(end_of("a/up/../d"), "b/d");
  EXPECT_EQ(end_of("./a//b/../.."), ".");
  EXPECT_EQ(end_of("here/here/a"), "a");
  EXPECT_EQ(end_of("out/../../y"), "../../y");
  EXPECT_EQ(end_of("abs/hosts"), "/etc/hosts");
  EXPECT_EQ(end_of("root"), "/");
  EXPECT_EQ(end_of("loop/a"), "loop");
}

TEST(Process, PassesLargeInputAndOutputWithoutDeadlock) {
  const std::string input(3'000'000, 'x');
  const ProcessResult outcome =
      run_process({.arguments = {"sh", "-c", "tee /dev/stderr; exit 7"}, .input = input});
  EXPECT_EQ(outcome.exit_code, 7);
  EXPECT_EQ(outcome.out.size(), input.size());
  EXPECT_EQ(outcome.err.size(), input.size());
}

TEST(Process, TellsNotStartingFromFailingAndFromDying) {
  EXPECT_THROW(run_process({.arguments = {"no-such-program"}}), Blocked);
  EXPECT_EQ(run_process({.arguments = {"sh", "-c", "kill -9 $$"}}).exit_code, 137);
}

TEST(Process, TimesOutEvenAfterTheChildClosesItsOutput) {
  const ProcessResult outcome =
      run_process({.arguments = {"sh", "-c", "exec sleep 100 >&- 2>&-"}, .timeout = std::chrono::seconds(1)});
  EXPECT_TRUE(outcome.timed_out);
  EXPECT_FALSE(outcome.ok());
}

TEST(Parallel, VisitsEachIndexOnceAndPassesErrorsOn) {
  std::vector<int> visits(1000);
  parallel_for(visits.size(), [&visits](size_t i) { ++visits[i]; });
  EXPECT_THAT(visits, testing::Each(1));
  const auto fail_late = [](size_t i) {
    if (i == 77) {
      throw Blocked("no");
    }
  };
  EXPECT_THROW(parallel_for(100, fail_late), Blocked);
}

TEST(Hash, FieldBoundariesCount) {
  EXPECT_NE(Hasher().add("ab").add("c").digest(), Hasher().add("a").add("bc").digest());
  EXPECT_EQ(Hasher().add("ab").digest().hex.size(), 32);
}

TEST(Glob, LastPatternDecidesEvenInsideAFolder) {
  const Globs globs({"vendor/", "!vendor/ours/", "./top.c"});
  EXPECT_TRUE(globs.matches("vendor/theirs/a.c"));
  EXPECT_FALSE(globs.matches("vendor/ours/a.c"));
  EXPECT_TRUE(globs.matches("top.c"));
  EXPECT_FALSE(globs.matches("sub/top.c"));
}

TEST(Terminal, TextCannotSteerIt) {
  EXPECT_EQ(printable("naïve 🤖\tok"), "naïve 🤖\tok");
  EXPECT_EQ(printable("a\x1b[2J\r\n\x7f"), R"(a\x1b[2J\x0d\x0a\x7f)");
  EXPECT_EQ(printable("\xC2\x9B \xE9"), R"(\xc2\x9b \xe9)");
  EXPECT_EQ(printable("\xE2\x80\xAEtxt\xE2\x80\xAC"), R"(\xe2\x80\xaetxt\xe2\x80\xac)");
}

}  // namespace
}  // namespace gatehouse
