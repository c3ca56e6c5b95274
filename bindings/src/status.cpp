#include "status.hpp"

#include <cstdio>
#include <new>
#include <string>

#include "ladder/errors.hpp"

namespace ladder::library {
namespace {

/// Not a string, so that running out of memory can be reported too.
thread_local char message[512];

ladder_status failure(ladder_status status, const char* text) {
  set_message(text);
  return status;
}

}  // namespace

void set_message(const char* text) noexcept { std::snprintf(message, sizeof message, "%s", text); }

ladder_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const OutOfHostMemory& error) {
    return failure(LADDER_UNSUPPORTED, error.what());
  } catch (const InputError& error) {
    return failure(LADDER_BAD_INPUT, error.what());
  } catch (const NoGpu& error) {
    return failure(LADDER_NO_GPU, error.what());
  } catch (const Unsupported& error) {
    return failure(LADDER_UNSUPPORTED, error.what());
  } catch (const std::bad_alloc&) {
    return failure(LADDER_UNSUPPORTED, "out of host memory");
  } catch (const std::length_error&) {
    return failure(LADDER_UNSUPPORTED, "out of host memory");
  } catch (const std::exception& error) {
    return failure(LADDER_FAILED, error.what());
  } catch (...) {
    return failure(LADDER_FAILED, "an unknown error");
  }
}

void require_pointer(const void* pointer, const char* name) {
  if (pointer == nullptr) throw InputError("'" + std::string(name) + "' is NULL");
}

}  // namespace ladder::library

const char* ladder_message() { return ladder::library::message; }
