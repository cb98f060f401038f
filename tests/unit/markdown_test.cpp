#include "report/markdown.hpp"

#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

using testing::HasSubstr;

std::string markdown_of(Result result) {
  Report report;
  report.results = {std::move(result)};
  return render_markdown(report);
}

TEST(Markdown, TextFromTheRepositoryStaysText) {
  const std::string text = markdown_of({.rule = "kernels",
                                        .findings = {{.code = "c",
                                                      .message = "<img> [a](b) @team #12\n# `",
                                                      .path = "a`b.cu",
                                                      .detail = "```\n@team"}},
                                        .tables = {{1, {{"Kernel", "Stack"}, {"op<a|b>", "1 -> 2"}}}}});
  EXPECT_THAT(text, HasSubstr(R"(`` a`b.cu ``: \<img\> \[a\](b) @&#8203;team #&#8203;12\\x0a#&#8203; \`)"));
  EXPECT_THAT(text, HasSubstr("  ````\n  ```\n  @team\n  ````\n"));
  EXPECT_THAT(text, HasSubstr(R"(| `op<a\|b>` | 1 -> 2 |)"));
}

TEST(Markdown, FitsIntoOneComment) {
  const std::string text = markdown_of(
      {.rule = "kernels", .tables = {{1, std::vector(5000, Strings{std::string(50, 'k'), "1"})}}});
  EXPECT_LT(text.size(), 65'536);
  EXPECT_THAT(text, HasSubstr("The rest is left out"));
}

}  // namespace
}  // namespace gatehouse
