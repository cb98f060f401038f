#pragma once

#include <map>
#include <thread>

#include "base/spawn.hpp"

namespace gatehouse {

/// Counts how often the processes of this machine open some files, for as long as it lives. Two
/// processes that open and close a file within the same microseconds can count as one.
class OpenCounter {
 public:
  /// By path. A file that was not opened has no entry.
  using Counts = std::map<std::string, uint32_t>;

  /// `paths` start at `folder`.
  OpenCounter(const fs::path& folder, const Strings& paths);
  OpenCounter(const OpenCounter&) = delete;
  OpenCounter& operator=(const OpenCounter&) = delete;
  ~OpenCounter() { stop(); }

  /// Stops counting. Nothing if the system could not report every open.
  std::optional<Counts> finish();

 private:
  struct Seen {
    uint32_t opens = 0;
    uint32_t closes = 0;
  };

  void stop();
  void take_events();

  File events_;
  /// Closing it wakes the thread.
  Pipe stop_;
  /// By watch descriptor, as folder_of() writes them.
  std::map<int, std::string> folders_;
  std::map<std::string, Seen> seen_;
  bool is_complete_ = false;
  std::thread reader_;
};

}  // namespace gatehouse
