#include <filesystem>
#include <string>

#include "core/card_limits.hpp"
#include "core/costs.hpp"
#include "ladder/cuda.cuh"
#include "ladder/variant.hpp"

namespace ladder {

void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it too.
  throw std::runtime_error(std::string(cudaGetErrorString(status)) + " (" +
                           std::filesystem::path(file).filename().string() + ":" +
                           std::to_string(line) + ")");
}

Card current_card() {
  int device = 0;
  check(cudaGetDevice(&device));
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, device));
  Card card{.name = properties.name,
            .capability = 10 * properties.major + properties.minor,
            .multiprocessors = properties.multiProcessorCount,
            .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize),
            .shared_bytes_per_block = properties.sharedMemPerBlockOptin,
            .memory_bytes = properties.totalGlobalMem};
  if (const auto& limits = imposed_limits()) {
    // The name keeps its results and its refitted costs apart from the whole card's.
    card.name += " limited to sm_" + std::to_string(limits->capability);
    card.shared_bytes_per_block =
        std::min(card.shared_bytes_per_block, limits->shared_bytes_per_block);
  }
  card.costs = refitted_costs(card.name);
  return card;
}

int limited_capability(int capability) {
  const auto& limits = imposed_limits();
  return limits ? std::min(capability, limits->capability) : capability;
}

void require_shared_bytes(std::size_t bytes) {
  const auto& limits = imposed_limits();
  if (!limits || bytes <= limits->shared_bytes_per_block) return;
  throw std::runtime_error("it asks for " + std::to_string(bytes) +
                           " bytes of shared memory, over the imposed limit");
}

unsigned blocks_for(std::int64_t items, std::int64_t items_per_block) {
  const std::int64_t blocks = std::max<std::int64_t>(1, ceil_div(items, items_per_block));
  if (blocks > INT32_MAX) {
    throw Unsupported("it needs " + std::to_string(blocks) + " blocks; a grid holds 2^31 - 1");
  }
  return static_cast<unsigned>(blocks);
}

void* allocate_device_bytes(std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t status = cudaMalloc(&data, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    throw Unsupported("out of device memory: it needs " + std::to_string(bytes >> 20) +
                      " MiB more, and " + std::to_string(free >> 20) + " MiB are free");
  }
  check(status);
  return data;
}

OwnedStream make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return OwnedStream(stream);
}

OwnedEvent make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return OwnedEvent(event);
}

}  // namespace ladder
