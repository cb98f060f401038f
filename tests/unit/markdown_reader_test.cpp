#include <gmock/gmock.h>

#include "code/markdown.hpp"

namespace gatehouse::markdown {
namespace {

TEST(MarkdownReader, CodeBlocksAndCommentsAreNotVisible) {
  for (const auto& [source, visible] : std::vector<std::pair<std::string, std::string>>{
           {"a\n```\nb\n```\nc\n", "a c"},
           {"a\n~~~ sh\nb\n```\n~~~\nc\n", "a c"},
           {"````\n```\nb\n```\n````\nc\n", "c"},
           {"a\n```\nb\n", "a ``` b"},
           {"- a\n  ```\nb\n  ```\n\nc\n", "- a b ``` c"},
           {"a\n```\nb\n```", "a"},
           {"- a\n  ```\n  b\n  ```\n- c\n", "- a - c"},
           {"- a\n  ```\n  b\n- c\n", "- a - c"},
           {"> ```\n> b\n> ```\nc\n", "c"},
           {"<details>\n```\nb\n```\n</details>\n", "<details> </details>"},
           {"a\n\n    ```\n    b\n    ```\n\nc\n", "a c"},
           {"a\n\n    b\n", "a b"},
           {"```a``` b\nc\n", "```a``` b c"},
           {"a\rb\n```\nc\n```\nd\n", "a b d"},
           {"a <!-- b --> c\n", "a c"},
           {"<!--\n```\n-->\na\n", "a"},
           {"```\n<!--\n```\na\n-->\n", "a -->"},
           {"`<!--` a `-->`\n", "`<!--` a `-->`"},
           {"a <!-- b\n", "a <!-- b"},
           {"a\n<!-- b\nc\n", "a"},
           {"", ""}}) {
    for (const std::string& text : {source, "\xEF\xBB\xBF" + replace_all(source, "\n", "\r\n")}) {
      EXPECT_EQ(join(split_words(without_code_and_comments(text)), " "), visible) << text;
    }
  }
  EXPECT_EQ(without_code_and_comments("a `b` c\n", CodeSpans::remove), "a  c\n");
}

TEST(MarkdownReader, OutlineHasHeadingsItemsAndText) {
  const auto outline = [](std::string_view text, Syntax syntax) {
    Strings blocks;
    for (const Block& block : outline_of(text, syntax)) {
      blocks.push_back(concat("hitc!"[static_cast<size_t>(block.kind)], block.depth, ':', block.text));
    }
    return join(blocks, "|");
  };
  for (const auto& [text, blocks] : {std::pair("# A\n\nB\n---\n", "h1:A|h2:B"),
                                     {"- a\n  b\n  - c\n\nd\n", "i0:a b|i2:c|t0:d"},
                                     {"**A**\n```\n# b\n```\n", "h20:A|c0:# b"},
                                     {"<img src=a>\n## B\n", "t0:<img src=a>|h2:B"}}) {
    EXPECT_EQ(outline(text, Syntax::markdown), blocks) << text;
  }
  EXPECT_EQ(outline("A\n~~~\n\nB\n^^^\n\n* c\n", Syntax::restructured_text), "h1:A|h2:B|i0:c");
}

TEST(MarkdownReader, AnchorsAreThoseOfGitHub) {
  EXPECT_THAT(parse("# Use `a_b`, now!\n# Same\n# Same\n<a name=\"Old\"></a>\n```\n# Code\n```\n").anchors,
              testing::UnorderedElementsAre("use-a_b-now", "same", "same-1", "old"));
}

}  // namespace
}  // namespace gatehouse::markdown
