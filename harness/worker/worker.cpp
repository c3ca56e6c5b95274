#include "worker/worker.hpp"

#include <omp.h>

#include <chrono>
#include <format>
#include "check/proof.hpp"

#include "core/self.hpp"
#include "ladder/build_info.hpp"
#include "ladder/files.hpp"
#include "worker/messages.hpp"
#include "worker/phases.hpp"

namespace ladder {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown CPU";
}

Context describe(LazyGpu& lazy_gpu) {
  const Checkout checkout = self().checkout.value_or(Checkout{kBuildInfo.commit, kBuildInfo.dirty});
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  Context context{.date = std::format("{:%FT%TZ}", now),
                  .commit = checkout.commit,
                  .dirty = checkout.dirty,
                  .compiler = kBuildInfo.compiler,
                  .flags = kBuildInfo.flags,
                  .cpu = cpu_name(),
                  .threads = omp_get_max_threads()};
  if (Gpu* gpu = lazy_gpu.find()) {
    context.gpu = gpu->card().name;
    context.capability = gpu->card().capability;
    context.multiprocessors = gpu->card().multiprocessors;
    context.shared_bytes_per_block = static_cast<std::int64_t>(gpu->card().shared_bytes_per_block);
    context.l2_bytes = static_cast<std::int64_t>(gpu->card().l2_bytes);
    context.driver = gpu->driver();
    context.toolkit = gpu->toolkit();
    context.ceilings = gpu->measure_ceilings();
  }
  return context;
}

void work(const Job& job, LazyGpu& gpu, const Channel& channel, std::optional<Trial>& trial) {
  if (job.task == Task::describe) return channel.context(describe(gpu));
  for (const Request& request : job.requests) {
    channel.stage("making inputs");
    try {
      trial.emplace(job, request, make_instance(request), gpu, channel);
    } catch (const InputError&) {
      if (!request.tentative) throw;
    }
    try {
      if (trial) run_task(*trial);
    } catch (const WeakCheck& error) {
      // One file of a folder fails only its own case.
      if (!request.files.empty() && request.case_name != kCustomCase)
        throw std::runtime_error(error.what());
      if (!request.tentative) throw;
    }
    trial.reset();
    channel.finished();
  }
}

}  // namespace

int run_worker(const std::filesystem::path& job_file) {
  const Channel channel;
  LazyGpu gpu;
  Job job;
  std::optional<Trial> trial;
  try {
    Json::from_cbor(read_text(job_file)).get_to(job);
    work(job, gpu, channel, trial);
    return 0;
  } catch (const InputError& error) {
    channel.refused(error.what());
  } catch (const Unsupported& error) {
    channel.refused(error.what());
  } catch (const Trespass& error) {
    channel.failure({Status::wrong, error.what()});
  } catch (const std::bad_alloc&) {
    channel.failure({Status::failed, "out of host memory"});
  } catch (const std::exception& error) {
    channel.failure({Status::failed, error.what()});
  } catch (...) {
    channel.failure({Status::failed, "it threw something that is no exception"});
  }
  // After a trespass or a device error, freeing what the variants hold could crash or hang.
  std::fflush(nullptr);
  std::_Exit(1);
}

}  // namespace ladder
