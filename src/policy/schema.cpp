#include "policy/schema.hpp"

#include <map>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/glob.hpp"
#include "base/pattern.hpp"
#include "policy/builtin.hpp"

namespace gatehouse {
namespace {

std::optional<int64_t> parse_seconds(std::string_view text) {
  const std::map<std::string, int64_t> units{{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  constexpr int64_t longest = int64_t{30} * 24 * 3600;
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = parse_number(text.substr(0, digits));
  const auto unit = units.find(lower(trim(text.substr(digits))));
  if (!count || *count == 0 || unit == units.end()) {
    return std::nullopt;
  }
  return std::min(*count * unit->second, longest);
}

void validate_scalar(Node& value, const Node& description) {
  const std::string& type = description["type"].text;
  const std::string spelling = lower(value.text);
  const auto expect = [&](bool holds, std::string_view wanted) {
    if (!holds) {
      value.reject(concat("'", description.key, "' must be ", wanted));
    }
  };
  expect(static_cast<bool>(value), "given a value");
  expect(value.kind == Node::Kind::scalar, description["list"] ? "a list of plain values" : "a single value");
  expect(type == "any" || !trim(value.text).empty(), "more than an empty string");
  expect(!includes(value.text, '\0'), "free of NUL bytes");
  if (const Node& choices = description["choices"]) {
    if (!includes(choices.texts(), spelling)) {
      value.reject(
          concat("unknown ", description.key, " '", value.text, "'; ", suggest(spelling, choices.texts())));
    }
    value.text = spelling;
  } else if (const Node& form = description["form"]) {
    expect(Pattern(form["pattern"].text).matches_all_of(spelling),
           concat(form["like"].text, ", not '", value.text, "'"));
    value.text = spelling;
  } else if (type == "boolean") {
    const bool yes = includes(Views{"true", "yes", "on"}, spelling);
    expect(yes || includes(Views{"false", "no", "off"}, spelling), "true or false");
    value.text = yes ? "true" : "false";
  } else if (type == "integer") {
    expect(parse_number(value.text).has_value(), "a whole number, 0 or more");
  } else if (type == "duration") {
    const auto seconds = parse_seconds(value.text);
    expect(seconds.has_value(), "a time such as 90s, 10m or 1h");
    value.text = std::to_string(*seconds);
  } else if (is_one_of(type, "path folder link")) {
    fs::path path = fs::path(value.text).lexically_normal();
    path = path.has_filename() ? path : path.parent_path();
    const bool is_sibling = type == "link" && path.native().starts_with("../");
    const fs::path rest = is_sibling ? fs::path(path.native().substr(3)) : path;
    expect(rest.is_relative() && !includes(Views{"..", ".git"}, rest.begin()->native()) &&
               (type == "folder" || rest != ".") && !(is_sibling && rest.has_parent_path()),
           concat("a path inside the repository, from its root",
                  type == "link" ? ", or the name of a folder beside it, such as ../cutlass" : ""));
    value.text = path;
  } else if (type == "pattern" || is_one_of(description.key, "paths exclude files protect")) {
    try {
      if (type == "pattern") {
        const Pattern compiled(value.text);
      } else if (contains(value.text, regex_prefix)) {
        const Globs compiled({value.text});
      }
    } catch (const UsageError& error) {
      value.reject(concat("'", description.key, "' is ", error.what(), "; correct it"));
    }
  }
}

bool is_name(std::string_view name) {
  return !name.empty() && name.front() != '.' && name.front() != '-' && std::ranges::all_of(name, [](char c) {
    return is_alphanumeric(c) || c == '-' || c == '_' || c == '.';
  });
}

void validate_map(Node& value, const Node& description) {
  const Node& short_for = description["short-for"];
  if (short_for && (value.kind == Node::Kind::scalar ||
                    (value.kind == Node::Kind::list && description["keys"][short_for.text]["list"]))) {
    Node entry = value;
    // `overclaims: off` switches a ban off, and does not ban the word.
    const bool is_level = description["short-for"].text == "pattern" &&
                          includes(description["keys"]["level"]["choices"].texts(), lower(value.text));
    entry.key = is_level ? "level" : description["short-for"].text;
    value.children = {entry};
    value.text.clear();
  } else if (value && value.kind != Node::Kind::map) {
    value.reject(concat(value.key.empty() ? "this" : concat("'", value.key, "'"),
                        " must be a map; write it as `key: value` lines"));
  }
  value.kind = Node::Kind::map;
  for (Node& child : value.children) {
    if (Node each = description["each"]) {
      if (!description["any-name"] && !is_name(child.key)) {
        child.reject(concat("'", child.key, "' is not a usable name; use letters, digits, '-', '_' and '.'"));
      }
      each.key = child.key;
      validate(child, each);
      continue;
    }
    const Node& known = description["keys"][lower(child.key)];
    if (!known) {
      child.reject(concat("unknown key '", child.key, "'; ", suggest(child.key, description["keys"].keys())));
    }
    if (child.key != known.key && value[known.key]) {
      child.reject(concat("'", known.key, "' is given twice; keep one"));
    }
    child.key = known.key;
    validate(child, known);
  }
}

void check_references(Node& value, const Node& targets, std::string_view noun) {
  const Strings names = targets.keys();
  for (Node& item : value.children) {
    std::string& name = value.kind == Node::Kind::map ? item.key : item.text;
    const auto found =
        std::ranges::find(names, lower(name), [](const std::string& known) { return lower(known); });
    if (found == names.end()) {
      item.reject(concat("unknown ", noun, " '", name, "'; ", suggest(name, names)));
    }
    if (!includes(names, name)) {
      name = *found;
    }
  }
}

void check_alternatives(const Node& value, const Node& description) {
  Strings given = description["one-of"].texts();
  std::erase_if(given, [&value](const std::string& key) { return !value[key]; });
  if (given.size() > 1) {
    value[given[1]].reject(concat("'", given[0], "' and '", given[1], "' are both given; keep one"));
  }
  const Strings wanted = description["any-of"].texts();
  if (!wanted.empty() && value["level"].text != "off" &&
      std::ranges::none_of(wanted, [&value](const std::string& key) {
        return !value[key].text.empty() || !value[key].children.empty();
      })) {
    value.reject(concat("'", value.key, "' lacks '", join(wanted, "' or '"), "'; add one"));
  }
}

void start_from_builtin(Node& entries, const Node& builtin) {
  for (Node& entry : entries.children) {
    if (const Node from = entry["from"]) {
      Node whole = builtin[lower(from.text)];
      if (!whole) {
        from.reject(concat("'", from.text, "' is not built in; ", suggest(from.text, builtin.keys())));
      }
      whole.key = entry.key;
      whole.overlay(std::move(entry));
      entry = std::move(whole);
    }
  }
}

void add_defaults(Node& value, const Node& description) {
  for (const Node& known : description["keys"].children) {
    Node* given = value.find(known.key);
    Node fallback = known["adds-to"] ? builtin_data(known["adds-to"].text) : known["default"];
    fallback.key = known.key;
    if (given == nullptr && known["required"]) {
      value.reject(concat("'", value.key, "' lacks '", known.key, "'; add it"));
    } else if (given == nullptr && fallback) {
      value.children.push_back(std::move(fallback));
    } else if (given != nullptr && known["adds-to"]) {
      start_from_builtin(*given, fallback);
      fallback.overlay(std::move(*given));
      *given = std::move(fallback);
    }
  }
}

/// Calls `visit` on `value` and then on all that it holds, each with its description.
template <typename Visit>
void walk(Node& value, const Node& description, const Visit& visit) {
  visit(value, description);
  if (value.kind == Node::Kind::map) {
    for (Node& child : value.children) {
      walk(child, description["each"] ? description["each"] : description["keys"][child.key], visit);
    }
  } else if (description["keys"]) {
    for (Node& item : value.children) {
      item.key = value.key;
      walk(item, description, visit);
    }
  }
}

}  // namespace

const Node& policy_schema() {
  static const Node schema = builtin_data("schema");
  return schema;
}

Node partial_schema(const Node& policy) {
  const auto mentions = [](const Node& map, std::string_view key) {
    const auto found =
        std::ranges::find_if(map.children, [key](const Node& child) { return lower(child.key) == key; });
    return found != map.children.end() ? &*found : nullptr;
  };
  const Node* rules = mentions(policy, "rules");
  return builtin_data("schema", [&](const Views& keys) {
    // As in "", "keys", "gates", "each" and "", "keys", "rules", "keys", "size".
    if (keys.size() == 4 && (keys[3] == "keys" || keys[3] == "each")) {
      return mentions(policy, keys[2]) != nullptr;
    }
    return keys.size() == 5 && keys[2] == "rules" && keys[3] == "keys" ? mentions(*rules, keys[4]) != nullptr
                                                                       : keys.back() != "help";
  });
}

void validate(Node& value, const Node& description) {
  if (description["list"]) {
    if (value.kind == Node::Kind::scalar || value.kind == Node::Kind::map) {
      value.children = {Node(value)};
      value.text.clear();
    }
    value.kind = Node::Kind::list;
    if (value.children.empty() && description["required"]) {
      value.reject(concat("'", description.key, "' is empty; give it a value"));
    }
  }
  const auto validate_one = description["keys"] || description["each"] ? validate_map : validate_scalar;
  if (!description["list"]) {
    validate_one(value, description);
    return;
  }
  for (Node& item : value.children) {
    validate_one(item, description);
  }
}

void complete(Node& policy) {
  const Node schema = partial_schema(policy);
  walk(policy, schema, [](Node& value, const Node& description) {
    if (value.kind == Node::Kind::map) {
      check_alternatives(value, description);
      add_defaults(value, description);
    }
  });
  walk(policy, schema, [&policy](Node& value, const Node& description) {
    if (const Node& reference = description["refers-to"]) {
      const Node* targets = &policy;
      for (const std::string_view step : split(reference["path"].text, '.')) {
        targets = &(*targets)[step];
      }
      check_references(value, *targets, reference["noun"].text);
    }
  });
}

}  // namespace gatehouse
