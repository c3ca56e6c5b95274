#pragma once

#include <stdexcept>

namespace ladder {

/// Bad usage, a bad file or a mistake in a study's declaration. The command exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The job is too large for this machine. The library tells that from bad input.
struct OutOfHostMemory : InputError {
  using InputError::InputError;
};

/// Thrown by a variant's prepare phase when it cannot serve a shape or a card. The row is skipped.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The card refused a launch, as it does a block that is too large. Nothing ran, so the card is
/// still fit for use.
struct LaunchError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A variant failed, but left the process fit for the others, as a Python exception does.
struct VariantError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ladder
