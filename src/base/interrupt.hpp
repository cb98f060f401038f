#pragma once

namespace gatehouse {

/// From now on Ctrl-C, SIGTERM and SIGHUP only set a flag, so that children are stopped and files removed.
void defer_interrupts();
bool was_interrupted();
void throw_if_interrupted();
/// Dies of the deferred signal, if there was one, as the calling shell expects.
void resume_interrupt();

}  // namespace gatehouse
