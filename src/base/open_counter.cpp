#include "base/open_counter.hpp"

#include <poll.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/inotify.h>
#endif

#include <array>
#include <cerrno>
#include <cstring>

#include "base/paths.hpp"

namespace gatehouse {

#ifdef __linux__

OpenCounter::OpenCounter(const fs::path& folder, const Strings& paths)
    : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), is_complete_(events_.is_open()) {
  if (!is_complete_) {
    return;
  }
  // The system merges an event with an equal one just before it, so two compilers that open a header together
  // would count as one. With a watch on the file as well, each open gives a pair of different events.
  for (const std::string& path : paths) {
    seen_[path] = {};
    is_complete_ = is_complete_ && (::inotify_add_watch(events_.descriptor(), (folder / path).c_str(),
                                                        IN_OPEN | IN_CLOSE) >= 0 ||
                                    errno == ENOENT);
  }
  for (const std::string_view inner : folders_above(paths)) {
    const int watch = ::inotify_add_watch(events_.descriptor(), (folder / inner).c_str(), IN_OPEN | IN_CLOSE);
    is_complete_ = is_complete_ && watch >= 0;
    folders_[watch] = inner;
  }
  // The system's queue is short, and a build opens files by the thousand. Waiting for events would have the
  // system wake this thread between the two of a pair, and another open could then come between them.
  reader_ = std::thread([this] {
    constexpr int pause_milliseconds = 5;
    for (pollfd stopped{stop_.reader.descriptor(), POLLIN, 0}; stopped.revents == 0;) {
      ::poll(&stopped, 1, pause_milliseconds);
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
      const auto seen = event.len > 0 ? seen_.find(folders_[event.wd] + &buffer[at]) : seen_.end();
      if (seen != seen_.end()) {
        ++((event.mask & IN_OPEN) != 0 ? seen->second.opens : seen->second.closes);
      }
      at += event.len;
    }
  }
}

#else

// Other systems report opens only to programs with special rights.
OpenCounter::OpenCounter(const fs::path& /*folder*/, const Strings& /*paths*/) {}

#endif

void OpenCounter::stop() {
  stop_.writer.close();
  if (reader_.joinable()) {
    reader_.join();
  }
}

std::optional<OpenCounter::Counts> OpenCounter::finish() {
  stop();
  Counts counts;
  for (const auto& [path, seen] : seen_) {
    // Where two opens have been merged after all, their closes seldom have.
    if (seen.opens > 0) {
      counts[path] = std::max(seen.opens, seen.closes);
    }
  }
  return is_complete_ ? std::optional(std::move(counts)) : std::nullopt;
}

}  // namespace gatehouse
