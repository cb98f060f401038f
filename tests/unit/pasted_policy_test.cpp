// Policies that were pasted from a web page or a chat.

#include <gmock/gmock.h>

#include "policy/policy.hpp"

namespace gatehouse {
namespace {

TEST(PastedPolicy, TheErrorShowsTheLineAndNamesTheCause) {
  for (const auto& [text, place, cause, line] : std::vector<std::array<std::string, 4>>{
           {"rules:\n\tsignoff: error\n", "p:2:", "with a tab", "<tab>signoff: error"},
           {"rules:\n  size:\n  \tlimit: 5\n", "p:3:", "with a tab", "<tab>limit: 5"},
           {"rules:\n\u00A0\u00A0signoff: error\n", "p:2:", "no-break space",
            "<unusual space><unusual space>signoff: error"},
           {"rules:\n  signoff:\u00A0error\n", "p:2:", "no-break space", "signoff:<unusual space>error"},
           {"version:\u00A01\nrules: {}\n", "p:1:", "no-break space", "version:<unusual space>1"},
           {"guidance:\n  -\u202Fa.md\n", "p:2:", "no-break space", "-<unusual space>a.md"},
           {"```yaml\nversion: 1\n```\n", "p:1:", "code fence", "```yaml"},
           {"version: 1\n```\n", "p:2:", "code fence", "```"},
           {"version: 1\rrules: {}\r", "p:1:", "carriage return", "version: 1<CR>rules: {}"},
           {"# Ours\rrules: {signoff: error}\r", "p:1:", "carriage return", "# Ours<CR>rules"},
           {"version: 1\n# Ours\rtrunk: a\r", "p:2:", "carriage return", "# Ours<CR>trunk"},
           {"trunk: a\u00A0# Why\n", "p:1:", "no-break space", "a<unusual space># Why"},
           {"  ```\n  trunk: a\n  ```\n", "p:1:", "code fence", "```"},
           {"version: 1\ntrunk: a: b\n", "p:2:", "not valid YAML", "trunk: a: b"}}) {
    try {
      parse_policy(text, "p", {});
      ADD_FAILURE() << text;
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), testing::AllOf(testing::StartsWith(place), testing::HasSubstr(cause),
                                               testing::HasSubstr(line)));
    }
  }
}

TEST(PastedPolicy, AnUnusualSpaceBesideAValueIsDroppedAndOneInsideIsKept) {
  const Policy policy = parse_policy("trunk: main\u00A0\nguidance: [a,\u00A0b\u00A0c, '\u00A0d']\n", "p", {});
  EXPECT_EQ(policy.trunk, "main");
  EXPECT_EQ(policy.guidance, (Strings{"a", "b\u00A0c", "\u00A0d"}));
}

}  // namespace
}  // namespace gatehouse
