#pragma once

#include <initializer_list>
#include <vector>

#include "ladder/cuda.cuh"
#include "ladder/function_ref.hpp"

namespace ladder {

/// Whether what is put on `stream` goes into a graph instead of running.
bool is_capturing(Stream stream);

/// Replays a sequence of launches as one CUDA graph. A graph holds addresses, which a variant
/// first sees at launch, so one is recorded for each of the first few sets of addresses. Recording
/// costs more than launching, so further sets are enqueued directly, unless one comes to stay.
class Graph {
 public:
  using Enqueue = FunctionRef<void(Stream)>;

  void launch(std::initializer_list<const void*> addresses, Stream stream, Enqueue enqueue);

 private:
  struct Recording {
    std::vector<const void*> addresses;
    Owned<CUgraphExec_st, cudaGraphExecDestroy> executable;
  };

  /// Counts a launch on addresses that have no recording, and says whether to make one.
  bool deserves_recording(std::initializer_list<const void*> addresses);

  /// Oldest first.
  std::vector<Recording> recordings_;
  /// The addresses of the last launch that had no recording, and how often in a row they came.
  std::vector<const void*> stranger_;
  int streak_ = 0;
};

}  // namespace ladder
