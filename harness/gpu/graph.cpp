#include "ladder/graph.cuh"

#include <algorithm>

namespace ladder {
namespace {

constexpr std::size_t kMostRecordings = 8;
/// The launches in a row after which new addresses take the place of the oldest recording.
constexpr int kLongStreak = 16;

using OwnedGraph = Owned<CUgraph_st, cudaGraphDestroy>;

/// Uses a stream of its own, because the caller's may be the default one, which cannot be captured.
OwnedGraph capture(Graph::Enqueue enqueue) {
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

bool same(std::initializer_list<const void*> addresses, const std::vector<const void*>& others) {
  return std::equal(addresses.begin(), addresses.end(), others.begin(), others.end());
}

}  // namespace

bool is_capturing(Stream stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

void Graph::launch(std::initializer_list<const void*> addresses, Stream stream, Enqueue enqueue) {
  if (is_capturing(stream)) return enqueue(stream);
  auto found = std::find_if(recordings_.begin(), recordings_.end(), [&](const Recording& known) {
    return same(addresses, known.addresses);
  });
  if (found == recordings_.end()) {
    if (!deserves_recording(addresses)) return enqueue(stream);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, capture(enqueue).get(), 0));
    Recording recording{addresses, decltype(Recording::executable)(executable)};
    if (recordings_.size() == kMostRecordings) recordings_.erase(recordings_.begin());
    found = recordings_.insert(recordings_.end(), std::move(recording));
  }
  streak_ = 0;
  check(cudaGraphLaunch(found->executable.get(), stream));
}

bool Graph::deserves_recording(std::initializer_list<const void*> addresses) {
  streak_ = same(addresses, stranger_) ? streak_ + 1 : 1;
  stranger_ = addresses;
  return recordings_.size() < kMostRecordings || streak_ >= kLongStreak;
}

}  // namespace ladder
