// A step of the build: `policy-codegen OUTPUT-FOLDER RULES-FOLDER FILE...` writes the YAML files as the
// tables of builtin.hpp, and the schema as the structs of settings.hpp.

#include <iostream>

#include "base/files.hpp"
#include "policy/codegen/settings_writer.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace {

struct Tables {
  std::string nodes;
  std::string strings;
};

std::string octal_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    literal += concat('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return literal + "\"\n";
}

/// How many nodes are below this one, and how many bytes their keys and texts have.
std::pair<size_t, size_t> extent_below(const Node& node) {
  std::pair<size_t, size_t> extent{0, 0};
  for (const Node& child : node.children) {
    const auto [nodes, bytes] = extent_below(child);
    extent.first += 1 + nodes;
    extent.second += child.key.size() + child.text.size() + bytes;
  }
  return extent;
}

void pack(const Node& node, Tables& tables) {
  const auto [nodes_below, bytes_below] = extent_below(node);
  tables.nodes +=
      concat("{Node::Kind{", static_cast<int>(node.kind), "}, ", node.children.size(), ", ", node.key.size(),
             ", ", node.text.size(), ", ", nodes_below, ", ", bytes_below, "},\n");
  tables.strings += octal_literal(node.key + node.text);
  for (const Node& child : node.children) {
    pack(child, tables);
  }
}

std::string packed_source(const fs::path& folder, const Strings& files) {
  std::string definitions;
  std::string index;
  size_t number = 0;
  for (const std::string& file : files) {
    Tables tables;
    pack(parse_yaml(read_file(folder / file).value(), file), tables);
    definitions += concat("constexpr PackedNode nodes_", ++number, "[] = {\n", tables.nodes, "};\n");
    index += concat("{\"", fs::path(file).replace_extension().native(), "\", nodes_", number, ",\n",
                    tables.strings, "},\n");
  }
  return concat("#include \"policy/builtin.hpp\"\nnamespace gatehouse {\n", definitions,
                "constexpr PackedFile files[] = {\n", index,
                "};\nstd::span<const PackedFile> packed_files() { return files; }\n}\n");
}

void generate(const fs::path& output, const fs::path& rules, const Strings& names) {
  auto files = codegen::settings_files(parse_yaml(read_file(rules / "schema.yaml").value(), "schema.yaml"));
  files["packed_rules.cpp"] = packed_source(rules, names);
  for (const auto& [path, content] : files) {
    // An untouched header spares its users a compile.
    if (read_file(output / path) != content) {
      write_file(output / path, content);
    }
  }
}

}  // namespace
}  // namespace gatehouse

int main(int argc, char** argv) try {
  const gatehouse::Strings arguments(argv, argv + argc);
  gatehouse::generate(arguments.at(1), arguments.at(2), {arguments.begin() + 3, arguments.end()});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
