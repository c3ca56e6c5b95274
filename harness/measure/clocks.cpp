#include "measure/clocks.hpp"

#include <algorithm>

#include "measure/stopwatch.hpp"
#include "measure/timeline.hpp"

namespace ladder {
namespace {

struct Transfer {
  void* to;
  const void* from;
  std::size_t bytes;
};

template <class Timed>
std::vector<double> time_on_host(const Runner& runner, Cache cache, int count, const Timed& timed) {
  std::vector<double> samples(count);
  for (double& sample : samples) {
    reset_for_launch(runner, cache);
    const Range range(runner.range.c_str());
    const Stopwatch stopwatch;
    timed();
    sample = stopwatch.microseconds();
    runner.wait();
  }
  return samples;
}

template <class Launch>
std::vector<double> time_between_copies(const Runner& runner, Cache cache, int count,
                                        const Problem& problem, const Stage& stage,
                                        const Launch& launch) {
  const Call& call = runner.arena->call();
  std::vector<Transfer> uploads, downloads;
  for (const Input& input : problem.inputs) {
    const auto array = stage.instance().inputs.find(input.name);
    if (input.fixed || array == stage.instance().inputs.end()) continue;
    const auto& slots = call.inputs.contains(input.name) ? call.inputs : call.outputs;
    uploads.push_back({slots.at(input.name).data, array->second.data(), array->second.bytes()});
  }
  for (const auto& [name, array] : stage.scratch_outputs()) {
    downloads.push_back({array.data(), call.outputs.at(name).data, array.bytes()});
  }
  return time_on_host(runner, cache, count, [&] {
    for (const Transfer& upload : uploads) {
      runner.gpu->enqueue_copy(upload.to, upload.from, upload.bytes);
    }
    launch();
    runner.wait();  // for side streams too
    for (const Transfer& download : downloads) {
      runner.gpu->copy(download.to, download.from, download.bytes);
    }
  });
}

}  // namespace

void reset_for_launch(const Runner& runner, Cache cache) {
  runner.arena->reset_outputs();
  if (runner.gpu != nullptr && cache == Cache::cold) runner.gpu->flush_cache();
}

std::vector<double> time_wall(const Runner& runner, Cache cache, int count) {
  return time_on_host(runner, cache, count, [&] {
    runner.launch();
    if (!runner.traits.returns_when_done) runner.wait();
  });
}

std::vector<double> time_total(const Runner& runner, Cache cache, int count, const Problem& problem,
                               const Stage& stage) {
  return time_between_copies(runner, cache, count, problem, stage, [&] { runner.launch(); });
}

std::vector<double> time_copies(const Runner& runner, Cache cache, int count,
                                const Problem& problem, const Stage& stage) {
  return time_between_copies(runner, cache, count, problem, stage, [] {});
}

std::vector<double> time_device(const Runner& runner, Cache cache, int count, DeviceTimer& timer,
                                std::vector<Activity>& split) {
  for (int i = 0; i < count; ++i) {
    reset_for_launch(runner, cache);
    timer.begin();
    const Range range(runner.range.c_str());
    runner.launch();
    timer.end();
  }
  const std::vector<std::vector<Interval>> launches = timer.collect();
  std::vector<double> samples(launches.size());
  std::ranges::transform(launches, samples.begin(), busy_microseconds);

  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  split = split_by_name(launches[std::ranges::find(samples, sorted[count / 2]) - samples.begin()]);
  return samples;
}

}  // namespace ladder
