#include <random>

#include "support/size_sandbox.hpp"

namespace gatehouse::test {
namespace {

class Split : public SizeSandbox {
 protected:
  /// The number of each file's slice.
  std::map<std::string, size_t> slices_of(const std::string& arguments) const {
    const auto slices = size_of("--split " + arguments)["slices"];
    std::map<std::string, size_t> numbers;
    for (size_t i = 0; i < slices.size(); ++i) {
      EXPECT_THAT(slices[i]["title"].get<std::string>(),
                  testing::StartsWith(concat('[', i + 1, '/', slices.size(), "] ")));
      for (const auto& path : slices[i]["files"]) {
        EXPECT_TRUE(numbers.emplace(path, i).second) << path << " is in two slices";
      }
    }
    return numbers;
  }
};

TEST_F(Split, OrdersByImportsInEachLanguage) {
  branch_off();
  const std::vector<std::array<std::string, 3>> cases{
      {"a/p.py", "from z.p import f", "z/p.py"},
      {"a/q.py", "from ..z import (\n q)", "z/q.py"},
      {"a/r.py", "from z import p, \\\n  r", "z/r.py"},
      {"a/k.cu", "#include <lib/t.cuh>", "z/include/lib/t.cuh"},
      {"a/t.ts", "import {f} from '../z/u.js'", "z/u.ts"},
      {"a/g.go", "import \"example.com/m/z\"", "z/g.go"},
      {"a/J.java", "import z.K;", "z/K.java"},
      {"lib.rs", "mod zed;", "zed/mod.rs"},
      {"CMakeLists.txt", "add_library(a z/c.c)", "z/c.c"}};
  for (size_t i = 0; i < cases.size(); ++i) {
    write(cases[i][0], concat(cases[i][1], '\n', statements(concat('a', i), 6)));
    write(cases[i][2], statements(concat('z', i), 6));
  }
  commit_all();
  const auto slices = slices_of("--limit 10");
  for (const auto& [user, line, used] : cases) {
    EXPECT_LT(slices.at(used), slices.at(user)) << line;
  }
}

TEST_F(Split, KeepsTogetherWhatBelongsTogether) {
  write("a/legacy.py", statements("legacy", 3));
  write("z/user.py", "from a import legacy\n");
  branch_off();
  write("b/ping.py", "import y.pong\n" + statements("ping", 4));
  write("y/pong.py", "import b.ping\n" + statements("pong", 4));
  write("m/parser.py", statements("parser", 5));
  write("m/writer.py", statements("writer", 5));
  write("z/user.py", statements("user", 9));
  write("tests/test_parser.py", "pass\n");
  write("docs/parser.md", "Text\n");
  ok("git rm -q a/legacy.py");
  commit_all();
  const auto slices = slices_of("--limit 10");
  EXPECT_EQ(slices.at("b/ping.py"), slices.at("y/pong.py"));
  for (const char* path : {"m/writer.py", "tests/test_parser.py", "docs/parser.md"}) {
    EXPECT_EQ(slices.at(path), slices.at("m/parser.py")) << path;
  }
  EXPECT_GE(slices.at("a/legacy.py"), slices.at("z/user.py"));
  EXPECT_THAT(sh("prsize --split --limit 9"), exits(0, {"b/ping.py and y/pong.py depend on each other"}));
}

TEST_F(Split, SaysWhenNoCutExists) {
  branch_off();
  commit_unchecked("a.cu", statements("a", 20));
  EXPECT_THAT(sh("prsize --split --apply --limit 10"),
              exits(0, {"cannot be split: a.cu alone has 20 lines"}));
  EXPECT_THAT(sh("prsize --split --apply"), exits(0, {"nothing to split"}));
  EXPECT_EQ(ok("git branch --list '*split*'"), "");
}

TEST_F(Split, RandomChangesAddUpToTheHeadAndTouchNothingElse) {
  for (int i = 0; i < 12; ++i) {
    write(concat('d', i % 3, "/f", i, ".py"), statements(concat("old", i), 8));
  }
  branch_off();
  std::mt19937 random(4);
  for (int round = 0; round < 6; ++round) {
    ok(concat("git checkout -qb round", round, " main"));
    for (int i = 0; i < 12; ++i) {
      const std::string path = concat('d', i % 3, "/f", i, ".py");
      const Strings edits{"rm $f",
                          "mv $f \"d0/new name $RANDOM.py\"",
                          "chmod +x $f",
                          "rm $f; ln -s x $f",
                          "rm $f; mkdir $f; echo 'x = 1' > $f/inner.py",
                          "tail -4 $f >> d1/moved.py; sed -i 5,8d $f"};
      ok(concat("RANDOM=", i, "; f=", path, "; ", edits[random() % edits.size()]));
      write(concat('d', random() % 4, "/n", i, ".py"), statements(concat("new", i), 1 + random() % 9));
    }
    commit_all();
    ok("echo staged > notes; git add notes; echo unstaged > notes");
    const std::string state = "git status --porcelain; git rev-parse HEAD main; git ls-files -s; cat notes";
    const std::string before = ok(state);
    std::string parent = "main";
    for (const auto data = size_of("--split --apply --limit 20"); const auto& slice : data["slices"]) {
      EXPECT_LE(size_of(parent + ' ' + slice["branch"].get<std::string>())["counted"], 20) << slice;
      EXPECT_EQ(ok(concat("git rev-parse ", slice["branch"].get<std::string>(), '^')),
                ok("git rev-parse " + parent));
      parent = slice["branch"];
    }
    EXPECT_EQ(ok("git rev-parse " + parent + "^{tree}"), ok("git rev-parse HEAD^{tree}"));
    EXPECT_EQ(ok(state), before);
    EXPECT_THAT(sh("prsize --split --apply --limit 20"), exits(2, {"is in the way"}));
    ok("git rm -qf notes");
  }
}

}  // namespace
}  // namespace gatehouse::test
