#include "code/lexer.hpp"

#include <gtest/gtest.h>

#include "code/imports.hpp"

namespace gatehouse {
namespace {

/// A letter for each line: 'c' for code, 'r' for a comment and '_' for a blank line.
std::string kinds_of(std::string_view path, std::string_view text) {
  std::string kinds;
  for (const code::Line& line : lines_of(text, code::language_of(path, text))) {
    kinds += line.kind == code::Line::Kind::code ? 'c' : line.kind == code::Line::Kind::comment ? 'r' : '_';
  }
  return kinds;
}

constexpr std::string_view lexer_cases[][3] = {
    {"a.cu", "/* a\n\nb */\n/* c */ x;\n// d \\\ne\nf;\n", "r_rcrrc"},
    {"a.cpp", "s = R\"x(\n// )\"\n)x\";\n// a\n", "cccr"},
    {"a.hip", "n = 0xF'FF'FF; /* it's\na */\nc = '\"'; /*\nb */\n", "crcr"},
    {"a.metal", "s = \"/*\";\nx;\n#error don't\n// a\n", "cccr"},
    {"A.H", "#define A \\\n  /* a */ \\\n  1\n", "crc"},
    {"a.py", "r'''a\nb'''\nx = \"\"\"\n# a\n\"\"\"\n'a' \"b\"  # c\n", "rrcccr"},
    {"a.py", "f(\n'a'\n)\nx = \\\n'a'\n'a'.join(x)\nf'{x}'\nb'a'\n", "cccccccc"},
    {"a.py", "f(f\"{x:#x}{y[\"(\"]}{{\", rf'\\{{')\n'''doc'''\n", "cr"},
    {"a.rs", "/* /* */\n*/\nfn f<'a>(x: &'a u8) { /*\n*/\nr#\"\"\n// a\n\"#; '\"';\n// b\n", "rrcrcccr"},
    {"a.go", "s := `\\\n// a\n\\`\n// b\n", "cccr"},
    {"a.swift", "#\"\"\"\n\"\"\"\n// a\n\"\"\"#\n\"\\(f(\"/*\"))\"\nx\n/* /* */\n*/\n", "ccccccrr"},
    {"A.java", "s = \"\"\"\n// a\n\"\"\"; /* /*\n*/\nx;\n", "cccrc"},
    {"a.kt", "s = \"\"\"\\\n// a\n${f(\n// b\n)}\"\"\"\"\n// c\n", "cccrcr"},
    {"a.ts", "s = `\n// a\n${`}`}`; r = /[/*]`/;\n// b\nx = a / b; /*\n*/\n", "cccrcr"},
    {"a.sh", "cat <<'A' <<-B\n# a\n A\nA\n# b\n\tB\n# c\n", "ccccccr"},
    {"a.sh", "echo $# it\\'s $((1<<n)) <<<x # it's\n# a\nx='\n# b\n'\n", "crccc"},
    {"run", "#!/usr/bin/env bash\nx=\"$(echo \"'\")\"\n# a\n", "rcr"},
    {"CMakeLists.txt", "#[=[\n]]\n]=]\nset(a [[\n# a\n]] \"\n# b\")\n# c\n", "rrrccccr"},
    {"a.nix", "x' = ''\n# a '''\n''${ ${y}\n''; /*\n*/\n// b\n# c\n", "ccccrcr"},
    {"a.tsx", "a = <p>x/*.ts</p>;\nif (a) /[/*]/.test(b);\nc; /* d */\n<p>/*</p>\ne;\n", "ccccc"},
    {"a.swift", "r = /a\\/*b/\nx /* c */\n", "cc"},
    {"a.sh", "y=$(( $(echo \"1\") << n ))\n# a\n", "cr"},
    {"a.mlir", "// a\n#map = \"//\"\n", "rc"},
    {"a.td", "/* /* */\n*/\nlet c = [{\n// a\n}];\n", "rrccc"},
    {"a.unknown", "# a\n \t\n// b", "c_c"},
};

TEST(Lexer, TellsCodeFromCommentsHoweverTheFileIsSaved) {
  for (const auto& [path, text, kinds] : lexer_cases) {
    EXPECT_EQ(kinds_of(path, text), kinds) << text;
    EXPECT_EQ(kinds_of(path, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")), kinds)
        << "with CRLF: " << text;
  }
}

TEST(Lexer, FindsTheStringsThatSpanLines) {
  for (const auto& [language, text, expected] : std::vector<std::tuple<const char*, const char*, Views>>{
           {"python", "x = '''a\nb'''\ny = 'c'\n", {"'''a\nb'''"}},
           {"python", "'''A\ndocstring.'''\n", {}},
           {"c", "/* a\nb */ s = R\"(c\nd)\";\n", {"\"(c\nd)\""}},
           {"shell", "cat <<END\na\nEND\necho b\n", {"a\nEND\n"}}}) {
    EXPECT_EQ(long_strings_in(text, *code::language_named(language)), expected) << text;
  }
}

TEST(Languages, AreKnownByNameOrByInterpreter) {
  for (const auto& [path, text, name] : {std::tuple("a/b.CU", "", "c"),
                                         {"config.h.in", "", "c"},
                                         {"sub/CMakeLists.txt", "", "cmake"},
                                         {"run", "#!/usr/bin/python3.11 -u\n", "python"},
                                         {"run", "#!/usr/bin/env -S uv run\n", "python"},
                                         {"run.py", "#!/bin/sh\n", "python"},
                                         {"run", "# !/bin/sh\n", ""},
                                         {"notes.txt", "", ""}}) {
    const code::Language* language = code::language_of(path, text);
    EXPECT_EQ(language != nullptr ? language->name : "", name) << path << ' ' << text;
  }
}

TEST(Imports, ResolveToTheFilesOfTheTree) {
  constexpr std::string_view paths =
      "a/common.h b/common.h crate/lib.rs crate/net/mod.rs crate/net/tcp.rs "
      "include/lib/tile.cuh net/conn.go net/conn_test.go pkg/__init__.py pkg/json.py pkg/sub/util.py "
      "web/util.ts";
  std::vector<git::Entry> entries;
  for (const std::string_view path : split(paths, ' ')) {
    entries.push_back({std::string(path), git::Mode::file, {}});
  }
  const git::Tree tree = git::Tree().with(entries);
  const code::ImportResolver resolver(tree);
  for (const auto& [path, text, expected] :
       {std::tuple("b/x.cu", "#include \"common.h\"", "b/common.h"),
        {"b/deep/x.cu", "#include \"common.h\"", "b/common.h"},
        {"x.cu", "#include <lib/tile.cuh>\n#include <vector>", "include/lib/tile.cuh"},
        {"x.cu", "// #include <lib/tile.cuh>", ""},
        {"x.py", "import json", ""},
        {"x.py", "from pkg import json, helper", "pkg/json.py pkg/__init__.py"},
        {"pkg/sub/x.py", "from ..json import load\nfrom . import util", "pkg/json.py pkg/sub/util.py"},
        {"crate/lib.rs", "mod net;", "crate/net/mod.rs"},
        {"crate/io.rs", "use crate::net::tcp::Stream;", "crate/net/tcp.rs"},
        {"main.go", "import \"example.com/m/net\"", "net/conn.go"},
        {"web/x.ts", "import {f} from './util.js'", "web/util.ts"}}) {
    const code::Language& language = *code::language_of_path(path);
    Views files;
    for (const code::Import& import : imports_in(without_comments(text, language), language)) {
      add_missing(files, resolver.resolve(path, import.name, language).files);
    }
    EXPECT_EQ(join(files, " "), expected) << path << ": " << text;
  }
}

}  // namespace
}  // namespace gatehouse
