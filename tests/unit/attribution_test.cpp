#include <nlohmann/json.hpp>

#include "checks/attribution/detector.hpp"
#include "policy/builtin.hpp"
#include "policy/yaml.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::attribution {
namespace {

void expect_verdicts(const std::string& file, size_t least_cases) {
  const std::string text = read_file(GATEHOUSE_SOURCE_DIR "/tests/data/" + file).value();
  const Views cases = split(text, '\n');
  ASSERT_GE(cases.size(), least_cases);
  for (const std::string policy : {"ai", "strict"}) {
    Detector detector(enum_named<AttributionSettings::Policy>(policy));
    for (const std::string_view line : cases) {
      const auto sample = nlohmann::json::parse(line);
      const std::string message = sample["message"];
      for (const std::string& spelling : {message, replace_all(message, "\n", "\r\n"), message + "\n\n"}) {
        EXPECT_EQ(detector.examine(spelling).empty() ? "accept" : "reject", sample[policy].get<std::string>())
            << sample["id"] << " under " << policy << ":\n"
            << spelling;
      }
    }
  }
}

TEST(Attribution, CommonForms) {
  expect_verdicts("attribution.jsonl", 89);
}

TEST(Attribution, RarerFormsAndNearMisses) {
  expect_verdicts("attribution_more.jsonl", 70);
}

TEST(Attribution, BytesThatAreNotUtf8HideNothing) {
  Detector detector(AttributionSettings::Policy::ai);
  const auto credits =
      detector.examine("Caf\xE9\n\n\xFF Generated with Claude Code\n\nMade-with: Cursor (\xE9)\n");
  ASSERT_EQ(credits.size(), 2);
  EXPECT_EQ(credits[0].begin, 2);
  EXPECT_EQ(credits[1].tool->key, "Cursor");
}

TEST(Attribution, EveryPatternCompilesAndCanBeReachedThroughACue) {
  Patterns patterns;
  const Node data = builtin_data("attribution");
  for (const Tool& tool : data["tools"].children) {
    for (const Node& phrase : patterns.phrases().children) {
      EXPECT_FALSE(patterns.pattern(phrase.text, &tool).occurs_in("Plain text."));
    }
    for (const Node& field : tool.children) {
      EXPECT_THAT((Views{"cues", "name", "word", "alias", "bot", "address", "link", "key", "marker"}),
                  testing::Contains(field.key));
      for (const std::string& expression : field.texts()) {
        EXPECT_FALSE(patterns.pattern(expression, &tool).matches_all_of("")) << expression;
        const bool has_cue = std::ranges::any_of(
            tool["cues"].texts(), [&](const auto& cue) { return contains(lower(expression), cue); });
        // The last entry's forms name no tool; they are reached through the words around them.
        EXPECT_TRUE(has_cue || &tool == &data["tools"].children.back()) << tool.key << ": " << expression;
      }
    }
  }
}

}  // namespace
}  // namespace gatehouse::attribution
