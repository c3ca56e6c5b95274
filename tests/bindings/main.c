/* Uses Ladder::kernels as a C program does. `ladder_c_tests cpu|gpu [TEST...]`. */
#include "expect.h"
#include "tests.h"

_Thread_local const char* trying = "";

enum { kCpu = 1, kGpu = 2, kOnlyByName = 4 };

#define TEST(name, where) {#name, test_##name, where}
static const struct {
  const char* name;
  void (*run)(void);
  int where;
} kTests[] = {
    TEST(answers, kCpu | kGpu),
    TEST(optional_volumes, kCpu | kGpu),
    TEST(threads, kCpu | kGpu),
    TEST(bad_values, kCpu | kGpu),
    TEST(defaults, kCpu),
    TEST(bad_plans, kCpu),
    TEST(bad_calls, kCpu),
    TEST(csource_threads, kCpu),
    TEST(no_gpu, kOnlyByName),
#ifdef WITH_CUDA
    TEST(device_memory, kGpu),
    TEST(bad_values_on_the_device, kGpu),
    TEST(many_addresses, kGpu),
    TEST(capture, kGpu),
    TEST(callers_cuda_state, kGpu),
#endif
#ifdef WITH_CUPTI
    TEST(host_allocations, kOnlyByName),
    TEST(device_allocations, kOnlyByName),
#endif
};

int main(int count, char** words) {
  EXPECT(count >= 2 && (strcmp(words[1], "cpu") == 0 || strcmp(words[1], "gpu") == 0));
  setvbuf(stdout, NULL, _IOLBF, 0);
  with_gpu = strcmp(words[1], "gpu") == 0;
  for (int t = 0; t < COUNT(kTests); ++t) {
    int wanted = count == 2 && (kTests[t].where & (with_gpu ? kGpu : kCpu)) != 0;
    for (int i = 2; i < count; ++i) wanted |= strcmp(words[i], kTests[t].name) == 0;
    if (!wanted) continue;
    trying = kTests[t].name;
    kTests[t].run();
    printf("passed: %s\n", kTests[t].name);
  }
  return 0;
}
