#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Message : public Sandbox {
 protected:
  Outcome commit(std::string_view message, const std::string& options = "") const {
    write("../message", message);
    return sh("git commit -q --allow-empty -F ../message " + options);
  }
  std::string stored() const { return ok("git log -1 --format=%B"); }
};

TEST_F(Message, RefusedMessageCanBeReused) {
  start();
  const Outcome outcome = commit("Keep me\n\n#12 stays too.\n\nMade-with: Cursor\n");
  EXPECT_THAT(outcome, exits(1, {"line 5: a trailer credits Cursor"}));
  ok("git commit -q --allow-empty -m 'Another commit overwrites the file of git'");
  const std::string command(trim(outcome.output.substr(outcome.output.find("git commit"))));
  ok("GIT_EDITOR='sed -i /Made-with/d' " + command + " --allow-empty");
  EXPECT_EQ(stored(), "Keep me\n\n#12 stays too.");
}

TEST_F(Message, IsSavedWhenThePolicyIsBad) {
  start();
  write(".gatehouse.yaml", "rule: {}\n");
  write(".git/COMMIT_EDITMSG", "Precious\n");
  EXPECT_THAT(sh(".git/hooks/commit-msg .git/COMMIT_EDITMSG"), exits(2, {"did you mean 'rules'?", "saved"}));
  EXPECT_EQ(read(".git/GATEHOUSE_REFUSED_MSG"), "Precious\n");
}

TEST_F(Message, MergeMessageIsChecked) {
  start("rules: {signoff: error, subject: {conventional: true}}");
  ok("git switch -qc side; git commit -q --allow-empty -sm 'fix: a'; git switch -q main");
  EXPECT_THAT(sh("git merge -q --no-ff side -m " + credited), refused("attribution/ai-trailer"));
  EXPECT_THAT(sh("git merge --abort; git merge -q --no-ff --no-edit side; git commit -q --amend --no-edit; "
                 "git push -q"),
              accepted());
}

TEST_F(Message, DisclosureCanBeAllowedUnderBothPolicies) {
  start();
  for (const char* policy : {"ai", "strict"}) {
    write(".gatehouse.yaml", concat("rules: {attribution: {allow: [Assisted-by], policy: ", policy, "}}"));
    EXPECT_THAT(commit("Add\n\nassisted-by: Claude Code <noreply@anthropic.com>\n"), accepted()) << policy;
    EXPECT_THAT(commit("Add\n\nAssisted-by: Codex\nCo-authored-by: Codex\n"), refused("line 4")) << policy;
  }
}

TEST_F(Message, StrictAsksToRephraseAClosingParagraph) {
  start("extends: [no-trailers]");
  EXPECT_THAT(commit("Add\n\nNote: it is slow.\n"), exits(1, {"attribution/closing-paragraph", "rephrase"}));
}

TEST_F(Message, StripRemovesOnlyTheCredit) {
  start("rules: {attribution: {strip: true}}");
  EXPECT_THAT(commit("Add\n\nWhy.\n\n🤖 Generated with [Claude Code](https://claude.com/claude-code)\n\n"
                     "Co-authored-by: Bob Example <bob@example.com>\nCo-Authored-By:\n Claude "
                     "<noreply@anthropic.com>\n"),
              exits(0, {"removed: 🤖 Generated with"}));
  EXPECT_EQ(stored(), "Add\n\nWhy.\n\nCo-authored-by: Bob Example <bob@example.com>");
  EXPECT_THAT(commit("Add\n\nIt was slow. This patch was written by Codex.\n"),
              refused("attribution/ai-credit"));
  EXPECT_THAT(sh("echo " + credited + " | gatehouse message -"), exits(1));
  EXPECT_THAT(commit("Add\n\nGenerated with Codex. It was slow.\n"), refused("attribution/ai-credit"));
  EXPECT_THAT(sh("git commit -q --allow-empty -nm " + credited + "; git push -q"),
              refused("attribution/ai-trailer"));
}

TEST_F(Message, AiAuthorOrCommitterCanBeRefused) {
  const std::string by_tool = "--author='Claude <noreply@anthropic.com>'";
  start();
  EXPECT_THAT(commit("Add\n", by_tool), accepted());
  commit_unchecked(".gatehouse.yaml", "rules: {attribution: {refuse-ai-author: true}}");
  EXPECT_THAT(sh("git push -q"), refused("the author, Claude <noreply@anthropic.com>"));
  EXPECT_THAT(commit("Add\n", by_tool), refused("attribution/ai-author"));
  EXPECT_THAT(commit("Add\n", "--author='Alice Example (aider) <alice@example.com>'"), refused("is aider"));
  EXPECT_THAT(commit("Add\n", "--author='Claude Placeholder <claude@example.com>'"), accepted());
  EXPECT_THAT(sh("git -c committer.email=cursoragent@cursor.com commit -q --allow-empty -m Add"),
              refused("the committer"));
}

TEST_F(Message, SignoffMustMatchTheAuthor) {
  start("rules: {signoff: {level: error}}");
  EXPECT_THAT(commit("Add\n"), exits(1, {"signoff/missing", "git commit -s"}));
  EXPECT_THAT(commit("Add\n", "-s --author='Bob Example <bob@example.com>'"), refused("signoff/mismatch"));
  EXPECT_THAT(commit("Add\r\n\r\nsigned-off-by: alice example <ALICE@example.com>\r\n"), accepted());
  EXPECT_THAT(commit("Add\n", "-s"), accepted());
  EXPECT_THAT(sh("git push -q"), accepted());
  EXPECT_THAT(sh("git commit -q --allow-empty -nm Add; git push -q"), refused("signoff/missing"));
}

