#include <gtest/gtest.h>

#include "cache/key_set.hpp"
#include "cache/serialize.hpp"

namespace gatehouse {
namespace {

std::vector<Digest> numbered_keys(size_t first, size_t count) {
  std::vector<Digest> keys;
  keys.reserve(count);
  for (size_t i = first; i < first + count; ++i) {
    keys.push_back(Hasher().add(concat(i)).digest());
  }
  return keys;
}

size_t passes_among(const std::vector<Digest>& keys, const Cache& cache) {
  KeySet passes(cache);
  return static_cast<size_t>(
      std::ranges::count_if(keys, [&passes](const Digest& key) { return passes.has(key); }));
}

TEST(Cache, FieldsComeBackWhateverTheyHold) {
  const Strings awkward{"", "3:a", std::string("a\0b", 3), ":", "\n"};
  using Value = std::tuple<Strings, uint32_t, std::string, std::optional<int>, std::map<std::string, bool>>;
  const Value value{awkward, 7, "", -1, {{"a", true}}};
  const std::string text = serialize(value);
  EXPECT_EQ(deserialize<Value>(text), value);
  EXPECT_EQ(deserialize<Value>(text + "0:"), std::nullopt);
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_EQ(deserialize<Value>(text.substr(0, size)), std::nullopt) << size;
  }
}

TEST(Cache, APassListKeepsTheNewestAndKnowsNoOthers) {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  KeySet(cache).add(numbered_keys(0, 100));
  KeySet(cache).add(numbered_keys(100, 100));
  EXPECT_EQ(passes_among(numbered_keys(0, 200), cache), 200);
  EXPECT_EQ(passes_among(numbered_keys(200, 200), cache), 0);
  KeySet(cache).add(numbered_keys(200, 150'000));
  EXPECT_EQ(passes_among(numbered_keys(0, 200), cache), 0);
  EXPECT_EQ(passes_among(numbered_keys(150'000, 200), cache), 200);
}

TEST(Cache, ADamagedPassListHoldsNoPass) {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  KeySet(cache).add(numbered_keys(0, 100));
  for (const auto& entry : fs::recursive_directory_iterator(cache.entries_folder())) {
    if (entry.is_regular_file()) {
      fs::resize_file(entry, entry.file_size() - 1);
    }
  }
  EXPECT_EQ(passes_among(numbered_keys(0, 100), cache), 0);
}

}  // namespace
}  // namespace gatehouse
