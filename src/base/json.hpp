#pragma once

// Reads and writes JSON. The library behind this takes seconds to compile, so only json.cpp includes it.

#include <memory>
#include <stdexcept>

#include "base/text.hpp"

namespace gatehouse {

/// A document is not JSON, or does not have the expected shape. The text says what is wrong.
struct JsonError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A value in a parsed document. Looking up a key that does not exist gives a missing value, not an error.
class JsonValue {
 public:
  /// Throws JsonError.
  static JsonValue parse(std::string_view text);

  /// False for a missing value, and true for null.
  explicit operator bool() const { return value_ != nullptr; }
  bool is_array() const;

  /// `path` is one key, or several joined by dots.
  JsonValue operator[](std::string_view path) const;
  /// The value at the first of `paths` that exists.
  JsonValue first_of(std::initializer_list<std::string_view> paths) const;
  /// Like [], but throws JsonError if the value is missing.
  JsonValue at(std::string_view path) const;

  /// These two are empty for a missing value and for null, and throw JsonError for a value of another type.
  std::string text() const;
  std::vector<JsonValue> items() const;
  /// These give nothing for a value of another type.
  std::optional<bool> flag() const;
  std::optional<uint64_t> number() const;

  /// The path that was looked up, for error messages.
  const std::string& name() const { return name_; }

 private:
  JsonValue(std::shared_ptr<const void> value, std::string_view name)
      : value_(std::move(value)), name_(name) {}

  /// Points at the library's value, and keeps the whole document alive.
  std::shared_ptr<const void> value_;
  std::string name_;
};

class JsonText;
using JsonArray = std::vector<JsonText>;
using JsonObject = std::vector<std::pair<std::string, JsonText>>;

/// A value written as JSON, indented by two spaces. Bytes that are not UTF-8 become U+FFFD.
class JsonText {
 public:
  /// null.
  JsonText() = default;
  JsonText(std::string_view text);
  JsonText(const std::string& text) : JsonText(std::string_view(text)) {}
  JsonText(const char* text) : JsonText(std::string_view(text)) {}
  JsonText(bool flag) : text_(flag ? "true" : "false") {}
  JsonText(std::integral auto number) : text_(std::to_string(number)) {}
  JsonText(double number);
  JsonText(const JsonArray& items);
  JsonText(const JsonObject& members);

  const std::string& str() const { return text_; }

 private:
  std::string text_ = "null";
};

}  // namespace gatehouse
