// The built-in formatters, each with the real program.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

struct Language {
  std::string program;
  /// Each config departs from the formatter's defaults, to show that it is read.
  std::vector<std::pair<std::string, std::string>> config;
  std::string path;
  std::string untidy;
  std::string tidy;
  /// Not valid in the language; empty if the formatter takes anything.
  std::string garbled;
  /// A path that the config tells the formatter to leave alone.
  std::string ignored;
};

std::vector<Language> languages() {
  return {
      {"clang-format",
       {{"pkg/.clang-format", "PointerAlignment: Left\n"}},
       "pkg/k.cu",
       "__global__ void k(int *p){}\n",
       "__global__ void k(int* p) {}\n",
       "",
       ""},
      {"ruff",
       {{"pkg/ruff.toml", "extend = '../common/base.toml'\nexclude = ['made']\n"},
        {"common/base.toml", "[format]\nquote-style = 'single'\n"}},
       "pkg/a.py",
       "x=\"a\"\n",
       "x = 'a'\n",
       "def (:\n",
       "pkg/made/b.py"},
      {"black",
       {{"pkg/pyproject.toml",
         "[tool.ruff]\n[tool.black]\nskip-string-normalization = true\nextend-exclude = 'made'\n"}},
       "pkg/a.py",
       "x='a'\n",
       "x = 'a'\n",
       "def (:\n",
       "pkg/made/b.py"},
      {"rustfmt",
       {{"rustfmt.toml", "tab_spaces = 2\n"},
        {"Cargo.toml", "[workspace.package]\nedition = \"2021\"\n"},
        {"pkg/Cargo.toml", "[package]\nedition.workspace = true\n"}},
       "pkg/src/lib.rs",
       "mod absent;\nasync fn f(){g();}\n",
       "mod absent;\nasync fn f() {\n  g();\n}\n",
       "fn (\n",
       ""},
      {"gofmt",
       {{"go.mod", "module example.com/m\n"}},
       "pkg/a.go",
       "package a\nvar  x=1\n",
       "package a\n\nvar x = 1\n",
       "func (\n",
       "vendor/b.go"},
      {"shfmt",
       {{".editorconfig",
         "[*.sh]\nindent_style = space\nindent_size = 3\nspace_redirects = true\n[made/**]\nignore = "
         "true\n"}},
       "pkg/a.sh",
       "if a;then\nb >c\nfi\n",
       "if a; then\n   b > c\nfi\n",
       "if (\n",
       "made/b.sh"},
      {"prettier",
       {{".prettierrc", "{ \"semi\": false }\n"}, {".prettierignore", "made\n"}},
       "pkg/[id].ts",
       "let x=1;\n",
       "let x = 1\n",
       "let (\n",
       "made/b.ts"},
  };
}

class RealFormatter : public Sandbox, public testing::WithParamInterface<Language> {};

TEST_P(RealFormatter, RefusesFixesAndAccepts) {
  const Language& language = GetParam();
  REQUIRE_PROGRAM(language.program);
  for (const auto& [path, content] : language.config) {
    write(path, content);
  }
  start();
  write(language.path, language.untidy);
  if (!language.ignored.empty()) {
    write(language.ignored, language.untidy);
  }
  EXPECT_THAT(sh("git add -A; git commit -qm Add"),
              exits(1, {language.path, "as " + language.program + " would"}));
  EXPECT_EQ(ok("gatehouse fix"), "format: passed\n  " + language.path + ": fixed and staged");
  EXPECT_EQ(read(language.path), language.tidy);
  EXPECT_THAT(sh("git commit -qm Add"), accepted());
  EXPECT_THAT(sh("gatehouse doctor"), exits(0, {language.program}));
  if (language.garbled.empty()) {
    return;
  }
  const std::string sibling = fs::path(language.path)
                                  .replace_filename("garbled")
                                  .replace_extension(fs::path(language.path).extension());
  write(sibling, language.garbled);
  write(language.path, language.untidy);
  EXPECT_THAT(sh("git add -A; git commit -qm Break"),
              exits(1, {sibling + ": " + language.program + " cannot read", "format/unformatted"}));
  // A file that never was valid, such as a template, may still be edited.
  ok("gatehouse fix || true; git commit -qnm Break; echo >> " + sibling);
  EXPECT_THAT(sh("git commit -qam Edit"), accepted());
}

INSTANTIATE_TEST_SUITE_P(, RealFormatter, testing::ValuesIn(languages()),
                         [](const auto& language) { return replace_all(language.param.program, "-", "_"); });

