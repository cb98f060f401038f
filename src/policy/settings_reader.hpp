#pragma once

// Reads and hashes each type that a setting can have. Only the generated code includes this.

#include "policy/node.hpp"
#include "policy/settings.hpp"

namespace gatehouse {

/// `node` has been validated, so nothing can fail.
template <typename Value>
void read_setting(const Node& node, Value& value) {
  if (!node) {
    return;
  }
  if constexpr (std::same_as<Value, std::string>) {
    value = node.text;
  } else if constexpr (std::same_as<Value, bool>) {
    value = node.flag();
  } else if constexpr (std::is_enum_v<Value>) {
    value = enum_named<Value>(node.text);
  } else if constexpr (std::derived_from<Value, Settings>) {
    value.read(node);
  } else if constexpr (requires { value.has_value(); }) {
    // emplace() will not do: clang takes a nested struct with member initialisers as not constructible.
    value = value.value_or(typename Value::value_type{});
    read_setting(node, *value);
  } else if constexpr (requires { typename Value::mapped_type; }) {
    for (const Node& child : node.children) {
      value[child.key] = child.text;
    }
  } else if constexpr (requires { value.is_set; }) {
    value.clear();
    value.is_set = true;
    if (node.kind == Node::Kind::scalar) {
      read_setting(node, value.emplace_back());
    }
    for (const Node& child : node.children) {
      read_setting(child, value.emplace_back());
    }
  } else {
    value = Value(node.integer());
  }
}

template <typename Value>
void hash_setting(Hasher& hasher, const Value& value) {
  if constexpr (std::same_as<Value, std::string>) {
    hasher.add(value);
  } else if constexpr (std::is_scalar_v<Value>) {
    hasher.add(std::to_string(static_cast<int64_t>(value)));
  } else if constexpr (std::derived_from<Value, Settings>) {
    hasher.add(value.name).add(value.fingerprint());
  } else if constexpr (requires { value.has_value(); }) {
    hash_setting(hasher, value.has_value());
    if (value) {
      hash_setting(hasher, *value);
    }
  } else if constexpr (requires { typename Value::mapped_type; }) {
    hash_setting(hasher, value.size());
    for (const auto& [key, text] : value) {
      hasher.add(key).add(text);
    }
  } else if constexpr (requires { value.is_set; }) {
    hash_setting(hasher, value.is_set);
    hash_setting(hasher, value.size());
    for (const auto& item : value) {
      hash_setting(hasher, item);
    }
  } else {
    hash_setting(hasher, value.count());
  }
}

/// Takes the name and the location from `node`.
void read_location(const Node& node, Settings& settings);

}  // namespace gatehouse
