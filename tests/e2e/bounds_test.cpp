// The limits on a file's size and on the cache.

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Bounds : public Sandbox {
 protected:
  int64_t cache_figure(const std::string& name) const {
    return nlohmann::json::parse(ok("gatehouse cache --format json"))["cache"][name];
  }

  void age_cache(const std::string& age) const {
    ok(concat("find ~/.cache/gatehouse -maxdepth 3 -exec touch -d '", age, " ago' {} +"));
  }

  /// A clone with a snapshot of its own, which holds 1 MiB of build output.
  void build_in(const std::string& clone) const {
    ok(concat("git clone -q . ../", clone, "; cd ../", clone, "; gatehouse run build --no-cache"));
  }

  static constexpr std::string_view bulky_gate =
      "gates: {build: 'head -c 1M /dev/urandom > out; echo run >> \"$SANDBOX/runs\"'}";
};

TEST_F(Bounds, TextPastTheLimitBlocksByNameAndABinaryDoesNot) {
  start();
  ok("git config core.compression 1; head -c 101M /dev/zero > weights.xyz; git add weights.xyz");
  EXPECT_THAT(sh("gatehouse check --staged; prsize --staged"), accepted());
  ok("git rm -qf weights.xyz; yes 'int a;' | head -c 101M > table.h; git add table.h");
  EXPECT_THAT(sh("gatehouse check --staged"),
              exits(3, {"table.h: a file is too large to check, at more than 100 MiB", "git lfs track",
                        "format/too-large-to-check", "private-keys/too-large-to-check"}));
  write(".gatehouse.yaml",
        "rules: {format: &x {exclude: [table.h]}, private-keys: *x, secrets: *x, conflict-markers: *x}");
  EXPECT_THAT(sh("gatehouse check --staged"), accepted());

  write(".gatehouse.yaml", "rules: {format: off, trailing-whitespace: {exclude: ['*.h']}}");
  write("a.txt", "a \n");
  EXPECT_THAT(sh("git add a.txt; gatehouse check --staged"),
              testing::AllOf(exits(1, {"a.txt:1"}), Not(refused("trailing-whitespace/too-large"))));
  EXPECT_THAT(sh("git commit -qnm Add; git mv table.h moved.h; gatehouse check --staged"), accepted());
  write("table.h", "<<<<<<< a\n=======\n>>>>>>> b\n");
  EXPECT_THAT(sh("git rm -qf moved.h; git add table.h; gatehouse check --staged"), exits(1, {"table.h:1"}));
}

TEST_F(Bounds, TrimDropsTheLeastRecentlyUsedUntilTheRestFits) {
  start(bulky_gate);
  build_in("older");
  age_cache("2 days");
  build_in("newer");
  EXPECT_EQ(cache_figure("snapshots"), 2);
  ok("GATEHOUSE_CACHE_LIMIT=2mb gatehouse cache trim");
  EXPECT_THAT(ok("cat ~/.cache/gatehouse/snapshots-v1/*/tree/.git/objects/info/alternates"),
              testing::EndsWith("/newer/.git/objects"));
  EXPECT_EQ(cache_figure("snapshots"), 1);
  EXPECT_LE(cache_figure("snapshot_bytes") + cache_figure("entry_bytes"), 2 << 20);
  EXPECT_THAT(sh("cd ../older; gatehouse run build --no-cache"), accepted());
}

TEST_F(Bounds, APassThatIsUsedOutlivesOneThatIsNot) {
  start(counting_gate);
  ok("gatehouse run build");
  commit_unchecked("a.txt", "a\n");
  ok("gatehouse run build");
  age_cache("31 days");
  ok("gatehouse run build");
  EXPECT_EQ(cache_figure("entries"), 1);
  EXPECT_EQ(cache_figure("snapshots"), 0);
  ok("gatehouse run build");
  EXPECT_EQ(gate_runs(), 2);
}

TEST_F(Bounds, ThePassOfALargeTreeHoldsForItsContentAlone) {
  ok("mkdir many; cd many; touch $(seq 600)");
  start(counting_gate);
  ok("gatehouse run build; gatehouse run build; git commit -qn --amend -m Reworded; gatehouse run build");
  EXPECT_EQ(gate_runs(), 1);
  commit_unchecked("many/a.txt", "BROKEN\n");
  EXPECT_THAT(sh("gatehouse run build"), exits(1, {"gate/failed"}));
}

TEST_F(Bounds, APushTrimsOnceAnHourAndSparesItsOwnWork) {
  start(bulky_gate);
  environment().set("GATEHOUSE_CACHE_LIMIT", "0.5 M");
  build_in("other");
  age_cache("2 hours");
  ok("git commit -q --allow-empty -m Nothing");
  EXPECT_EQ(cache_figure("snapshots"), 1);
  ok("echo a > a.txt; git add a.txt; git commit -qm Add; git push -q");
  EXPECT_THAT(ok("cat ~/.cache/gatehouse/snapshots-v1/*/tree/.git/objects/info/alternates"),
              testing::AllOf(HasSubstr("/repo/"), Not(HasSubstr("/other/"))));
  age_cache("2 hours");
  ok("touch ~/.cache/gatehouse/last-trim; gatehouse check --only format");
  EXPECT_EQ(cache_figure("snapshots"), 1);
}

TEST_F(Bounds, ASnapshotInUseIsNotTrimmed) {
  start("gates: {build: 'GATEHOUSE_CACHE_LIMIT=1k gatehouse cache trim && test -e .gatehouse.yaml'}");
  EXPECT_THAT(sh("gatehouse run build"), accepted());
}

TEST_F(Bounds, AStrayFileInTheCacheIsLeftAlone) {
  start(counting_gate);
  EXPECT_THAT(sh("gatehouse run build; touch ~/.cache/gatehouse/snapshots-v1/.DS_Store; gatehouse cache "
                 "trim; gatehouse cache clear"),
              exits(0, {"snapshots: 0 "}));
}

TEST_F(Bounds, OnlyOldScratchFoldersAreSwept) {
  ok(R"(cd "$TMPDIR"; mkdir -p gatehouse-scratch.{killed/src,in-use} gatehouse-master
    touch -d '2 days ago' gatehouse-scratch.killed gatehouse-master; gatehouse cache trim)");
  EXPECT_EQ(ok("ls \"$TMPDIR\""), "gatehouse-master\ngatehouse-scratch.in-use");
}

TEST_F(Bounds, ALimitThatIsNoSizeIsNamed) {
  for (const char* limit : {"lots", "10", "-1G", "1e3G"}) {
    EXPECT_THAT(sh(concat("GATEHOUSE_CACHE_LIMIT=", limit, " gatehouse cache trim")),
                exits(2, {"such as 500M"}));
  }
  EXPECT_EQ(cache_figure("limit_bytes"), int64_t{10} << 30);
}

}  // namespace
}  // namespace gatehouse::test
