// What a kernel's file sees of Ladder when NVRTC compiles it. NVRTC has no host library, so Call
// and Parameters are hollow: just enough for an argument struct with its `bind` to compile.
#pragma once

#include "ladder/flops.hpp"
#include "ladder/stream.hpp"
#include "ladder/view.hpp"

namespace ladder {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kFullWarp = 0xffffffff;

inline std::int64_t thread_index() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

/// Stands for a result that only the host can give.
template <class T>
T on_host_only() {
  __trap();
  return {};
}

struct Parameters {
  template <class T>
  struct Triple {
    T x, y, z;
    T operator[](int) const { return on_host_only<T>(); }
  };

  std::int64_t integer(const char*) const { return on_host_only<std::int64_t>(); }
  double real(const char*) const { return on_host_only<double>(); }
  Triple<std::int64_t> integers(const char*) const { return on_host_only<Triple<std::int64_t>>(); }
  Triple<double> reals(const char*) const { return on_host_only<Triple<double>>(); }
};

struct Call {
  Parameters parameters;

  bool has(const char*) const { return on_host_only<bool>(); }
  template <class T>
  bool holds(const char*) const {
    return on_host_only<bool>();
  }
  template <class T>
  View<const T> input(const char*) const {
    return on_host_only<View<const T>>();
  }
  template <class T>
  View<T> output(const char*) const {
    return on_host_only<View<T>>();
  }
};

}  // namespace ladder
