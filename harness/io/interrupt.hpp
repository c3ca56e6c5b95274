// What Ctrl-C must not leave behind.
#pragma once

namespace ladder {

void handle_interrupts();

/// Null for none. `path` must stay valid until it is replaced.
void remove_on_interrupt(const char* path);

/// 0 for none.
void kill_on_interrupt(int process_group);

}  // namespace ladder