class Formatters : public Sandbox {
 protected:
  Outcome check(const std::string& path, std::string_view content) const {
    write(path, content);
    return sh("git add -A; gatehouse check --staged --only format");
  }
  void use(const std::string& settings) const {
    write(".gatehouse.yaml", "rules: {format: {" + settings + "}}\n");
  }
};

TEST_F(Formatters, BlackFindsTheRootOfTheProject) {
  REQUIRE_PROGRAM("black");
  // With no [tool.black], only a .git beside it makes black read pyproject.toml or .gitignore.
  write(".gitignore", "/made.py\n");
  write("pyproject.toml", "[project]\nrequires-python = '>=3.10'\n");
  start("rules: {format: {formatters: [black], define: {black: {args: [--line-length=20]}}}}");
  write("made.py", "x=1\n");
  ok("git add -f made.py");
  // Only a known target version allows a comma after *arguments.
  EXPECT_THAT(check("a.py", "def function(first, *arguments):\n    pass\n"), exits(1, {"a.py:1"}));
  EXPECT_EQ(ok("gatehouse fix"), "format: passed\n  a.py: fixed and staged");
  EXPECT_THAT(sh("black --check --line-length=20 ."), accepted());
  EXPECT_THAT(check("b.py", "function_name(first_argument, *more_arguments)\n"),
              exits(1, {"*more_arguments,"}));
}

TEST_F(Formatters, PrettierSeesASubprojectAsItDoesFromThere) {
  REQUIRE_PROGRAM("prettier");
  write(".gitignore", "node_modules\n");
  write(".prettierignore", "top.js\n");
  write("web/.prettierignore", "/made\n");
  write("web/package.json", "{\n  \"prettier\": \"house-style\"\n}\n");
  write("web/node_modules/house-style/index.js", "module.exports = {semi: false, plugins: ['extra']}\n");
  write("web/node_modules/extra/index.js", "module.exports = {}\n");
  write_script("web/node_modules/.bin/prettier",
               R"(echo run >> "$SANDBOX/runs"; exec )" + ok("command -v prettier") + R"( "$@")");
  write("site/.prettierrc", "\"../shared/style.json\"\n");
  write("shared/style.json", "{ \"singleQuote\": true }\n");
  write("docs/.prettierrc", "plugins:\n  - ../shared/plugin.cjs\n");
  write("shared/plugin.cjs", "module.exports = {};\n");
  write("other/package.json", "{\n  \"devDependencies\": {\n    \"prettier\": \"latest\"\n  }\n}\n");
  start();
  ok("mkdir web/made; for f in web/made/a web/top web/a site/a other/a; do echo 'f( \"a\" );' > $f.js; done");
  write("docs/a.js", "f();\n");
  EXPECT_EQ(ok("git add -A; gatehouse fix"),
            "format: passed\n  site/a.js: fixed and staged\n  web/a.js: fixed and staged");
  EXPECT_EQ(read("site/a.js") + read("web/a.js"), "f('a');\nf(\"a\")\n");
  EXPECT_GT(gate_runs(), 0) << "the subproject's own prettier was not used";
}

TEST_F(Formatters, RustfmtLeavesASkippedModuleAlone) {
  REQUIRE_PROGRAM("rustfmt");
  write("Cargo.toml", "[package]\nedition = '2018'\n");
  write("tools/style.toml", "tab_spaces = 2\n");
  start(
      "rules: {format: {formatters: [rustfmt], define: {rustfmt: {args: [--edition, '2021', "
      "--config-path=tools/style.toml]}}}}");
  write("src/made.rs", "mod  below;\n");
  write("src/made/below.rs", "fn (\n");
  write("src/own.rs",
        "\xEF\xBB\xBF"
        "fn f() {\r\n  g();\r\n}\r\n");
  EXPECT_THAT(check("src/lib.rs", "#[rustfmt::skip]\nmod made;\nmod own;\n"), accepted());
  EXPECT_THAT(check("src/lib.rs", "mod made;\nmod own;\n"), exits(1, {"src/made.rs:1", "format/unreadable"}));
}

TEST_F(Formatters, ScriptsAreSelectedByTheirInterpreter) {
  REQUIRE_PROGRAM("black");
  REQUIRE_PROGRAM("shfmt");
  write("pyproject.toml", "[tool.black]\nextend-exclude = 'made'\n");
  start(
      "rules: {format: {formatters: [black, shfmt], define: {black: {files: ['*.py', 'shebang:python*']}, "
      "shfmt: {files: ['shebang:*sh'], args: [-i, '3']}}}}");
  write("bin/c++tool", "#!/usr/bin/env python3\nx=1\n");
  write("bin/made", "#!/usr/bin/env python3\nx=1\n");
  write("bin/a", "#!/bin/sh\n{\nb\n}\n");
  write("bin/b", "#!/usr/bin/env -S dash -e\n{\nb\n}\n");
  ok("chmod +x bin/*; git add -A; gatehouse fix");
  EXPECT_EQ(ok("grep -hE '^ *(x|b)' bin/* | tr ' ' ."), "...b\n...b\nx.=.1\nx=1");
}

