// What each text rule finds in one file.

#include <gmock/gmock.h>

#include "checks/content/headers.hpp"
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
  if (rule == "headers") {
    return headers_check(policy.settings_for<HeadersSettings>(), [](const std::string& path) {
      return concat("Copyright (c) 2020 ", path, "\r\n\r\nLicence 2.0\r\n");
    });
  }
  const std::vector<Rule> rules = all_rules();
  return std::ranges::find(rules, rule, &Rule::id)->text_check(*policy.rule(rule));
}

std::string findings_in(const TextCheck& check, const std::string& rule, const TextFile& file) {
  Strings found;
  for (const TextFinding& finding : check.run(rule, file)) {
    found.push_back(concat(finding.kind, ':', finding.line, finding.level == Level::warn ? "?" : ""));
  }
  return join(found, " ");
}

void expect_findings(const std::string& rule, const std::string& settings,
                     const std::vector<Sample>& samples) {
  const TextCheck check = text_check_of(rule, settings);
  for (const Sample& sample : samples) {
    for (const std::string& bytes : {sample.text, "\xEF\xBB\xBF" + replace_all(sample.text, "\n", "\r\n")}) {
      EXPECT_EQ(findings_in(check, rule, {sample.path, bytes}), sample.findings) << sample.path << ":\n"
                                                                                 << bytes;
    }
  }
}

struct FixSample : Sample {
  /// Nothing if the file is left to its author.
  std::optional<std::string> fixed{};
};

