#include "policy/codegen/settings_writer.hpp"

namespace gatehouse::codegen {
namespace {

std::string identifier(std::string_view key) {
  const bool is_reserved = is_one_of(key, "class default delete export new operator requires stdin template");
  return concat(replace_all(key, "-", "_"), is_reserved ? "_" : "");
}

std::string type_name(std::string_view key) {
  std::string name;
  for (const std::string_view word : split(key, '-')) {
    name += concat(static_cast<char>(word.front() - 'a' + 'A'), word.substr(1));
  }
  return name;
}

std::string string_literal(std::string_view text) {
  return concat('"', replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), '"');
}

std::string enum_definition(const std::string& name, const Strings& choices, std::string_view specifier) {
  Strings values;
  Strings names;
  for (const std::string& choice : choices) {
    values.push_back(identifier(choice));
    names.push_back(string_literal(choice));
  }
  return concat("enum class ", name, " { ", join(values, ", "), " };\n", specifier,
                "constexpr auto names_of(", name, ") { return std::to_array<std::string_view>({",
                join(names, ", "), "}); }\n");
}

/// The value of a key's `default` as C++, where its items have `type`.
std::string default_value(const Node& key, const std::string& type) {
  Strings values;
  for (const std::string& text : key["default"].texts()) {
    values.push_back(key["choices"]          ? concat(type, "::", identifier(text))
                     : type == "std::string" ? concat("std::string(", string_literal(text), ')')
                                             : text);
  }
  return join(values, ", ");
}

class SettingsWriter {
 public:
  /// `id` is empty for settings that are no rule's.
  void add_header(const std::string& file, const std::string& name, const Node& description,
                  const std::string& id) {
    const std::string path = concat("settings/", identifier(file), ".hpp");
    includes_ += concat("#include \"", path, "\"\n");
    files_[path] =
        concat("// Generated from rules/schema.yaml.\n#pragma once\n#include \"settings/enums.hpp\"\n",
               "namespace gatehouse {\n", struct_definition(name, name, description, id), "}\n");
  }

  void add_shared_enum(const Node& key) {
    add_missing(shared_enums_[key["enum"].text], key["choices"].texts());
  }

  std::map<std::string, std::string> finish() {
    std::string enums;
    for (const auto& [name, choices] : shared_enums_) {
      enums += enum_definition(name, choices, "");
    }
    files_["settings/enums.hpp"] =
        concat("#pragma once\n#include \"policy/settings.hpp\"\nnamespace gatehouse {\n", enums, "}\n");
    files_["settings.cpp"] = concat("#include \"policy/settings_reader.hpp\"\n", includes_,
                                    "namespace gatehouse {\n", functions_, "}\n");
    return files_;
  }

 private:
  std::string struct_definition(const std::string& name, const std::string& full_name,
                                const Node& description, const std::string& id = "") {
    std::string text = concat("struct ", name, " : Settings {\n");
    if (!id.empty()) {
      text += concat("static constexpr std::string_view id = ", string_literal(id), ";\n");
    }
    std::string reads;
    std::string hashes;
    for (const Node& key : description["keys"].children) {
      text += member_definition(key, full_name);
      reads += concat("read_setting(node[", string_literal(key.key), "], ", identifier(key.key), ");\n");
      hashes += concat("hash_setting(hasher, ", identifier(key.key), ");\n");
    }
    functions_ += concat("void ", full_name, "::read(const Node& node) {\nread_location(node, *this);\n",
                         reads, "}\nstd::string ", full_name, "::fingerprint() const {\nHasher hasher;\n",
                         hashes, "return hasher.digest().hex;\n}\n");
    return text +
           "/// Takes the keys that `node` has, and leaves the others as they are.\nvoid read(const Node& "
           "node);\n"
           "/// Equal for equal values.\nstd::string fingerprint() const;\n};\n";
  }

  /// The type of a key's value or items. A type of its own is defined in `definitions`.
  std::string item_type(const Node& key, const std::string& owner, std::string& definitions) {
    std::string name = type_name(key.key);
    if (const Node& map = key["each"] ? key["each"] : key; map["keys"]) {
      if (name.ends_with('s')) {
        name.pop_back();
      }
      definitions = struct_definition(name, concat(owner, "::", name), map);
      return name;
    }
    if (const Node& shared = key["enum"]) {
      add_shared_enum(key);
      return shared.text;
    }
    if (const Strings choices = key["choices"].texts(); includes(choices, "warn")) {
      return "Level";
    }
    if (key["choices"]) {
      definitions = enum_definition(name, key["choices"].texts(), "friend ");
      return name;
    }
    const std::string& type = key["type"].text;
    return type == "boolean"    ? "bool"
           : type == "integer"  ? "int64_t"
           : type == "duration" ? "std::chrono::seconds"
                                : "std::string";
  }

  std::string member_definition(const Node& key, const std::string& owner) {
    std::string definitions;
    const std::string item = item_type(key, owner, definitions);
    const bool is_text = item == "std::string";
    const std::string type = key["each"] && is_text       ? "std::map<std::string, std::string>"
                             : key["each"] || key["list"] ? concat("List<", item, '>')
                             : is_text || key["default"] || key["required"]
                                 ? item
                                 : concat("std::optional<", item, '>');
    return concat(definitions, key["help"] ? concat("/// ", key["help"].text, '\n') : "", type, ' ',
                  identifier(key.key), '{', default_value(key, item), "};\n");
  }

  std::map<std::string, std::string> files_;
  std::map<std::string, Strings> shared_enums_;
  std::string includes_;
  std::string functions_;
};

}  // namespace

std::map<std::string, std::string> settings_files(const Node& schema) {
  SettingsWriter writer;
  writer.add_header("gate", "GateSettings", schema["keys"]["gates"]["each"], "");
  writer.add_header("tool", "ToolSettings", schema["keys"]["tools"]["each"], "");
  writer.add_shared_enum(schema["keys"]["fix"]);
  writer.add_header("agents", "AgentSettings", schema["keys"]["agents"], "");
  for (const Node& rule : schema["keys"]["rules"]["keys"].children) {
    writer.add_header(rule.key, type_name(rule.key) + "Settings", rule, rule.key);
  }
  return writer.finish();
}

}  // namespace gatehouse::codegen
