#include "base/open_counter.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/paths.hpp"

namespace gatehouse {

OpenCounter::OpenCounter(const fs::path& folder, const Strings& paths)
    : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  std::array<int, 2> ends{};
  is_complete_ = events_.is_open() && ::pipe2(ends.data(), O_CLOEXEC) == 0;
  if (!is_complete_) {
    return;
  }
  stop_reader_ = File(ends[0]);
  stop_writer_ = File(ends[1]);
  for (const std::string& path : paths) {
    counts_[path] = 0;
  }
  for (const std::string_view inner : folders_above(paths)) {
    // The system merges equal events that follow one another, and a close keeps two opens apart.
    const int watch = ::inotify_add_watch(events_.descriptor(), (folder / inner).c_str(), IN_OPEN | IN_CLOSE);
    is_complete_ = is_complete_ && watch >= 0;
    folders_[watch] = inner;
  }
  // The system's queue is short, and a build opens files by the thousand.
  reader_ = std::thread([this] {
    std::array<pollfd, 2> watched{
        {{events_.descriptor(), POLLIN, 0}, {stop_reader_.descriptor(), POLLIN, 0}}};
    while (watched[1].revents == 0) {
      ::poll(watched.data(), watched.size(), -1);
      take_events();
    }
  });
}

void OpenCounter::take_events() {
  std::array<char, 65536> buffer;
  for (ssize_t size = 0; (size = ::read(events_.descriptor(), buffer.data(), buffer.size())) > 0;) {
    for (size_t at = 0; at < static_cast<size_t>(size);) {
      inotify_event event{};
      std::memcpy(&event, &buffer[at], sizeof event);
      at += sizeof event;
      is_complete_ = is_complete_ && (event.mask & IN_Q_OVERFLOW) == 0;
      if ((event.mask & IN_OPEN) != 0 && event.len > 0) {
        if (const auto count = counts_.find(folders_[event.wd] + &buffer[at]); count != counts_.end()) {
          ++count->second;
        }
      }
      at += event.len;
    }
  }
}

void OpenCounter::stop() {
  stop_writer_.close();
  if (reader_.joinable()) {
    reader_.join();
  }
}

std::optional<OpenCounter::Counts> OpenCounter::finish() {
  stop();
  std::erase_if(counts_, [](const auto& count) { return count.second == 0; });
  return is_complete_ ? std::optional(std::move(counts_)) : std::nullopt;
}

}  // namespace gatehouse
