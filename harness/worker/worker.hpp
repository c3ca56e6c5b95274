#pragma once

#include <filesystem>

namespace ladder {

/// The whole life of a worker process. Returns its exit status.
int run_worker(const std::filesystem::path& job_file);

}  // namespace ladder
