#include "base/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "base/error.hpp"

namespace gatehouse {
namespace {

std::atomic<int> deferred_signal{0};

/// A signal that the caller ignores, as under nohup, stays ignored.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  ::sigaction(signal, nullptr, &action);
  if (action.sa_handler != SIG_IGN) {
    action.sa_handler = handler;
    action.sa_flags = 0;
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    handle(signal, [](int received) { deferred_signal = received; });
  }
  // A child that stops reading and a file size limit should give errors that can be explained.
  handle(SIGPIPE, SIG_IGN);
  handle(SIGXFSZ, SIG_IGN);
  // Children inherit these. A gate that asks for a password then fails, instead of being stopped for good.
  handle(SIGTTIN, SIG_IGN);
  handle(SIGTTOU, SIG_IGN);
}

bool was_interrupted() {
  return deferred_signal != 0;
}

void throw_if_interrupted() {
  if (was_interrupted()) {
    throw Interrupted();
  }
}

void resume_interrupt() {
  if (was_interrupted()) {
    handle(deferred_signal, SIG_DFL);
    std::raise(deferred_signal);
  }
}

}  // namespace gatehouse
