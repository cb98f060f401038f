#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

namespace gatehouse::git {

/// The contents of the first objects that are read, by id. The formatters and the text rules read the same
/// files, and git is slow to read an object that has just been staged. Thread-safe.
class ObjectCache {
 public:
  void add(const std::string& id, std::string_view content) {
    constexpr size_t bytes_per_entry = 200;
    const std::lock_guard lock(mutex_);
    if (const size_t bytes = content.size() + bytes_per_entry;
        bytes <= free_bytes_ && contents_.try_emplace(id, content).second) {
      free_bytes_ -= bytes;
    }
  }

  /// Null if it is not here. The text lives as long as this object.
  const std::string* find(const std::string& id) {
    const std::lock_guard lock(mutex_);
    const auto found = contents_.find(id);
    return found != contents_.end() ? &found->second : nullptr;
  }

 private:
  std::mutex mutex_;
  size_t free_bytes_ = size_t{4} << 20;
  std::unordered_map<std::string, std::string> contents_;
};

}  // namespace gatehouse::git
