#pragma once

#include <algorithm>
#include <cmath>

#include "gpu/gpu.hpp"
#include "ladder/cuda.cuh"

namespace ladder {

/// `amount` per second in the fastest of some runs, which are long enough for events to time.
template <class Enqueue>
double peak_rate(double amount, Gpu& gpu, const Enqueue& enqueue) {
  const OwnedEvent start = make_event(), stop = make_event();
  float fastest_ms = INFINITY;
  enqueue();  // Keeps the card busy while the first timed run is queued.
  for (int run = 0; run < 8; ++run) {
    check(cudaEventRecord(start.get(), gpu.stream()));
    enqueue();
    check(cudaEventRecord(stop.get(), gpu.stream()));
    gpu.synchronize();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    fastest_ms = std::min(fastest_ms, milliseconds);
  }
  return amount / (fastest_ms * 1e-3);
}

}  // namespace ladder
