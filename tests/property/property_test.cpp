// Seeded random inputs, with git or the shell as the reference wherever one of them knows the answer.

#include <random>
#include <set>

#include "base/glob.hpp"
#include "base/shell.hpp"
#include "checks/format/edits.hpp"
#include "git/message.hpp"
#include "kernels/architecture.hpp"
#include "policy/builtin.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Property : public Sandbox {
 protected:
  size_t below(size_t limit) { return random_() % limit; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }
  std::string several(const Strings& choices, size_t most, std::string_view separator) {
    Strings picked(1 + below(most));
    std::ranges::generate(picked, [&] { return pick(choices); });
    return join(picked, separator);
  }

 private:
  std::mt19937 random_{20260101};
};

TEST_F(Property, WordsAreDividedAsTheShellDoes) {
  std::string script;
  std::string expected;
  for (int round = 0; round < 300; ++round) {
    const std::string command =
        several({"a", "-D=", " ", "  ", "''", R"('b "\ c')", R"("d '\" \e \\")", R"(\ )", R"(\")"}, 8, "");
    script += concat("printf '<%s>' start ", command, '\n');
    expected += concat('<', join(shell_words("start " + command), "><"), '>');
  }
  EXPECT_EQ(ok(script), expected);
}

/// Prints NVIDIA's own count of resident blocks for each line of figures.
constexpr std::string_view occupancy_oracle = R"(#include <cuda_occupancy.h>
#include <cstdio>
int main() {
  cudaOccDeviceProp gpu;
  cudaOccFuncAttributes kernel;
  int number, warps, kibibytes, threads;
  while (scanf("%d %d %d %d %zu %d", &number, &warps, &kibibytes, &kernel.numRegs, &kernel.sharedSizeBytes, &threads) == 6) {
    gpu.computeMajor = number / 10, gpu.computeMinor = number % 10, gpu.warpSize = 32, gpu.numSms = 1;
    gpu.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024, gpu.maxThreadsPerMultiprocessor = warps * 32;
    gpu.regsPerBlock = gpu.regsPerMultiprocessor = 65536;
    gpu.sharedMemPerBlock = 48 * 1024, gpu.sharedMemPerMultiprocessor = kibibytes * 1024;
    gpu.reservedSharedMemPerBlock = number >= 80 ? 1024 : 0;
    cudaOccDeviceState state;
    cudaOccResult result;
    const bool known = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, threads, 0) == CUDA_OCC_SUCCESS;
    printf("%d\n", known ? (result.activeBlocksPerMultiprocessor * ((threads + 31) / 32) * 100 + warps / 2) / warps : -1);
  }
})";

TEST_F(Property, OccupancyAgreesWithTheToolkitsCalculator) {
  REQUIRE_PROGRAM("nvcc");
  write("oracle.cpp", occupancy_oracle);
  const Node table = builtin_data("architectures");
  Strings questions;
  Strings answers;
  for (int round = 0; round < 4000; ++round) {
    const Node& limits = table.children[below(table.children.size())];
    const auto architecture = kernels::Architecture::parse(limits.key).value();
    const auto draw = [this](size_t most) { return static_cast<uint32_t>(1 + below(most)); };
    const kernels::Launch launch{draw(below(2) == 0 ? 64 : 255), below(2) == 0 ? 0 : draw(49152),
                                 draw(below(2) == 0 ? 128 : 1024)};
    questions.push_back(concat(architecture.number, ' ', limits["warps"].text, ' ', limits["shared"].text,
                               ' ', launch.registers, ' ', launch.shared_bytes, ' ', launch.block_size));
    answers.push_back(std::to_string(kernels::occupancy(architecture, launch).value()));
  }
  write("questions", join(questions, "\n"));
  const std::string replies = ok("nvcc oracle.cpp -o oracle; ./oracle < questions");
  const Views expected = split(replies, '\n');
  ASSERT_EQ(expected.size(), answers.size());
  EXPECT_LT(std::ranges::count(expected, "-1"), 2000) << "the toolkit knows too few of the architectures";
  for (size_t i = 0; i < answers.size(); ++i) {
    ASSERT_TRUE(expected[i] == "-1" || expected[i] == answers[i])
        << questions[i] << ": " << answers[i] << ", not " << expected[i];
  }
}

TEST_F(Property, GlobsAgreeWithGitignore) {
  ok("git init -q");
  std::set<std::string> paths;
  while (paths.size() < 150) {
    paths.insert(several({"a", "b", "ab", "a.c", ".b"}, 4, "/"));
  }
  write("../paths", join(paths, "\n"));
  for (int round = 0; round < 200; ++round) {
    const std::string pattern = pick({"", "", "/"}) +
                                several({"a", "b", "*", "**", "*.c", "a*", "?", "[ab]", "[!a]*"}, 3, "/") +
                                pick({"", "", "/"});
    write(".gitignore", pattern);
    const Outcome reply = sh("git check-ignore --stdin < ../paths");
    const Views ignored = split(reply.output, '\n');
    for (const std::string& path : paths) {
      ASSERT_EQ(Globs({pattern}).matches(path), includes(ignored, path)) << pattern << " on " << path;
    }
  }
}

