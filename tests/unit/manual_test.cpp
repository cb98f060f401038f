// Checks the manual's examples and its tables of keys and codes against the schema and the sources.

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "policy/policy.hpp"
#include "policy/schema.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

const fs::path source_root = GATEHOUSE_SOURCE_DIR;

Strings files_below(const Strings& folders, std::string_view extension) {
  Strings texts;
  for (const std::string& folder : folders) {
    for (const auto& entry : fs::recursive_directory_iterator(source_root / folder)) {
      if (entry.path().extension() == extension) {
        texts.push_back(read_file(entry.path()).value());
      }
    }
  }
  return texts;
}

struct TableRow {
  /// The latest heading above the table that names a part of the policy.
  std::string section;
  std::string name;
  std::string second_cell;
};

/// One for each word in backticks in the first column of the tables that start with `heading_row`.
std::vector<TableRow> rows_of_tables(std::string_view heading_row) {
  static const Pattern section_heading("^#+ (?:`([a-z-]+)`|(Top-level keys|Keys of every rule and gate))$");
  static const Pattern cells(R"(^\|([^|]*)\|([^|]*)\|)");
  static const Pattern quoted("`([^`]+)`");
  std::vector<TableRow> rows;
  for (const std::string& page : files_below({"docs"}, ".md")) {
    std::string section;
    bool is_in_table = false;
    for (const std::string_view line : split(page, '\n')) {
      if (const auto heading = section_heading.groups(line)) {
        section = join(*heading, "");
      }
      is_in_table = line == heading_row || (is_in_table && line.starts_with('|'));
      if (const auto row = is_in_table ? cells.groups(line) : std::nullopt) {
        for (const Views& name : quoted.all_groups(row->front())) {
          rows.push_back({section, std::string(name.front()), std::string(trim(row->back()))});
        }
      }
    }
  }
  return rows;
}

using KeysByPath = std::map<std::string, const Node*>;

/// The keys as the manual writes them, such as "ban.NAME.pattern".
KeysByPath keys_below(const Node& description, const std::string& prefix = "") {
  KeysByPath keys;
  for (const Node& key : description["keys"].children) {
    keys[prefix + key.key] = &key;
    keys.merge(key["each"] ? keys_below(key["each"], prefix + key.key + ".NAME.")
                           : keys_below(key, prefix + key.key + '.'));
  }
  return keys;
}

std::map<std::string, KeysByPath> keys_by_section() {
  const Node& top = policy_schema()["keys"];
  std::map<std::string, KeysByPath> sections{
      {"agents", keys_below(top["agents"])},
      {"tools", keys_below(top["tools"]["each"])},
      {"gates", keys_below(top["gates"]["each"])},
      {"Keys of every rule and gate", keys_below(top["rules"]["keys"]["signoff"])}};
  for (const Node& key : top.children) {
    sections["Top-level keys"][key.key] = &key;
  }
  for (const Node& rule : top["rules"]["keys"].children) {
    sections[rule.key] = keys_below(rule);
  }
  return sections;
}

TEST(Manual, ItsTablesOfKeysAgreeWithTheSchema) {
  const auto sections = keys_by_section();
  std::map<std::string, Strings> documented;
  for (const auto& [section, name, default_cell] : rows_of_tables("| Key | Default | Meaning |")) {
    documented[section].push_back(name);
    if (!sections.contains(section) || !sections.at(section).contains(name)) {
      ADD_FAILURE() << "the schema has no key '" << name << "' in '" << section << "'";
      continue;
    }
    const Node& key = *sections.at(section).at(name);
    // Patterns and long lists are described in words or behind a link, and the schema has durations in
    // seconds.
    const Strings values = key["default"].texts();
    if (values.size() <= 2 && !is_one_of(key["type"].text, "pattern duration") &&
        !contains(default_cell, "](")) {
      for (const std::string& value : values) {
        EXPECT_THAT(lower(default_cell), testing::HasSubstr(lower(value))) << name << " in " << section;
      }
    }
    EXPECT_TRUE(!key["required"] || default_cell.starts_with("Required")) << name << " in " << section;
  }
  for (const auto& [section, keys] : sections) {
    for (const auto& [name, key] : keys) {
      const bool has_own_keys = (*key)["keys"] || (*key)["each"]["keys"];
      EXPECT_TRUE(has_own_keys || includes(documented[section], name) ||
                  includes(documented["Keys of every rule and gate"], name))
          << "no table under the heading `" << section << "` in docs/ has the key '" << name << "'";
    }
  }
}

TEST(Manual, ItsTablesOfCodesAgreeWithTheSources) {
  const std::string sources = join(files_below({"src", "hooks", "kernels-check"}, ".cpp"), "");
  // The names of an enum are in its header.
  const std::string headers = join(files_below({"src"}, ".hpp"), "");
  Strings documented;
  std::set<std::string> prefixes;
  for (const TableRow& row : rows_of_tables("| Code | Meaning |")) {
    const size_t slash = row.name.find('/');
    const std::string kind = row.name.substr(slash + 1);
    documented.push_back(row.name);
    prefixes.insert(row.name.substr(0, slash));
    // Some codes are put together from the rule's id and the kind, which may also be a key of the policy.
    EXPECT_TRUE(kind == "NAME" || contains(sources, concat('"', kind, '"')) ||
                contains(sources, concat('/', kind, '"')) || contains(headers, concat('"', kind, '"')))
        << "no source reports " << row.name;
  }
  for (const std::string& rule : policy_schema()["keys"]["rules"]["keys"].keys()) {
    EXPECT_TRUE(prefixes.contains(rule)) << "no table in docs/ has a code of the rule " << rule;
  }
  for (const Views& code : Pattern(R"re("([a-z-]+)/([a-z-]*[a-z])")re").all_groups(sources)) {
    EXPECT_TRUE(!prefixes.contains(std::string(code[0])) || includes(documented, join(code, "/")) ||
                includes(documented, concat("RULE/", code[1])))
        << "no table in docs/ has the code " << join(code, "/");
  }
}

TEST(Manual, ItsExamplePoliciesLoad) {
  Strings pages = files_below({"docs"}, ".md");
  pages.push_back(read_file(source_root / "README.md").value());
  // Its examples are the configs of other tools.
  std::erase(pages, read_file(source_root / "docs/managers.md").value());
  const std::string manual = join(pages, "\n");
  const auto examples = Pattern("(?s)```yaml\n(.*?)```").all_groups(manual);
  EXPECT_GE(examples.size(), 3);
  for (const Views& example : examples) {
    EXPECT_NO_THROW(parse_policy(example.front(), "example", [](const std::string&) { return ""; }))
        << example.front();
  }
}

}  // namespace
}  // namespace gatehouse
