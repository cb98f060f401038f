#pragma once

#include <map>
#include <memory>
#include <variant>

#include "base/text.hpp"

namespace gatehouse {

struct Record;
using Records = std::vector<Record>;

/// Values under the names that they have in the JSON report. Only report/ reads one.
struct Record
    : std::map<std::string,
               std::variant<int64_t, double, std::string, Strings, std::vector<uint32_t>, Records>> {
  using map::map;
};

template <typename Data>
concept Reportable = requires(const Data& data) {
  { data.record() } -> std::same_as<Record>;
};

template <Reportable Data>
Records records_of(const std::vector<Data>& items) {
  Records records;
  for (const Data& item : items) {
    records.push_back(item.record());
  }
  return records;
}

/// A rule's figures, in a struct of the rule's own. Code that wants them names that struct.
class RuleData {
 public:
  RuleData() = default;
  template <Reportable Data>
  explicit RuleData(Data data) : held_(std::make_shared<const Holder<Data>>(std::move(data))) {}

  explicit operator bool() const { return held_ != nullptr; }

  /// Null if the rule gave no such figures, as when it was skipped.
  template <Reportable Data>
  const Data* as() const {
    const auto* holder = dynamic_cast<const Holder<Data>*>(held_.get());
    return holder != nullptr ? &holder->data : nullptr;
  }

  Record to_record() const { return held_ ? held_->record() : Record(); }

 private:
  struct Held {
    virtual ~Held() = default;
    virtual Record record() const = 0;
  };

  template <typename Data>
  struct Holder final : Held {
    explicit Holder(Data value) : data(std::move(value)) {}
    Record record() const override { return data.record(); }
    Data data;
  };

  std::shared_ptr<const Held> held_;
};

}  // namespace gatehouse
