// The kernels that check outputs where they are, and that upset a launch's timing on purpose.
#pragma once

#include "gpu/gpu.hpp"

namespace ladder {

/// Adds the digest of the bytes to `sum`.
void enqueue_digest(const void* data, std::size_t bytes, std::uint64_t* sum, const Card& card,
                    Stream stream);

/// Merges the deviation of every element into `worst`.
void enqueue_deviation(const ArrayPair& arrays, Deviation* worst, const Card& card, Stream stream);

void enqueue_stall(Stream stream);

/// Takes every thread of the card, so that no other kernel can start, and poisons shared memory.
void enqueue_stall_of_whole_card(const Card& card, Stream stream);

}  // namespace ladder
