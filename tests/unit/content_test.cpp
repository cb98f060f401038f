// What each text rule finds in one file.

#include <gmock/gmock.h>

#include "checks/registry.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

struct Sample {
  std::string path;
  std::string text;
  /// "kind:line" for each finding, with "?" after a warning.
  std::string findings{};
};

TextCheck text_check_of(const std::string& rule, const std::string& settings) {
  const Policy policy = parse_policy(concat("rules: {", rule, ": ", settings, '}'), "test", {});
  const std::vector<Rule> rules = all_rules();
  return std::ranges::find(rules, rule, &Rule::id)->text_check(*policy.rule(rule));
}

void expect_findings(const std::string& rule, const std::string& settings,
                     const std::vector<Sample>& samples) {
  const TextCheck check = text_check_of(rule, settings);
  for (const Sample& sample : samples) {
    for (const std::string& bytes : {sample.text, "\xEF\xBB\xBF" + replace_all(sample.text, "\n", "\r\n")}) {
      Strings found;
      for (const TextFinding& finding : check.run(rule, TextFile(sample.path, bytes))) {
        found.push_back(concat(finding.kind, ':', finding.line, finding.level == Level::warn ? "?" : ""));
      }
      EXPECT_EQ(join(found, " "), sample.findings) << sample.path << ":\n" << bytes;
    }
  }
}

