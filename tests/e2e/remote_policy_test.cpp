// A policy that extends a file in another repository.

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

class RemotePolicy : public CiSandbox {
 protected:
  /// Makes the organisation's repository, and returns "URL@COMMIT".
  std::string publish() const {
    write("../org/policies/base.yaml", "extends: [recommended, ./terms.yaml]\n");
    write("../org/policies/terms.yaml", "rules: {banned-terms: {terms: [zeus]}}\n");
    return ok(R"(cd "$SANDBOX/org"; git init -q; git add .; git commit -qm Policy; pin=$(git rev-parse HEAD)
      echo 'rules: {}' > policies/terms.yaml; git commit -qam Later; echo "file://$PWD@$pin")");
  }
  void extend(const std::string& entry) const {
    write(".gatehouse.yaml", concat("extends: ['", entry, "']\n"));
  }
};

TEST_F(RemotePolicy, IsFetchedOnceAndBlocksWhenItCannotBe) {
  fs::create_directories(repo());
  begin(concat("extends: ['", publish(), ":policies/base.yaml']"));
  ok("export GATEHOUSE_CACHE_DIR=$SANDBOX/first; git commit -q --allow-empty -m Fine; mv ../org ../gone");
  EXPECT_THAT(sh("GATEHOUSE_CACHE_DIR=$SANDBOX/first git commit --allow-empty -m Zeus"),
              refused("banned-terms/found"));
  EXPECT_THAT(sh("GATEHOUSE_CACHE_DIR=$SANDBOX/second gatehouse check"),
              exits(3, {"is not in the cache and could not be fetched"}));
  EXPECT_THAT(sh("export GATEHOUSE_CACHE_DIR=$SANDBOX/first; gatehouse cache clear; gatehouse check"),
              exits(3, {"is not in the cache and could not be fetched"}));

  write(".gatehouse.yaml", "version: 1\n");
  ok("git commit -qam Repair");
  propose();
  EXPECT_THAT(codes("GATEHOUSE_CACHE_DIR=$SANDBOX/second actions gatehouse ci"),
              ElementsAre("policy/mended (warn)"));
}

TEST_F(RemotePolicy, MustBePinnedToAFileThatExists) {
  start();
  const std::string pin = publish();
  for (const auto& [entry, error] : std::vector<std::pair<std::string, std::string>>{
           {pin.substr(0, pin.rfind('@')) + "@main:policies/base.yaml", "with the commit's full id"},
           {pin, "write URL@COMMIT:PATH"},
           {pin + ":other.yaml", "does not exist"},
           {pin + ":../base.yaml", "outside the repository"}}) {
    extend(entry);
    EXPECT_THAT(sh("gatehouse rules"), exits(2, {error})) << entry;
  }
}

}  // namespace
}  // namespace gatehouse::test
