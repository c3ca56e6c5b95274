// On output recorded from Nsight Compute and Nsight Systems 2025.3, on an H100.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "core/registry.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "profile/ncu_counters.hpp"
#include "profile/nsys_trace.hpp"
#include "profile/profilers.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string recorded(const char* name) { return read_text(fs::path(LADDER_TEST_DATA) / name); }

TEST(Ncu, AddsUpTheKernelsOfALaunch) {
  Counters counters;
  read_ncu_counters(recorded("ncu_block_reduction.csv"), 12, counters);
  EXPECT_EQ(counters.kernels, 2);
  EXPECT_FALSE(counters.partial);
  EXPECT_EQ(counters.instructions, 333'208 + 3'010);
  EXPECT_EQ(counters.dram_bytes, 1'897'728);
  EXPECT_EQ(counters.bank_conflicts, 17'938 - 17'218);
  EXPECT_EQ(counters.spill_bytes, 0);
  EXPECT_NEAR(counters.sectors_per_request.value(), 4.14, 0.01);
  EXPECT_NEAR(counters.occupancy_percent.value(), 10.96, 0.01);
  EXPECT_EQ(counters.top_stall, "long scoreboard");
}

TEST(Ncu, GivesNoTotalsForPartOfALaunch) {
  Counters counters;
  read_ncu_counters(recorded("ncu_block_reduction.csv"), 1, counters);
  EXPECT_TRUE(counters.partial);
  EXPECT_FALSE(counters.dram_bytes || counters.instructions);
  EXPECT_TRUE(counters.occupancy_percent);
}

TEST(Ncu, LeavesOutCountersThatAreNotFinite) {
  Counters counters;
  read_ncu_counters(R"("ID","smsp__inst_executed.sum","dram__bytes_read.sum","dram__bytes_write.sum"
"0","nan","1e308","1e308")",
                    1, counters);
  EXPECT_EQ(counters.kernels, 1);
  EXPECT_FALSE(counters.dram_bytes || counters.instructions);
}

TEST(Nsys, CountsWhatRan) {
  const TraceCounts counts = read_nsys_trace(recorded("nsys_naive.txt"));
  EXPECT_EQ(counts.kernels, 2);
  EXPECT_EQ(counts.memory_operations, 0);
  EXPECT_EQ(read_nsys_trace("SKIPPED: a.sqlite does not contain GPU trace data.\n").kernels, 0);
}

/// A shell script in the place of a profiler.
class StandIn : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  std::string script(const std::string& body) {
    make_folder(folder_);
    write_whole_text(folder_ / "profiler", "#!/bin/bash\n" + body + "\n");
    fs::permissions(folder_ / "profiler", fs::perms::owner_all);
    return folder_ / "profiler";
  }

  const fs::path folder_ = testing::TempDir() + "ladder_profile_" + std::to_string(getpid());
  const Problem& problem_ = all_problems().front();
  const Job job_{.task = Task::profile,
                 .requests = {{problem_.name, problem_.cases.front().name}},
                 .entries = {{"cpu_threads"}}};
};

TEST_F(StandIn, DeniedCountersGetTheRemedy) {
  const std::string ncu = script("echo '==ERROR== ERR_NVGPUCTRPERM - no permission'; exit 1");
  EXPECT_THAT([&] { profile_with_ncu(ncu, job_, folder_, 12); },
              ThrowsMessage<InputError>(HasSubstr("NVreg_RestrictProfilingToAdminUsers=0")));
}

TEST_F(StandIn, AnEmptyProfileGetsTheRemedy) {
  const std::string profiler =
      script("exec '" + fs::read_symlink("/proc/self/exe").replace_filename("ladder").string() +
             "' worker \"${@: -1}\"");
  EXPECT_THAT([&] { profile_with_ncu(profiler, job_, folder_, 12); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no kernel ran in its NVTX range")));
  EXPECT_THAT([&] { profile_with_nsys(profiler, job_, folder_); },
              ThrowsMessage<std::runtime_error>(HasSubstr("nsys wrote no report")));
}

TEST(Profilers, AMissingOneGetsTheRemedy) {
  EXPECT_THAT([] { find_profiler("absent-profiler"); },
              ThrowsMessage<InputError>(HasSubstr("Install Nsight")));
}

}  // namespace
}  // namespace ladder
