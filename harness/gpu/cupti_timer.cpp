// The device clock, from CUPTI's activity records.
#include <cupti.h>
#include <cxxabi.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "gpu/timers.hpp"

namespace ladder {
namespace {

constexpr std::size_t kBufferBytes = 4 << 20;
constexpr CUpti_ActivityKind kKinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                         CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};

void check(CUptiResult status) {
  if (status == CUPTI_SUCCESS) return;
  const char* text = "unknown error";
  cuptiGetResultString(status, &text);
  throw std::runtime_error(std::string("CUPTI: ") + text);
}

/// "void a::b<4>(int)" becomes "b".
std::string short_name(const char* mangled) {
  const std::unique_ptr<char, decltype(&std::free)> full(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  std::string outside_brackets;
  int depth = 0;
  for (const char c : std::string_view(full ? full.get() : mangled)) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) outside_brackets += c;
    if (c == '>' || c == ')') --depth;
  }
  return outside_brackets.substr(outside_brackets.find_last_of(": ") + 1);
}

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
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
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
                    .shared_bytes = kernel->staticSharedMemory + kernel->dynamicSharedMemory}});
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
  while (cuptiActivityGetNextRecord(buffer, valid_bytes, &record) == CUPTI_SUCCESS) {
    recorded().add(record);
  }
}

/// Marks on the device's own timeline delimit the launches. That needs no agreement between the
/// host's clock and the device's, and takes in work from any stream, graph or thread.
class CuptiTimer : public DeviceTimer {
 public:
  explicit CuptiTimer(std::function<void()> mark) : mark_(std::move(mark)) {}
  ~CuptiTimer() override {
    for (const CUpti_ActivityKind kind : kKinds) cuptiActivityDisable(kind);
  }

  std::string name() const override { return "cupti"; }
  void begin() override { mark_(); }
  void end() override {
    mark_();
    ++expected_;
  }

  std::vector<std::vector<Interval>> collect() override {
    check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
    std::size_t dropped = 0;
    check(cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped));
    const std::lock_guard lock(recorded().mutex);
    std::vector<Interval> timeline = std::exchange(recorded().intervals, {});
    std::ranges::sort(timeline, {}, &Interval::start_ns);

    std::vector<std::vector<Interval>> launches;
    bool inside = false, complete = dropped == 0;
    for (Interval& interval : timeline) {
      complete = complete && interval.start_ns != 0 && interval.end_ns >= interval.start_ns;
      if (interval.activity.name == kMarkKernel) {
        inside = !inside;
        if (inside) launches.emplace_back();
      } else if (inside) {
        launches.back().push_back(std::move(interval));
      }
    }
    if (launches.size() != std::exchange(expected_, 0) || inside || !complete) {
      throw std::runtime_error("CUPTI lost activity records");
    }
    return launches;
  }

 private:
  std::function<void()> mark_;
  std::size_t expected_ = 0;
};

}  // namespace

std::unique_ptr<DeviceTimer> start_cupti_timer(std::function<void()> mark) {
  if (cuptiActivityRegisterCallbacks(lend_buffer, take_buffer) != CUPTI_SUCCESS) return nullptr;
  auto timer = std::make_unique<CuptiTimer>(std::move(mark));
  for (const CUpti_ActivityKind kind : kKinds) {
    if (cuptiActivityEnable(kind) != CUPTI_SUCCESS) return nullptr;
  }
  return timer;
}

}  // namespace ladder
