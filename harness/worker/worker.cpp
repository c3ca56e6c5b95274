#include "worker/worker.hpp"

#include <fmt/chrono.h>
#include <omp.h>

#include "ladder/build_info.hpp"
#include "ladder/files.hpp"
#include "worker/messages.hpp"
#include "worker/trial.hpp"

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
  Context context{.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr))),
                  .commit = kBuildInfo.commit,
                  .dirty = kBuildInfo.dirty,
                  .compiler = kBuildInfo.compiler,
                  .flags = kBuildInfo.flags,
                  .cpu = cpu_name(),
                  .threads = omp_get_max_threads()};
  if (Gpu* gpu = lazy_gpu.find()) {
    context.gpu = gpu->card().name;
    context.l2_bytes = static_cast<std::int64_t>(gpu->card().l2_bytes);
    context.driver = gpu->driver();
    context.toolkit = gpu->toolkit();
    context.ceilings = gpu->measure_ceilings();
  }
  return context;
}

void work(const Job& job, LazyGpu& gpu, const Channel& channel) {
  if (job.task == Task::describe) return channel.context(describe(gpu));
  for (const Request& request : job.requests) {
    channel.stage("making inputs");
    std::optional<Instance> instance;
    try {
      instance = make_instance(request);
    } catch (const InputError&) {
      if (!request.tentative) throw;
    }
    if (instance) Trial(job, request, *std::exchange(instance, {}), gpu, channel).run();
    channel.finished();
  }
}

}  // namespace

int run_worker(const std::filesystem::path& job_file) {
  const Channel channel;
  LazyGpu gpu;
  try {
    work(Json::from_cbor(read_text(job_file)).get<Job>(), gpu, channel);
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
  }
  return 1;
}

}  // namespace ladder
