// Which misformatting counts against a change, and the folder that a formatter runs in.

#include <gtest/gtest.h>

#include "checks/format/edits.hpp"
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
