#pragma once

#include <functional>
#include <initializer_list>
#include <vector>

#include "ladder/cuda.cuh"

namespace ladder {

/// Replays a sequence of launches as one CUDA graph. A graph holds addresses, which a variant
/// first sees at launch, so it is captured on first use and again whenever they change.
class Graph {
 public:
  void launch(std::initializer_list<const void*> addresses, Stream stream,
              const std::function<void(Stream)>& enqueue);

 private:
  std::vector<const void*> addresses_;
  Owned<CUgraphExec_st, cudaGraphExecDestroy> executable_;
};

}  // namespace ladder
