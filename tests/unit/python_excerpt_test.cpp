// Reading Python without running it: what a kernel depends on, who launches it, and the file of launches.

#include <gmock/gmock.h>

#include "kernels/triton/callers.hpp"
#include "kernels/triton/launches.hpp"

namespace gatehouse::kernels {
namespace {

using Texts = std::map<std::string, std::string>;

python::Files files_in(const Texts& texts) {
  Paths paths;
  std::ranges::for_each(texts, [&paths](const auto& file) { paths.insert(file.first); });
  return {paths, [&texts](const std::string& path) -> std::string_view { return texts.at(path); }};
}

/// The excerpt for `k` in pkg/a.py, without blank lines.
std::string excerpt_text(const Texts& texts) {
  const python::Files files = files_in(texts);
  std::string all;
  for (const auto& [path, text] : python::Excerpt(files, {{"pkg/a.py", "k"}}).texts()) {
    all +=
        concat('[', path, "] ",
               join(filtered<Views>(split(text, '\n'), [](auto line) { return !line.empty(); }), "|"), ' ');
  }
  return std::string(trim(all));
}

Digest excerpt_digest(const std::string& source) {
  const Texts texts{{"a.py", source}};
  const python::Files files = files_in(texts);
  return python::Excerpt(files, {{"a.py", "k"}}).digest();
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
  const auto digest_of = [](const std::string& text) {
    const Texts texts{{"a.py", text}};
    return triton::digest_of_caller(files_in(texts), "a.py", {"a.py", "k"});
  };
  // Files of launches store it.
  EXPECT_EQ(digest_of(source), "8a183a60");
  for (const auto& [from, to] :
       {std::pair("body", "other"), {"prepare", "copy"}, {"7", "8"}, {"block", "size"}, {"(1,)", "(2,)"}}) {
    EXPECT_EQ(digest_of(replace_all(source, from, to)), digest_of(source)) << from;
  }
  for (const auto& [from, to] :
       {std::pair("64", "32"), {"=4", "=8"}, {"> 9", "> 10"}, {"*= 2", "*= 4"}, {"[0]", "[1]"}}) {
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
