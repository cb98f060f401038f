#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

namespace gatehouse {

/// `text` as one line that is safe for a terminal: control characters and invalid UTF-8 appear as \xNN.
std::string printable(std::string_view text);

/// Whether `stream` is a terminal that wants colour. Honours NO_COLOR and TERM=dumb.
bool wants_colour(std::FILE* stream);

void print(std::FILE* stream, std::string_view text);

/// Prints to stdout: unchanged for a pipe or a file, and through printable() for a terminal.
void print_document(std::string_view text);

/// One line on stderr that is redrawn in place. If stderr is not a terminal, it prints a line every 15
/// seconds.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show("", ""); }

  /// An empty activity clears the line.
  void show(std::string_view activity, std::string_view latest_output);

 private:
  using Clock = std::chrono::steady_clock;

  void redraw(std::string_view latest_output, int64_t seconds) const;

  bool is_terminal_;
  std::string activity_;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

}  // namespace gatehouse
