#include "report/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/pattern.hpp"

namespace gatehouse {
namespace {

bool is_plain_ascii(char c) {
  return c >= ' ' && c <= '~';
}

bool is_capable_terminal(std::FILE* stream) {
  return ::isatty(::fileno(stream)) != 0 && variable("TERM") != "dumb";
}

size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, is_plain_ascii)) {
    return std::string(text);
  }
  // All but control characters, and those that reverse the direction of the text.
  static const Pattern harmless(
      R"(^[\t -~\x{A0}-\x{2027}\x{202F}-\x{2065}\x{206A}-\x{D7FF}\x{E000}-\x{10FFFF}]+)");
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const auto run = harmless.find(text);
    const auto byte = static_cast<unsigned char>(text.front());
    result += run ? std::string(*run) : concat("\\x", digits[byte / 16U], digits[byte % 16U]);
    text.remove_prefix(run ? run->size() : 1);
  }
  return result;
}

bool wants_colour(std::FILE* stream) {
  return variable("NO_COLOR").empty() && is_capable_terminal(stream);
}

void print(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

ProgressLine::ProgressLine() : enabled_(is_capable_terminal(stderr)) {}

void ProgressLine::show(std::string_view activity, std::string_view latest_output) {
  constexpr std::chrono::milliseconds frame{100};
  const Clock::time_point now = Clock::now();
  if (!enabled_ || (activity == activity_ && (activity.empty() || now - drawn_ < frame))) {
    return;
  }
  if (activity != activity_) {
    activity_ = activity;
    started_ = now;
  }
  drawn_ = now;
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - started_).count();
  std::string line =
      activity.empty() ? "" : concat(activity, " (", seconds, " s) ", without_colours(latest_output));
  // One byte to a column, so that the line never wraps.
  std::erase_if(line, [](char c) { return !is_plain_ascii(c); });
  print(stderr, concat('\r', line.substr(0, terminal_width() - 1), "\x1b[K"));
}

}  // namespace gatehouse