TEST_F(Formatters, SeveralCheckOneFileInOrder) {
  write("a.cpp", "int a;\n");
  start();
  const auto who_refuses = [this](const std::string& settings) {
    use(settings);
    check("a.cpp", "int  b;\n");
    return ok(
        "{ gatehouse check --staged --only format || true; } | grep -oP 'as \\K\\S+(?= would)' | xargs");
  };
  const std::string one = "one: {command: [tr, b, c], input: stdin, files: ['*.cpp']";
  const std::string two = "two: {from: clang-format, args: [-style=Google]}";
  EXPECT_EQ(who_refuses("define: {" + one + "}}"), "one");
  EXPECT_EQ(who_refuses("define: {" + one + ", exclusive: false}}"), "one clang-format");
  EXPECT_EQ(who_refuses("define: {" + two + ", " + one + "}}"), "two one");
  EXPECT_EQ(who_refuses("formatters: [clang-format, one], define: {" + one + "}}"), "clang-format one");
  // A stored policy's own isort has no config to wait for, and keeps its files.
  EXPECT_EQ(who_refuses("define: {isort: {command: [tr, b, c], input: stdin, files: ['*.cpp']}}"), "isort");
}

TEST_F(Formatters, IsortRunsOnlyOnRequestAndSeesTheProjectsModules) {
  REQUIRE_PROGRAM("isort");
  REQUIRE_PROGRAM("black");
  write("pyproject.toml", "[tool.black]\n[tool.isort]\nprofile = 'black'\nskip = ['made']\n");
  start();
  EXPECT_THAT(check("a.py", "import sys\nimport os\n"), accepted());
  use("define: {isort: {}}");
  EXPECT_THAT(check("b.py", "x=1\n"),
              exits(1, {"a.py:1: not formatted as isort", "b.py:1: not formatted as black"}));
  ok("git rm -qf b.py");
  use("formatters: [isort]");
  write("made/a.py", "import sys\nimport os\n");
  EXPECT_THAT(check("a.py", "import mine\nimport numpy\n"), accepted());
  EXPECT_THAT(check("src/mine/__init__.py", ""), exits(1, {"a.py:1"}));
}

TEST_F(Formatters, AMissingOneCanBePinned) {
  start("rules: {format: {formatters: [mine], define: {mine: {from: isort}}}}");
  write("a.py", "import os\n");
  EXPECT_THAT(sh("git add -A; " + only_on_path("git") + " gatehouse check --staged --only format"),
              exits(3, {"install isort (pip install isort) and put it on PATH, or pin isort under `tools`"}));
}

std::string notebook(const Strings& sources) {
  const auto cells = transformed<Strings>(sources, [](const std::string& source) {
    return R"(    {"cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], "source": [")" +
           source + "\"]}";
  });
  return "{\n  \"nbformat\": 4, \"nbformat_minor\": 4, \"metadata\": {},\n  \"cells\": [\n" +
         join(cells, ",\n") + "\n  ]\n}\n";
}

TEST_F(Formatters, RuffFormatsTheCellsThatAChangeTouches) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "");
  write("a.ipynb", notebook({"old=1"}));
  start();
  EXPECT_THAT(check("a.ipynb", notebook({"%time f( )", "old=1"})), accepted());
  EXPECT_THAT(check("a.ipynb", notebook({"old=1", "a=1;b=2"})), exits(1, {"a.ipynb:5"}));
  ok("gatehouse fix; gatehouse check --staged");
  EXPECT_EQ(read("a.ipynb"), notebook({"old=1", R"(a = 1\n","b = 2)"}));
  EXPECT_THAT(check("a.ipynb", "{"), exits(1, {"format/unreadable"}));
  EXPECT_THAT(check("ruff.toml", "include = ['*.py']\n"), accepted());
}

TEST_F(Formatters, BlackFormatsANotebookOrSaysWhyNot) {
  REQUIRE_PROGRAM("black");
  write("pyproject.toml", "[tool.black]\n");
  start();
  const Outcome outcome = check("a.ipynb", notebook({"a=1"}));
  const bool has_extra = sh("black --check a.ipynb").code == 1;
  EXPECT_THAT(outcome, has_extra ? exits(1, {"a = 1"})
                                 : exits(0, {"a.ipynb: this file was not checked", "black[jupyter]"}));
}

}  // namespace
}  // namespace gatehouse::test
