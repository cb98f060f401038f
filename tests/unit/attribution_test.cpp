#include <nlohmann/json.hpp>

#include "checks/attribution/credit.hpp"
#include "checks/attribution/pull_request.hpp"
#include "policy/builtin.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::attribution {
namespace {

void expect_verdicts(const std::string& file, size_t least_cases) {
  const std::string text = read_file(GATEHOUSE_SOURCE_DIR "/tests/data/" + file).value();
  const Views cases = split(text, '\n');
  ASSERT_GE(cases.size(), least_cases);
  for (const std::string policy : {"ai", "strict"}) {
    AttributionSettings settings;
    settings.policy = enum_named<AttributionSettings::Policy>(policy);
    for (const std::string_view line : cases) {
      const auto sample = nlohmann::json::parse(line);
      const std::string message = sample["message"];
      for (const std::string& spelling : {message, replace_all(message, "\n", "\r\n"), message + "\n\n"}) {
        EXPECT_EQ(find_credits(spelling, settings).empty() ? "accept" : "reject",
                  sample[policy].get<std::string>())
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
  const auto credits =
      find_credits("Caf\xE9\n\n\xFF Generated with Claude Code\n\nMade-with: Cursor (\xE9)\n", {});
  ASSERT_EQ(credits.size(), 2);
  EXPECT_EQ(credits[0].begin, 2);
  EXPECT_EQ(credits[1].tool->name, "Cursor");
}

TEST(Attribution, EveryPatternCompilesAndCanBeReachedThroughACue) {
  const Node data = builtin_data("attribution");
  for (const AiTool& tool : ai_tools()) {
    for (const std::string& phrase : catalog().phrases) {
      EXPECT_FALSE(pattern(phrase, &tool).occurs_in("Plain text."));
    }
    for (const Node& field : data["tools"][tool.name].children) {
      EXPECT_THAT((Views{"cues", "name", "word", "alias", "bot", "address", "link", "key", "marker", "sign",
                         "description", "unlisted"}),
                  testing::Contains(field.key));
      for (const std::string& expression : field.texts()) {
        EXPECT_FALSE(pattern(expression, &tool).matches_all_of("")) << expression;
        const bool has_cue =
            std::ranges::any_of(tool.cues, [&](const auto& cue) { return contains(lower(expression), cue); });
        // The last entry's forms name no tool; they are reached through the words around them.
        EXPECT_TRUE(has_cue || &tool == &ai_tools().back()) << tool.name << ": " << expression;
      }
    }
  }
}

TEST(Attribution, EachFormHasItsCodeUnderEachPolicy) {
  struct Case {
    const char* body;
    const char* under_ai;
    const char* under_strict;
  };
  const auto kinds_in = [](const std::string& message, const AttributionSettings& settings) {
    Strings kinds;
    for (const Credit& credit : find_credits(message, settings)) {
      kinds.push_back(replace_all(finding_for(credit, message_lines(message)).code, "attribution/", ""));
    }
    return join(kinds, " ");
  };
  AttributionSettings ai;
  ai.allow = {"Assisted-by:"};
  AttributionSettings strict = ai;
  strict.policy = AttributionSettings::Policy::strict;
  for (const Case& one : std::vector<Case>{
           {"Co-authored-by: Claude <noreply@anthropic.com>", "ai-trailer", "ai-trailer"},
           {"Co-authored-by: Copilot <1+Copilot@users.noreply.github.com>\n\nMore text.", "ai-trailer",
            "ai-trailer"},
           {R"(Done.\n\nCo-authored-by: Claude <noreply@anthropic.com>)", "ai-credit", "ai-credit"},
           {"Generated with Claude Code", "ai-credit", "ai-credit"},
           {"This patch was written\nwith ChatGPT.", "ai-credit", "ai-credit"},
           {"https://claude.ai/share/0a1b2c", "ai-link", "ai-link"},
           {"Co-authored-by: Claude Monet <claude@example.org>", "", "trailer"},
           {"Reviewed-by: Devin Smith <devin@example.org>", "", "trailer"},
           {"Note: it is slow.", "", "closing-paragraph"},
           {"Assisted-by: Claude <noreply@anthropic.com>", "", ""},
           {"Add a backend for Claude Code.", "", ""},
           {"The list is generated with a cursor.", "", ""},
           {"Refuse \"Generated with Claude Code\" in messages.", "", ""},
           {"See https://docs.anthropic.com/en/api for the limits.", "", ""}}) {
    const std::string message = concat("Add it\n\n", one.body, '\n');
    EXPECT_EQ(kinds_in(message, ai), one.under_ai) << one.body;
    EXPECT_EQ(kinds_in(message, strict), one.under_strict) << one.body;
  }
}

TEST(Attribution, StrippingAPullRequestRemovesOnlyCredit) {
  for (const auto& [before, after] :
       {std::pair("Text.\n\nGenerated with Claude Code\n", "Text."),
        {"Text.\n<!-- CURSOR_SUMMARY -->\nIt adds.\n<!-- /CURSOR_SUMMARY -->\nMore.", "Text.\nMore."},
        {"```\nGenerated with Claude Code\n```\n", "```\nGenerated with Claude Code\n```\n"},
        {"```\nlog\n\nGenerated with Claude Code\n", "```\nlog"},
        {"It works. Generated with Claude Code.", "It works. Generated with Claude Code."}}) {
    EXPECT_EQ(without_credit({.base = {}, .description = before}, {}).description, after);
  }
  for (const auto& [before, after] : {std::pair("Add it (Generated with Claude Code)", "Add it"),
                                      {"Add it - Generated with Claude Code", "Add it"},
                                      {"Add it (for Claude Code)", "Add it (for Claude Code)"}}) {
    EXPECT_EQ(without_credit({.base = {}, .title = before}, {}).title, after);
  }
}

}  // namespace
}  // namespace gatehouse::attribution