TEST(Content, ConflictMarkers) {
  const std::string conflict = "<<<<<<< HEAD\na\n||||||| base\nb\n=======\nc\n>>>>>>> 1a2b3c4 (Fix it)\n";
  expect_findings("conflict-markers", "{}",
                  {{"a.c", conflict + "x\n" + conflict, "found:1 found:9"},
                   {"a.md", "# A\n" + conflict, "found:2"},
                   {"a.c", "a\n>>>>>>> origin/main\n", "found:2"},
                   {"a.py", "def f():\n    '''Doc\n" + conflict + "'''\n", "found:3"},
                   {"a.py", "x = '''\n" + conflict + "'''\n", "found:2?"},
                   {"a.sh", "cat <<EOF\n" + conflict + "EOF\n", "found:2?"},
                   {"a.md", "```\n" + conflict + "```\n" + conflict, "found:2? found:10"},
                   {"a.md", "<!-- gatehouse: allow conflict-markers: it shows one -->\n" + conflict},
                   {"a.txt", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"},
                   {"a.rst", "Heading\n=======\n\n<<<<<<<<<<<<\n >>>>>>> x\n>>>>>>> as you wrote\n"}});
}

TEST(Content, ABanSeesCarriageReturnsAndABomOnlyIfItSpellsThemOut) {
  const TextCheck check =
      text_check_of("patterns", R"({ban: {crlf: '\r$', bom: '^\x{FEFF}', blank: '[^\S\n]$', end: '^one$'}})");
  const auto kinds_in = [&check](std::string_view bytes) {
    const std::string path = "a.txt";
    Strings kinds;
    std::ranges::transform(check.run("patterns", TextFile(path, bytes)), std::back_inserter(kinds),
                           &TextFinding::kind);
    return join(kinds, " ");
  };
  EXPECT_EQ(kinds_in("one\n"), "end");
  EXPECT_EQ(kinds_in("\xEF\xBB\xBFone\r\n"), "crlf bom end");
}

TEST(Content, PrivateKeys) {
  const std::string body = "MC4CAQAwBQYDK2VwBCIEIabcdefghijklmnopqrstuvwxyz0123456789ABCDEFG";
  const auto key = [](std::string_view kind, std::string_view inside) {
    return concat("-----BEGIN ", kind, "-----", inside, "-----END ", kind, "-----\n");
  };
  expect_findings("private-keys", "{}",
                  {{"id", key("OPENSSH PRIVATE KEY", '\n' + body + '\n'), "found:1"},
                   {"a.json", "{\n\"k\": \"" + key("PRIVATE KEY", "\\n" + body + "\\n"), "found:2"},
                   {"a.pem", key("RSA PRIVATE KEY", "\nProc-Type: 4,ENCRYPTED\n\n" + body + '\n'), "found:1"},
                   {"a.asc", key("PGP PRIVATE KEY BLOCK", "\n\n" + body + '\n'), "found:1"},
                   {"a.ppk", "PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\n" + body + '\n', "found:2"},
                   {"a.pem", key("PUBLIC KEY", '\n' + body + '\n') + key("CERTIFICATE", '\n' + body + '\n')},
                   {"a.md", key("PRIVATE KEY", '\n' + body + "\n...\n") +
                                key("PRIVATE KEY", '\n' + std::string(64, 'X') + '\n')},
                   {"a.go", "const heading = \"-----BEGIN RSA PRIVATE KEY-----\"\n"}});
}

TEST(Content, HiddenUnicode) {
  expect_findings(
      "hidden-unicode", "{}",
      {{"a.c", "ok;\n/* \xE2\x80\xAE } \xE2\x80\xAC */\n", "bidirectional:2"},
       {"a.py", "a\u200Bb = 1\nc\u200Dd = 2\n\u3164 = 3\nx\uFEFF\n",
        "invisible:1 invisible:2 invisible:3 invisible:4"},
       {"AGENTS.md", "Be kind.\U000E0072\U000E006D\n", "invisible:1"},
       {"a.js", "x = '\U0001F600\uFE00\uFE01'\n\xFF \u200B\n", "invisible:1 invisible:2"},
       {"a.md",
        "\U0001F468\u200D\U0001F4BB \u2764\uFE0F\u200D\U0001F525 1\uFE0F\u20E3 \u0645\u06CC\u200C\u0631 é\n"
        "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F\n"},
       {"he.po", "msgstr \"\u200B\"\n"}});
}

TEST(Content, Whitespace) {
  expect_findings("trailing-whitespace", "{}",
                  {{"a.c", "a \nb\n\t\nc ", "found:1 found:3 found:4"},
                   {"a.md", "break  \none \n  \n", "found:2 found:3"},
                   {"a.py", "x = '''a \n''' \n", "found:2"},
                   {".gitignore", "a\\ \n"},
                   {"a.yml", "a:\n  b: |- \n    c \n\n      d \n  e: f \n", "found:2 found:6"}});
  expect_findings("final-newline", "{}", {{"a", "a\nb", "missing:2"}, {"a", "a\n\n"}, {"a", ""}});
}

TEST(Content, YamlSyntax) {
  expect_findings("yaml-syntax", "{}",
                  {{"a.yml", "a: 1\n b: 2\n", "invalid:2"},
                   {"a.yml", "a: \"open\n", "invalid:1"},
                   {"a.yml", "a: 1\nb: *nothing\n", "invalid:2"},
                   {"a.yml", "a: 1\nb: \xFF\n", "invalid:2"},
                   {"a.yml", "a: 1\nb: {a: 1}\n'a': ${{ x }}\n", "duplicate-key:3"},
                   {"a.yml", std::string(100000, '['), "invalid:1"},
                   {"a.yml", "a: &x !Ref b\n1: c\n'1': *x\n<<: {}\n<<: {}\n---\na: !!python/name:x\n"},
                   {"a.yml", "{{- if .Values.on }}\na: 1\n{{- end }}\n"},
                   {"a.yml", ""}});
}

TEST(Content, JsonSyntax) {
  const std::string lenient = "// x\n{\"a\": [\"//,]\", /* y */],\n}\n";
  expect_findings("json-syntax", "{}",
                  {{"a.json", "{\n\"a\": 1,\n}\n", "invalid:3"},
                   {"a.json", "{}\n{}\n", "invalid:2"},
                   {"a.json", "{\"a\": {\"a\": 1}, \"a\": 2}", "duplicate-key:0"},
                   {"a.json", lenient, "invalid:1"},
                   {"tsconfig.app.json", lenient},
                   {"tsconfig.json", "// x\n{\"a\" 1}", "invalid:2"},
                   {"a.json", "{\"//\": \"\\ud800\", \"//\": 1e999}"},
                   {"a.json", std::string(100000, '[') + std::string(100000, ']')},
                   {"a.json", "version https://git-lfs.github.com/spec/v1\n"}});
}

TEST(Content, PatternsAimAtCodeOrComments) {
  expect_findings(
      "patterns",
      R"({ban: {print: {pattern: 'print\(.*\)$', in: code}, tile: {pattern: 'tirx\.tile\.', in: code}, jargon: {pattern: '(?i)phase \d$', in: comments}, any: {pattern: 'x*NOPE|y{9}|^$^', level: warn}, gone: {pattern: ., level: off}}})",
      {{"a.py", "tirx.tile.copy()  # Phase 2\n", "tile:1 jargon:1"},
       {"a.py", "'''tirx.tile.copy'''\nx = '# phase 2'\n# tirx.tile.x\nphase 2\n"},
       {"a.cu", "/* phase 1\n NOPE */ NOPE\n", "jargon:1 any:2?"},
       {"a.yml", "a: '# phase 1'\nb: c # phase 1\n", "jargon:2"},
       {"a.unknown", "# tirx.tile.x phase 1\n", "tile:1"},
       {"a.py", "tirx.tile.a  # gatehouse: allow tile: no other way\ntirx.tile.b\n", "tile:2"},
       {"a.py", "# gatehouse: allow any, tile -- measured\ntirx.tile.a NOPE\n"},
       {"a.c", "// gatehouse: allow patterns/tile:\n// wrapped by a formatter\ntirx.tile.a\n"},
       {"a.c", "#define A \\\n /* gatehouse: allow tile: needed */ \\\n tirx.tile.a\n"},
       {"a.py",
        "tirx.tile.a  # gatehouse: allow patterns/other\ntirx.tile.b  # gatehouse: allow tile  # noqa\n",
        "tile:1 tile:2"},
       {"a.py", "print(1)  # debug\nprint(2) + 3\n", "print:1"},
       {"a.c", "tirx.tile.a /* gatehouse: allow tile: */ b\n", "tile:1"},
       {"a.py", "tirx.tile.a  # gatehouse: allow jargon: another ban\n", "tile:1"},
       {"a.py", "tirx.tile.a('gatehouse: allow tile: in a string')\n", "tile:1"}});
}

TEST(Content, HeadersAndBudgets) {
  expect_findings(
      "headers", "{text: \"Copyright (c) {year} Acme\\nSPDX-License-Identifier: MIT\", within: 3}",
      {{"a.py", "#!/bin/python\n# Copyright (c) 2023-2026 Acme\n#\n# SPDX-License-Identifier: MIT\n"},
       {"a.c", "/* Copyright © 2026\n * Acme SPDX-License-Identifier: MIT */\n"},
       {"a.c", "// Copyright (c) 2026 Acme\n// SPDX-License-Identifier: MITRE\n", "missing:1"},
       {"a.c", "\n\n\n// Copyright (c) 2026 Acme\n// SPDX-License-Identifier: MIT\n", "missing:1"},
       {"__init__.py", "\n"},
       {"a.md", "Text\n"},
       {"a.yml", "a: b\n"}});
  expect_findings("budgets", "{lines: 2, limits: [{paths: [SKILL.md], lines: 3, words: 3}]}",
                  {{"a", "1\n2\n"},
                   {"a", "1\n2\n3", "lines:0"},
                   {"x/SKILL.md", "# a\n- b\n| c |\n"},
                   {"SKILL.md", "a b c d\n", "words:0"}});
}

TEST(Content, WaiversNeedANameAReasonAndAComment) {
  expect_findings("patterns", "{ban: {old: 'old_api\\('}}",
                  {{"a.c", "old_api(); // gatehouse: allow old: no replacement yet\n"},
                   {"a.c", "old_api(); // gatehouse: allow patterns: no replacement yet\n"},
                   {"a.c", "old_api(); // Gatehouse: Allow Patterns/Old: no replacement yet\n"},
                   {"a.c", "// gatehouse: allow old: no replacement yet\n// More about it.\nold_api();\n"},
                   {"a.md", "<!-- gatehouse: allow old: it is the subject here -->\nold_api()\n"},
                   {"a.unknown", "% gatehouse: allow old: no replacement yet\nold_api()\n"},
                   {"a.c", "old_api(); // gatehouse: allow old\n", "old:1"},
                   {"a.c", "old_api(); // gatehouse: allow old: <reason>\n", "old:1"},
                   {"a.c", "old_api(); // gatehouse: allow old // NOLINT\n", "old:1"},
                   {"a.md", "<!-- gatehouse: allow old -->\nold_api()\n", "old:2"},
                   {"a.c", "old_api(); // gatehouse: allow older: another ban\n", "old:1"},
                   {"a.c", "// gatehouse: allow old: too far away\n\nold_api();\n", "old:3"},
                   {"a.c", "f(); // gatehouse: allow old: for that line only\nold_api();\n", "old:2"},
                   {"a.c", "old_api();\n// gatehouse: allow old: it comes too late\n", "old:1"},
                   {"a.c", "old_api(\"gatehouse: allow old: in a string\");\n", "old:1"}});
}

TEST(Content, FixesKeepTheByteOrderMarkAndLineEndings) {
  const std::string path = "a.c";
  const std::string bom = "\xEF\xBB\xBF";
  for (const auto& [rule, before, after] : {std::tuple("trailing-whitespace", " \r\na\t\r\nb ", "\r\na\r\nb"),
                                            {"final-newline", "a\r\nb", "a\r\nb\r\n"},
                                            {"final-newline", "", ""}}) {
    const TextCheck check = text_check_of(rule, "{}");
    const std::string bytes = bom + before;
    const TextFile file(path, bytes);
    EXPECT_EQ(check.fix(file, check.run(rule, file)), bom + after) << rule;
  }
}

TEST(Content, OnlyEditedAndCopiedLinesAreNew) {
  const std::string path = "a.c";
  const TextCheck check = text_check_of("trailing-whitespace", "{}");
  const auto run = [&](std::string_view text) { return check.run("trailing-whitespace", {path, text}); };
  const std::string before = "a\nb\nold \nc\n";
  for (const auto& [after, lines] : {std::pair("old \na\nb\nc\n", ""),
                                     {"a\nb\nedited \nc\n", "3"},
                                     {"old \na\nb\nold \nc\n", "1"},
                                     {"a\nb\nold \nc\nold \n", "5"}}) {
    Strings found;
    for (const TextFinding& finding : new_findings(run(after), after, run(before), before)) {
      found.push_back(concat(finding.line));
    }
    EXPECT_EQ(join(found, " "), lines) << after;
  }
}

TEST(Content, ABanDoesNotMatchItsOwnDefinition) {
  const TextCheck check = text_check_of("patterns", "{ban: {old: old_api}}");
  EXPECT_TRUE(check.applies_to("a.c"));
  for (const char* path : {"test", ".gatehouse.yaml"}) {
    EXPECT_FALSE(check.applies_to(path)) << path;
  }
}

}  // namespace
}  // namespace gatehouse
