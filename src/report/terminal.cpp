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
  return ::isatty(::fileno(stream)) != 0 && env_value("TERM") != "dumb";
}

size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) {
  // The GitHub Actions runner takes this for a command anywhere in a line.
  if (contains(text, "##[")) {
    return printable(replace_all(text, "##[", "##\\x5b"));
  }
  if (std::ranges::all_of(text, is_plain_ascii)) {
    return std::string(text);
  }
  // Everything except control characters and those that change the direction of the text.
  static const Pattern safe_run(
      R"(^[\t -~\x{A0}-\x{2027}\x{202F}-\x{2065}\x{206A}-\x{D7FF}\x{E000}-\x{10FFFF}]+)");
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const auto run = safe_run.find(text);
    const auto byte = static_cast<unsigned char>(text.front());
    result += run ? std::string(*run) : concat("\\x", digits[byte / 16U], digits[byte % 16U]);
    text.remove_prefix(run ? run->size() : 1);
  }
  return result;
}

bool wants_colour(std::FILE* stream) {
  return env_value("NO_COLOR").empty() && is_capable_terminal(stream);
}

void print(std::FILE* stream, std::string_view text) {
  const bool is_written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  // EPIPE is not an error: a reader such as `head` closes the pipe once it has read enough.
  if (!is_written && stream == stdout && errno != EPIPE) {
    throw_system_error("cannot write to standard output");
  }
}

void print_document(std::string_view text) {
  if (::isatty(STDOUT_FILENO) == 0) {
    print(stdout, text);
    return;
  }
  for (const std::string_view line : split(text, '\n')) {
    print(stdout, printable(trim_end(line)) + '\n');
  }
}

ProgressLine::ProgressLine() : is_terminal_(is_capable_terminal(stderr)) {}

void ProgressLine::show(std::string_view activity, std::string_view latest_output) {
  const std::chrono::milliseconds interval{is_terminal_ ? 100 : 15'000};
  const Clock::time_point now = Clock::now();
  const bool is_new = activity != activity_;
  if (!is_new && (activity.empty() || now - drawn_ < interval)) {
    return;
  }
  if (is_new) {
    activity_ = activity;
    started_ = now;
  }
  drawn_ = now;
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - started_).count();
  if (is_terminal_) {
    redraw(latest_output, seconds);
  } else if (!is_new) {
    // Show only a count such as [3/40], because a CI runner could take other output for a command.
    const auto count = Pattern(R"(^\[\d+/\d+\])").find(latest_output);
    print(stderr, concat("gatehouse: ", printable(activity), " (", seconds, " s)",
                         count ? concat(' ', *count) : "", '\n'));
  }
}

void ProgressLine::redraw(std::string_view latest_output, int64_t seconds) const {
  std::string line =
      activity_.empty() ? "" : concat(activity_, " (", seconds, " s) ", without_colours(latest_output));
  // With only ASCII, each byte is one column, so the line can be cut before it wraps.
  std::erase_if(line, [](char c) { return !is_plain_ascii(c); });
  print(stderr, concat('\r', line.substr(0, terminal_width() - 1), "\x1b[K"));
}

}  // namespace gatehouse
