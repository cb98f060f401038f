// The policy's schema for editors. It checks the form of one file, so it asks for no key that a pack or an
// extended file could give.

#include <nlohmann/json.hpp>

#include "docgen/writers.hpp"

namespace gatehouse::docgen {
namespace {

using Schema = nlohmann::ordered_json;

Schema schema_for(const Node& description);

Schema scalar_schema(const Node& description) {
  const std::string& type = description["type"].text;
  if (const Node& choices = description["choices"]) {
    Schema words = choices.texts();
    // An editor that reads YAML 1.1 takes a bare `off` for false.
    if (includes(choices.texts(), "off")) {
      words.push_back(false);
    }
    return {{"enum", words}};
  }
  if (const Node& form = description["form"]) {
    return {{"type", {"string", "number", "boolean"}},
            {"pattern", concat("^(?:", form["pattern"].text, ")$")}};
  }
  if (type == "boolean") {
    return {{"enum", {true, false, "true", "false", "yes", "no", "on", "off"}}};
  }
  if (type == "integer" || type == "duration") {
    return {{"type", {"integer", "string"}},
            {"minimum", type == "integer" ? 0 : 1},
            {"pattern", type == "integer" ? "^[0-9]+$" : "^[0-9]+ ?(?:s|m|min|h)?$"}};
  }
  return {{"type", {"string", "number", "boolean"}}};
}

Schema map_schema(const Node& description) {
  Schema map{{"type", {"object", "null"}}, {"additionalProperties", false}};
  if (const Node& each = description["each"]) {
    map["additionalProperties"] = schema_for(each);
  }
  for (const Node& key : description["keys"].children) {
    map["properties"][key.key] = schema_for(key);
  }
  if (const Node& short_for = description["short-for"]) {
    const Node& key = description["keys"][short_for.text];
    return {{"anyOf", {map, key["list"] ? schema_for(key) : scalar_schema(key)}}};
  }
  return map;
}

Schema schema_for(const Node& description) {
  const bool is_map = description["keys"] || description["each"];
  Schema schema = is_map ? map_schema(description) : scalar_schema(description);
  if (description["list"]) {
    schema = {{"anyOf", {{{"type", {"array", "null"}}, {"items", schema}}, schema}}};
  }
  if (const Node& help = description["help"]) {
    const Node& usual = description["default"];
    schema["description"] = help.text + (usual ? " Default: " + join(usual.texts(), ", ") : "");
  }
  return schema;
}

}  // namespace

std::string json_schema(const Node& schema) {
  Schema document{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Gatehouse policy"}};
  document.update(schema_for(schema));
  return document.dump(1) + '\n';
}

}  // namespace gatehouse::docgen
