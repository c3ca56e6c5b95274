#pragma once

struct CUstream_st;

namespace ladder {

/// A cudaStream_t, named without the CUDA headers. CPU variants ignore it.
using Stream = CUstream_st*;

}  // namespace ladder
