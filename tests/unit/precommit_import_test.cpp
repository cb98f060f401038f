// The translation of a .pre-commit-config.yaml. The expected files are those that pre-commit gives a hook.

#include "setup/precommit_import.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/glob.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::setup {
namespace {

PrecommitImport import_one_hook(std::string_view hook, std::string_view top_level = "") {
  return import_precommit_config(concat(top_level, "\nrepos: [{repo: local, hooks: [{", hook, "}]}]"),
                                 {"cfg/black.toml"});
}

TEST(ImportedHook, GetsTheSameFiles) {
  const std::tuple<std::string_view, std::string_view, std::string_view> cases[] = {
      {"", "id: trailing-whitespace, files: gen", "src/gen/b.py"},
      {"files: ^src/", "id: trailing-whitespace, files: a\\.", "src/a.py src/a.json"},
      {"files: ^src/", "id: trailing-whitespace, files: a\\., types: [python]", "src/a.py"},
      {"exclude: gen", "id: trailing-whitespace, exclude: ^a, exclude_types: [json]", "src/a.py"},
      {"", "id: trailing-whitespace, types_or: [json, c], types: [text]", "a.c src/a.json"},
      {"", "id: check-json, files: ^src/", "src/a.json"},
      {"files: |\n  (?x)^( a\\.c  # C\n   | src/[ g]en/ )", "id: end-of-file-fixer", "a.c src/gen/b.py"},
      {"files: '(?xi) A \\. C'", "id: end-of-file-fixer", "a.c"},
      {R"(files: '^src/\w{,2}\.py\Z')", "id: end-of-file-fixer", "src/a.py"},
      {"files: ^src/", "id: black, files: a, exclude: gen", "src/a.py"},
      {"", "id: black, types: [python], exclude: ^src/", "a.py"},
      {"", "id: mine, entry: clang-format, files: json$", "src/a.json"},
  };
  for (const auto& [top_level, hook, expected] : cases) {
    const PrecommitImport imported = import_one_hook(hook, top_level);
    const auto& entries = imported.rules.empty() ? imported.formatters : imported.rules;
    ASSERT_EQ(entries.size(), 1) << hook << ": " << join(imported.messages, " ");
    const Node settings = parse_yaml(flow_map(entries.begin()->second), "settings");
    const PathFilter filter{Globs(settings[imported.rules.empty() ? "files" : "paths"].texts()),
                            Globs(settings["exclude"].texts())};
    Views paths{"a.c", "a.py", "src/a.py", "src/a.json", "src/gen/b.py"};
    std::erase_if(paths, [&filter](std::string_view path) { return !filter.selects(path); });
    EXPECT_EQ(join(paths, " "), expected) << top_level << ", " << hook;
  }
}

TEST(ImportedHook, KeepsItsArguments) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"id: check-added-large-files", "large-files: {max-kib: 500}"},
      {"id: check-added-large-files, args: [--maxkb=20]", "large-files: {max-kib: 20}"},
      {"id: check-yaml, args: [--allow-multiple-documents]", "yaml-syntax: {}"},
      {"id: conventional-pre-commit, stages: [commit-msg], args: [wip]",
       "subject: {conventional: true, max-length: 0, types: [wip, feat, fix]}"},
      {"id: black, args: [--check]", "black: {}"},
      {"id: black, args: [--config=cfg/black.toml]",
       "black: {command: [black, --quiet, --workers=1, --config=cfg/black.toml, .], reads: [.gitignore, "
       "cfg/black.toml]}"},
      {"id: clang-format, args: [-style=Google]",
       "clang-format: {command: [clang-format, -i, --style=Google]}"},
      {"id: shfmt, args: [-d, -i, '2']", "shfmt: {command: [shfmt, -w, -i, 2, .]}"},
      {"id: no todo, language: pygrep, entry: TODO, args: [-i]", "no_todo: {pattern: '(?i)TODO'}"},
  };
  for (const auto& [hook, expected] : cases) {
    PrecommitImport imported = import_one_hook(hook);
    imported.rules.merge(imported.formatters);
    imported.rules.merge(imported.bans);
    ASSERT_EQ(imported.rules.size(), 1) << hook << ": " << join(imported.messages, " ");
    const auto& [name, settings] = *imported.rules.begin();
    EXPECT_EQ(concat(name, ": ", flow_map(settings)), expected);
  }
}

TEST(ImportedHook, IsReportedIfItWouldChangeItsMeaning) {
  const std::pair<std::string_view, std::string> cases[] = {
      {"id: mypy", "no matching rule"},
      {"id: black, files: '^(?!gen/)'", "RE2 cannot read"},
      {"id: check-json, exclude: '(a)\\1'", "RE2 cannot read"},
      {"id: black, types: [executable]", "no glob for its file type 'executable'"},
      {"id: black, types: [json]", "no file has all of its types"},
      {"id: black, stages: [post-merge]", "only at the stage post-merge"},
      {"id: trailing-whitespace, args: [--chars=x]", "no setting for --chars=x"},
      {"id: a, language: pygrep, entry: 'x*'", "matches an empty line"},
  };
  for (const auto& [hook, reason] : cases) {
    const PrecommitImport imported = import_one_hook(hook);
    EXPECT_THAT(imported.messages, testing::ElementsAre(testing::HasSubstr(reason))) << hook;
    EXPECT_EQ(imported.rules.size() + imported.formatters.size() + imported.bans.size(), 0) << hook;
  }
}

}  // namespace
}  // namespace gatehouse::setup
