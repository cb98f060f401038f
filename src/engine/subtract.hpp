#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

namespace gatehouse {

/// What a change has brought in: the items of `now` that have no counterpart in `before`, in their order. Two
/// items are counterparts if `key_of` gives the same for both and the later one has not grown, going by
/// `amount_of`. Each earlier item accounts for only one, so a second copy of an old problem is new.
template <typename Item, typename KeyOf, typename AmountOf>
std::vector<Item> subtract_old(std::vector<Item> now, const std::vector<Item>& before, const KeyOf& key_of,
                               const AmountOf& amount_of) {
  using Amount = std::decay_t<std::invoke_result_t<AmountOf, const Item&>>;
  std::map<std::decay_t<std::invoke_result_t<KeyOf, const Item&>>, std::multiset<Amount>> unused;
  for (const Item& item : before) {
    unused[std::invoke(key_of, item)].insert(std::invoke(amount_of, item));
  }
  std::vector<Item> added;
  for (Item& item : now) {
    std::multiset<Amount>& amounts = unused[std::invoke(key_of, item)];
    if (const auto old = amounts.lower_bound(std::invoke(amount_of, item)); old != amounts.end()) {
      amounts.erase(old);
    } else {
      added.push_back(std::move(item));
    }
  }
  return added;
}

/// The same for items that have no amount.
template <typename Item, typename KeyOf>
std::vector<Item> subtract_old(std::vector<Item> now, const std::vector<Item>& before, const KeyOf& key_of) {
  return subtract_old(std::move(now), before, key_of, [](const Item& /*item*/) { return 0; });
}

}  // namespace gatehouse
