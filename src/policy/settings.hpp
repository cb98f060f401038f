#pragma once

// What the settings structs have in common. The build generates one struct for each rule of
// rules/schema.yaml, such as SubjectSettings in "settings/subject.hpp", and also GateSettings and
// AgentSettings.

#include <array>
#include <chrono>
#include <map>
#include <optional>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace gatehouse {

struct Node;

/// In rising order of severity.
enum class Level { off, note, warn, error };

constexpr auto names_of(Level /*type*/) {
  return std::to_array<std::string_view>({"off", "note", "warn", "error"});
}

/// The word for a value of an enum that has `names_of`, as the policy and the reports spell it.
template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<size_t>(value));
}

/// `name` must be one of the enum's.
template <typename Enum>
constexpr Enum enum_named(std::string_view name) {
  constexpr auto names = names_of(Enum{});
  return static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
}

template <typename Item>
struct List : std::vector<Item> {
  using std::vector<Item>::vector;
  /// Tells an empty list in the policy from a key that is not set.
  bool is_set = !this->empty();
};

/// Where in the policy a map was written.
struct Location {
  std::string source;
  int line = 0;
  /// The locations of its keys.
  std::vector<std::pair<std::string, Location>> keys{};

  /// That of the map itself if the key was not written.
  const Location& of(std::string_view key) const;
  /// Throws UsageError, pointing at this place.
  [[noreturn]] void reject(std::string_view problem) const;
};

/// A text that is not set is empty, as the policy accepts no empty text. A key that is a C++ keyword gets a
/// trailing underscore.
struct Settings {
  /// The key under which the policy holds them.
  std::string name;
  Location location;
};

}  // namespace gatehouse
