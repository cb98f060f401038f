#pragma once

// For the sources of this layer only, as the JSON library is slow to compile. All of these throw Malformed.

#include <nlohmann/json.hpp>

#include "github/pull_request.hpp"

namespace gatehouse::github {

using Json = nlohmann::json;
/// Keys joined by dots, as gh and as the REST API spell them.
using Spellings = std::initializer_list<std::string_view>;

inline Json parse(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw Malformed(concat("it is no JSON at byte ", error.byte));
  } catch (const Json::exception&) {
    throw Malformed("it holds a number that is too large");
  }
}

/// Null if there is no such key; a key whose value is null counts.
inline const Json* field(const Json& object, Spellings spellings) {
  for (const std::string_view spelling : spellings) {
    const Json* value = &object;
    for (const std::string_view key : split(spelling, '.')) {
      value = value != nullptr && value->contains(key) ? &value->at(key) : nullptr;
    }
    if (value != nullptr) {
      return value;
    }
  }
  return nullptr;
}

inline std::optional<std::string> text_of(const Json& object, Spellings spellings) {
  const Json* value = field(object, spellings);
  if (value != nullptr && !value->is_string() && !value->is_null()) {
    throw Malformed(concat("`", *spellings.begin(), "` is no text"));
  }
  return value == nullptr ? std::nullopt : std::optional(value->is_null() ? "" : value->get<std::string>());
}

inline std::optional<bool> flag_of(const Json& object, Spellings spellings) {
  const Json* value = field(object, spellings);
  return value != nullptr && value->is_boolean() ? std::optional(value->get<bool>()) : std::nullopt;
}

/// Empty unless it is a list.
inline const Json& list_of(const Json& object, Spellings spellings) {
  static const Json none = Json::array();
  const Json* value = field(object, spellings);
  return value != nullptr && value->is_array() ? *value : none;
}

}  // namespace gatehouse::github
