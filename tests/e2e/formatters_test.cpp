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

}  // namespace
}  // namespace gatehouse::test
