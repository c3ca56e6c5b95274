#include "profile/tools.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <thread>

#include "core/program_digest.hpp"
#include "core/self.hpp"
#include "worker/process.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

void require_counter_access(const std::string& log) {
  if (!log.contains("ERR_NVGPUCTRPERM")) return;
  throw InputError(
      "the driver denies this user the GPU's performance counters. Run as root, give a container "
      "--cap-add SYS_ADMIN, or have the module option NVreg_RestrictProfilingToAdminUsers=0 set. "
      "--tool nsys and --tool sass need no counters");
}

}  // namespace

std::string find_tool(const std::string& name) {
  if (const auto program = find_program(name)) return *program;
  const char* const product = name == "ncu"         ? "Nsight Compute"
                              : name == "cuobjdump" ? "it"
                                                    : "Nsight Systems";
  throw InputError(
      fmt::format("{} is not on the PATH. Install {}, which comes with the CUDA Toolkit, or add "
                  "its folder to the PATH",
                  name, product));
}

std::vector<std::string> in_c_locale(const std::vector<std::string>& command) {
  return followed_by({"/usr/bin/env", "LC_ALL=C"}, command);
}

std::vector<std::string> outputs_of(const std::vector<std::vector<std::string>>& commands) {
  const std::size_t at_once = std::max(1U, std::thread::hardware_concurrency());
  std::deque<Process> running;
  std::vector<std::string> outputs;
  for (const std::vector<std::string>& command : commands) {
    while (running.size() < at_once && outputs.size() + running.size() < commands.size()) {
      running.emplace_back(in_c_locale(commands[outputs.size() + running.size()]),
                           Process::Options{.merge_errors = true});
    }
    std::string& output = outputs.emplace_back();
    while (const auto line = running.front().read_line(INFINITY)) output += *line + "\n";
    if (const std::string ending = running.front().wait(); !ending.empty()) {
      require_counter_access(output);
      throw std::runtime_error(fmt::format("{} {}:\n{}", command.front(), ending, output));
    }
    running.pop_front();
  }
  return outputs;
}

std::string output_of(const std::vector<std::string>& command) {
  return outputs_of({command}).front();
}

Outcome run_under(const std::vector<std::string>& wrapper, const Job& job) {
  try {
    Outcome outcome = supervise(job, {.wrapper = in_c_locale(wrapper)});
    require_counter_access(outcome.wrapper_output);
    return outcome;
  } catch (const WorkerFailed& failure) {
    require_counter_access(failure.what());
    throw;
  }
}

void refuse_empty(const std::string& range, const std::string& remedy, const std::string& log) {
  throw std::runtime_error(fmt::format("the profile of {} is empty: {}\n{}", range, remedy, log));
}

std::string report_name(const Request& request, const Entry& entry) {
  constexpr std::size_t kLongestSettings = 120;
  std::string settings;
  for (const Settings* given : {&request.settings, &entry.knobs}) {
    for (const auto& [name, text] : *given) settings += fmt::format(".{}={}", name, text);
  }
  if (settings.size() > kLongestSettings || settings.contains('/'))
    settings = fmt::format(".{:016x}", text_digest(settings));
  return fmt::format("{}.{}.{}{}", request.problem, entry.variant, request.case_name, settings);
}

PendingReport::PendingReport(const fs::path& folder, const std::string& name)
    : final_(folder / name), pending_(absolute(folder) / ("pending." + name)) {
  fs::remove(path());
}

std::string PendingReport::escaped_path() const {
  std::string escaped;
  for (const char c : path().string()) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

fs::path PendingReport::keep() const {
  fs::rename(path(), final_);
  return final_;
}

}  // namespace ladder
