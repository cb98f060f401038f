// What `cmake --install` and CPack make of this build. ci/package does the same from a clone, and deletes it.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Packaging : public Sandbox {
 protected:
  void SetUp() override {
    environment().set("BUILD", fs::path(GATEHOUSE_PROGRAMS_DIR).parent_path().native());
  }

  /// With none of the build's programs on PATH.
  void expect_main_job_from(const std::string& prefix) {
    start(counting_gate);
    environment().set("PATH", concat(prefix, "/bin:", env_value("PATH")));
    ok("gatehouse install");
    EXPECT_THAT(read(".git/hooks/pre-commit"), HasSubstr(prefix));
    EXPECT_THAT(ok("readelf -d \"$(command -v gatehouse)\""), Not(HasSubstr(GATEHOUSE_SOURCE_DIR "/build")));
    write("a.cpp", untidy);
    EXPECT_THAT(sh("git add -A; git commit -qm Add"), refused("format/unformatted"));
    EXPECT_THAT(sh("gatehouse fix; git commit -qm " + credited), refused("attribution/ai-trailer"));
    EXPECT_THAT(sh("git commit -qm Add; prsize; git push -q"), accepted());
    commit_unchecked("a.txt", "BROKEN\n");
    EXPECT_THAT(sh("git push -q"), refused("gate/failed"));
    for (const char* file :
         {"bin/kernels-check", "bin/stack-check", "bin/gatehouse-agent-hook", "share/man/man1/prsize.1",
          "share/gatehouse/policy.schema.json", "share/doc/gatehouse/docs/policy.md"}) {
      EXPECT_TRUE(fs::exists(fs::path(prefix) / file)) << file;
    }
  }
};

TEST_F(Packaging, AnInstalledTreeWorksAfterItIsMoved) {
  ok("cmake --install \"$BUILD\" --prefix ../first; mv ../first '../moved here'");
  expect_main_job_from(top() / "moved here");
}

TEST_F(Packaging, TheDebNamesItsDependenciesAndWorks) {
  REQUIRE_PROGRAM("dpkg-shlibdeps");
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "dpkg-shlibdeps takes many minutes over a sanitizer's symbols";
#endif
  ok(R"(cpack --config "$BUILD/CPackConfig.cmake" -G DEB -D CPACK_DEBIAN_COMPRESSION_TYPE=none -B ../packages
    dpkg-deb --extract ../packages/*.deb ../root)");
  const std::string depends = ok("dpkg-deb --field ../packages/*.deb Depends");
  EXPECT_THAT(depends,
              testing::AllOf(HasSubstr("git (>= 1:2.34)"), HasSubstr("libc6"), HasSubstr("libgit2-")));
  EXPECT_THAT(sh("apt-get install --simulate ../packages/*.deb"), accepted());
  EXPECT_TRUE(fs::exists(top() / "root/usr/share/zsh/vendor-completions/_gatehouse"));
  expect_main_job_from(top() / "root/usr");
}

}  // namespace
}  // namespace gatehouse::test
