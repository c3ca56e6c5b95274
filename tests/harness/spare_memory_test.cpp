#include "core/spare_memory.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "io/whole_file.hpp"

namespace ladder {
namespace {

constexpr double kKibibyte = 1024;

/// A machine with 1000 KiB unused, on which this process has touched 100 KiB.
class SpareMemory : public testing::Test {
 protected:
  void SetUp() override {
    write("proc/meminfo", "MemTotal: 4000 kB\nMemAvailable:   1000 kB\nSwapFree: 0 kB\n");
    write("proc/self/status", "Name:\tladder\nRssAnon:\t100 kB\n");
  }
  void TearDown() override { remove_all(root_); }

  void write(const std::filesystem::path& file, const std::string& text) const {
    make_folder(root_ / file.parent_path());
    write_whole_text(root_ / file, text);
  }
  double spare(double allocated) const {
    return spare_memory(allocated * kKibibyte, root_) / kKibibyte;
  }

 private:
  std::filesystem::path root_ = testing::TempDir() + std::to_string(getpid()) + "machine";
};

TEST_F(SpareMemory, CountsArraysThatHaveNotBeenTouchedYet) {
  EXPECT_EQ(spare(100), 1000);
  EXPECT_EQ(spare(400), 700);
  EXPECT_EQ(spare(4000), 0);
}

TEST_F(SpareMemory, KeepsToTheLimitOfABatchJob) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "512000\n");
  EXPECT_EQ(spare(100), 400);
}

TEST_F(SpareMemory, KeepsToTheLimitOfAnOlderContainer) {
  write("proc/self/cgroup", "5:cpu:/docker/a1\n4:memory:/docker/a1\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "307200\n");
  EXPECT_EQ(spare(100), 200);
}

}  // namespace
}  // namespace ladder
