// On output recorded from Nsight Compute and Nsight Systems 2025.3, on an H100.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "core/registry.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "profile/ncu.hpp"
#include "profile/ncu_counters.hpp"
#include "profile/nsys.hpp"
#include "profile/nsys_trace.hpp"
#include "profile/sass.hpp"
#include "report/explanation.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string recorded(const char* name) { return read_text(fs::path(LADDER_TEST_DATA) / name); }

Counters counters_of(const std::vector<ProfiledKernel>& kernels, bool partial = false,
                     const std::vector<std::string>& metrics = {}) {
  Counters counters{.partial = partial};
  add_counters(kernels, metrics, counters);
  return counters;
}

std::vector<ProfiledKernel> two_kernels() {
  return read_ncu_kernels(recorded("ncu_block_reduction.csv"));
}

TEST(Ncu, AddsUpTheKernelsOfALaunch) {
  const Counters counters = counters_of(two_kernels(), false, {"smsp__inst_executed_op_branch"});
  EXPECT_EQ(counters.kernels, 2);
  EXPECT_FALSE(counters.partial);
  EXPECT_EQ(counters.instructions, 333'208 + 3'010);
  EXPECT_GT(counters.metrics.real("smsp__inst_executed_op_branch.sum"), 82'187);
  EXPECT_EQ(counters.bank_conflicts, 17'938 - 17'218);
  EXPECT_EQ(counters.spill_bytes, 0);
  EXPECT_NEAR(counters.sectors_per_request.value(), 4.14, 0.01);
  EXPECT_NEAR(counters.occupancy_percent.value(), 10.96, 0.01);
  EXPECT_EQ(counters.top_stall, "long scoreboard");
}

TEST(Ncu, AKernelStandsForItsRepeats) {
  std::vector<ProfiledKernel> kernels = two_kernels();
  kernels.back().weight = 99;
  const Counters counters = counters_of(kernels);
  EXPECT_TRUE(counters.sampled);
  EXPECT_EQ(counters.kernels, 100);
  EXPECT_EQ(counters.instructions, 333'208 + 99 * 3'010);
}

TEST(Ncu, GivesNoTotalsForPartOfALaunch) {
  const Counters counters = counters_of(two_kernels(), true);
  EXPECT_FALSE(counters.dram_bytes || counters.instructions);
  EXPECT_TRUE(counters.occupancy_percent);
}

TEST(Ncu, LeavesOutCountersThatAreNotFinite) {
  const Counters counters =
      counters_of(read_ncu_kernels(R"("ID","smsp__inst_executed.sum","dram__bytes.sum"
"0","nan","1e308"
"1","1","1e308")"));
  EXPECT_EQ(counters.kernels, 2);
  EXPECT_FALSE(counters.dram_bytes || counters.instructions);
}

TEST(Ncu, AsksOnlyForWhatTheCardHas) {
  const auto options = ncu_collection_options(
      "dram__bytes  Counter\ndram__bytes_op_read  Counter\nsm__ops_path_tensor_src_fp8_dst_fp32  "
      "Counter\n"
      "sm__ops_path_tensor_src_fp8_dst_fp32_realtime  Counter\nsm__ops_path_tensor_src_int8  "
      "Counter\n",
      {"mine"});
  EXPECT_THAT(options,
              testing::Contains("mine,dram__bytes.sum,sm__ops_path_tensor_src_fp8_dst_fp32.sum"));
}

TEST(Ncu, KeepsInstancesOfOneTemplateApart) {
  const Activity one{.name = "_Z1kILi1EEvv", .count = 1}, two{.name = "_Z1kILi2EEvv", .count = 1};
  const auto traced = [](const std::vector<Activity>& kernels) {
    return Row{.status = Status::ok, .launches = 100, .kernels = kernels};
  };
  EXPECT_EQ(plan_batches({traced({one}), traced({two})}, 12).size(), 2);
  EXPECT_FALSE(plan_batches({traced({one, two})}, 12).front().by_shape);
}

TEST(Ncu, BatchesOnlyVariantsWhoseKernelsCanBeToldApart) {
  const auto traced = [](const std::vector<std::pair<const char*, int>>& kernels) {
    Row row{.status = Status::ok, .launches = 0};
    for (const auto& [name, count] : kernels) {
      row.kernels.push_back({.name = name, .count = count});
      row.launches = row.launches.value_or(0) + count;
    }
    return row;
  };
  std::vector<std::pair<std::vector<std::size_t>, bool>> found;
  for (const auto& [entries, by_shape] : plan_batches(
           {traced({{"a", 1}}), traced({{"a", 1}, {"b", 1}}), traced({{"c", 100}}),
            traced({{"d", 2}}), Row(), traced({}), traced({{"c", 50}}), traced({{"a", 50}})},
           12))
    found.emplace_back(entries, by_shape);
  EXPECT_EQ(found,
            (decltype(found){{{0, 1, 3}, false}, {{2, 7}, true}, {{5}, false}, {{6}, true}}));
}

/// The kernels of causes.cu.
TEST(Explanation, NamesThePlantedCause) {
  std::map<std::string, Counters> all;
  for (const ProfiledKernel& kernel :
       read_ncu_kernels(recorded("ncu_causes_raw.csv"), recorded("ncu_causes_details.csv"))) {
    Counters counters = counters_of({kernel});
    counters.variant = counters.longest.value().name;
    all[counters.variant] = counters;
  }
  const std::map<std::string, const char*> causes = {{"plain", "DRAM bandwidth"},
                                                     {"uncoalesced", "uncoalesced accesses"},
                                                     {"bank_conflicts", "bank conflicts"},
                                                     {"small_grid", "too small a grid"},
                                                     {"spills", "spills"},
                                                     {"divergence", "divergence"},
                                                     {"atomics", "contended atomics"}};
  for (const auto& [name, cause] : causes)
    EXPECT_THAT(explain(all.at(name), nullptr),
                testing::StartsWith(std::string("it is bound by ") + cause));
  EXPECT_THAT(explain(all.at("small_grid"), &all.at("plain")),
              testing::AllOf(HasSubstr("from plain, "), HasSubstr("blocks fell from 16.4 k to 32"),
                             HasSubstr("top finding is LaunchConfiguration, worth 76%")));
  EXPECT_EQ(all.at("plain").flops, 0);
  EXPECT_GT(all.at("divergence").flops, 2.0 * 400 / 16 * (1 << 24));
}

TEST(Sass, CountsInstructionsByClass) {
  const std::vector<CompiledKernel> kernels = read_cuobjdump(recorded("cuobjdump_axpy.txt"));
  ASSERT_EQ(kernels.size(), 2);
  const CompiledKernel& plain = kernels.back();
  EXPECT_EQ(plain.symbol, "_Z8one_each4Axpy");
  EXPECT_EQ(plain.registers, 10);
  const auto count = [&](std::string_view name) {
    return plain.by_class.at(std::ranges::find(kInstructionClasses, name, &InstructionClass::name) -
                             kInstructionClasses.begin());
  };
  EXPECT_EQ(count("global loads"), 2);
  EXPECT_EQ(count("global stores"), 1);
  EXPECT_EQ(count("FP32"), 1);
}

TEST(Nsys, UsesTheReportThatItHas) {
  EXPECT_EQ(trace_report_among("  gpusum\n  gputrace -- CUDA GPU Trace"), "gputrace");
  EXPECT_EQ(trace_report_among("  cuda_gpu_trace[:nvtx-name] -- CUDA GPU Trace"), "cuda_gpu_trace");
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

  void under_ncu(const std::string& ncu) {
    profile_with_ncu({ncu, folder_, 12}, job_, {{.status = Status::ok}},
                     [](const Entry&, const Profile&) {});
  }

  const fs::path folder_ = testing::TempDir() + "ladder_profile_" + std::to_string(getpid());
  const Problem& problem_ = all_problems().front();
  const Job job_{.task = Task::profile,
                 .requests = {{problem_.name, problem_.cases.front().name}},
                 .entries = {{"cpu_threads"}}};
};

TEST_F(StandIn, DeniedCountersGetTheRemedy) {
  const std::string ncu = script("echo '==ERROR== ERR_NVGPUCTRPERM - no permission'; exit 1");
  EXPECT_THAT([&] { under_ncu(ncu); },
              ThrowsMessage<InputError>(HasSubstr("NVreg_RestrictProfilingToAdminUsers=0")));
}

TEST_F(StandIn, AnEmptyProfileGetsTheRemedy) {
  const std::string profiler =
      script("[[ $LC_ALL == C ]] || exit 1; [[ $1 != --query-metrics ]] || exit 0; exec '" +
             fs::read_symlink("/proc/self/exe").replace_filename("ladder").string() +
             "' worker \"${@: -1}\"");
  EXPECT_THAT([&] { under_ncu(profiler); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no kernel ran in its NVTX range")));
  EXPECT_THAT([&] { profile_with_nsys(profiler, job_, folder_); },
              ThrowsMessage<std::runtime_error>(HasSubstr("nsys wrote no report")));
}

TEST(Profilers, AMissingOneGetsTheRemedy) {
  EXPECT_THAT([] { find_tool("absent-profiler"); },
              ThrowsMessage<InputError>(HasSubstr("Install Nsight")));
}

}  // namespace
}  // namespace ladder