TEST_F(Message, SignatureIsRequiredAtPush) {
  REQUIRE_PROGRAM("ssh-keygen");
  start("rules: {signature: error}");
  EXPECT_THAT(commit("Add\n\ngpgsig in the message is no signature\n"), accepted());
  EXPECT_THAT(sh("git push -q"), refused("signature/missing"));
  ok("ssh-keygen -qt ed25519 -N '' -f ../key; git config gpg.format ssh; git config user.signingKey "
     "\"$SANDBOX/key\"");
  EXPECT_THAT(sh("git commit -q --allow-empty --amend --no-edit -S; git push -q"), accepted());
}

TEST_F(Message, SubjectRules) {
  start("rules: {subject: {max-length: 24, conventional: true, pattern: '#\\d+$'}}");
  EXPECT_THAT(commit("fix(io)!: éééééééééé #12\n"), accepted());
  EXPECT_THAT(commit("fix(io)!: ééééééééééé #12\n"), refused("has 25 characters"));
  EXPECT_THAT(commit("fix: short\nbut it runs on and on #1\n"), refused("subject/too-long"));
  EXPECT_THAT(commit("mend: it #1\n"), refused("subject/not-conventional"));
  EXPECT_THAT(commit("fix: it\n"), refused("subject/pattern"));
  EXPECT_THAT(commit("Revert \"fix: a subject that git made longer\"\n"), accepted());
  EXPECT_THAT(sh("git commit -q --allow-empty --fixup HEAD"), accepted());
  EXPECT_THAT(sh("git push -q"), exits(1, {"subject/fixup", "--autosquash"}));
}

TEST_F(Message, BannedTerms) {
  start("rules: {banned-terms: {terms: [wip, 'top secret', 'c++'], patterns: ['BUG-\\d+']}}");
  EXPECT_THAT(commit("Wipe the buffer\n"), accepted());
  EXPECT_THAT(commit("WIP: buffer\n"), refused("\"WIP\" is banned"));
  EXPECT_THAT(commit("Add\n\nIt is top\nsecret.\n"), refused("line 3: \"top secret\""));
  EXPECT_THAT(commit("Use C++ now\n"), refused("banned-terms/found"));
  EXPECT_THAT(commit("Close BUG-12\n"), refused("\"BUG-12\""));
}

TEST_F(Message, PathsLimitARuleToCommitsThatTouchThem) {
  start("rules: {signoff: {paths: [kernel/]}}");
  write("docs/a", "a\n");
  write("kernel/b", "b\n");
  EXPECT_THAT(sh("git add docs; git commit -qm Docs; git push -q"), accepted());
  EXPECT_THAT(sh("git add kernel; git commit -qm Kernel"), refused("signoff/missing"));
  EXPECT_THAT(sh("git commit -qnm Kernel; git push -q"), refused("signoff/missing"));
}

TEST_F(Message, CommandWorksOutsideARepository) {
  write("plain", "Add\n\n# Generated with Claude Code\nText.\n");
  write("edited", "Add\n\n# Generated with Claude Code\n#\n");
  EXPECT_THAT(sh("gatehouse message plain"), exits(1, {"attribution/ai-credit"}));
  EXPECT_THAT(sh("gatehouse message --cleanup strip plain"), accepted());
  EXPECT_THAT(sh("gatehouse message edited"), accepted());
  EXPECT_THAT(sh("echo " + credited + " | gatehouse message -"), exits(1));
  EXPECT_THAT(sh("gatehouse message absent"), exits(2, {"there is no file absent"}));
  EXPECT_THAT(sh("yes line | head -c 2000000 | gatehouse message -"), exits(2, {"larger than 1 MiB"}));
}

TEST_F(Message, ALineThatTheConfigMakesACommentDoesNotCount) {
  start("rules: {signoff: error}");
  const std::string message = "Add it\n\nSigned-off-by: Alice Example <alice@example.com>\n";
  EXPECT_THAT(commit(message), accepted());
  ok("git config core.commentChar S; git config core.editor true");
  EXPECT_THAT(commit(message, "--edit"), refused("signoff/missing"));
}

TEST_F(Message, HookNeedsNoGitForAListOrForAnEditorsComments) {
  start();
  write_script("../bin/git", "touch \"$SANDBOX/git-ran\"; exit 1");
  write("../list", "Add it\n\n- one\n- two\n");
  write("../edited", "Add it\n\n# Please enter the commit message.\n#\n");
  EXPECT_THAT(sh("GIT_EDITOR=: .git/hooks/commit-msg ../list; .git/hooks/commit-msg ../edited"), accepted());
  EXPECT_FALSE(fs::exists(top() / "git-ran"));
}

TEST_F(Message, HookNeedsNoGitForAPlainMessage) {
  start();
  write("../message", "Add it\n\nBecause.\n");
  EXPECT_THAT(sh("GIT_EDITOR=: " + only_on_path("true") + ".git/hooks/commit-msg ../message"), accepted());
}

}  // namespace
}  // namespace gatehouse::test
