#pragma once

#include "variants/fourier/parts/device.cuh"

namespace fourier {

/// A second stream, for work that need not hold up the first. In a graph it becomes a branch.
class SideStream {
 public:
  /// What is put on the stream returned runs after all that is now on `main`.
  Stream fork(Stream main) const {
    follow(main, stream_.get());
    return stream_.get();
  }

  void join(Stream main) const { follow(stream_.get(), main); }

 private:
  void follow(Stream leader, Stream follower) const {
    check(cudaEventRecord(event_.get(), leader));
    check(cudaStreamWaitEvent(follower, event_.get()));
  }

  ladder::OwnedStream stream_ = ladder::make_stream();
  ladder::OwnedEvent event_ = ladder::make_event(cudaEventDisableTiming);
};

}  // namespace fourier
