#pragma once

// A policy that is being written: a tree of keys with comments, and the one function that prints it.

#include <list>

#include "base/text.hpp"

namespace gatehouse::setup {

struct Outline {
  /// `verbatim` is a line of YAML or a comment, which is printed as it is.
  enum class Kind { map, scalar, list, verbatim };

  std::string key{};
  Kind kind = Kind::map;
  /// The items of a list, or else one text.
  Strings values{};
  /// A list, so that a reference to one child survives the addition of another.
  std::list<Outline> children{};
  /// Printed above the key.
  std::string comment{};
  /// The key and all below it are printed as a comment, for the user to enable.
  bool is_suggestion = false;

  /// Adds an empty map if there is no such key.
  Outline& operator[](std::string_view name);
  const Outline* find(std::string_view name) const;

  /// These return the new child.
  Outline& set(std::string_view name, std::string text);
  Outline& set_list(std::string_view name, Strings items);
  /// Sets nothing if `items` is empty.
  void set_if_any(std::string_view name, Strings items);
  void add_line(std::string line);

  bool operator==(const Outline&) const = default;
};

/// What fits on a line is written in flow style. Long path patterns that are repeated get an anchor.
std::string yaml_of(const Outline& policy);

}  // namespace gatehouse::setup