/// Each text is also tried with a byte order mark and CRLF, unless the rule is about those.
void expect_fixes(const std::string& rule, const std::string& settings,
                  const std::vector<FixSample>& samples) {
  const TextCheck check = text_check_of(rule, settings);
  const auto expect = [&](const FixSample& sample, std::string (*encode)(const std::string&)) {
    const std::string bytes = encode(sample.text);
    SCOPED_TRACE(concat(sample.path, ":\n", bytes));
    const TextFile file(sample.path, bytes);
    const TextFindings findings = check.run(rule, file);
    EXPECT_EQ(findings_in(check, rule, file), sample.findings);
    ASSERT_EQ(!findings.empty() && std::ranges::all_of(findings, &TextFinding::is_fixable),
              sample.fixed.has_value());
    if (sample.fixed) {
      const std::string fixed = check.fix(file, findings);
      EXPECT_EQ(fixed, encode(*sample.fixed));
      EXPECT_EQ(findings_in(check, rule, {sample.path, fixed}), "");
    }
  };
  for (const FixSample& sample : samples) {
    expect(sample, [](const std::string& text) { return text; });
    if (!is_one_of(rule, "line-endings byte-order-mark") && contains(sample.text, "\n")) {
      expect(sample,
             [](const std::string& text) { return "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"); });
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

TEST(Content, BlankLinesAtTheEnd) {
  expect_findings("final-newline", "{}", {{"a", "a\n\n\n"}});
  expect_fixes("final-newline", "{blank-lines: refuse}",
               {{{"a", "a\n\nb \n"}},
                {{"a", ""}},
                {{"a", "a\n\n\n", "blank-lines:2"}, "a\n"},
                {{"a", "a \n \n\t", "blank-lines:2"}, "a \n"},
                {{"a", "\n", "blank-lines:1"}, ""},
                {{"a", "a\nb ", "missing:2"}, "a\nb \n"}});
}

TEST(Content, LineEndingsAndByteOrderMark) {
  expect_fixes("line-endings", "{}",
               {{{"a", "a\r\nb\r\nc"}},
                {{"a", "a\nb\n"}},
                {{"a", "a\rb\r"}},
                {{"a", "a\r\nb\nc\r\nd", "mixed:2"}, "a\r\nb\r\nc\r\nd"},
                {{"a", "a\r\nb\nc\r", "mixed:1"}, "a\nb\nc\n"}});
  expect_fixes("line-endings", "{require: lf}", {{{"a", "a\n"}}, {{"a", "a\r\nb\r\n", "wrong:1"}, "a\nb\n"}});
  expect_fixes("line-endings", "{require: crlf}",
               {{{"a", "a"}}, {{"a", "a\r\nb\n", "wrong:2"}, "a\r\nb\r\n"}});
  expect_fixes("byte-order-mark", "{}",
               {{{"a", "x\xEF\xBB\xBF"}}, {{"a", "\xEF\xBB\xBFx\r\n", "found:1"}, "x\r\n"}});
}

TEST(Content, Tabs) {
  expect_fixes("tabs", "{width: 3}",
               {{{"a.c", "\té\tb\n// it's\tso\n", "found:1 found:2"}, "   é  b\n// it's  so\n"},
                {{"a.sh", "cat <<-EOF\n\ta\n\tEOF\n"}},
                {{"a.sh", "\tls\ncut -d'\t'\n", "found:1 found:2"}}});
  const TextCheck check = text_check_of("tabs", "{}");
  for (const char* path :
       {"Makefile", "a/Makefile.in", "a.mk", "a.go", "go.mod", ".gitmodules", "debian/rules"}) {
    EXPECT_FALSE(check.applies_to(path, "")) << path;
  }
  EXPECT_TRUE(check.applies_to("a.c", ""));
  const std::string path = "a.py";
  const TextFile file(path, "if a:\n\told()\t# x\n\tnew()\n");
  EXPECT_EQ(check.fix(file, {check.run("tabs", file).back()}), "if a:\n    old()\t# x\n    new()\n");
}

TEST(Content, Shebangs) {
  using git::Mode;
  for (const auto& [settings, mode, text, expected] :
       {std::tuple("{}", Mode::executable, "#!/bin/sh\n", ""),
        {"{}", Mode::executable, "ls\n", "missing:1"},
        {"{}", Mode::executable, "\xEF\xBB\xBF#!/bin/sh\n", "missing:1"},
        {"{}", Mode::file, "#!/bin/sh\n", "not-executable:1"},
        {"{}", Mode::file, "#![no_std]\n", ""},
        {"{executable-needs-shebang: false}", Mode::executable, "ls\n", ""},
        {"{shebang-needs-executable: false}", Mode::file, "#!/bin/sh\n", ""}}) {
    const git::Entry entry{"a", mode, {}};
    EXPECT_EQ(findings_in(text_check_of("shebangs", settings), "shebangs", {entry, "", text}), expected)
        << text;
  }
}

TEST(Content, SortedRequirements) {
  expect_fixes(
      "sorted-requirements", "{}",
      {{{"r", "-r base.txt\nJinja2\nnumpy>=2\nnumpy<3\nnumpy-stl\nnumpy[x]"}},
       {{"r", "# Top\n\nzarr\n# why\nattrs\n# End\n", "unsorted:5"}, "# Top\n\n# why\nattrs\nzarr\n# End\n"},
       {{"r", "zarr \\\n  --hash=1\nattrs; os_name", "unsorted:3"}, "attrs; os_name\nzarr \\\n  --hash=1\n"},
       {{"r", "git+https://a/b#egg=zarr\ntorch\n", "unsorted:2"}, "torch\ngit+https://a/b#egg=zarr\n"},
       {{"r", "six\n# why\nsix\n", "unsorted:3 duplicate:1"}, "# why\nsix\n"},
       {{"r", "pkg_resources==0.0.0\nsix\n", "not-installable:1"}, "six\n"}});
  const TextCheck check = text_check_of("sorted-requirements", "{}");
  const std::string path = "r";
  const auto is_worse = [&](std::string_view text) {
    const std::string_view old = "z\nb\nd\n";
    return !new_findings(check.find({path, text}), text, check.find({path, old}), old).empty();
  };
  EXPECT_FALSE(is_worse("a\nz\nb==2\nc\nd\n"));
  EXPECT_TRUE(is_worse("z\nb\nd\na\n"));
}

TEST(Content, TomlSyntax) {
  expect_findings("toml-syntax", "{}",
                  {{"a.toml", ""},
                   {"a.toml", "'é' = 1 # ü\n'è' = \"\"\"\\\n  ¿\"\"\"\n[[a.b]]\n"},
                   {"a.toml", "a = 1\na = 2\n", "invalid:2"},
                   {"a.toml", "[a]\n[a]\n", "invalid:2"},
                   {"a.toml", "\né = 1\n", "invalid:2"},
                   {"a.toml", "\na = '\xE9'\n", "invalid:2"},
                   {"a.toml", "[=\n", "invalid:1"},
                   {"a.toml", "a = [}\n", "invalid:1"},
                   {"a.toml", "a = 1979-05-27T\n", "invalid:1"}});
}

TEST(Content, AMissingHeaderIsInserted) {
  expect_fixes(
      "headers", "{paths: ['*'], text: [\"// Acme\\n//\\n// MIT\", Other]}",
      {{{"a.cu", "int a;\n", "missing:1"}, "// Acme\n//\n// MIT\n\nint a;\n"},
       {{"a.py", "#!/bin/python\n# coding: utf-8\n\na\n", "missing:1"},
        "#!/bin/python\n# coding: utf-8\n\n# Acme\n#\n# MIT\n\na\n"},
       {{"run", "#!/bin/sh", "missing:1"}, "#!/bin/sh\n# Acme\n#\n# MIT\n"},
       {{"a.rs", "#![no_std]\n", "missing:1"}, "// Acme\n//\n// MIT\n\n#![no_std]\n"},
       {{"a.cmake", "\nset(a)\n", "missing:1"}, "# Acme\n#\n# MIT\n\nset(a)\n"},
       {{"a.css", "a {}\n", "missing:1"}, "/*\n * Acme\n *\n * MIT\n */\n\na {}\n"},
       {{"a.md", "---\na: b\n---\n# A\n", "missing:1"}, "---\na: b\n---\n<!--\nAcme\n\nMIT\n-->\n\n# A\n"},
       {{"a.unknown", "a\n", "missing:1"}}});
  expect_fixes("headers", "{pattern: Acme}", {{{"a.c", "a\n", "missing:1"}}});
  expect_fixes("headers", "{text: Acme, within: 1}", {{{"a.sh", "#!/bin/sh\n", "missing:1"}}});
  const std::string path = "a.py";
  const TextFile file(path, "a\n");
  const TextCheck check = text_check_of("headers", "{text: 'Acme {year}'}");
  EXPECT_THAT(check.fix(file, check.find(file)), testing::MatchesRegex("# Acme 2[01][0-9][0-9]\n\na\n"));
}

TEST(Content, SeveralHeadersFromFiles) {
  expect_fixes(
      "headers",
      "{text: General, define: {c: {file: C, paths: ['*.c'], exclude: [b.c], comment-style: '/*| *| */'}, "
      "bat: {file: B, paths: ['*.bat'], comment-style: REM}, py: {text: P, paths: ['*.py'], level: warn}}}",
      {{{"a.c", "// Copyright 1999-2003, 2005 C. Licence 2.0\n"}},
       {{"a.c", "// General\n", "missing:1"},
        "/*\n * Copyright (c) 2020 C\n *\n * Licence 2.0\n */\n\n// General\n"},
       {{"b.c", "// General\n"}},
       {{"a.py", "a\n", "missing:1?"}, "# P\n\na\n"},
       {{"a.bat", "a\n", "missing:1"}, "REM Copyright (c) 2020 B\nREM\nREM Licence 2.0\n\na\n"}});
}

TEST(Content, ABanThatCannotBeWaived) {
  expect_findings("patterns", "{ban: {old: {pattern: old_api, waivable: false}}}",
                  {{"a.c", "old_api(); // gatehouse: allow old: it is needed\n", "old:1"},
                   {"a.c", "// gatehouse: allow patterns: it is needed\nold_api();\n", "old:2"}});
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
  EXPECT_TRUE(check.applies_to("a.c", ""));
  for (const char* path : {"test", ".gatehouse.yaml"}) {
    EXPECT_FALSE(check.applies_to(path, "")) << path;
  }
}

}  // namespace
}  // namespace gatehouse
