#pragma once

// How a value is laid out in the cache. Giving one other fields calls for a new `value_layout` in cache.cpp.

#include "base/text.hpp"

namespace gatehouse {

class FieldWriter {
 public:
  FieldWriter& add(std::string_view field) {
    text_.append(std::to_string(field.size())).append(":").append(field);
    return *this;
  }
  FieldWriter& add(size_t number) { return add(std::to_string(number)); }
  FieldWriter& add(const Strings& list) {
    add(list.size());
    std::ranges::for_each(list, [this](const std::string& item) { add(item); });
    return *this;
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Takes the fields in the order in which they were added.
class FieldReader {
 public:
  explicit FieldReader(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  std::string text() {
    const size_t colon = rest_.find(':');
    std::string field(rest_.substr(colon + 1, parse_number(rest_.substr(0, colon)).value()));
    rest_.remove_prefix(colon + 1 + field.size());
    return field;
  }
  uint32_t number() { return parse_number(text()).value(); }
  Strings list() {
    Strings items(number());
    std::ranges::generate(items, [this] { return text(); });
    return items;
  }

 private:
  std::string_view rest_;
};

}  // namespace gatehouse
