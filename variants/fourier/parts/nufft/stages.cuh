// The stages that the steps define, for the steps after them and for `best`.
#pragma once

#include "variants/fourier/parts/nufft/pipeline.cuh"

namespace fourier {

// 09_tensor_scatter.cu
Kernels direct_sort(const Args& shapes, const Sorted& sorted, const ladder::Card& card);
/// Adds the bins with more than `crowd` atoms to a grid that holds the others already.
Spread scatter_crowded(const Args& shapes, const Plan& plan, const ladder::Card& card, int crowd);
Fft library_fft(const Plan& plan, double gain, const ladder::Card& card);

// 10_tensor_gather.cu
Spread gather(const Args& shapes, const Plan& plan, const ladder::Card& card);

// 11_pruned_fft.cu
/// Gives library_fft for a grid that it cannot serve.
Fft pruned_fft(const Plan& plan, double gain, const ladder::Card& card);

// 12_staged_sort.cu
/// Gives direct_sort where there are too many bins, or the card has too little shared memory.
Kernels staged_sort(const Args& shapes, const Sorted& sorted, const ladder::Card& card);

// 13_graph.cu
/// Records what `enqueue` launches as a CUDA graph, and replays that.
Enqueue as_graph(Enqueue enqueue);
Enqueue graph_launch(Kernels kernels);

// 14_chained.cu
/// The same as graph_launch where the card or the toolkit cannot chain kernels.
Enqueue chained_launch(Kernels kernels);

}  // namespace fourier
