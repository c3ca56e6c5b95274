#include "ladder/graph.cuh"

namespace ladder {
namespace {

using OwnedGraph = Owned<CUgraph_st, cudaGraphDestroy>;

/// Uses a stream of its own, because the caller's may be the default one, which cannot be captured.
OwnedGraph capture(const std::function<void(Stream)>& enqueue) {
  const OwnedStream stream = make_stream();
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  try {
    enqueue(stream.get());
    check(cudaGetLastError());
  } catch (...) {
    if (cudaStreamEndCapture(stream.get(), &graph) == cudaSuccess) OwnedGraph{graph};
    throw;
  }
  check(cudaStreamEndCapture(stream.get(), &graph));
  return OwnedGraph(graph);
}

}  // namespace

void Graph::launch(std::initializer_list<const void*> addresses, Stream stream,
                   const std::function<void(Stream)>& enqueue) {
  const bool same =
      std::equal(addresses.begin(), addresses.end(), addresses_.begin(), addresses_.end());
  if (!executable_ || !same) {
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, capture(enqueue).get(), 0));
    executable_.reset(executable);
    addresses_ = addresses;
  }
  check(cudaGraphLaunch(executable_.get(), stream));
}

}  // namespace ladder
