// Exceptions end here, as a status and a message.
#pragma once

#include <stdexcept>

#include "ladder/kernels.h"

namespace ladder::library {

struct NoGpu : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Sets what ladder_message() returns in this thread.
void set_message(const char* text) noexcept;

/// The status for the exception that is being handled. Sets the message too.
ladder_status status_of_exception() noexcept;

template <class Work>
ladder_status guarded(const Work& work) noexcept {
  try {
    work();
    return LADDER_OK;
  } catch (...) {
    return status_of_exception();
  }
}

/// Throws InputError, naming the argument, if it is NULL.
void require_pointer(const void* pointer, const char* name);

}  // namespace ladder::library
