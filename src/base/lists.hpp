#pragma once

// What C++23 has as ranges::contains, append_range and ranges::to.

#include <algorithm>
#include <functional>
#include <iterator>
#include <type_traits>

namespace gatehouse {

template <typename Range, typename Value>
bool includes(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// The first item whose `member` equals `value`, or null.
template <typename Range, typename Value, typename Member>
auto* find_by(Range& range, const Value& value, Member member) {
  const auto found = std::find_if(std::begin(range), std::end(range),
                                  [&](const auto& item) { return item.*member == value; });
  return found != std::end(range) ? &*found : nullptr;
}

template <typename List, typename Range>
void append(List& list, const Range& more) {
  list.insert(list.end(), std::begin(more), std::end(more));
}

template <typename List>
void append(List& list, std::type_identity_t<List>&& more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

/// Appends the items that `list` does not hold yet.
template <typename List>
void add_missing(List& list, const List& more) {
  for (const auto& item : more) {
    if (!includes(list, item)) {
      list.push_back(item);
    }
  }
}

template <typename List, typename Range, typename Function>
List transformed(Range&& range, const Function& function) {
  List list;
  list.reserve(std::size(range));
  for (auto&& item : range) {
    list.push_back(std::invoke(function, item));
  }
  return list;
}

template <typename List, typename Range, typename Predicate>
List filtered(Range&& range, const Predicate& keeps) {
  List list;
  for (auto&& item : range) {
    if (std::invoke(keeps, item)) {
      list.push_back(item);
    }
  }
  return list;
}

}  // namespace gatehouse
