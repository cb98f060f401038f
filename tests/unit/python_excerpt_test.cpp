// Reading Python without running it: what a kernel depends on, who launches it, and the file of launches.

#include <gmock/gmock.h>

#include "kernels/triton/callers.hpp"
#include "kernels/triton/launches.hpp"

namespace gatehouse::kernels {
namespace {

using Texts = std::map<std::string, std::string>;

triton::Sources files_in(const Texts& texts) {
  Paths paths;
  std::ranges::for_each(texts, [&paths](const auto& file) { paths.insert(file.first); });
  return {paths, [&texts](const std::string& path) -> std::string_view { return texts.at(path); }};
}

/// The excerpt for `k` in pkg/a.py, without blank lines.
std::string excerpt_text(const Texts& texts) {
  const triton::Sources files = files_in(texts);
  std::string all;
  for (const auto& [path, text] : python::Excerpt(files, {{{"pkg/a.py", "k"}}}).texts()) {
    all +=
        concat('[', path, "] ",
               join(filtered<Views>(split(text, '\n'), [](auto line) { return !line.empty(); }), "|"), ' ');
  }
  return std::string(trim(all));
}

Digest excerpt_digest(const std::string& source) {
  const Texts texts{{"a.py", source}};
  const triton::Sources files = files_in(texts);
  return python::Excerpt(files, {{{"a.py", "k"}}}).digest();
}

TEST(PythonExcerpt, HasOnlyWhatTheDefinitionNeeds) {
  const std::pair<const char*, const char*> cases[] = {
      {"import os, sys\nx = launch()\nN = 1\ndef k(x): return x + N + os.sep",
       "import os|N = 1|def k(x): return x + N + os.sep"},
      {"y = 1\nn = 2\ndef k():\n  y = f(n=3)\n  return y", "def k():|  y = f(n=3)|  return y"},
      {"C = []\nC.append(1)\nother.append(2)\n@tune(C)\ndef k(): pass",
       "C = []|C.append(1)|@tune(C)|def k(): pass"},
      {"A = 1\nif A:\n  b = 1\nelse:\n  c = 1\n  k = 2", "A = 1|if A:|  pass|else:|  pass|  k = 2"},
      {"if A:\n  k = 1\nelse:\n  c = 1", "if A:|  k = 1"},
      {"try:\n  import fast\n  k = 1\nexcept E:\n  k = 0\nz = 1",
       "try:|  import fast|  k = 1|except E:|  k = 0"},
      {"N = 1\ns = 2\nk = [f'{N}' for s in 'def x']", "N = 1|k = [f'{N}' for s in 'def x']"},
      {"c = 1\nk = f(c, lambda c, d: c, d)\nd = 2", "c = 1|k = f(c, lambda c, d: c, d)|d = 2"},
      {"def f():\n  global C\n  C = 1\nf()\ng()\nk = C", "def f():|  global C|  C = 1|f()|k = C"},
      {"from __future__ import annotations\nk = '''\nimport x\n'''",
       "from __future__ import annotations|k = '''|import x|'''"}};
  for (const auto& [source, wanted] : cases) {
    EXPECT_EQ(excerpt_text({{"pkg/a.py", source}}), concat("[pkg/a.py] ", wanted));
  }
}

TEST(PythonExcerpt, FollowsEveryFormOfImport) {
  for (const std::string source :
       {"from .b import f, g\nk = f", "from pkg.b import (\n  f as h,\n)\nk = h", "import pkg.b\nk = pkg.b.f",
        "import pkg.b as m\nk = m.f", "from . import b\nk = b.f", "from pkg.b import *\nk = f",
        "from pkg import f\nk = f", "def k():\n  from .b import f\n  return f"}) {
    const std::string text = excerpt_text({{"pkg/a.py", source},
                                           {"pkg/__init__.py", "import heavy\nfrom .b import f"},
                                           {"pkg/b.py", "N = 1\nf = N\ng = 2"}});
    EXPECT_THAT(text, testing::EndsWith("[pkg/b.py] N = 1|f = N")) << source;
    EXPECT_THAT(text, testing::Not(testing::HasSubstr("heavy"))) << source;
  }
}

TEST(PythonExcerpt, AJitThatTheProjectPassesOnIsTritons) {
  const Texts texts{{"a.py", "from b import jit\nimport jax\n@jit\ndef k(): pass\n@jax.jit\ndef f(): pass"},
                    {"b.py", "from triton import jit"}};
  const triton::Sources files = files_in(texts);
  ASSERT_EQ(files.functions_in("a.py").size(), 1);
  EXPECT_EQ(files.functions_in("a.py").front().definition.name, "k");
}

TEST(PythonExcerpt, AFolderDoesNotShadowALibrary) {
  EXPECT_EQ(excerpt_text({{"pkg/a.py", "import triton\nfrom packaging import version\nk = triton, version"},
                          {"pkg/triton/__init__.py", "x = 1"},
                          {"packaging/wheel.py", ""}}),
            "[pkg/a.py] import triton|from packaging import version|k = triton, version");
}

TEST(PythonExcerpt, HasTheDataFilesBesideItsModule) {
  EXPECT_THAT(excerpt_text({{"pkg/a.py", "k = load(__file__, 'tiles.json')"},
                            {"pkg/tiles.json", "[1]"},
                            {"pkg/other.json", ""}}),
              testing::EndsWith("[pkg/tiles.json] [1]"));
}

TEST(PythonExcerpt, OnlyCodeChangesTheDigest) {
  const Digest plain = excerpt_digest("def k(x):\n  if x:\n    a = 1\n  b = (1, 2)\n");
  EXPECT_EQ(excerpt_digest(
                "# c\r\n\r\ndef k(x):\r\n\t'''Doc.'''\r\n\tif \\\r\n x:  # d\r\n\t\ta=1\r\n\tb = (1,\r\n2)"),
            plain);
  EXPECT_NE(excerpt_digest("def k(x):\n  if x:\n    a = 1\n    b = (1, 2)\n"), plain);
  EXPECT_NE(excerpt_digest("def k(x):\n  if x:\n    a = 1\n b = (1, 2)\n"), plain);
}

std::string site_digest(const Texts& texts) {
  return triton::call_sites(files_in(texts), "a.py", {"a.py", "k"}).at(0).digest;
}

TEST(TritonCallers, ABlockSizeIsFollowedWhereverItComesFrom) {
  for (const std::string caller :
       {"class A:\n  B = 64\n  def f(self):\n    self.other = 7\n    k[g](x, B=self.B)",
        "class A:\n  def b(self): return 64\n  def c(self): return 7\n  def f(self): k[g](x, self.b())",
        "def f():\n  from b import B\n  k[g](x, B=B)",
        "def f():\n  more = {}\n  more.update(B=64)\n  k[g](7, **more)",
        "C = load(__file__, 'c.json')\ndef f(): k[g](7, **C)", "w = wrap(k)\ndef f(): w[g](7, B=64)",
        "def f():\n  launch = k[g]\n  launch(x, B=64)", "def f(): launch(k, g, x, B=64)"}) {
    const auto with = [&caller](const char* from, const char* to) {
      Texts texts{{"a.py", "import triton\n@triton.jit\ndef k(x, B: constexpr): pass\n" + caller},
                  {"b.py", "B = 64\nD = 7"},
                  {"c.json", "64"}};
      std::ranges::for_each(texts, [&](auto& file) { file.second = replace_all(file.second, from, to); });
      return site_digest(texts);
    };
    EXPECT_NE(with("64", "128"), with("64", "64")) << caller;
    EXPECT_EQ(with("7", "8"), with("64", "64")) << caller;
  }
}

TEST(TritonCallers, OnlyWhatDecidesAConstantCounts) {
  const std::string source = R"(import triton
LIMIT = 64
@triton.jit
def k(x, n, BLOCK: tl.constexpr):
    body()
def run(x, warps=4):
    x = prepare(x)
    n = x.shape[0]
    count = 7
    block = min(n, LIMIT)
    if n > 9:
        block *= 2
    k[(1,)](x, count, block, num_warps=warps)
)";
  const auto digest_of = [](const std::string& text) { return site_digest({{"a.py", text}}); };
  // Files of launches store it.
  EXPECT_EQ(digest_of(source), "22accbdd");
  for (const auto& [from, to] :
       {std::pair("body", "other"), {"prepare", "copy"}, {"7", "8"}, {"block", "size"}, {"(1,)", "(2,)"}}) {
    EXPECT_EQ(digest_of(replace_all(source, from, to)), digest_of(source)) << from;
  }
  for (const auto& [from, to] : {std::pair("64", "32"),
                                 {"=4", "=8"},
                                 {"> 9", "> 10"},
                                 {"*= 2", "*= 4"},
                                 {"[0]", "[1]"},
                                 {"k(x, n,", "k(n, x,"},
                                 {"count, block", "block"}}) {
    EXPECT_NE(digest_of(replace_all(source, from, to)), digest_of(source)) << from;
  }
}

TEST(TritonLaunches, AFileAsPeopleSaveItIsReadAndSorted) {
  EXPECT_EQ(triton::text_of(triton::parse_launches(
                "\xEF\xBB\xBF{\"version\": 1}\r\n\r\n"
                R"({"kernel": "k", "file": "./b.py", "arch": ["9.0"], "args": {"z": 1, "a": 2}})"
                "\r\n"
                R"({"file": "a.py", "kernel": "k"})")),
            R"({"version":1}
{"file":"a.py","kernel":"k","args":{}}
{"file":"b.py","kernel":"k","arch":["sm_90"],"args":{"z":1,"a":2}}
)");
}

TEST(TritonLaunches, ABadLineNamesTheRemedy) {
  const std::pair<std::string, const char*> cases[] = {
      {R"({"version": 2})", "upgrade Gatehouse"},
      {R"({"file": "a.py"})", "put the line"},
      {"{\"version\": 1}\n{\"kernal\": 1}", "did you mean 'kernel'"},
      {"{\"version\": 1}\n{\"file\": 1}", "wrong type"},
      {"{\"version\": 1}\n{\"file\": \"a.py\", \"kernel\": \"k\", \"args\": []}", "an object for `args`"},
      {"{\"version\": 1}\n" + std::string(100'000, '['), "nested more than"}};
  for (const auto& [text, remedy] : cases) {
    EXPECT_THAT([&bad = text] { triton::parse_launches(bad); },
                testing::ThrowsMessage<triton::LaunchError>(testing::HasSubstr(remedy)));
  }
}

}  // namespace
}  // namespace gatehouse::kernels
