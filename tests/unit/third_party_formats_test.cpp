// GitHub's CODEOWNERS file.

#include "base/error.hpp"
#include "github/owners.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

TEST(CodeOwners, MatchesAsGitHubDoes) {
  const std::vector<std::tuple<std::string, Strings, Strings>> cases{
      {"*", {"a", "a/b"}, {}},
      {"*.js", {"a.js", "a/b.js"}, {"a.jsx", "a.JS"}},
      {"/build/logs/", {"build/logs/a", "build/logs/a/b"}, {"a/build/logs/b", "build/logs"}},
      {"docs/*", {"docs/a.md"}, {"docs/a/b.md", "a/docs/b.md"}},
      {"apps/", {"apps/a", "a/apps/b/c"}, {"apps", "myapps/a"}},
      {"**/logs", {"logs/a", "a/b/logs/c"}, {"blogs/a"}},
      {"src/**/a?.c", {"src/ab.c", "src/x/y/ab.c"}, {"src/a.c", "src/a/.c"}},
      {"src/io", {"src/io", "src/io/a"}, {"src/iox"}},
      {"app/[id]/", {"app/[id]/a"}, {"app/i/a"}},
      {R"(my\ é.txt)", {"my é.txt"}, {"my"}},
      {"!a", {}, {"a", "!a"}},
  };
  for (const auto& [pattern, owned, unowned] : cases) {
    const github::CodeOwners owners(pattern + " @x");
    for (const std::string& path : owned) {
      EXPECT_EQ(owners.of(path), Strings{"@x"}) << pattern << ' ' << path;
    }
    for (const std::string& path : unowned) {
      EXPECT_EQ(owners.of(path), Strings{}) << pattern << ' ' << path;
    }
  }
}

TEST(CodeOwners, TheLastLineThatCanBeReadDecides) {
  const github::CodeOwners owners(
      "\xEF\xBB\xBF* @all\r\n\r\n# a @no\r\na\t@x  b@example.com # Why\r\nb\r\nc nobody\r\n");
  EXPECT_EQ(owners.of("a"), (Strings{"@x", "b@example.com"}));
  EXPECT_EQ(owners.of("b"), Strings{});
  EXPECT_EQ(owners.of("c"), Strings{"@all"});
}

}  // namespace
}  // namespace gatehouse
