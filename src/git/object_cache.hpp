#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "git/repository.hpp"

namespace gatehouse::git {

/// The contents of the first objects that are read, by id. The formatters and the text rules read the same
/// files, and git is slow to read an object that has just been staged. Thread-safe.
class ObjectCache {
 public:
  void add(const Oid& object, std::string_view content) {
    constexpr size_t bytes_per_entry = 200;
    const std::lock_guard lock(mutex_);
    if (const size_t bytes = content.size() + bytes_per_entry;
        bytes <= free_bytes_ && contents_.try_emplace(object.hex, content).second) {
      free_bytes_ -= bytes;
    }
  }

  bool has_all(const Oids& objects) {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(objects, [this](const Oid& object) { return contents_.contains(object.hex); });
  }

  /// The text lives as long as this object.
  const std::string& at(const Oid& object) {
    const std::lock_guard lock(mutex_);
    return contents_.at(object.hex);
  }

 private:
  std::mutex mutex_;
  size_t free_bytes_ = size_t{4} << 20;
  std::unordered_map<std::string, std::string> contents_;
};

}  // namespace gatehouse::git
