#include "base/json.hpp"

#include <nlohmann/json.hpp>

namespace gatehouse {
namespace {

using nlohmann::json;

/// A missing value reads as null.
const json& unwrap(const std::shared_ptr<const void>& value) {
  static const json null;
  return value ? *static_cast<const json*>(value.get()) : null;
}

std::string enclose(char open, const Strings& items, char close) {
  return items.empty() ? concat(open, close)
                       : concat(open, "\n  ", replace_all(join(items, ",\n"), "\n", "\n  "), '\n', close);
}

}  // namespace

JsonValue JsonValue::parse(std::string_view text) try {
  return {std::make_shared<const json>(json::parse(text)), "the document"};
} catch (const json::parse_error& error) {
  throw JsonError(concat("it is not valid JSON at byte ", error.byte));
} catch (const json::exception&) {
  throw JsonError("it contains a number that is too large");
}

bool JsonValue::is_array() const {
  return unwrap(value_).is_array();
}

JsonValue JsonValue::operator[](std::string_view path) const {
  const std::string name = concat('`', path, '`');
  const json* value = &unwrap(value_);
  for (const std::string_view key : split(path, '.')) {
    const auto member = value->find(std::string(key));
    if (member == value->end()) {
      return {nullptr, name};
    }
    value = &*member;
  }
  return {{value_, value}, name};
}

JsonValue JsonValue::first_of(std::initializer_list<std::string_view> paths) const {
  for (const std::string_view path : paths) {
    if (JsonValue value = (*this)[path]) {
      return value;
    }
  }
  return (*this)[*paths.begin()];
}

JsonValue JsonValue::at(std::string_view path) const {
  JsonValue value = (*this)[path];
  if (!value) {
    throw JsonError(value.name_ + " is missing");
  }
  return value;
}

std::string JsonValue::text() const {
  const json& value = unwrap(value_);
  if (!value.is_string() && !value.is_null()) {
    throw JsonError(name_ + " is not a string");
  }
  return value.is_null() ? "" : value.get_ref<const std::string&>();
}

std::vector<JsonValue> JsonValue::items() const {
  const json& value = unwrap(value_);
  if (!value.is_array() && !value.is_null()) {
    throw JsonError(name_ + " is not a list");
  }
  std::vector<JsonValue> items;
  for (const json& item : value) {
    items.push_back({{value_, &item}, "an item of " + name_});
  }
  return items;
}

std::optional<bool> JsonValue::flag() const {
  const json& value = unwrap(value_);
  return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
}

std::optional<uint64_t> JsonValue::number() const {
  const json& value = unwrap(value_);
  return value.is_number_unsigned() ? std::optional(value.get<uint64_t>()) : std::nullopt;
}

JsonText::JsonText(std::string_view text)
    : text_(json(text).dump(-1, ' ', false, json::error_handler_t::replace)) {}

JsonText::JsonText(double number) : text_(json(number).dump()) {}

JsonText::JsonText(const JsonArray& items) {
  auto texts = transformed<Strings>(items, &JsonText::text_);
  text_ = enclose('[', texts, ']');
}

JsonText::JsonText(const JsonObject& members) {
  Strings texts;
  for (const auto& [key, value] : members) {
    texts.push_back(concat(JsonText(key).text_, ": ", value.text_));
  }
  text_ = enclose('{', texts, '}');
}

}  // namespace gatehouse