TEST_F(Property, QuotedWordsSurviveTheShell) {
  for (int round = 0; round < 50; ++round) {
    const std::string word =
        several({"a", " ", "'", "\"", "$(x)", "`", "\\", "\n", "*", "~", "#", "\xE9", ";", "="}, 8, "");
    ASSERT_EQ(sh("printf %s " + shell_quote(word)).output, word);
  }
}

TEST_F(Property, EditsRebuildTheFormattedTextAndNeverBlameAnUnchangedFile) {
  const Strings pieces{"a", "b", "{", "}", " ", "  ", "\t", "\n", "\n", "\n\n", "\r\n"};
  for (int round = 0; round < 3000; ++round) {
    const std::string text = several(pieces, 30, "");
    std::string formatted = text;
    for (size_t changes = below(5); changes > 0; --changes) {
      formatted.replace(below(formatted.size() + 1), below(3), pick(pieces));
    }
    const auto edits = format::edits_between(text, formatted);
    ASSERT_EQ(format::apply_edits(text, edits), formatted) << testing::PrintToString(text);
    ASSERT_EQ(format::new_edits(edits, {}).size(), edits.size());
    const std::vector<format::OldVersion> same{{text, formatted, text}};
    ASSERT_TRUE(format::new_edits(edits, same).empty()) << testing::PrintToString(text);
  }
}

TEST_F(Property, ThePossibleMessagesIncludeThatOfEverySetting) {
  const std::string cut = " ------------------------ >8 ------------------------";
  const Strings prefixes{"#", "-", "- ", "//", "/", "/*", ";", "#x", "- a"};
  for (int round = 0; round < 1000; ++round) {
    const std::string file = "Subject\n" +
                             several({"", "text ", "# a", "#", "#x a", "#xb", "#x" + cut, "- ab", "- a",
                                      "- b", "// c", "/* d", "#" + cut, "//" + cut},
                                     6, "\n") +
                             '\n';
    const std::string mode = pick({"strip", "whitespace", "verbatim"});
    const git::Cleanup cleanup{pick(prefixes), mode == "strip", below(2) == 0, mode == "verbatim"};
    ASSERT_THAT(git::Cleanup::possible_messages(file, false).value(), testing::Contains(cleanup.apply(file)))
        << file;
  }
}

TEST_F(Property, AnEditorsFileWithAnotherCommentPrefixNeedsGitsConfig) {
  EXPECT_THAT(git::Cleanup::possible_messages("Subject\n# Help\n#\n", true).value(),
              testing::Contains("Subject\n"));
  EXPECT_THAT(git::Cleanup::possible_messages("; Help\nSubject\n#\n", true).value(),
              testing::Contains("Subject\n#\n"));
  for (const char* prefix : {"#x", "##", ";", "REM"}) {
    EXPECT_FALSE(git::Cleanup::possible_messages(concat("Subject\n", prefix, " Help\n", prefix, '\n'), true));
  }
}

/// The hook must refuse exactly when the marked word is in the message that git stores.
TEST_F(Property, HookChecksWhatGitStores) {
  start("rules: {banned-terms: {terms: [marked]}}");
  const std::string cut = " ------------------------ >8 ------------------------";
  size_t refusals = 0;
  for (int round = 0; round < 150; ++round) {
    write("../message",
          "Subject\n" + several({"", "text", "# note", "; note", "#" + cut, "#" + cut, ";" + cut}, 3, "\n") +
              '\n' + pick({"marked", "# marked", "# marked", "#marked", "#marked", "; marked", " # marked"}) +
              pick({"\n", "\nend\n"}));
    const std::string commit = concat(
        "GIT_EDITOR=", pick({"true", ":"}), " git ",
        pick({"", "", "-c core.commentChar=';'", "-c core.commentChar=auto"}), ' ',
        pick({"", "", "-c commit.verbose=true", "-c commit.cleanup=strip", "-c commit.cleanup=scissors"}),
        " commit -q --allow-empty ",
        pick({"-F ../message", "-eF ../message", "--file=../message --edit", "-m \"$(cat ../message)\""}),
        ' ',
        pick({"", "", "-v", "-v", "--verb", "--no-verbose", "--cleanup=strip", "--cleanup whitespace",
              "--cleanup=verbatim", "--cleanup=scissors"}));
    const bool is_stored = contains(ok(commit + " --no-verify; git log -1 --format=%B"), "marked");
    ASSERT_EQ(sh(commit).code != 0, is_stored) << commit << '\n' << read("../message");
    refusals += is_stored ? 1 : 0;
  }
  EXPECT_THAT(refusals, testing::AllOf(testing::Gt(30), testing::Lt(120)));
}

}  // namespace
}  // namespace gatehouse::test
