#pragma once

// How values are laid out in the cache: texts that each end in a NUL byte.

#include "base/text.hpp"

namespace gatehouse::kernels {

/// Part of every key, so that it can be raised when a value gets other fields.
constexpr std::string_view fields_version = "1";

class FieldWriter {
 public:
  FieldWriter& add(std::string_view field) {
    text_.append(replace_all(field, std::string_view("\0", 1), "")).push_back('\0');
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
  explicit FieldReader(std::string_view text) : fields_(split(text, '\0')) {}

  bool at_end() const { return next_ == fields_.size(); }
  std::string text() { return std::string(fields_.at(next_++)); }
  uint32_t number() { return parse_number(text()).value(); }
  Strings list() {
    Strings items(number());
    std::ranges::generate(items, [this] { return text(); });
    return items;
  }

 private:
  Views fields_;
  size_t next_ = 0;
};

}  // namespace gatehouse::kernels
