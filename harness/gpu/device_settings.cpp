#include "gpu/device_settings.hpp"

#include <map>

#include "ladder/cuda.cuh"

namespace ladder {
namespace {

/// Not every card has every setting, and one that it lacks cannot have been changed.
bool has(cudaError_t status) {
  if (status == cudaErrorUnsupportedLimit || status == cudaErrorNotSupported) {
    cudaGetLastError();
    return false;
  }
  check(status);
  return true;
}

struct DeviceSettings {
  explicit DeviceSettings(Stream stream) {
    // The limits on stack and heap slow nobody down, and cannot always be lowered again.
    for (const cudaLimit limit : {cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize}) {
      if (std::size_t value = 0; has(cudaDeviceGetLimit(&value, limit))) limits[limit] = value;
    }
    check(cudaDeviceGetCacheConfig(&cache));
    check(cudaGetDeviceFlags(&flags));
    has(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
  }

  std::map<cudaLimit, std::size_t> limits;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  unsigned flags = 0;
  cudaStreamAttrValue window{};
};

}  // namespace

std::function<void()> save_device_settings(Stream stream, Stream pristine) {
  return [stream, pristine, saved = DeviceSettings(stream)] {
    check(cudaSetDevice(0));
    const DeviceSettings now(stream);
    for (const auto& [limit, value] : saved.limits) {
      if (value != now.limits.at(limit)) check(cudaDeviceSetLimit(limit, value));
    }
    if (saved.cache != now.cache) check(cudaDeviceSetCacheConfig(saved.cache));
    if (saved.flags != now.flags) check(cudaSetDeviceFlags(saved.flags & ~cudaDeviceMapHost));
    check(cudaStreamCopyAttributes(stream, pristine));
    set_priority(stream, Priority::usual);
    if (saved.window.accessPolicyWindow.num_bytes == 0) return;
    check(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &saved.window));
  };
}

void release_persisting_lines() { has(cudaCtxResetPersistingL2Cache()); }

void set_priority(Stream stream, Priority priority) {
  cudaStreamAttrValue value{};
  if (priority == Priority::highest)
    check(cudaDeviceGetStreamPriorityRange(nullptr, &value.priority));
  check(cudaStreamSetAttribute(stream, cudaLaunchAttributePriority, &value));
}

}  // namespace ladder
