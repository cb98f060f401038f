#include "base/glob.hpp"

#include "base/error.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

TEST(Globs, MatchAsTheManualSays) {
  struct Case {
    Strings patterns;
    Strings matched;
    Strings unmatched;
  };
  const std::vector<Case> cases{
      {{}, {}, {"a"}},
      {{"*.cu"}, {"a.cu", "x/y/a.cu", "old.cu/readme"}, {"a.cuh", "a.CU"}},
      {{"/a.cu"}, {"a.cu"}, {"x/a.cu"}},
      {{"src/*.cu"}, {"src/a.cu"}, {"x/src/a.cu", "src/x/a.cu"}},
      {{"build/"}, {"build/a", "x/build/y/a"}, {"build", "builds/a"}},
      {{"a/**"}, {"a/b", "a/b/c"}, {"a", "x/a/b"}},
      {{"a/**/z"}, {"a/z", "a/b/c/z"}, {"a/bz"}},
      {{"k?.[ch]"}, {"k1.c", "k2.h"}, {"k12.c", "k1.o"}},
      {{"\\*.c"}, {"*.c"}, {"a.c"}},
      {{"./docs/a.md"}, {"docs/a.md"}, {"x/docs/a.md"}},
      {{"vendor/", "!vendor/ours.c"}, {"vendor/a.c"}, {"vendor/ours.c"}},
      {{"!a.c", "*.c"}, {"a.c"}, {}},
      {{R"(re:_pb2\.py$)"}, {"a_pb2.py", "x/a_pb2.py"}, {"a_pb2.pyi"}},
      {{"re:^(docs|ci)/"}, {"docs/a", "ci/b/c"}, {"x/docs/a"}},
      {{"*.py", "!re:^tests/"}, {"a.py", "x/tests/a.py"}, {"tests/a.py"}},
      {{"*.py", "&re:^src/"}, {"src/a.py"}, {"a.py", "src/a.c"}},
  };
  for (const auto& [patterns, matched, unmatched] : cases) {
    const Globs globs(patterns);
    for (const std::string& path : matched) {
      EXPECT_TRUE(globs.matches(path)) << join(patterns, " ") << " on " << path;
    }
    for (const std::string& path : unmatched) {
      EXPECT_FALSE(globs.matches(path)) << join(patterns, " ") << " on " << path;
    }
  }
  EXPECT_THROW(Globs({"re:a(?=b)"}), UsageError);
}

TEST(Globs, AFilterWithoutPathsSelectsAllThatIsNotExcluded) {
  const PathFilter all_but_docs{Globs(), Globs({"docs/"})};
  EXPECT_TRUE(all_but_docs.selects("a.c"));
  EXPECT_FALSE(all_but_docs.selects("docs/a.c"));
  const PathFilter sources{Globs({"*.c"}), Globs({"docs/"})};
  EXPECT_FALSE(sources.selects("a.h"));
  EXPECT_FALSE(sources.selects("docs/a.c"));
}

}  // namespace
}  // namespace gatehouse
