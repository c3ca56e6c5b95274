#include "gpu/cupti_tracer.hpp"

#include <cupti.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "core/kernel_name.hpp"
#include "gpu/lazy_library.hpp"

namespace ladder {
namespace {

constexpr std::size_t kBufferBytes = 4 << 20;

CUpti_ActivityKind kernel_kind(Tracing tracing) {
  return tracing == Tracing::serial ? CUPTI_ACTIVITY_KIND_KERNEL
                                    : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
}

const LazyLibrary& cupti() {
  static const LazyLibrary library("cupti", CUDA_VERSION / 1000, LADDER_CUPTI_FOLDER);
  return library;
}

bool ok(CUptiResult status) { return status == CUPTI_SUCCESS; }

const char* copy_name(std::uint8_t kind) {
  if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) return "upload";
  return kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? "download" : "device copy";
}

/// CUPTI's callbacks take no context, and may come from a thread of its own.
struct Recorded {
  std::mutex mutex;
  std::vector<Interval> intervals;
  std::map<std::string, std::string, std::less<>> short_names;

  // Later versions of these records only add fields at the end.
  void add(const CUpti_Activity* record) {
    if (record->kind == kernel_kind(Tracing::concurrent) ||
        record->kind == kernel_kind(Tracing::serial)) {
      const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
      auto known = short_names.find(kernel->name);
      if (known == short_names.end()) {
        known = short_names.emplace(kernel->name, short_name(kernel->name)).first;
      }
      intervals.push_back(
          {kernel->start, kernel->end,
           Activity{.name = known->second,
                    .kind = "kernel",
                    .registers = kernel->registersPerThread,
                    .shared_bytes = kernel->staticSharedMemory + kernel->dynamicSharedMemory},
           std::int64_t{kernel->gridX} * kernel->gridY * kernel->gridZ,
           kernel->blockX * kernel->blockY * kernel->blockZ, known->first});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto* copy = reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
      intervals.push_back({copy->start, copy->end, {copy_name(copy->copyKind), "copy"}});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto* memset = reinterpret_cast<const CUpti_ActivityMemset4*>(record);
      intervals.push_back({memset->start, memset->end, {"memset", "memset"}});
    }
  }
};

Recorded& recorded() {
  static Recorded all;
  return all;
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* max_records) {
  *buffer = new std::uint8_t[kBufferBytes];
  *bytes = kBufferBytes;
  *max_records = 0;
}

void CUPTIAPI take_buffer(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t,
                          std::size_t valid_bytes) {
  const std::unique_ptr<std::uint8_t[]> owner(buffer);
  const std::lock_guard lock(recorded().mutex);
  CUpti_Activity* record = nullptr;
  while (ok(LADDER_LAZY(cupti(), cuptiActivityGetNextRecord)(buffer, valid_bytes, &record))) {
    recorded().add(record);
  }
}

/// Marks on the device's own timeline delimit the launches. That needs no agreement between the
/// host's clock and the device's, and takes in work from any stream, graph or thread.
class CuptiTracer : public Tracer {
 public:
  explicit CuptiTracer(std::function<void()> mark) : mark_(std::move(mark)) {}
  ~CuptiTracer() override {  // NOLINT(bugprone-exception-escape): CUPTI is loaded by now
    for (const CUpti_ActivityKind kind : kinds()) LADDER_LAZY(cupti(), cuptiActivityDisable)(kind);
  }

  bool start() const {
    return ok(LADDER_LAZY(cupti(), cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer)) &&
           std::ranges::all_of(kinds(), [](auto kind) {
             return ok(LADDER_LAZY(cupti(), cuptiActivityEnable)(kind));
           });
  }

  void begin(Tracing tracing) override {
    if (tracing != tracing_) {
      // If this fails, the marks go missing.
      LADDER_LAZY(cupti(), cuptiActivityDisable)(kernel_kind(std::exchange(tracing_, tracing)));
      LADDER_LAZY(cupti(), cuptiActivityEnable)(kernel_kind(tracing));
    }
    mark_();
  }

  void end() override {
    mark_();
    ++expected_;
  }

  std::vector<Timeline> collect() override {
    std::size_t dropped = 0;
    bool whole =
        ok(LADDER_LAZY(cupti(), cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)) &&
        ok(LADDER_LAZY(cupti(), cuptiActivityGetNumDroppedRecords)(nullptr, 0, &dropped)) &&
        dropped == 0;
    const std::lock_guard lock(recorded().mutex);
    std::vector<Interval> intervals = std::exchange(recorded().intervals, {});
    std::ranges::sort(intervals, {}, &Interval::start_ns);

    std::vector<Timeline> launches;
    bool inside = false;
    for (Interval& interval : intervals) {
      whole = whole && interval.start_ns != 0 && interval.end_ns >= interval.start_ns;
      if (interval.activity.name == kMarkKernel) {
        inside = !inside;
        if (inside) launches.emplace_back();
      } else if (inside) {
        launches.back().push_back(std::move(interval));
      }
    }
    if (launches.size() != std::exchange(expected_, 0) || inside || !whole) return {};
    return launches;
  }

 private:
  std::array<CUpti_ActivityKind, 3> kinds() const {
    return {kernel_kind(tracing_), CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};
  }

  std::function<void()> mark_;
  Tracing tracing_ = Tracing::concurrent;
  std::size_t expected_ = 0;
};

}  // namespace

std::unique_ptr<Tracer> start_cupti_tracer(std::function<void()> mark) {
  try {
    cupti();
  } catch (const Unsupported&) {
    return nullptr;
  }
  auto tracer = std::make_unique<CuptiTracer>(std::move(mark));
  return tracer->start() ? std::move(tracer) : nullptr;
}

}  // namespace ladder
