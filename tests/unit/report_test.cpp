// How each format of a report escapes text from the repository. The expected values follow CommonMark,
// GitHub's documentation of workflow commands, RFC 8259 and SARIF 2.1.0.

#include <gmock/gmock.h>

#include "base/json.hpp"
#include "report/actions_log.hpp"
#include "report/json.hpp"
#include "report/markup.hpp"
#include "report/wording.hpp"

namespace gatehouse {
namespace {

void expect_all(const std::function<std::string(std::string_view)>& convert,
                const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [raw, expected] : cases) {
    EXPECT_EQ(convert(raw), expected) << raw;
  }
}

Report report_with(Finding finding) {
  return {.results = {{.rule = "r", .findings = {std::move(finding)}}}};
}

TEST(Escaping, MarkdownText) {
  expect_all(markup::escaped, {{"plain, é", "plain, é"},
                               {"*a* _b_ ~c~ $d$", R"(\*a\* \_b\_ \~c\~ \$d\$)"},
                               {"![a](b)", R"(\!\[a\](b))"},
                               {"<b>&amp;", R"(\<b\>\&amp;)"},
                               {"@team #1 GH-2", "@&#8203;team #&#8203;1 GH-&#8203;2"},
                               {"https://a WWW.b", "https:/&#8203;/a WWW&#8203;.b"},
                               {"a\n- b", R"(a\\x0a- b)"}});
}

TEST(Escaping, MarkdownCode) {
  expect_all(
      markup::code_span,
      {{"", ""}, {"<a>", "`<a>`"}, {"`a", "`` `a ``"}, {"a``b", "``` a``b ```"}, {"a\nb", R"(`a\x0ab`)"}});
  expect_all(markup::prose, {{"run `a_b` on c_d", R"(run `a_b` on c\_d)"},
                             {"run `cat 'a`b'`", "run `` cat 'a`b' ``"},
                             {"open `<b>", R"(open \`\<b\>)"},
                             {"``<b>``", R"(\`\`\<b\>\`\`)"}});
  expect_all([](std::string_view raw) { return markup::code_block(raw); },
             {{"a\r\n\nb\n", "```\na\n\nb\n```\n"},
              {"```", "````\n```\n````\n"},
              {" ::error::a", "```\n :\u200B:error::a\n```\n"},
              {"std::a ##[b]", "```\nstd::a ##\\x5bb]\n```\n"}});
  EXPECT_EQ(markup::table_row({"a|b", "c"}), "| a\\|b | c |\n");
}

TEST(Escaping, Annotations) {
  expect_all(
      [](std::string_view raw) {
        return render_annotations(report_with({"c", std::string(raw)}));
      },
      {{"100%, a:b", "::error title=c::100%25, a:b\n"},
       {"a\n::warning::b", "::error title=c::a%0A::warning::b\n"},
       {"a\rb", "::error title=c::a\\x0db\n"},
       {'a' + join(Views(3000, "é"), ""), concat("::error title=c::a", join(Views(1999, "é"), ""), '\n')}});
  expect_all(
      [](std::string_view raw) {
        return render_annotations(report_with({"c", "m", "", std::string(raw)}));
      },
      {{"a,line=9", "::error file=a%2Cline=9,title=c::m\n"},
       {"a::b\nc", "::error file=a%3A%3Ab%0Ac,title=c::m\n"}});
}

TEST(Escaping, JsonAndSarif) {
  expect_all([](std::string_view raw) { return JsonText(raw).str(); },
             {{"\"\\\n\x01", R"("\"\\\n\u0001")"}, {"é", "\"é\""}, {"a\xff", "\"a\uFFFD\""}});
  EXPECT_EQ(JsonText(JsonObject{{"a", JsonArray{1, true, JsonText(), 0.5}}, {"b", JsonObject()}}).str(),
            "{\n  \"a\": [\n    1,\n    true,\n    null,\n    0.5\n  ],\n  \"b\": {}\n}");
  const Report report = report_with({"c", "##[a] {0}"});
  EXPECT_THAT(render_json(report), testing::HasSubstr(R"("##\u005ba] {0}")"));
  const JsonValue run = JsonValue::parse(render_sarif(report))["runs"].items().at(0);
  EXPECT_EQ(run["results"].items().at(0)["message.text"].text(), R"(##\[a\] {{0}})");
}

TEST(Wording, TheLocationOfAFinding) {
  const git::Oid commit(std::string(40, 'a'));
  const std::vector<std::pair<Finding, std::string>> cases{
      {{"c", "m"}, ""},
      {{"c", "m", "", "a.cu"}, "a.cu"},
      {{"c", "m", "", "a.cu", 12, commit}, "a.cu:12"},
      {{"c", "m", "", "", 2}, "line 2"},
      {{"c", "m", "", "", 0, commit}, "commit aaaaaaaaaa"},
      {{"c", "m", "", "", 2, commit}, "commit aaaaaaaaaa, line 2"},
      {{.code = "c", .message = "m", .line = 3, .part = "description"}, "description, line 3"},
  };
  for (const auto& [finding, expected] : cases) {
    EXPECT_EQ(location_of(finding), expected);
  }
}

}  // namespace
}  // namespace gatehouse
