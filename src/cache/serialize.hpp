#pragma once

// Turns values into the text of a cache entry and back. A struct takes part by listing its members:
//
//     static auto members(auto& self) { return std::tie(self.name, self.count); }

#include <charconv>
#include <optional>
#include <tuple>

#include "base/text.hpp"

namespace gatehouse {
namespace serialization {

template <typename Value>
void write(std::string& out, const Value& value) {
  if constexpr (std::same_as<Value, std::string>) {
    out += concat(value.size(), ':', value);
  } else if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
    out += concat(static_cast<int64_t>(value), ':');
  } else if constexpr (requires { Value::members(value); }) {
    write(out, Value::members(value));
  } else if constexpr (requires { std::tuple_size<Value>::value; }) {
    std::apply([&out](const auto&... member) { (write(out, member), ...); }, value);
  } else if constexpr (requires { value.hex; }) {
    write(out, value.hex);
  } else if constexpr (requires { value.has_value(); }) {
    write(out, value.has_value());
    if (value) {
      write(out, *value);
    }
  } else {
    write(out, value.size());
    for (const auto& item : value) {
      write(out, item);
    }
  }
}

/// Throws std::out_of_range where the text ends too soon or has no number.
inline int64_t read_number(std::string_view& in) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(in.data(), in.data() + in.size(), number);
  in = in.substr(error == std::errc() ? static_cast<size_t>(end - in.data()) + 1 : std::string_view::npos);
  return number;
}

template <typename Value>
void read(std::string_view& in, Value& value) {
  if constexpr (std::same_as<Value, std::string>) {
    const auto size = static_cast<size_t>(read_number(in));
    value = in.substr(0, size);
    in = in.substr(size);
  } else if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
    value = static_cast<Value>(read_number(in));
  } else if constexpr (requires { Value::members(value); }) {
    auto members = Value::members(value);
    read(in, members);
  } else if constexpr (requires { std::tuple_size<Value>::value; }) {
    std::apply([&in](auto&... member) { (read(in, member), ...); }, value);
  } else if constexpr (requires { value.hex; }) {
    read(in, value.hex);
  } else if constexpr (requires { value.has_value(); }) {
    if (read_number(in) != 0) {
      read(in, value.emplace());
    }
  } else {
    for (int64_t left = read_number(in); left > 0; --left) {
      if constexpr (requires { typename Value::mapped_type; }) {
        typename Value::key_type key{};
        read(in, key);
        read(in, value[key]);
      } else {
        typename Value::value_type item{};
        read(in, item);
        value.insert(value.end(), std::move(item));
      }
    }
  }
}

}  // namespace serialization

template <typename Value>
std::string serialize(const Value& value) {
  std::string text;
  serialization::write(text, value);
  return text;
}

/// Nothing if `text` is not such a value.
template <typename Value>
std::optional<Value> deserialize(std::string_view text) try {
  Value value{};
  serialization::read(text, value);
  return text.empty() ? std::optional(std::move(value)) : std::nullopt;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

}  // namespace gatehouse
