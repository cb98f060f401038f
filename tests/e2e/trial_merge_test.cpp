// The merges that stack-check tries, which must leave the repository alone.

#include "git/scratch_objects.hpp"
#include "git/tree.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class TrialMerge : public Sandbox {};

TEST_F(TrialMerge, FollowsARenameAndRunsNoFilterAndWritesNothing) {
  ok(R"(git init -q; seq 20 > old; echo 'new filter=x' > .gitattributes; git add -A; git commit -qm Start
    git switch -qc conflicting; sed -i 1s/1/uno/ old; git commit -qam Edit
    git switch -qc edited main; sed -i 20s/20/twenty/ old; git commit -qam Edit
    git switch -q main; git mv old new; sed -i 1s/1/one/ new; git commit -qam Rename
    git config filter.x.smudge ./missing; git config filter.x.required true; git config core.splitIndex true)");
  const std::string state = "find .git -type f -exec cksum {} + | sort";
  const std::string before = ok(state);
  const auto repository = git::Repository::open(repo()).value();
  const auto commit = [&repository](const char* name) { return repository.find_commit(name).value(); };

  const git::ScratchObjects scratch(repository);
  const git::Oid merged = scratch.merge(commit("main"), commit("edited")).value();
  EXPECT_THAT(read_committed_file(scratch.repository(), merged, "new").value(),
              testing::AllOf(testing::StartsWith("one\n"), testing::EndsWith("twenty\n")));
  EXPECT_FALSE(scratch.merge(commit("main"), commit("conflicting")));
  EXPECT_EQ(ok(state), before);
}

}  // namespace
}  // namespace gatehouse::test
