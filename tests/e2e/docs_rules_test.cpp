// doc-links, claims and generated.

#include "support/rule_sandbox.hpp"

namespace gatehouse::test {
namespace {

using DocsRules = RuleSandbox;

TEST_F(DocsRules, LinksAnchorsAndPathsMustExist) {
  write("docs/a b.md",
        "---\ntitle: x\n---\n# Über `it`, now!\n## Twice\n## Twice\n<a id=\"Own\"></a>\n\n## ✍️ Sign\n");
  write("src/a.c", "");
  write(".gitignore", "*.o\n");
  begin("rules: {doc-links: {ignore: [src/planned.c]}}");
  write(
      "../good.md",
      R"([a](docs/a%20b.md#über-it-now) [b](<./docs/a b.md#Twice-1>) [c](/docs/a%20b.md#own) [d](src/) [e](src/a.c#L3)
[f](https://example.com/x) [g](mailto:a@example.com) [h](#) [i](../../issues) [j](docs/a%20b.md#-sign) `src/a.c:12` `src/a.o`
`origin/main` `src/*.h` `src/planned.c` `[k](gone.md)` <!-- [l](gone.md) <a href="gone.md"> --> Create `src/b.c`.
$f[i](x)$, and `src/old.c`
has been removed.

    [m](gone.md)

```
[n](gone.md)
```
[o](gone.md) <!-- gatehouse: allow doc-links: the build writes it -->
)");
  EXPECT_EQ(found_after("cp ../good.md a.md"), "");
  write("../bad.md",
        "[a](gone.md)\r\n![b](SRC/a.c) and\r\n[c][ref]\r\n\r\n| x |\r\n|---|\r\n| [d](#none) "
        "|\r\n\r\n<p>\r\n<img src='gone.png'>\r\n\r\n"
        "See `src/gone.c`, [e](../up.md).\r\n\r\n[ref]: docs/a%20b.md#twice-2\r\n");
  EXPECT_EQ(
      found_after("cp ../bad.md a.md"),
      "a.md:1 doc-links/missing-target, a.md:2 doc-links/missing-target, a.md:3 doc-links/missing-anchor, "
      "a.md:7 doc-links/missing-anchor, "
      "a.md:10 doc-links/missing-target, a.md:12 doc-links/missing-target, a.md:12 doc-links/missing-path");
  EXPECT_EQ(
      found_after("touch mkdocs.yml; echo '[a](a%20b#über-it--now) [b](/a%20b.html) [c](gone)' > docs/b.md"),
      "docs/b.md:1 doc-links/missing-target");
}

TEST_F(DocsRules, AChangeThatTakesATargetAwayBreaksThePageThatItLeavesAlone) {
  write("README.md", "[a](docs/a.md#use)\n[old](gone.md)\nRun `tools/run` or `setup.py`.\n");
  write("CHANGELOG.md", "Added `tools/run`.\n");
  write("docs/a.md", "# Use\n\n[back](../README.md)\n");
  write("tools/run", "1");
  write("setup.py", "2");
  begin("extends: [honest-docs]");
  EXPECT_EQ(found_after("sed -i '1i More' README.md; echo '# Other' >> docs/a.md"), "");
  EXPECT_EQ(found_after("git rm -q docs/a.md"), "README.md:1 doc-links/missing-target");
  EXPECT_THAT(sh("git commit -m Remove"), refused("because this change removes docs/a.md"));
  EXPECT_EQ(found_after("sed -i s/Use/Usage/ docs/a.md"), "README.md:1 doc-links/missing-anchor");
  EXPECT_EQ(found_after("git mv tools scripts; git rm -q setup.py"),
            "README.md:3 doc-links/missing-path, README.md:3 doc-links/missing-path?");
  EXPECT_EQ(found_after("git mv README.md docs/README.md"),
            "docs/README.md:1 doc-links/missing-target, docs/a.md:3 doc-links/missing-target");
  EXPECT_EQ(found_after(":", "--all"), "README.md:2 doc-links/missing-target");
}

TEST_F(DocsRules, ClaimsFailWhenDocAndCodeDisagree) {
  write("README.md", "Call `launch()` or `stop()`.\nIt needs CUDA\n12.4 and takes 4,096 rows.\n");
  write("src/a.h", "void launch();\nvoid stop();\nint rows = 4096;\n");
  write("CMakeLists.txt", "set(CUDA_MIN 12.4)\r\n");
  begin(R"(rules:
  format: off
  claims:
    symbols:
      launch: {doc: README.md, in: src/}
      calls: {doc: README.md, says: '`(\w+)\(\)`', in: src/, level: warn}
    values:
      cuda: {doc: README.md, says: 'CUDA ([\d.]+\d)', in: CMakeLists.txt, equals: 'CUDA_MIN (\S+)\)$'}
      rows: {doc: README.md, says: '([\d,]+) rows', in: src/, equals: 'rows = (\d+)'})");
  EXPECT_EQ(found_after(":", "--all"), "");
  EXPECT_EQ(found_after("sed -i 's,launch();,launch_all(); // was launch,' src/a.h"),
            "README.md:1 claims/missing-symbol, README.md:1 claims/missing-symbol?");
  EXPECT_EQ(found_after("sed -i s/12.4/13.0/ CMakeLists.txt README.md"), "");
  EXPECT_EQ(found_after("sed -i '1i # set(CUDA_MIN 11.8)' CMakeLists.txt; echo 'CUDA 13.0 <!-- gatehouse: "
                        "allow cuda: also works -->' >> README.md"),
            "");
  EXPECT_EQ(found_after("sed -i s/12.4/13.0/ CMakeLists.txt"), "README.md:3 claims/wrong-value");
  EXPECT_THAT(sh("git commit -m Raise"), refused("cuda: the doc says 12.4, but CMakeLists.txt has 13.0"));
  for (const char* edit :
       {"git mv CMakeLists.txt b.txt", "sed -i s/CUDA_MIN/X/ CMakeLists.txt", "sed -i s/CUDA/X/ README.md",
        "sed -i s/launch/stop/ README.md",
        "printf '      new: {doc: gone.md, says: a, in: src/, equals: a}\\n' >> .gatehouse.yaml"}) {
    EXPECT_EQ(found_after(edit), ".gatehouse.yaml claims/stale") << edit;
  }
  ok("git reset -q --hard");
  commit_unchecked("CMakeLists.txt", "set(CUDA_MIN 13.0)\n");
  EXPECT_EQ(found_after("echo More >> README.md; echo '# x' >> .gatehouse.yaml"), "")
      << "it was wrong before";
  ok("git reset -q --hard");
  commit_unchecked("CMakeLists.txt", "");
  EXPECT_EQ(found_after("echo More >> README.md"), ".gatehouse.yaml claims/stale?");
}

TEST_F(DocsRules, PhrasesAreBannedInProse) {
  write("README.md", "It is battle-tested.\n");
  begin("extends: [honest-docs]");
  write("../new.md",
        "# A\n\nAll 412 tests pass, and it is **Production**\nready.\n\n`production ready`, 2 tests, CUDA 12 "
        "tests, Llama-3.1 tests pass\n\n    "
        "300 tests\n\n"
        "<!-- gatehouse: allow overclaims: a quotation -->\nThey say bug-free.\n");
  EXPECT_EQ(found_after("cp ../new.md a.md; cp a.md CHANGELOG.md; cp a.md a.py; echo 'So it is "
                        "battle-tested.' > README.md"),
            "a.md:3 claims/test-counts, a.md:3 claims/overclaims");
}

class Generated : public RuleSandbox {
 protected:
  void begin_with(const std::string& script, const std::string& more = "") const {
    write("gen.sh", "echo run >> \"$SANDBOX/runs\"; mkdir -p out\n" + script + '\n');
    write("names", "a\nb\n");
    ok("sh gen.sh; rm ../runs");
    begin(concat("rules: {generated: {generators: {pages: {run: sh gen.sh, inputs: [names], outputs: [out/]",
                 more, "}}}}"));
  }
};

TEST_F(Generated, DifferingMissingAndExtraOutputsFailAndFixCorrectsThem) {
  begin_with("for name in $(cat names); do cp names out/$name; done");
  EXPECT_EQ(found_after("echo > other"), "");
  EXPECT_EQ(gate_runs(), 0);
  EXPECT_EQ(found_after("echo x >> out/a"), "out/a generated/stale");
  EXPECT_EQ(found_after("echo 'echo > out/z' >> gen.sh"), "out/z generated/missing");
  EXPECT_EQ(found_after("sed -i s/b/c/ names"),
            "out/a generated/stale, out/b generated/extra, out/c generated/missing");
  EXPECT_THAT(sh("git commit -m Rename"), exits(1, {"-b\n    +c", "run `gatehouse fix`"}));
  EXPECT_THAT(sh("echo mine > out/c; gatehouse fix"), exits(1, {"fix/conflict"}));
  EXPECT_EQ(ok("git status --porcelain"), "M  names\n?? out/c");
  ok("rm out/c; echo unstaged >> names; gatehouse fix; git commit -m Rename");
  EXPECT_EQ(ok("git status --porcelain; git ls-files out; ls out; cat out/c"),
            "M names\nout/a\nout/c\na\nc\na\nc");
  const size_t runs = gate_runs();
  EXPECT_THAT(sh("git push origin topic"), accepted());
  EXPECT_EQ(gate_runs(), runs) << "the pass is remembered";
}

TEST_F(Generated, FixSettlesBesideOtherFixesAndKeepsWhatWasNeverCommitted) {
  begin_with("tr -d '\\n' < names > out/all");
  ok("sed -i 's/rules: {/&trailing-whitespace: {}, final-newline: {}, /' .gatehouse.yaml; printf 'c ' >> "
     "names; git add -A; gatehouse fix");
  EXPECT_THAT(sh("git commit -m Add"), accepted());
  EXPECT_EQ(read("out/all"), "abc");
  EXPECT_THAT(sh("echo mine > out/notes; git add -A; gatehouse fix"),
              exits(1, {"generated/extra", "written by hand"}));
  EXPECT_EQ(read("out/notes"), "mine\n");
}

TEST_F(Generated, AGeneratorMaySkipFilesOrEditThemInPlace) {
  begin_with("[ -e out/once ] || cp names out/once");
  EXPECT_EQ(found_after("echo '# x' >> gen.sh"), "");
  EXPECT_EQ(found_after("echo c >> names"), "out/once generated/stale");
  EXPECT_EQ(found_after("echo 'grep -q a out/once' > gen.sh"), "") << "it needs the file";
}

TEST_F(Generated, AGeneratorWithoutOutputHasNotPassed) {
  begin_with("cp names elsewhere");
  EXPECT_EQ(found_after("echo c >> names"), " generated/no-output");
  EXPECT_EQ(found_after("echo /out/ > .gitignore; echo 'cp names out/a' >> gen.sh"), " generated/no-output");
}

TEST_F(Generated, AGeneratorThatCannotRunHasNotPassed) {
  begin_with("cp names out/a", ", requires: [helper]");
  commit_unchecked("names", "c\n");
  EXPECT_THAT(sh("gatehouse check"), exits(3, {"generated/missing-tool"}));
  write_script("../bin/helper", "");
  propose(nlohmann::json::object(), "pull_request_target");
  EXPECT_THAT(sh("actions gatehouse ci"), exits(0, {"generated: ", "runs nothing from a pull request"}));
  EXPECT_EQ(gate_runs(), 0);
  EXPECT_EQ(found_after("echo 'echo broken; exit 4' > gen.sh"), " generated/failed");
}

}  // namespace
}  // namespace gatehouse::test
