#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace gatehouse {

/// A YAML value and where it was written. Once validated, the accessors cannot fail.
struct Node {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  /// The name under which the enclosing map holds this value.
  std::string key;
  std::string text;
  std::vector<Node> children;
  std::string source;
  int line = 0;

  static Node scalar(std::string key, std::string text);
  static Node map(std::string key, std::vector<Node> children);

  /// A null node if there is no such key.
  const Node& operator[](std::string_view name) const;
  Node* find(std::string_view name);
  explicit operator bool() const { return kind != Kind::null; }

  bool flag() const { return text == "true"; }
  int64_t integer() const { return std::stoll(text); }
  /// A list's items; a scalar counts as a list of one.
  Strings texts() const;
  Strings keys() const;

  /// Maps are merged key by key; any other value in `other` replaces this one.
  void overlay(Node other);
  /// Equal for equal values, wherever they were written.
  std::string fingerprint() const;
  /// Throws UsageError, pointing at this value.
  [[noreturn]] void reject(std::string_view problem) const;
};

}  // namespace gatehouse
