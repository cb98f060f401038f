// Which misformatting counts against a change, and the folder that a formatter runs in.

#include <gtest/gtest.h>

#include "checks/format/edits.hpp"
#include "checks/format/formatter.hpp"
#include "checks/format/notebook.hpp"
#include "checks/format/rust_modules.hpp"
#include "exec/workspace.hpp"

namespace gatehouse::format {
namespace {

/// A formatter that allows neither two spaces nor two blank lines in a row.
std::string squeezed(std::string_view text) {
  return replace_all(replace_all(text, "  ", " "), "\n\n\n", "\n\n");
}

TEST(FormatEdits, OnlyNewMisformattingIsFixed) {
  // The old text, the new text, and the new text after the fix.
  const std::array<std::string_view, 3> cases[] = {
      {"a  1\n", "a  1\nb 2\n", "a  1\nb 2\n"},        {"a  1\n", "a  1\nb  2\n", "a  1\nb 2\n"},
      {"a  1\nb  2\n", "a  1\nb  3\n", "a  1\nb 3\n"}, {"a  1\nb  2\n", "b  2\n", "b  2\n"},
      {"a\n\nb\n\nc\n", "a\n\n\nc\n", "a\n\nc\n"},     {"a\n\n\nb\n", "a\n\n\nb\nc\n", "a\n\n\nb\nc\n"},
  };
  for (const auto& [old_text, text, fixed] : cases) {
    const OldVersion old_version(old_text, squeezed(old_text), text);
    EXPECT_EQ(apply_edits(text, new_edits(edits_between(text, squeezed(text)), {&old_version, 1})), fixed)
        << text;
  }
}

TEST(FormatNotebook, OnlyTheSourceOfTouchedCellsChanges) {
  const auto notebook = [](const Strings& sources) {
    const auto cells = transformed<Strings>(sources, [](const std::string& source) {
      return R"({"outputs": [{"source": NaN, "a": "]\"}"}], "cell_type": "code", "source": )" + source + '}';
    });
    return R"({"metadata": {"cells": []}, "cells": [)" + join(cells, ", ") + "]}";
  };
  struct Case {
    Strings old, now, formatted, fixed;
  };
  const std::string loose = R"(["a=1"])";
  const std::string neat = R"(["a = 1"])";
  const Case cases[] = {
      {{}, {loose}, {neat}, {neat}},
      {{R"("a=1")"}, {loose}, {neat}, {loose}},
      {{loose}, {loose, loose}, {neat, neat}, {loose, neat}},
      {{}, {R"("é=1;b")"}, {R"(["é = 1\n", "b"])"}, {R"("é = 1\nb")"}},
      {{}, {"[\r\n  \"a;b\"\r\n ]"}, {R"("a\nb")"}, {"[\r\n  \"a\\n\",\r\n  \"b\"\r\n ]"}},
      {{}, {R"([ "\n" ])", "[]"}, {"[]", "[]"}, {"[]", "[]"}},
  };
  for (const Case& one : cases) {
    EXPECT_EQ(with_touched_cells_formatted(notebook(one.now), notebook(one.formatted), {notebook(one.old)}),
              notebook(one.fixed));
  }
  for (const char* other :
       {"", "{", "]", "[1]", R"({"cells": [{}]})", R"({"cells": []})", R"({"cells": "\)"}) {
    EXPECT_EQ(with_touched_cells_formatted(notebook({loose}), other, {}), std::nullopt) << other;
  }
}

TEST(FormatRustModules, ASkipCoversTheModulesBelow) {
  // The text of src/lib.rs, and the files that are then skipped. a.rs declares b, and nothing declares c.
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"mod a;", ""},
      {"#[rustfmt::skip]\r\n/// Made.\r\n#[cfg(unix)]\r\npub(crate) mod a;", "a.rs a/b.rs a/c.rs"},
      {"#[cfg_attr(rustfmt, rustfmt_skip)] mod r#i;", "i/j.rs i/mod.rs"},
      {"#[rustfmt::skip] mod i { mod j; } mod a;", "i/j.rs"},
      {"mod i { const C: char = '}'; const S: &str = r#\"\"}\"#; #[rustfmt::skip] mod j; }", "i/j.rs"},
      {"#[rustfmt::skip] #[path = \"a/c.rs\"] mod a;", "a/c.rs"},
      {"#![rustfmt::skip]\nmod a;", "a.rs a/b.rs a/c.rs lib.rs"},
      {"#[rustfmt::skip] fn f() {} mod a;", ""},
      {"// #[rustfmt::skip]\nmod a;", ""},
      {"#[rustfmt::skip::macros(m)] mod a;", ""},
      {"#[rustfmt::skip] #[cfg(unix)] mod a; #[cfg(windows)] mod a;", ""},
  };
  const std::set<std::string> paths{"src/a.rs",   "src/a/b.rs",   "src/a/c.rs",
                                    "src/i/j.rs", "src/i/mod.rs", "src/lib.rs"};
  for (const auto& [text, expected] : cases) {
    RustModules modules(paths);
    modules.read("src/lib.rs", text);
    modules.read("src/a.rs", "mod b;");
    const auto skipped =
        filtered<Strings>(paths, [&modules](const std::string& path) { return modules.is_skipped(path); });
    EXPECT_EQ(replace_all(join(skipped, " "), "src/", ""), expected) << text;
  }
}

TEST(Formatter, LoadsNoCodeOnlyWithTheCommandOfAKnownOne) {
  const auto may_load_code = [](const char* from, const List<std::string>& args) {
    Formatter formatter{find_builtin_formatter(from).value(), {}, ""};
    formatter.name = "mine";
    formatter.from = from;
    formatter.args = args;
    return formatter.may_load_code();
  };
  EXPECT_FALSE(may_load_code("ruff", {"--line-length=100"}));
  EXPECT_TRUE(may_load_code("isort", {}));
  EXPECT_TRUE(may_load_code("rustfmt", {"+./toolchain"}));
  EXPECT_TRUE(may_load_code("clang-format", {"@options"}));
}

TEST(Workspace, WritesNothingOutsideItsFolder) {
  const TemporaryFolder checkout;
  fs::create_directory(checkout.path() / "modules");
  Workspace workspace;
  workspace.link(checkout.path(), "modules");
  workspace.write(std::array{WorkspaceFile{"src/a", "text"}});
  EXPECT_EQ(workspace.read("src/a"), "text");
  for (const char* path : {"../a", "modules/a"}) {
    EXPECT_THROW(workspace.write(std::array{WorkspaceFile{path, ""}}), Blocked) << path;
  }
  EXPECT_TRUE(fs::is_empty(checkout.path() / "modules"));
}

}  // namespace
}  // namespace gatehouse::format
